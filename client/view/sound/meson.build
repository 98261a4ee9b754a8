sound_lib = static_library(
  'sound',
  files('mixer.c', 'speaker.c', 'voice.c'),
  dependencies: [common, dependency('sdl2', include_type: 'system')],
)
sound = declare_dependency(link_with: sound_lib, include_directories: '.', dependencies: common)
