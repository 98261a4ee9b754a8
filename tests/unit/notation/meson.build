scripted = declare_dependency(
  link_with: static_library('scripted', 'scripted.c', dependencies: [check, notation]),
  dependencies: notation,
)
unit_tests += [
  ['notation_cases', files('test_cases.c'), [scripted, proto]],
]
