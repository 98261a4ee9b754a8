/* Colours the touches so that those of one colour share no particle, and packs them for solving. */
#include "alloc.h"
#include "cloth_state.h"

/* A touch that finds every colour taken is left out: its particles have that many others. */
#define COLOURS 64

static Cloth *cloth_of(const LayerTouch *touch, int k) {
    return k == TOUCH_PARTICLE ? touch->cloth : touch->other;
}

static int particle_of(const LayerTouch *touch, int k) {
    return k == TOUCH_PARTICLE ? touch->particle : touch->triangle.corners[k];
}

static uint64_t *colours_of(const LayerTouch *touch, int k) {
    return &cloth_of(touch, k)->colours[particle_of(touch, k)];
}

static int choose_colour(const LayerTouch *touch) {
    uint64_t open = touch->disputed && !touch->outvoted ? 0 : UINT64_MAX;
    for (int k = 0; k < TOUCH_POINTS; k++)
        open &= ~*colours_of(touch, k);
    for (int k = 0; k < TOUCH_POINTS; k++)
        *colours_of(touch, k) |= open & -open;
    return open ? take_lowest_bit(&open) : COLOURS;
}

/* An awake cloth swaps `at` and `before` as each substep begins, and a sleeping one stays put. */
static void pack_touch(LayerBatch *batch, int lane, const LayerTouch *touch) {
    for (int k = 0; k < TOUCH_POINTS; k++) {
        Cloth *cloth = cloth_of(touch, k);
        int particle = particle_of(touch, k);
        bool awake = cloth->calm < CALM_STEPS;
        batch->places[0][k][lane] = &cloth->before[particle];
        batch->places[1][k][lane] = &cloth->at[particle];
        batch->supports[k][lane] = &cloth->supports[particle];
        batch->gives[k][lane] =
            awake ? cloth->lightness[particle] * (k == TOUCH_PARTICLE ? 1 : touch->weights[k]) : 0;
    }
    for (int k = 0; k < 3; k++) {
        batch->weights[k][lane] = touch->weights[k];
        batch->normals[k][lane] = touch->normal[k];
    }
    batch->thicknesses[lane] = (touch->cloth->thickness + touch->other->thickness) / 2;
}

static void clear_batch(LayerBatch *batch, Packed *nowhere) {
    *batch = (LayerBatch){0};
    for (int k = 0; k < TOUCH_POINTS; k++)
        for (int lane = 0; lane < BATCH_TOUCHES; lane++)
            batch->places[0][k][lane] = batch->places[1][k][lane] = batch->supports[k][lane] =
                nowhere;
}

void layers_begin_step(Layers *layers) {
    LayerTouch *touches = layers->now.touches;
    int counts[COLOURS + 1] = {0}, places[COLOURS];
    for (int i = 0; i < layers->now.count; i++)
        counts[touches[i].colour = (uint8_t)choose_colour(&touches[i])]++;
    RESERVE(layers->batches, layers->batch_capacity, layers->now.count / BATCH_TOUCHES + COLOURS);
    layers->batch_count = 0;
    for (int colour = 0; colour < COLOURS; colour++) {
        places[colour] = layers->batch_count * BATCH_TOUCHES;
        layers->batch_count += (counts[colour] + BATCH_TOUCHES - 1) / BATCH_TOUCHES;
        if (counts[colour] % BATCH_TOUCHES)
            clear_batch(&layers->batches[layers->batch_count - 1], &layers->nowhere);
    }
    for (int i = 0; i < layers->now.count; i++) {
        if (touches[i].colour == COLOURS)
            continue;
        unsigned place = (unsigned)places[touches[i].colour]++;
        pack_touch(&layers->batches[place / BATCH_TOUCHES], place % BATCH_TOUCHES, &touches[i]);
        for (int k = 0; k < TOUCH_POINTS; k++)
            *colours_of(&touches[i], k) = 0;
    }
}
