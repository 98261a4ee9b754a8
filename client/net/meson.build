client_net_lib = static_library(
  'client_net',
  files(
    'address.c',
    'answer.c',
    'audit.c',
    'call.c',
    'cloth_tracks.c',
    'entry.c',
    'feed.c',
    'game_audit.c',
    'holding.c',
    'lateness.c',
    'outbox.c',
    'plain_sum.c',
    'playout.c',
    'replay.c',
    'session.c',
    'settings.c',
    'settings_file.c',
    'transport.c',
  ),
  dependencies: [
    proto,
    sodium,
    threads,
    dependency('libwebsockets', include_type: 'system'),
  ],
)
client_net = declare_dependency(
  link_with: client_net_lib,
  include_directories: '.',
  dependencies: [proto, threads],
)
