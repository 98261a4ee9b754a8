/* The dice with their masses and hulls. Made once, never changed, and shared by all threads. */
#pragma once

#include "world.h"

/* Cast resin: slippery and lively. */
#define DIE_DENSITY 1200.0f
#define DIE_MATERIAL ((Material){.friction = 0.2f, .restitution = 0.6f})

typedef struct DiceBag DiceBag;

DiceBag *dice_bag_create(void);
void dice_bag_destroy(DiceBag *bag);
const DiceSet *dice_bag_shapes(const DiceBag *bag);
const Solid *dice_bag_solid(const DiceBag *bag, DieKind kind);
