draw_dependencies = [
  common,
  dependency('epoxy', include_type: 'system'),
  dependency('cglm', include_type: 'system'),
]
draw_lib = static_library(
  'draw',
  files(
    'die_label.c',
    'gl_program.c',
  ),
  dependencies: draw_dependencies,
)
draw = declare_dependency(
  link_with: draw_lib,
  include_directories: '.',
  dependencies: draw_dependencies,
)
