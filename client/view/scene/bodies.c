#include "bodies.h"

#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "frame.h"
#include "json_pose.h"
#include "roster.h"
#include "stand_in.h"

void bodies_finish(Bodies *bodies) {
    free(bodies->items);
    *bodies = (Bodies){0};
}

static size_t first_from(const Bodies *bodies, uint32_t id) {
    size_t low = 0, high = bodies->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (bodies->items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

Body *bodies_find(const Bodies *bodies, uint32_t id) {
    size_t index = first_from(bodies, id);
    return index < bodies->count && bodies->items[index].id == id ? &bodies->items[index] : NULL;
}

Body *bodies_add(Bodies *bodies, const cJSON *object) {
    int64_t tray = json_get_integer(object, "tray", NO_TRAY);
    Body body = {
        .id = (uint32_t)json_get_integer(object, "id", 0),
        .sides = (int32_t)json_get_integer(object, "sides", SIDES_FATE),
        .place = (int32_t)json_get_integer(object, "place", 0),
        .roll = json_get_integer(object, "roll", 0),
        .tray = tray >= 0 && tray < TRAY_COUNT ? (int)tray : NO_TRAY,
        .pose = {json_position(object), json_rotation(object)},
        .placed = json_get(object, "position") != NULL,
    };
    if (!die_kind_named(json_get_text(object, "shape", ""), &body.kind) ||
        bodies->count == (size_t)CHANNEL_COUNT * CHANNEL_MAX_BODIES)
        return NULL;
    bodies_remove(bodies, body.id);
    size_t index = first_from(bodies, body.id);
    RESERVE(bodies->items, bodies->capacity, bodies->count + 1);
    memmove(bodies->items + index + 1, bodies->items + index,
            (bodies->count++ - index) * sizeof(Body));
    bodies->items[index] = body;
    return &bodies->items[index];
}

void bodies_remove(Bodies *bodies, uint32_t id) {
    Body *body = bodies_find(bodies, id);
    if (body)
        memmove(body, body + 1, (size_t)(bodies->items + --bodies->count - body) * sizeof(Body));
}
