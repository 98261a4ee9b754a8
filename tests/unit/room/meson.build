unit_tests += [
  ['crowd', files('test_crowd.c'), [net]],
  ['room_time', files('test_room_time.c'), [room, sodium]],
  ['workers', files('test_workers.c'), [work]],
]
