/* Finds the impulses at an island's contacts: sequential impulses with Coulomb friction. */
#pragma once

#include "contact.h"

typedef struct {
    Vec3 arm_a, arm_b;
    Vec3 impulse;
    float target;         /* the least speed along the normal */
    Symmetric stick_mass; /* the impulse that stops a given motion of the point */
    Vec3 normal_response; /* the motion that a unit impulse along the normal gives */
    float normal_mass, slide_mass;
    float gap;
    float approach; /* the speed at which it would hit */
    float push;     /* the impulse that undoes its overlap */
} SolverPoint;

typedef struct {
    Body *a, *b; /* b is NULL for what cannot move */
    int contact;
    Material material;
    Vec3 normal;
    float seen;      /* how much its bodies had been stirred when it was last solved */
    float tolerance; /* how much more is worth solving it again */
    int count;
    SolverPoint points[MANIFOLD_MAX_POINTS];
} Constraint;

/* Fills in the rest of a constraint whose first four fields are set. */
void solver_prepare(Constraint *constraint, const Contact *contact);

/* Leaves the bodies with velocities that end the step with no contact crossed. */
void solver_stop(Constraint *constraints, int count);

/* After solver_stop, gives the bodies the `push` that undoes their overlaps. */
void solver_push_apart(Constraint *constraints, int count);

/* After solver_stop, the speed of a constraint's hardest hit; 0 if none is hard enough to bounce.
 */
float solver_hit_speed(const Constraint *constraint, Vec3 *arm);

/* After solver_stop, changes the velocities to those with which the bodies rebound. */
void solver_bounce(Constraint *constraints, int count);
