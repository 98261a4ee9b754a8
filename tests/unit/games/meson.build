unit_tests += [
  ['yacht', files('match.c', 'test_yacht.c'), [games]],
  ['liars_dice', files('match.c', 'test_liars_dice.c'), [games]],
]
