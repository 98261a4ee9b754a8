/* Cloth against cloth, its own or another's: particles against triangles. They are searched for
 * between steps, from where they were a step ago to where they are heading. Touches only stop an
 * approach and part things gently, so even a tangle gains no energy from them. */
#pragma once

#include "cloth.h"
#include "point.h"

typedef struct {
    Point normal;  /* from the triangle to the particle's side of it */
    Lanes weights; /* of the triangle's corners */
    Cloth *cloth, *other;
    uint16_t particle;
    SheetTriangle triangle; /* the other's */
    Vec2 rest;              /* of its first corner */
    float side;             /* 1 if the particle is in front of it, else -1 */
    float height;           /* along the normal, where it was heading when it was found */
    int crossed_steps;      /* for which it has been on the wrong side */
    bool disputed; /* a neighbour is on the other side: the two layers pass through each other */
    bool outvoted;
} LayerTouch;

/* A particle touches one layer on each side at most. Each is one more than an index, or 0. */
typedef struct {
    int now[2], earlier[2];
} LayerSlots;

typedef struct {
    LayerTouch *touches;
    int count;
    size_t capacity;
} LayerTouches;

typedef struct {
    LayerTouches now;
    LayerTouches earlier; /* only during a search */
    uint32_t searches;
    Cloth **neighbours; /* likewise */
    size_t neighbour_capacity;
} Layers;

/* The first makes the present touches the earlier ones, and the second lets those go. */
void layers_begin_search(Layers *layers);
void layers_finish_search(Layers *layers);

/* Of the touches in `list` that a particle's slots name, the one with the same stretch of cloth as
 * `touch`, on either side of it; or NULL. */
const LayerTouch *layers_find_alike(const LayerTouch *touch, const LayerTouches *list,
                                    const int slots[2]);

/* Call it after patches_survey. */
void layers_search(ClothWorld *world);

/* For each substep. */
void layers_keep_apart(Layers *layers);

/* Drops every touch that a cloth is in, before it goes. */
void layers_forget(Layers *layers, const Cloth *cloth);

void layers_finish(Layers *layers);
