/* Keeps each particle within reach of pins and hands, measured across the cloth and so around slits
 * and holes: Kim, Chentanez and Müller, "Long Range Attachments", 2012. */
#pragma once

#include "packed.h"
#include "seams.h"

/* Of four particles in a row. */
typedef struct {
    Lanes reach;
    uint16_t anchors[LANE_COUNT];
} TetherGroup;

/* One tether for each particle. */
typedef struct {
    TetherGroup *groups;
    int count;
} Tethers;

/* Ties every particle that can move to the nearest of the anchors. */
Tethers tethers_tie(const Sheet *sheet, const Seams *seams, const float *lightness,
                    const int *anchors, int anchor_count);

/* `at` has whole groups of particles. */
void tethers_pull(Tethers tethers, Packed *at);
