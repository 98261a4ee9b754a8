/* The strip of buttons down the left of the table: cameras, dialogs, sound, and the way out. */
#pragma once

#include "game_panel.h"

#define SETTING_VOLUME "volume"
#define SETTING_MUTED "muted"

/* Zeroed, it is ready. */
typedef struct {
    bool sound_open;
    bool volume_unsaved;
} Rail;

/* Cuts its place off the left of `stage`. */
void rail_pass(Rail *rail, Desk *desk, Rect *stage, GamePanel *game);
