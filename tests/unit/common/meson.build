unit_tests += [
  ['die', files('test_die.c'), []],
  ['geometry', files('test_geometry.c'), []],
]
