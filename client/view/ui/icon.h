/* Line icons, drawn from strokes at whatever size is asked for. */
#pragma once

#include "sketch.h"

typedef enum {
    ICON_NONE,
    ICON_D4,
    ICON_D6,
    ICON_D8,
    ICON_D10,
    ICON_D12,
    ICON_D20,
    ICON_D100,
    ICON_FATE,
    ICON_AGAIN,
    ICON_CHART,
    ICON_CHECK,
    ICON_CLOSE,
    ICON_DOWN,
    ICON_EYE,
    ICON_HELP,
    ICON_LEAVE,
    ICON_LINK,
    ICON_LOCK,
    ICON_MINUS,
    ICON_MUTED,
    ICON_PENCIL,
    ICON_PEOPLE,
    ICON_PLUS,
    ICON_SOUND,
    ICON_STAR,
    ICON_TABLE,
    ICON_TROPHY,
    ICON_WALK,
    ICON_COUNT,
} Icon;

/* Centred in `box`, and `size` points across. */
void icon_draw(Sketch *sketch, Icon icon, Rect box, float size, Color color);
