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
    int run, lane;
    int firsts[KNOT_PARTICLES]; /* its run's: particle k is `lane` past the kth */
} Knot;

/* The knots of a run share no particle. In the first runs they lie side by side, and `firsts` are
 * slots. Knots that have few like them, as along a cut, make up the rest, whose `firsts` are places
 * in a list of slots. */
typedef struct {
    int count, plain_count;
    int *lists; /* the caller's to free */
} Runs;

/* Places each knot. Runs that follow one another seldom share a particle, so the processor can
 * overlap them. */
Runs loom_find_runs(const Loom *loom, Knot *knots, int count);
