unit_tests += [
  ['distributions', files('test_distributions.c'), [roll]],
  ['replay', files('test_replay.c'), [roll]],
  ['throw', files('test_throw.c'), [roll]],
]
