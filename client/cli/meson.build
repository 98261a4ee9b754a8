executable(
  'diecast-cli',
  files(
    'arguments.c',
    'command_enter.c',
    'command_history.c',
    'command_roll.c',
    'command_send.c',
    'command_stats.c',
    'command_verify.c',
    'command_watch.c',
    'main.c',
    'show.c',
    'terminal.c',
    'visit.c',
  ),
  dependencies: [client_net, utf8proc],
  install: true,
)
