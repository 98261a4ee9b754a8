rigid_sources = files(
  'body.c',
  'clip.c',
  'collide_hulls.c',
  'collide_plane.c',
  'contact.c',
  'hull.c',
  'island_advance.c',
  'island_gather.c',
  'manifold.c',
  'moments.c',
  'polyhedron.c',
  'separation.c',
  'solid.c',
  'solver.c',
  'world.c',
)
rigid_lib = static_library('rigid', rigid_sources, dependencies: common)
rigid = declare_dependency(link_with: rigid_lib, include_directories: '.', dependencies: common)
