scene_dependencies = [client_net]
scene_lib = static_library(
  'scene',
  files(
    'bodies.c',
    'journal.c',
    'roster.c',
    'scene.c',
  ),
  dependencies: scene_dependencies,
)
scene = declare_dependency(
  link_with: scene_lib,
  include_directories: '.',
  dependencies: scene_dependencies,
)
