/* The room's copy of each cloth, so that frames and queries need not wait for the simulation. It
 * has a cloth only once the simulation has been built; until then the store's is the newest. */
#pragma once

#include "frame.h"
#include "table.h"

typedef struct {
    uint32_t id;
    uint32_t revision;
    bool saved; /* the store has this revision */
    Sheet sheet;
    Vec3 *positions;
} ShownCloth;

typedef struct {
    ShownCloth *cloths; /* by id */
    size_t count;
} ClothView;

/* `saved` says that every cloth of the table has just been stored. */
void cloth_view_update(ClothView *view, const Table *table, bool saved);

/* A copy, for another thread, of the sheets whose ids are above `after` and up to `last`. */
ClothView cloth_view_copy(const ClothView *view, int64_t after, int64_t last);

void cloth_view_finish(ClothView *view);

ShownCloth *cloth_view_find(const ClothView *view, uint32_t id); /* or NULL */

/* Whether the store has this cloth of the simulation as it is. */
bool cloth_view_is_saved(const ClothView *view, const TableObject *object);
