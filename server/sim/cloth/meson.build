cloth_sources = files(
  'cloth.c',
  'cloth_world.c',
  'guests.c',
  'hull_touches.c',
  'layers.c',
  'layers_batch.c',
  'layers_search.c',
  'loom.c',
  'obstacle_tree.c',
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
)
cloth_wide_sources = files('layers_meet.c', 'layers_solve.c', 'table_top.c', 'threads_solve.c')
cloth_wide = []
foreach name, flags : wide_builds
  cloth_wide += static_library('cloth_' + name, cloth_wide_sources, c_args: flags, dependencies: [rigid, mesh])
endforeach
cloth_lib = static_library(
  'cloth',
  cloth_sources + cloth_wide_sources,
  dependencies: [rigid, mesh, cut],
  link_whole: cloth_wide,
)
cloth = declare_dependency(
  link_with: cloth_lib,
  include_directories: '.',
  dependencies: [rigid, mesh, cut],
)
