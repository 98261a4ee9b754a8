/* Reads a player's glTF or GLB file, with its colours and textures. */
#pragma once

#include "image.h"
#include "mesh.h"
#include "problem.h"

#define MODEL_MAX_TRIANGLES 200000
#define MODEL_MAX_TEXTURE_SIDE 8192

typedef struct {
    Mesh mesh;     /* with its material's colour at the vertices */
    Image texture; /* without pixels if it has none */
} ModelPart;

typedef struct {
    ModelPart *parts; /* one for each material */
    size_t part_count;
} Model;

/* The model keeps its axes, and is stretched to fill a cube of that side about the origin. On
 * failure there is nothing to finish. */
bool model_read_as_cube(Model *model, const char *path, float side, Problem *problem);
void model_finish(Model *model);
