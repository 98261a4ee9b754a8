#include "dice_bag.h"

#include <stdlib.h>

#include "alloc.h"

struct DiceBag {
    DiceSet set;
    Solid *solids[DIE_KIND_COUNT];
};

DiceBag *dice_bag_create(void) {
    DiceBag *bag = ALLOC(DiceBag, 1);
    dice_set_init(&bag->set);
    for (DieKind kind = 0; kind < DIE_KIND_COUNT; kind++) {
        Polyhedron polyhedron;
        polyhedron_from_die(&polyhedron, &bag->set.shapes[kind]);
        bag->solids[kind] = solid_create(
            &(SolidDef){.parts = &polyhedron, .part_count = 1, .density = DIE_DENSITY});
    }
    return bag;
}

void dice_bag_destroy(DiceBag *bag) {
    for (DieKind kind = 0; bag && kind < DIE_KIND_COUNT; kind++)
        solid_destroy(bag->solids[kind]);
    free(bag);
}

const DiceSet *dice_bag_shapes(const DiceBag *bag) {
    return &bag->set;
}

const Solid *dice_bag_solid(const DiceBag *bag, DieKind kind) {
    return bag->solids[kind];
}
