rigid_sources = files(
  'batch.c',
  'body.c',
  'clip.c',
  'collide_hulls.c',
  'collide_plane.c',
  'contact.c',
  'hull.c',
  'island_gather.c',
  'manifold.c',
  'moments.c',
  'polyhedron.c',
  'separation.c',
  'solid.c',
  'solver.c',
  'step.c',
  'world.c',
)
avx2_args = ['-mavx2', '-mbmi', '-mbmi2', '-DWIDE_SECOND_BUILD']
rigid_wide = []
if host_machine.cpu_family() == 'x86_64'
  rigid_wide = static_library('rigid_avx2', 'step_avx2.c', c_args: avx2_args, dependencies: common)
endif
rigid_lib = static_library('rigid', rigid_sources, dependencies: common, link_with: rigid_wide)
rigid = declare_dependency(link_with: rigid_lib, include_directories: '.', dependencies: common)
