unit_tests += [
  ['view_scene', files('test_scene.c'), [scene]],
  ['view_cameras', files('test_cameras.c'), [input]],
  ['view_handful', files('test_handful.c'), [input]],
  ['view_text', files('test_text.c'), [ui]],
]
