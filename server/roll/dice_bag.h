/* The dice with their masses and hulls. Made once, never changed, and shared by all threads. */
#pragma once

#include "resin.h"

typedef struct DiceBag DiceBag;

DiceBag *dice_bag_create(void);
void dice_bag_destroy(DiceBag *bag);
const DiceSet *dice_bag_shapes(const DiceBag *bag);
const Solid *dice_bag_solid(const DiceBag *bag, DieKind kind);
