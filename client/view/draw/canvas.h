/* A multisampled picture off the screen, which can be shown again without drawing it again. */
#pragma once

#include <epoxy/gl.h>

#include "change.h"

/* A zeroed Canvas is ready for use. */
typedef struct {
    int width, height, samples;
    GLuint sampled, resolved;                    /* framebuffers */
    GLuint sampled_color, depth, resolved_color; /* renderbuffers */
} Canvas;

/* What is drawn between these two replaces a region of the canvas. It has fewer samples if the
 * driver must. */
void canvas_begin(Canvas *canvas, int width, int height, int samples, Region region);
void canvas_end(const Canvas *canvas);

/* Copies the last picture to the default framebuffer. */
void canvas_show(const Canvas *canvas);

void canvas_finish(Canvas *canvas);
