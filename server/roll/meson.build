# From seed and notation to total: physics version 1, with notation/, sim/rigid/ and common/.
throw_sources = files(
  'chance.c',
  'dice_bag.c',
  'hand.c',
  'recording.c',
  'rounds.c',
  'throw.c',
  'tray.c',
)
roll_lib = static_library(
  'roll',
  throw_sources,
  files(
    'replay.c',
    'roll_json.c',
  ),
  dependencies: [notation, proto, rigid, sodium],
)
roll = declare_dependency(
  link_with: roll_lib,
  include_directories: '.',
  dependencies: [notation, proto, rigid, sodium],
)
