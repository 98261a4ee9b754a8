/* Colours as light adds them: linear red, green and blue in a Vec3. */
#pragma once

#include "picture.h"

#define COLOR_WHITE ((Vec3){1, 1, 1})

/* The sRGB curve of IEC 61966-2-1, undone. */
static inline float color_channel(uint32_t byte) {
    float encoded = (float)(byte & 0xff) / 255;
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

static inline Vec3 color_from_hex(HexColor hex) {
    return (Vec3){color_channel(hex >> 16), color_channel(hex >> 8), color_channel(hex)};
}

static inline float color_luminance(Vec3 color) {
    return vec3_dot(color, (Vec3){0.2126f, 0.7152f, 0.0722f});
}
