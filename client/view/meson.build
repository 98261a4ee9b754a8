subdir('draw')
subdir('sound')
subdir('ui')
subdir('scene')
subdir('input')
subdir('panels')

executable(
  'diecast',
  files(
    'app.c',
    'depiction.c',
    'main.c',
    'options.c',
    'trace.c',
    'window.c',
  ),
  dependencies: [panels, sound],
  install: true,
)
