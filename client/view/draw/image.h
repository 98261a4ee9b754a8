/* Pixels in memory, on their way to a texture. */
#pragma once

#include <stdint.h>

typedef enum {
    IMAGE_GREY,   /* one byte a pixel */
    IMAGE_LINEAR, /* four: red, green, blue and alpha */
    IMAGE_SRGB,   /* likewise, with the colours encoded */
} ImageFormat;

/* The first row is at V = 0. */
typedef struct {
    ImageFormat format;
    int width, height;
    uint8_t *pixels; /* for free() */
} Image;
