/* 2D drawing as a list of tinted quads from the atlas, with no OpenGL in it. Callers work in
 * points; everything lands on whole pixels, and is clipped here. */
#pragma once

#include "atlas.h"
#include "rect.h"
#include "theme.h"

typedef struct {
    Rect place;  /* in pixels */
    Rect source; /* in the atlas */
    Color color;
    float angle; /* it is turned by this about its first corner */
} Quad;

typedef struct {
    Atlas atlas;
    float scale; /* pixels to a point */
    Rect clip;   /* in points */
    Quad *quads;
    size_t quad_count, quad_capacity;
} Sketch;

void sketch_init(Sketch *sketch);
void sketch_finish(Sketch *sketch);

/* Starts an empty picture. */
void sketch_begin(Sketch *sketch, Rect bounds, float scale);

/* Draws a sprite with its top left corner at a place in pixels. */
void sketch_sprite(Sketch *sketch, const Sprite *sprite, Vec2 pixel, Color color);

void sketch_fill(Sketch *sketch, Rect rect, float radius, Color color);

/* A line one point wide, just inside the rectangle. */
void sketch_outline(Sketch *sketch, Rect rect, float radius, Color color);

/* With soft edges, at any slant. It is not clipped. */
void sketch_line(Sketch *sketch, Vec2 from, Vec2 to, float width, Color color);
