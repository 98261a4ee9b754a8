panels_dependencies = [view_input, ui]
panels_lib = static_library(
  'panels',
  files(
    'captions.c',
    'desk.c',
    'dialog.c',
    'die_tags.c',
    'help_dialog.c',
    'log_entry.c',
    'log_view.c',
    'macros_dialog.c',
    'players_dialog.c',
    'question_dialog.c',
    'rail.c',
    'roll_bar.c',
    'room_dialog.c',
    'room_screen.c',
    'screens.c',
    'sidebar.c',
    'stage.c',
    'start_screen.c',
    'stats_dialog.c',
  ),
  dependencies: panels_dependencies,
)
panels = declare_dependency(
  link_with: panels_lib,
  include_directories: '.',
  dependencies: panels_dependencies,
)
