subdir('peers')
subdir('dice')
executable('bench_cloth', 'bench_cloth.c', dependencies: [drapery, proto])
executable('bench_notation', 'bench_notation.c', dependencies: notation)
executable('bench_cut', 'bench_cut.c', dependencies: [collider, specimens])
if get_option('client')
  executable('bench_draw', 'bench_draw.c', dependencies: stage)
  executable('gallery', 'gallery.c', dependencies: stage)
endif
