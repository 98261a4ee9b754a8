executable(
  'bench_server',
  files('bench_server.c', 'child.c', 'crowd.c', 'link.c'),
  dependencies: proto,
  include_directories: '../../support',
)
