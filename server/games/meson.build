games_lib = static_library(
  'games',
  files(
    'game.c',
    'game_json.c',
    'liars_dice.c',
    'yacht.c',
  ),
  dependencies: proto,
)
games = declare_dependency(link_with: games_lib, include_directories: '.', dependencies: proto)
