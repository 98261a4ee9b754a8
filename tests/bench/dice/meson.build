sources = files('bench_dice.c', 'engine_bullet.cpp', 'engine_diecast.c', 'engine_ode.c')
if jolt.found()
  sources += files('engine_jolt.cpp')
endif
executable(
  'bench_dice',
  sources,
  dependencies: [
    dependency('bullet', include_type: 'system'),
    dependency('ode', include_type: 'system'),
    jolt,
    roll,
  ],
  include_directories: '../../support',
  cpp_args: jolt_cpp_args,
)
