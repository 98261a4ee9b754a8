subdir('notation')
subdir('sim')
subdir('roll')

executable(
  'diecast-server',
  files(
    'main.c',
  ),
  dependencies: [
    common,
  ],
  install: true,
)
