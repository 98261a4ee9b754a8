/* A bare table top with cloth and bodies on it, for the cloth's tests and its benchmark. */
#pragma once

#include "cloth.h"

#define DRAPERY_MAX_SOLIDS 16

/* Turns a sheet upright, facing +Z, with its first row at the top. */
#define UPRIGHT ((Quat){0.70710678f, 0, 0, 0.70710678f})

typedef struct {
    World *rigid;
    ClothWorld *cloth;
    DiceSet dice;
    Solid *die_solids[DIE_KIND_COUNT];
    Solid *solids[DRAPERY_MAX_SOLIDS];
    Mesh meshes[DRAPERY_MAX_SOLIDS];
    int solid_count;
    uint32_t last_name;
} Drapery;

Drapery *drapery_create(void);
void drapery_destroy(Drapery *drapery);

/* Gives the sheet a name of its own. The definition must be a good one. */
Sheet drapery_weave(Drapery *drapery, SheetDef def);
Cloth *drapery_add_cloth(Drapery *drapery, SheetDef def);

/* A level square. */
SheetDef drapery_square(float side, int particles, Vec3 centre, const int *pins, size_t pin_count);

BodyId drapery_add_die(Drapery *drapery, DieKind kind, Pose pose, Velocity velocity);

/* Takes over the mesh. */
BodyId drapery_add_prop(Drapery *drapery, Mesh mesh, Vec3 position, bool fixed);
void drapery_remove_body(Drapery *drapery, BodyId id);

void drapery_step(Drapery *drapery);
void drapery_run(Drapery *drapery, float seconds);

/* Steps until everything sleeps. False if something is still awake after `seconds`. */
bool drapery_settle(Drapery *drapery, float seconds);

/* The mean over its edges of how much longer or shorter each is than at rest, as a share. */
double drapery_mean_stretch(const Sheet *sheet);
