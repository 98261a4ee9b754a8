#include "bodies.h"

#include <stdlib.h>

#include "by_id.h"
#include "frame.h"
#include "json_look.h"
#include "roster.h"
#include "stand_in.h"

void bodies_finish(Bodies *bodies) {
    free(bodies->items);
    *bodies = (Bodies){0};
}

Body *bodies_find(const Bodies *bodies, uint32_t id) {
    return FIND_BY_ID(bodies->items, bodies->count, id);
}

Body *bodies_add(Bodies *bodies, const cJSON *object) {
    int64_t tray = json_get_integer(object, "tray", NO_TRAY);
    Body body = {
        .id = (uint32_t)json_get_integer(object, "id", 0),
        .sides = (int32_t)json_get_integer(object, "sides", SIDES_FATE),
        .place = (int32_t)json_get_integer(object, "place", 0),
        .roll = json_get_integer(object, "roll", 0),
        .tray = tray >= 0 && tray < TRAY_COUNT ? (int)tray : NO_TRAY,
        .pose = {json_point(object, "position"), json_rotation(object)},
        .placed = json_get(object, "position") != NULL,
    };
    return die_kind_named(json_get_text(object, "shape", ""), &body.kind) ? bodies_put(bodies, body)
                                                                          : NULL;
}

Body *bodies_put(Bodies *bodies, Body body) {
    if (bodies->count == (size_t)CHANNEL_COUNT * CHANNEL_MAX_BODIES)
        return NULL;
    bodies_remove(bodies, body.id);
    return INSERT_BY_ID(bodies->items, bodies->count, bodies->capacity, &body);
}

void bodies_remove(Bodies *bodies, uint32_t id) {
    Body *body = bodies_find(bodies, id);
    if (body)
        REMOVE_ITEM(bodies->items, bodies->count, body);
}
