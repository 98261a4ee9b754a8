/* Works out where the hand is from where the pointer is. */
#pragma once

#include "camera.h"

typedef struct {
    Vec3 point; /* the hand */
    Vec2 pointer;
    float level; /* the pointer slides the hand along the level plane at this height... */
    Vec3 offset; /* ...and it keeps this far from where the pointer meets that plane */
    float reach; /* in first person, from the eye */
} Carry;

/* Takes hold at `point`, which is under `pointer`, and lifts it by `lift` metres. */
Carry carry_begin(const Camera *camera, Vec2 pointer, Vec3 point, float lift);

/* For the orbiting camera. `upright` makes the pointer raise and lower the hand instead. */
void carry_slide(Carry *carry, const Camera *camera, Vec2 pointer, bool upright, float notches);

/* In first person the hand is straight ahead, and the wheel moves it nearer or further. */
void carry_ahead(Carry *carry, const Camera *camera, float notches);
