/* How a handful leaves the hand: where in the tray each die starts, and how it moves. */
#pragma once

#include "chance.h"
#include "world.h"

#define HAND_MAX_DICE 100

typedef struct {
    Pose pose;
    Velocity velocity;
} Launch;

/* Fills in `count` launches that do not overlap, all above any die that lies on the floor. */
void hand_cast(Chance *paths, Launch *launches, int count);
