#include <stdlib.h>

#include "alloc.h"
#include "cloth_state.h"

/* Touches within this many cells of each other are with one stretch of cloth. */
#define ALIKE_CELLS 2.5f

/* Sides are put to the vote in one search of this many, and in each while they are disputed. */
#define VOTE_PERIOD 4

/* One that has been on the wrong side for this many steps is left there. */
#define PATIENCE_STEPS 12

static LayerSlots *slots_of(const LayerTouch *touch) {
    return &touch->cloth->slots[touch->particle];
}

static bool is_due(const LayerTouch *touch) {
    const Patches *patches = &touch->cloth->patches;
    return patches->patches[patches->owners[touch->particle]].due;
}

void layers_begin_search(Layers *layers) {
    LayerTouches *now = &layers->now, *earlier = &layers->earlier;
    RESERVE(earlier->touches, earlier->capacity, now->count);
    for (int i = 0; i < now->count; i++)
        *slots_of(&now->touches[i]) = (LayerSlots){0};
    int kept = 0;
    for (int i = 0; i < now->count; i++) {
        LayerTouch touch = now->touches[i];
        LayerSlots *slots = slots_of(&touch);
        if (is_due(&touch)) {
            earlier->touches[earlier->count++] = touch;
            slots->earlier[slots->earlier[0] != 0] = earlier->count;
        } else {
            now->touches[kept++] = touch;
            slots->now[slots->now[0] != 0] = kept;
        }
    }
    now->count = layers->kept_count = kept;
}

void layers_forget(Layers *layers, const Cloth *cloth) {
    int kept = 0;
    for (int i = 0; i < layers->now.count; i++) {
        LayerTouch touch = layers->now.touches[i];
        *slots_of(&touch) = (LayerSlots){0};
        if (touch.cloth != cloth && touch.other != cloth)
            layers->now.touches[kept++] = touch;
    }
    layers->now.count = kept;
}

void layers_finish(Layers *layers) {
    free(layers->now.touches);
    free(layers->earlier.touches);
    free(layers->near);
    free(layers->batches);
}

/* From the place on the triangle to the particle. */
static inline Packed offset_of(const LayerTouch *touch, const Packed *own, const Packed *others) {
    const uint16_t *corners = touch->triangle.corners;
    Packed particle = own[touch->particle];
    return (particle - others[corners[0]]) * touch->weights[0] +
           (particle - others[corners[1]]) * touch->weights[1] +
           (particle - others[corners[2]]) * touch->weights[2];
}

/* Its normal becomes the mean of the triangle's now and where that is heading. */
static void ready(LayerTouch *touch) {
    if (touch->outvoted) {
        touch->side = -touch->side;
        touch->normal = -touch->normal;
        touch->crossed_steps = 0;
    }
    const Packed *at = touch->other->at;
    const uint16_t *corners = touch->triangle.corners;
    Packed area = packed_cross(at[corners[1]] - at[corners[0]], at[corners[2]] - at[corners[0]]);
    Packed normal = area * touch->side + touch->normal * packed_length(area);
    float length = packed_length(normal);
    if (length > 0)
        touch->normal = normal / length;
    bool crossed = packed_dot(offset_of(touch, touch->cloth->at, at), touch->normal) < 0;
    touch->crossed_steps = crossed ? touch->crossed_steps + 1 : 0;
}

/* Of the touches in `list` that a particle's slots name, the one with the same stretch of cloth as
 * `touch`, on either side of it; or NULL. */
static inline const LayerTouch *find_alike(const LayerTouch *touch, const LayerTouches *list,
                                           const int slots[2]) {
    Vec2 cell = touch->other->sheet.weave.cell;
    for (int k = 0; k < 2 && slots[k]; k++) {
        const LayerTouch *each = &list->touches[slots[k] - 1];
        if ((each->other == touch->other) &
            (fabsf(each->rest.x - touch->rest.x) < ALIKE_CELLS * cell.x) &
            (fabsf(each->rest.y - touch->rest.y) < ALIKE_CELLS * cell.y) &
            (packed_dot(each->normal, touch->normal) * each->side * touch->side > 0))
            return each;
    }
    return NULL;
}

/* Of the layers on one side of a particle, the lowest counts: the nearest, or the first crossed. */
static void keep_if_lowest(const LayerTouch *touch, LayerTouches *list) {
    int *slots = slots_of(touch)->now;
    bool first = !slots[0] || packed_dot(list->touches[slots[0] - 1].normal, touch->normal) > 0;
    int *slot = &slots[first ? 0 : 1];
    if (!*slot) {
        APPEND(list->touches, list->count, list->capacity, *touch);
        *slot = list->count;
    } else if (touch->height < list->touches[*slot - 1].height) {
        list->touches[*slot - 1] = *touch;
    }
}

void layers_record(LayerTouch *touch, float side_height) {
    const Sheet *own = &touch->cloth->sheet, *other = &touch->other->sheet;
    Layers *layers = &touch->cloth->world->layers;
    if (packed_dot(touch->normal, touch->normal) < 0.5f)
        return; /* crushed flat */
    /* Of two that were laid in the same place, the later goes on top. */
    if (side_height == 0)
        side_height = own->weave.name > other->weave.name ? touch->normal[1] : -touch->normal[1];
    touch->rest = other->particles[touch->triangle.corners[0]].rest;
    touch->side = 1;
    const LayerTouch *earlier = find_alike(touch, &layers->earlier, slots_of(touch)->earlier);
    touch->side = side_height < 0 ? -1 : 1;
    touch->disputed = earlier && earlier->disputed;
    if (earlier && earlier->crossed_steps < PATIENCE_STEPS) {
        touch->side = earlier->side;
        touch->crossed_steps = earlier->crossed_steps;
    }
    touch->normal *= touch->side;
    touch->height *= touch->side;
    keep_if_lowest(touch, &layers->now);
}

/* A particle goes over to the side that most of its neighbours are on. That shrinks the line along
 * which two layers pass through each other, until it is gone. */
static void vote(LayerTouch *touch, const LayerTouches *all) {
    const Cloth *cloth = touch->cloth;
    const int *firsts = &cloth->seams.firsts[touch->particle];
    int with = 0, against = 0;
    for (int i = firsts[0]; i < firsts[1]; i++) {
        int neighbour = corner_particle(&cloth->sheet, corner_next(cloth->seams.corners[i]));
        const LayerTouch *theirs = find_alike(touch, all, cloth->slots[neighbour].now);
        with += theirs && theirs->side == touch->side;
        against += theirs && theirs->side != touch->side;
    }
    touch->disputed = against > 0;
    touch->outvoted = against > with + 1;
}

void layers_finish_search(Layers *layers) {
    for (int i = 0; i < layers->earlier.count; i++) {
        LayerSlots *slots = slots_of(&layers->earlier.touches[i]);
        slots->earlier[0] = slots->earlier[1] = 0;
    }
    layers->earlier.count = 0;
    layers->searches++;
    for (int i = 0; i < layers->kept_count; i++)
        layers->now.touches[i].outvoted = false;
    for (int i = layers->kept_count; i < layers->now.count; i++) {
        LayerTouch *touch = &layers->now.touches[i];
        if (touch->disputed || (touch->particle + layers->searches) % VOTE_PERIOD == 0)
            vote(touch, &layers->now);
    }
    for (int i = 0; i < layers->now.count; i++)
        ready(&layers->now.touches[i]);
}
