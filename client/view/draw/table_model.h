/* The meshes of the table and its trays, in table coordinates, with their shade baked in. */
#pragma once

#include "bake.h"
#include "furniture.h"

typedef struct {
    Mesh felt;     /* white, like the other felt and inlay: materials colour them */
    Mesh woodwork; /* the rim, the trays' walls, and the board under them all */
    Mesh legs;     /* and all else below the board */
    Mesh tray_felt[TRAY_COUNT];
    Mesh tray_inlay[TRAY_COUNT]; /* a band along the top of the walls */
} TableModel;

void table_model_init(TableModel *model);
void table_model_finish(TableModel *model);

/* The board, as it shades the floor. */
Occluder table_model_board(void);
