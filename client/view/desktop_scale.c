#include "desktop_scale.h"

#include <SDL_video.h>
#include <X11/Xlib.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_DPI 96.0f
#define MOST_SCALE 4.0f

float desktop_scale(void) {
    Display *display = strcmp(SDL_GetCurrentVideoDriver(), "x11") == 0 ? XOpenDisplay(NULL) : NULL;
    if (!display)
        return 1;
    const char *dpi = XGetDefault(display, "Xft", "dpi");
    const float scale = dpi ? strtof(dpi, NULL) / USUAL_DPI : 1;
    XCloseDisplay(display);
    return scale >= 1 && scale <= MOST_SCALE ? scale : 1;
}
