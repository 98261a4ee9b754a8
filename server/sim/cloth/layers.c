#include <stdlib.h>

#include "cloth_state.h"

/* Touches within this many cells of each other are with one stretch of cloth. */
#define ALIKE_CELLS 2.5f

/* Sides are put to the vote in one search of this many, and in each while they are disputed. */
#define VOTE_PERIOD 4

static LayerSlots *slots_of(const LayerTouch *touch) {
    return &touch->cloth->slots[touch->particle];
}

void layers_begin_search(Layers *layers) {
    LayerTouches spare = layers->earlier;
    layers->earlier = layers->now;
    layers->now = spare;
    for (int i = 0; i < layers->earlier.count; i++) {
        LayerSlots *slots = slots_of(&layers->earlier.touches[i]);
        slots->earlier[slots->earlier[0] != 0] = i + 1;
        slots->now[0] = slots->now[1] = 0;
    }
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
    free(layers->neighbours);
}

/* From the place on the triangle to the particle. */
static inline Point offset_of(const LayerTouch *touch, const Point *own, const Point *others) {
    const uint16_t *corners = touch->triangle.corners;
    Point particle = own[touch->particle];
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
    const Point *at = touch->other->at;
    const uint16_t *corners = touch->triangle.corners;
    Point area = point_cross(at[corners[1]] - at[corners[0]], at[corners[2]] - at[corners[0]]);
    Point normal = area * touch->side + touch->normal * point_length(area);
    float length = point_length(normal);
    if (length > 0)
        touch->normal = normal / length;
    bool crossed = point_dot(offset_of(touch, touch->cloth->at, at), touch->normal) < 0;
    touch->crossed_steps = crossed ? touch->crossed_steps + 1 : 0;
}

const LayerTouch *layers_find_alike(const LayerTouch *touch, const LayerTouches *list,
                                    const int slots[2]) {
    Vec2 cell = touch->other->sheet.weave.cell;
    for (int k = 0; k < 2 && slots[k]; k++) {
        const LayerTouch *each = &list->touches[slots[k] - 1];
        if (each->other == touch->other &&
            fabsf(each->rest.x - touch->rest.x) < ALIKE_CELLS * cell.x &&
            fabsf(each->rest.y - touch->rest.y) < ALIKE_CELLS * cell.y &&
            point_dot(each->normal, touch->normal) * each->side * touch->side > 0)
            return each;
    }
    return NULL;
}

/* A particle goes over to the side that most of its neighbours are on. That shrinks the line along
 * which two layers pass through each other, until it is gone. */
static void vote(LayerTouch *touch, const LayerTouches *all) {
    const Cloth *cloth = touch->cloth;
    const int *firsts = &cloth->seams.firsts[touch->particle];
    int with = 0, against = 0;
    for (int i = firsts[0]; i < firsts[1]; i++) {
        int neighbour = corner_particle(&cloth->sheet, corner_next(cloth->seams.corners[i]));
        const LayerTouch *theirs = layers_find_alike(touch, all, cloth->slots[neighbour].now);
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
    for (int i = 0; i < layers->now.count; i++) {
        LayerTouch *touch = &layers->now.touches[i];
        if (touch->disputed || (touch->particle + layers->searches) % VOTE_PERIOD == 0)
            vote(touch, &layers->now);
    }
    for (int i = 0; i < layers->now.count; i++)
        ready(&layers->now.touches[i]);
}

/* How much of a change in the offset each corner takes, and in the last lane the particle. */
static inline Lanes shares_of(const LayerTouch *touch) {
    const uint16_t *corners = touch->triangle.corners;
    const Cloth *other = touch->other;
    Vec3Lanes supports =
        points_across(other->supports[corners[0]], other->supports[corners[1]],
                      other->supports[corners[2]], -touch->cloth->supports[touch->particle]);
    LaneMask gives = lanes_dot(&supports, point_vec3(touch->normal)) <= FIRM_DOT;
    Lanes lightness = {other->lightness[corners[0]], other->lightness[corners[1]],
                       other->lightness[corners[2]], touch->cloth->lightness[touch->particle]};
    Lanes weights = touch->weights + (Lanes){0, 0, 0, 1};
    lightness = (Lanes)(gives & (LaneMask)lightness);
    Lanes sum = lightness * weights * lanes_max(weights, lanes_all(BEARING_WEIGHT));
    float total = sum[0] + sum[1] + sum[2] + sum[3];
    return total > 0 ? lightness * weights / total : lanes_all(0);
}

static inline float thickness_of(const LayerTouch *touch) {
    return (touch->cloth->thickness + touch->other->thickness) / 2;
}

/* What lies on something firm is firm too. */
static inline void pass_support_on(const LayerTouch *touch, Lanes shares) {
    if (shares[3] == 0) {
        for (int k = 0; k < 3; k++)
            if (touch->weights[k] > BEARING_WEIGHT && shares[k] > 0)
                touch->other->supports[touch->triangle.corners[k]] = -touch->normal;
    } else if (shares[0] + shares[1] + shares[2] == 0) {
        touch->cloth->supports[touch->particle] = touch->normal;
    }
}

void layers_keep_apart(Layers *layers) {
    const LayerTouch *end = layers->now.touches + layers->now.count;
    for (const LayerTouch *touch = layers->now.touches; touch != end; touch++) {
        if (touch->disputed && !touch->outvoted)
            continue;
        Cloth *cloth = touch->cloth, *other = touch->other;
        Point offset = offset_of(touch, cloth->at, other->at);
        float gap = point_dot(offset, touch->normal) - thickness_of(touch);
        if (gap >= 0)
            continue;
        Point motion = offset - offset_of(touch, cloth->before, other->before);
        Lanes shares = shares_of(touch);
        Point change = stop_and_rub(touch->normal, gap, motion, LAYER_FRICTION);
        cloth->at[touch->particle] += change * shares[3];
        for (int k = 0; k < 3; k++)
            other->at[touch->triangle.corners[k]] -= change * shares[k];
        pass_support_on(touch, shares);
    }
}
