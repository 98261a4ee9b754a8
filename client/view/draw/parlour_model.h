/* The meshes of the room that the table stands in, coloured and lit at their vertices. */
#pragma once

#include "mesh.h"

#define PARLOUR_WALL_COUNT 4

typedef struct {
    Mesh rug;
    Mesh floor;
    Mesh ceiling;                   /* with its lamp */
    Mesh walls[PARLOUR_WALL_COUNT]; /* each with what hangs on it */
} ParlourModel;

void parlour_model_init(ParlourModel *model);
void parlour_model_finish(ParlourModel *model);

/* The direction from the table to a wall. */
Vec3 parlour_wall_direction(int wall);
