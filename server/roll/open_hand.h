/* How a handful leaves the hand over the table. */
#pragma once

#include "hand.h"

/* What is not given is chosen: a place in front of the tray, and a throw towards the centre. */
typedef struct {
    int tray;
    bool has_position, has_velocity;
    Vec3 position; /* of the handful's middle */
    Vec3 velocity;
} OpenHand;

/* Fills in `count` launches that do not overlap one another. */
void open_hand_cast(const OpenHand *hand, Chance *paths, Launch *launches, int count);
