/* A cloth in small patches, and those in bundles, each with a box: how near things are found. */
#pragma once

#include "point.h"
#include "sheet.h"

#define PATCH_TRIANGLES 32
#define PATCH_GROUPS LANE_GROUPS(PATCH_TRIANGLES)
#define BUNDLE_PATCHES 16

/* Where something was a step ago, where it is heading in the next, and where it is. */
typedef struct {
    Box from, to, now;
} Passage;

typedef struct {
    Passage passage;
    Point axis;                    /* its mean normal */
    float flatness;                /* the least cosine between that and a triangle's */
    Box rest;                      /* u and v as x and y */
    Box group_rests[PATCH_GROUPS]; /* of each four triangles */
    int triangle_count;
    int particle_count;
    int own_count; /* the first particles, which no earlier patch has */
    uint16_t triangles[PATCH_TRIANGLES];
    uint16_t particles[3 * PATCH_TRIANGLES];
} Patch;

typedef struct {
    Patch *patches;
    Passage *bundles;
    int count, bundle_count;
    Passage whole;
} Patches;

Patches patches_divide(const Sheet *sheet);
void patches_finish(Patches *patches);

/* Moves the boxes on by a step, and gives each particle its normal. */
void patches_survey(Patches *patches, const Sheet *sheet, const Point *at, const Point *ahead,
                    Point *normals);

/* Leaves the boxes as after a step in which nothing moved. */
void patches_halt(Patches *patches);

static inline const Patch *bundle_end(const Patches *patches, int bundle) {
    int end = (bundle + 1) * BUNDLE_PATCHES;
    return patches->patches + (end < patches->count ? end : patches->count);
}

/* False if one stays to the same side of the other throughout, however fast both go. */
static inline bool passages_meet(const Passage *a, const Passage *b) {
    return lanes_bits(((a->from.low > b->from.high) & (a->to.low > b->to.high)) |
                      ((b->from.low > a->from.high) & (b->to.low > a->to.high))) == 0;
}
