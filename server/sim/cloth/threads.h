/* What holds a cloth together: links against stretch and shear, and hinges against bending. */
#pragma once

#include "point.h"
#include "seams.h"

/* Four links. Each end takes its share of a correction. */
typedef struct {
    Lanes rest_squared;
    Lanes from_shares, to_shares;
    uint16_t from[LANE_COUNT], to[LANE_COUNT];
} LinkGroup;

typedef struct {
    LinkGroup *groups;
    int count;
} Links;

/* The weighted sum of two triangles' four corners, which is zero while they are flat. */
typedef struct {
    Lanes weights, shares;
    uint16_t corners[4];
} Hinge;

typedef struct {
    Links edges;
    Links cords; /* span many edges of one thread, and only pull */
    Hinge *hinges;
    int hinge_count;
    float damping;
    int *strained; /* room for the index of every group of edges */
} Threads;

/* `lightness` is each particle's inverse mass. */
Threads threads_spin(const Sheet *sheet, const Seams *seams, const float *lightness);
void threads_finish(Threads *threads);

void threads_bend(const Threads *threads, Point *at, int substep);
void threads_pull(const Threads *threads, Point *at);

/* Once a step: evens out neighbours' velocities, as fibres that rub on one another do. */
void threads_damp(const Threads *threads, const Point *at, Point *before);
