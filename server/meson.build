subdir('notation')
subdir('sim')
subdir('roll')
subdir('work')
subdir('store')
subdir('room')
subdir('net')

executable(
  'diecast-server',
  files(
    'cmd_roll.c',
    'cmd_serve.c',
    'cmd_verify.c',
    'main.c',
    'subcommands.c',
  ),
  dependencies: [
    common,
    net,
    roll,
  ],
  install: true,
)
