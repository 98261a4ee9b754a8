/* Finds the impulses at an island's contacts: sequential impulses with Coulomb friction. */
#pragma once

#include "contact.h"

typedef struct {
    Packed arm_a, arm_b;
    Packed normal;
    Packed target; /* the least velocity along the normal */
    Packed impulse;
    PackedMatrix stick_mass; /* the impulse that stops a given motion of the point */
    Packed normal_response;  /* the motion that a unit impulse along the normal gives */
    Packed stale_at;         /* it is solved again once its bodies are stirred past this */
    Body *a, *b;             /* b is NULL for what cannot move */
    float tolerance;
    float normal_mass, slide_mass;
    float friction;
    float gap;
    float approach; /* the speed at which it would hit, if that is enough to bounce */
    float rebound;  /* and then leave */
    float push;     /* the impulse that undoes its overlap */
} SolverPoint;

/* A contact in the solver: its points are in a row. */
typedef struct {
    int contact;
    int first, count;
} Constraint;

typedef struct {
    Constraint *constraints;
    int constraint_count;
    SolverPoint *points;
    int point_count;
    SolverPoint **order, **stale;
    size_t capacity; /* of constraints; the others hold that many full manifolds */
} Solver;

void solver_finish(Solver *solver);

/* `index` is kept for the caller. */
void solver_add(Solver *solver, const Contact *contact, int index, Body *a, Body *b,
                Material material);

/* Leaves the bodies with velocities that end the step with no contact crossed. */
void solver_stop(Solver *solver);

/* After solver_stop: adds to the bodies' `travel` what undoes their overlaps. */
void solver_push_apart(Solver *solver);

/* After solver_stop: whether the point was hit hard enough to bounce. */
static inline bool solver_point_hit(const SolverPoint *point) {
    return point->approach > 0 && !packed_is_zero(point->impulse);
}

/* After solver_stop: changes the velocities to those with which the bodies rebound. */
void solver_bounce(Solver *solver);
