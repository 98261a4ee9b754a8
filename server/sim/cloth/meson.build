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
if host_machine.cpu_family() == 'x86_64'
  cloth_wide = static_library('cloth_avx2', cloth_wide_sources, c_args: avx2_args, dependencies: [rigid, mesh])
endif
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
