input_dependencies = [scene, draw]
input_lib = static_library(
  'input',
  files(
    'camera.c',
    'handful.c',
    'orbit.c',
    'pick.c',
    'rig.c',
    'walker.c',
  ),
  dependencies: input_dependencies,
)
input = declare_dependency(
  link_with: input_lib,
  include_directories: '.',
  dependencies: input_dependencies,
)
