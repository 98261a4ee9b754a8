/* The inside of a Cloth and of a ClothWorld, shared by the files that keep them and step them. */
#pragma once

#include <float.h>

#include "cloth.h"
#include "cloth_tuning.h"
#include "guests.h"
#include "layers.h"
#include "obstacles.h"
#include "patches.h"
#include "tethers.h"
#include "threads.h"

/* To each half of the pins, and to the hands. */
#define TETHER_SETS 3

typedef struct {
    uint32_t hand;
    int particle;
    Packed target;
    float stride;   /* how far it goes in a step, m */
    Packed arrival; /* where this step leaves it */
} Hold;

struct Cloth {
    Patches patches;
    ClothWorld *world;
    Sheet sheet;
    Seams seams;
    Loom loom;
    bool passes_through_itself;
    float thickness; /* how far it keeps from other cloth, m */
    float mesh_skin; /* and from meshes */

    /* For each particle, and a spare one, in whole groups. Its velocity is `at` less `before`. */
    Packed *at, *before;
    Packed *start;    /* of this step */
    Packed *ahead;    /* where its velocity would take it in the next */
    Packed *settled;  /* where it was when `calm` began to count */
    Packed *normals;  /* not of unit length */
    Packed *supports; /* the normal of something firm that it touches in this substep, or zero */
    float *lightness; /* inverse mass; 0 under a pin or a hand */
    float *flutter;   /* how the air catches it, from -1 to 1 */
    int *near_places; /* its place in the list being gathered for a hull, if it is there */
    Lookout *lookouts;
    uint16_t *near_meshes; /* room to list those that are */
    LayerSlots *slots;
    uint64_t *colours; /* of its touches, while they are being coloured */

    bool stale; /* pins or hands have changed since the next four were made */
    Threads threads;
    Tethers tethers[TETHER_SETS];
    int *pins;
    int pin_count;
    Hold *holds;
    size_t hold_count, hold_capacity;

    float speed;    /* of its fastest particle, m/s */
    float travel;   /* the furthest that a particle is expected to go in this step, m */
    bool watching;  /* its lookouts are up to date */
    bool searched;  /* its layers have been, since it woke */
    int unprovoked; /* steps since anything but cloth last woke it */
    int calm;       /* steps for which it, and all that it touches, has been still */
};

struct ClothWorld {
    ClothWorldDef def;
    Cloth **cloths;
    size_t cloth_count, cloth_capacity;
    Cloth **stepping; /* those that were awake as this step began */
    size_t stepping_count, stepping_capacity;
    Guests guests;
    Obstacles obstacles;
    Layers layers;
};

/* Makes its threads and tethers anew. */
void cloth_rig(Cloth *cloth);

void cloth_destroy(Cloth *cloth);

void cloth_world_wake_within(ClothWorld *world, Box box);

static inline bool is_over_table(const Cloth *cloth, Packed point) {
    Vec2 reach = cloth->world->def.reach;
    return fabsf(point[0]) <= reach.x && fabsf(point[2]) <= reach.y;
}

/* Whether the table's top holds a particle up, and it is not hanging beside or below it. */
static inline bool is_on_table(const Cloth *cloth, int particle) {
    return cloth->start[particle][1] > -SKIN && is_over_table(cloth, cloth->at[particle]);
}

/* A particle that is pushed against something firm does not give way, however light it is. That is
 * what lets a heavy thing lie on a cloth. */
static inline float give_along(const Cloth *cloth, int particle, Packed direction) {
    return packed_dot(cloth->supports[particle], direction) < -FIRM_DOT
               ? 0
               : cloth->lightness[particle];
}

/* How far two things must part in a substep that began with this gap; negative if they may close.
 */
static inline float parting_for(float gap) {
    return gap >= 0 ? -gap : float_min(-gap * RECOVERY_SHARE, RECOVERY_LIMIT);
}

/* What to add to a substep's `motion`, which leaves `gap` (negative), to stop and rub. */
static inline Packed stop_and_rub(Packed normal, float gap, Packed motion, float friction) {
    float parting = packed_dot(motion, normal);
    float press = parting_for(gap - parting) - parting;
    if (press <= 0)
        return (Packed){0};
    Packed slip = motion - normal * parting;
    float square = packed_dot(slip, slip), most = friction * press;
    return normal * press - (square > most * most ? slip * (most / sqrtf(square)) : slip);
}

/* The same for a vector of touches, and nothing for those whose gap is not negative. */
WIDE_INLINE WideVec wide_stop_and_rub(WideVec normal, Wide gap, WideVec motion, float friction) {
    Wide parting = wide_dot(motion, normal), depth = parting - gap;
    Wide needed =
        wide_choose(depth <= 0, depth, wide_min(depth * RECOVERY_SHARE, wide_all(RECOVERY_LIMIT)));
    Wide press = wide_keep(gap < 0, wide_max(needed - parting, (Wide){0}));
    WideVec slip = wide_sub(motion, wide_scale(normal, parting));
    Wide stopped =
        wide_min(friction * press / wide_sqrt(wide_dot(slip, slip) + FLT_MIN), wide_all(1));
    return wide_sub(wide_scale(normal, press), wide_scale(slip, stopped));
}

static inline void share_calm(int *a, int *b) {
    *a = *b = *a < *b ? *a : *b;
}
