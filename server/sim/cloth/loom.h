/* A cloth's particles laid out for vectors: x, y and z in three arrays. The sheet is folded into as
 * many bands as a run has lanes, so that floats side by side are the same place in each band. Like
 * constraints at those places then make one run, which is read and written without gathering. */
#pragma once

#include "sheet.h"
#include "wide_lanes.h"

/* Whatever the instruction set, so that every machine solves in one order. */
#define RUN_LANES WIDE_MAX_COUNT

typedef struct {
    float *x, *y, *z;    /* by slot, with RUN_LANES spare floats before and after */
    uint16_t *particles; /* for each slot; an empty one has the sheet's count of particles */
    int *slots;          /* for each particle */
    int slot_count;      /* a multiple of RUN_LANES */
} Loom;

Loom loom_lay_out(const Sheet *sheet);
void loom_finish(Loom *loom);

#define KNOT_PARTICLES 4

/* The particles of one constraint; one with two repeats them. */
typedef struct {
    uint16_t particles[KNOT_PARTICLES];
    int run, lane; /* particle k is in the slot `lane` past the run's kth */
} Knot;

/* Places each knot in a run, in which no two share a particle, and gives how many runs there are.
 * Runs that follow one another seldom share one either, so the processor can overlap them. */
int loom_find_runs(const Loom *loom, Knot *knots, int count);
