/* Cloth against cloth, its own or another's: particles against triangles. They are searched for
 * between steps, from where they were a step ago to where they are heading. Touches only stop an
 * approach and part things gently, so even a tangle gains no energy from them. */
#pragma once

#include "cloth.h"
#include "patches.h"

typedef struct {
    Packed normal; /* from the triangle to the particle's side of it */
    Lanes weights; /* of the triangle's corners */
    Cloth *cloth, *other;
    uint16_t particle;
    SheetTriangle triangle; /* the other's */
    Vec2 rest;              /* of its first corner */
    float side;             /* 1 if the particle is in front of it, else -1 */
    float height;           /* along the normal, where it was heading when it was found */
    int crossed_steps;      /* for which it has been on the wrong side */
    bool disputed; /* a neighbour is on the other side: the two layers pass through each other */
    bool outvoted;
    uint8_t colour;
} LayerTouch;

/* A particle touches one layer on each side at most. Each is one more than an index, or 0. */
typedef struct {
    int now[2], earlier[2];
} LayerSlots;

typedef struct {
    LayerTouch *touches;
    int count;
    size_t capacity;
} LayerTouches;

/* A touch's points are the triangle's corners, and then the particle. */
#define TOUCH_POINTS 4
#define TOUCH_PARTICLE 3

#define BATCH_TOUCHES WIDE_MAX_COUNT

/* Touches that share no particle, as the substeps of one step need them. */
typedef struct {
    _Alignas(Lanes) float normals[3][BATCH_TOUCHES];
    float weights[3][BATCH_TOUCHES], thicknesses[BATCH_TOUCHES];
    float gives[TOUCH_POINTS][BATCH_TOUCHES];       /* inverse mass, times weight */
    Packed *places[2][TOUCH_POINTS][BATCH_TOUCHES]; /* in even substeps, and in odd */
    Packed *supports[TOUCH_POINTS][BATCH_TOUCHES];
} LayerBatch;

typedef struct {
    Packed nowhere; /* for a batch's spare lanes */
    LayerTouches now;
    LayerTouches earlier; /* only during a search */
    Patch **near;         /* likewise */
    LayerBatch *batches;
    size_t near_capacity, batch_capacity;
    int batch_count;
    int kept_count; /* the first touches, which the latest search did not look at */
    uint32_t searches;
} Layers;

/* The first drops the touches of patches that are due, but remembers them until the last. */
void layers_begin_search(Layers *layers);
void layers_finish_search(Layers *layers);

/* Between those two. `touch` has the triangle's own normal and the height along that, and
 * `side_height` is a height on the side where the particle belongs. */
void layers_record(LayerTouch *touch, float side_height);

/* Call it after patches_survey. */
void layers_search(ClothWorld *world);

/* Once the cloths are rigged, and then for each substep. */
void layers_begin_step(Layers *layers);
WIDE_DECLARE(layers_keep_apart, const Layers *layers, int substep);

/* Drops every touch that a cloth is in, before it goes. */
void layers_forget(Layers *layers, const Cloth *cloth);

void layers_finish(Layers *layers);
