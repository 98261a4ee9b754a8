subdir('notation')
subdir('sim')
subdir('roll')

executable(
  'diecast-server',
  files(
    'cmd_verify.c',
    'main.c',
  ),
  dependencies: [
    common,
    roll,
  ],
  install: true,
)
