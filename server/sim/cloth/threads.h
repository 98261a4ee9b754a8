/* What holds a cloth together: links against stretch and shear, and hinges against bending. */
#pragma once

#include "loom.h"
#include "packed.h"
#include "seams.h"

/* A run of links. Each end takes its share of a correction, and a
 * lane with no link has no shares. */
typedef struct {
    float rest_squared[RUN_LANES], from_shares[RUN_LANES], to_shares[RUN_LANES];
    _Alignas(Lanes) int from;
    int to;
} LinkRun;

typedef struct {
    LinkRun *runs;
    Runs layout;
} Links;

/* A hinge is a weighted sum of two triangles' four corners, which is zero while they are flat. The
 * weights sum to zero, so the first is left out. */
typedef struct {
    float weights[3][RUN_LANES], shares[4][RUN_LANES];
    int corners[4];
} HingeRun;

typedef struct {
    Links edges;
    Links cords; /* span many edges of one thread, and only pull */
    HingeRun *hinges;
    Runs hinge_layout;
    float damping;
    int *strained; /* room for the index of every run of edges */
} Threads;

/* `lightness` is each particle's inverse mass. */
Threads threads_spin(const Sheet *sheet, const Seams *seams, const Loom *loom,
                     const float *lightness);
void threads_finish(Threads *threads);

/* `at` and `before` have a spare point at the end, for the loom's empty slots. */
WIDE_DECLARE(threads_pull, const Threads *threads, const Loom *loom, Packed *at, int substep);

/* Once a step: evens out neighbours' velocities, as fibres that rub on one another do. */
WIDE_DECLARE(threads_damp, const Threads *threads, const Loom *loom, Packed *at, Packed *before);
