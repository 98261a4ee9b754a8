executable('bench_notation', 'bench_notation.c', dependencies: notation)
if get_option('client')
  executable('bench_draw', 'bench_draw.c', dependencies: stage)
  executable('gallery', 'gallery.c', dependencies: stage)
endif
