executable(
  'bench_banner',
  'bench_banner.c',
  jolt.found() ? 'banner_jolt.cpp' : [],
  dependencies: [drapery, jolt],
  include_directories: '../../support',
  cpp_args: jolt_cpp_args,
)
