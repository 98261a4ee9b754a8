/* How much the desktop enlarges what programs draw, where SDL does not see to that. */
#pragma once

/* SDL's units to a point: X11's Xft.dpi over 96, and elsewhere 1. Call it after SDL_Init. */
float desktop_scale(void);
