cloth_sources = files(
  'cloth.c',
  'cloth_world.c',
  'guests.c',
  'hull_touches.c',
  'layers.c',
  'layers_search.c',
  'obstacles.c',
  'patches.c',
  'pieces.c',
  'seams.c',
  'sheet.c',
  'sheet_bytes.c',
  'tailor.c',
  'tethers.c',
  'threads.c',
  'touches_solve.c',
  'obstacle_tree.c',
)
cloth_lib = static_library('cloth', cloth_sources, dependencies: [rigid, mesh, cut])
cloth = declare_dependency(
  link_with: cloth_lib,
  include_directories: '.',
  dependencies: [rigid, mesh, cut],
)
