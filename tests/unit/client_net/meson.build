unit_tests += [
  ['address', files('test_address.c'), [client_net]],
  ['audit', files('test_audit.c'), [client_net, sodium]],
  ['playout', files('test_playout.c'), [client_net]],
  ['settings', files('test_settings.c'), [client_net]],
]

executable('live_roller', 'live_roller.c', dependencies: client_net)
