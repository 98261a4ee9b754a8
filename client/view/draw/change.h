/* Finds how a picture differs from the one before, so that no more is drawn again than must be. */
#pragma once

#include "buffer.h"
#include "picture.h"

/* Pixels from the lower left, as OpenGL counts them; `right` and `top` are just outside. */
typedef struct {
    int left, bottom, right, top;
} Region;

typedef enum {
    CHANGE_NONE,
    CHANGE_LOCAL, /* nothing moved, but some dice are dimmed, lit or marked differently */
    CHANGE_ALL,
} Change;

/* A zeroed ChangeFinder has seen nothing. */
typedef struct {
    Buffer layout, spare; /* all but the dice's looks, as bytes */
    DrawnDie *dice;
    size_t die_capacity;
} ChangeFinder;

/* For CHANGE_LOCAL, `region` holds every pixel that differs. */
Change change_find(ChangeFinder *finder, const Picture *picture, Region *region);

void change_finder_finish(ChangeFinder *finder);
