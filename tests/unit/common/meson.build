unit_tests += [
  ['die', files('test_die.c'), []],
]
