#include "stillness.h"

#include <limits.h>
#include <string.h>

/* Appends a struct's members from its first up to and including `last`, but no padding after. */
#define APPEND_THROUGH(buffer, value, last)                                                        \
    buffer_append(buffer, value, offsetof(__typeof__(*(value)), last) + sizeof((value)->last))

static void describe(Buffer *out, const Picture *picture) {
    APPEND_THROUGH(out, picture, height);
    buffer_append(out, picture->tray_colors, sizeof picture->tray_colors);
    buffer_append(out, &picture->die_count, sizeof picture->die_count);
    for (size_t i = 0; i < picture->die_count; i++)
        APPEND_THROUGH(out, &picture->dice[i], hovered);
    for (size_t i = 0; i < picture->avatar_count; i++)
        APPEND_THROUGH(out, &picture->avatars[i], color);
}

int stillness_observe(Stillness *stillness, const Picture *picture) {
    Buffer last = stillness->last, next = stillness->next;
    buffer_truncate(&next, 0);
    describe(&next, picture);
    bool same = next.size == last.size && !memcmp(next.data, last.data, next.size);
    int repeats = same ? stillness->repeats + (stillness->repeats < INT_MAX) : 0;
    *stillness = (Stillness){next, last, repeats};
    return repeats;
}

void stillness_finish(Stillness *stillness) {
    buffer_finish(&stillness->last);
    buffer_finish(&stillness->next);
}
