cut_lib = static_library(
  'cut',
  files(
    'cut.c',
    'delaunay.c',
    'ears.c',
    'fill.c',
    'section.c',
    'section_halves.c',
    'stroke.c',
  ),
  dependencies: mesh,
)
cut = declare_dependency(link_with: cut_lib, include_directories: '.', dependencies: mesh)
