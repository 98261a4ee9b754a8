stage = declare_dependency(
  sources: files('../../support/stage.c'),
  include_directories: '../../support',
  dependencies: [draw, dependency('sdl2', include_type: 'system'), dependency('stb', include_type: 'system')],
)
