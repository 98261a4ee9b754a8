/* The colours of a player's dice. */
#pragma once

#include "picture.h"

typedef struct {
    Vec3 body; /* linear */
    bool dark_ink;
} Resin;

/* The player's hue, made deep enough for pale numerals or, if it is light, pale enough for dark
 * ones: their contrast is at least 4.5 to 1, as WCAG 2 asks of text. */
Resin resin_for(HexColor player_color);
