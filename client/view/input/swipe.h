/* A swipe of the knife. It is kept as points in the world, so that it serves both a pointer that
 * moves and an eye that turns. */
#pragma once

#include "camera.h"
#include "objects.h"

#define SWIPE_MOST_MARKS 64

typedef struct {
    Vec3 point;
    double time;
} SwipeMark;

typedef struct {
    Vec3 start;
    float depth;                       /* from the eye to its marks */
    float fastest;                     /* m/s, at that depth */
    SwipeMark marks[SWIPE_MOST_MARKS]; /* the latest, oldest first */
    int count;
} Swipe;

/* The `stroke` and `speed` of a `cut` command. */
typedef struct {
    Vec3 eye, from, to;
    float speed;
} Slash;

void swipe_begin(Swipe *swipe, const Camera *camera, Vec2 pointer, double now);
void swipe_extend(Swipe *swipe, const Camera *camera, Vec2 pointer, double now);

/* The straight cut from its start to its end. False if that is no more than a click. */
bool swipe_slash(const Swipe *swipe, const Camera *camera, Slash *slash);

/* Whether the wedge that it sweeps meets any of an object. */
bool slash_touches(const Slash *slash, const Object *object);
