#include "sketch.h"

#include <stdlib.h>

#include "alloc.h"

void sketch_init(Sketch *sketch) {
    *sketch = (Sketch){0};
    atlas_init(&sketch->atlas);
}

void sketch_finish(Sketch *sketch) {
    atlas_finish(&sketch->atlas);
    free(sketch->quads);
}

void sketch_begin(Sketch *sketch, Rect bounds, float scale) {
    if (sketch->atlas.full)
        atlas_clear(&sketch->atlas);
    sketch->scale = scale;
    sketch->clip = bounds;
    sketch->quad_count = 0;
}

static Rect to_pixels(const Sketch *sketch, Rect r) {
    float x = roundf(r.x * sketch->scale), y = roundf(r.y * sketch->scale);
    return (Rect){x, y, roundf((r.x + r.w) * sketch->scale) - x,
                  roundf((r.y + r.h) * sketch->scale) - y};
}

static void add_quad(Sketch *sketch, Rect place, Rect source, Color color) {
    Rect seen = rect_overlap(place, to_pixels(sketch, sketch->clip));
    if (seen.w <= 0 || seen.h <= 0 || !(color & 0xFF))
        return;
    float across = source.w / place.w, down = source.h / place.h;
    source = (Rect){source.x + (seen.x - place.x) * across, source.y + (seen.y - place.y) * down,
                    seen.w * across, seen.h * down};
    APPEND(sketch->quads, sketch->quad_count, sketch->quad_capacity, (Quad){seen, source, color});
}

void sketch_sprite(Sketch *sketch, const Sprite *sprite, Vec2 pixel, Color color) {
    add_quad(sketch, (Rect){roundf(pixel.x), roundf(pixel.y), sprite->w, sprite->h},
             (Rect){sprite->x, sprite->y, sprite->w, sprite->h}, color);
}

/* Four corners around a middle row and column that stretch. A `stroke` of 0 fills it. */
static const Sprite *corners(Sketch *sketch, int radius, int stroke) {
    const int shape[] = {radius, stroke}, side = 2 * radius + 1;
    Sprite *sprite = atlas_find(&sketch->atlas, shape, sizeof shape, 0);
    uint8_t *pixels = sprite->w ? NULL : atlas_place(&sketch->atlas, sprite, side, side);
    for (int y = 0; pixels && y < side; y++) {
        for (int x = 0; x < side; x++) {
            float dx = float_max(abs(x - radius) - 0.5f, 0);
            float dy = float_max(abs(y - radius) - 0.5f, 0);
            float depth = radius - hypotf(dx, dy) + 0.5f;
            float cover = radius ? float_clamp(depth, 0, 1) : 1;
            if (stroke)
                cover -= float_clamp(depth - stroke, 0, 1);
            pixels[y * ATLAS_SIDE + x] = (uint8_t)(255 * cover);
        }
    }
    return sprite;
}

static void nine_slice(Sketch *sketch, Rect rect, float radius, int stroke, Color color) {
    Rect box = to_pixels(sketch, rect);
    float r = floorf(float_min(radius * sketch->scale, float_min(box.w, box.h) / 2));
    if (r < 0)
        return;
    const Sprite *sprite = corners(sketch, (int)r, stroke);
    const float xs[] = {0, r, box.w - r, box.w}, ys[] = {0, r, box.h - r, box.h};
    const float from[] = {0, r + 0.5f, r + 1}, span[] = {r, 0, r};
    for (int row = 0; sprite->w && row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            if (stroke && row == 1 && column == 1)
                continue;
            Rect place = {box.x + xs[column], box.y + ys[row], xs[column + 1] - xs[column],
                          ys[row + 1] - ys[row]};
            Rect source = {sprite->x + from[column], sprite->y + from[row], span[column],
                           span[row]};
            add_quad(sketch, place, source, color);
        }
    }
}

void sketch_fill(Sketch *sketch, Rect rect, float radius, Color color) {
    nine_slice(sketch, rect, radius, 0, color);
}

void sketch_outline(Sketch *sketch, Rect rect, float radius, Color color) {
    nine_slice(sketch, rect, radius, (int)float_max(1, roundf(sketch->scale)), color);
}

/* One column, which is solid over its middle third and fades to each end. */
static const Sprite *soft_profile(Sketch *sketch) {
    static const char name[] = "line";
    const int rows = 48;
    Sprite *sprite = atlas_find(&sketch->atlas, name, sizeof name, 0);
    uint8_t *pixels = sprite->w ? NULL : atlas_place(&sketch->atlas, sprite, 1, rows);
    for (int y = 0; pixels && y < rows; y++) {
        float depth = 3 * float_min(y + 0.5f, rows - y - 0.5f) / rows;
        pixels[(size_t)y * ATLAS_SIDE] = (uint8_t)(255 * float_min(depth, 1));
    }
    return sprite;
}

void sketch_line(Sketch *sketch, Vec2 from, Vec2 to, float width, Color color) {
    const Sprite *sprite = soft_profile(sketch);
    const float scale = sketch->scale, angle = atan2f(to.y - from.y, to.x - from.x);
    const float half = 0.75f * width * scale + 0.5f;
    const Rect place = {from.x * scale + half * sinf(angle), from.y * scale - half * cosf(angle),
                        hypotf(to.x - from.x, to.y - from.y) * scale, 2 * half};
    APPEND(sketch->quads, sketch->quad_count, sketch->quad_capacity,
           (Quad){place, {sprite->x + 0.5f, sprite->y, 0, sprite->h}, color, angle});
}
