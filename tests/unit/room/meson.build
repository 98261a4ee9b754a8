unit_tests += [
  ['room_time', files('test_room_time.c'), [room, sodium]],
  ['workers', files('test_workers.c'), [work]],
]
