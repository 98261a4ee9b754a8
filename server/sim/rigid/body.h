/* One rigid body, and how it moves when nothing touches it. */
#pragma once

#include "tuning.h"

#define NO_CONTACT (-1)

typedef enum { BODY_UNUSED, BODY_FIXED, BODY_ASLEEP, BODY_AWAKE } BodyState;

typedef struct {
    /* Leapfrog: this is the mean over a step, half a step behind the pose. That makes free flight
     * exact. */
    Velocity velocity;
    float inverse_mass;
    Symmetric inverse_inertia; /* in the world's axes */
    float stirred;             /* a running sum of the solver's changes to its speed */
    Velocity push;             /* undoes overlap: it moves the body, and is then forgotten */

    Pose pose; /* of the centre of mass and the principal axes */
    Mat3 axes; /* pose.rotation */
    const Solid *solid;
    Material material;

    BodyState state;
    bool ghost;
    bool supported; /* in the last step it leant on something, and did not bounce */
    int rest_steps;
    float overlap; /* its deepest in this step */
    float checked; /* how far the bounds will hold it back in this step */
    int first_contact;
    uint32_t joined_step;   /* when it last joined an island */
    uint32_t searched_step; /* when its neighbours were last looked for */
    uint32_t generation;
    uint32_t tag;
} Body;

/* Sets the pose, and what follows from it. */
void body_place(Body *body, Pose pose);

/* Moves it by its velocity for one step, keeping its angular momentum. */
void body_advance(Body *body, Velocity velocity);

/* The velocity of the point at `arm` from the centre of mass. */
static inline Vec3 velocity_at(const Velocity *velocity, Vec3 arm) {
    return vec3_add(velocity->linear, vec3_cross(velocity->angular, arm));
}

/* Adds to `velocity` what an impulse at `arm` does to the body. */
static inline void body_kick(const Body *body, Velocity *velocity, Vec3 arm, Vec3 impulse) {
    velocity->linear = vec3_add_scaled(velocity->linear, impulse, body->inverse_mass);
    velocity->angular = vec3_add(velocity->angular,
                                 symmetric_apply(&body->inverse_inertia, vec3_cross(arm, impulse)));
}
