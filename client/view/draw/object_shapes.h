/* Turns the mesh of an object on the table into meshes that the renderer's shaders take. */
#pragma once

#include "die.h"
#include "mesh.h"
#include "picture.h"

/* A solid's skin, or its cut faces. */
void object_shape_solid(Mesh *mesh, const ObjectMesh *source, bool cut);

/* With normals that follow its present shape. */
void object_shape_cloth(Mesh *mesh, const ObjectMesh *source);

/* A piece of a die, in the whole die's own frame and at its real size, with its skin mapped onto
 * the sheet of labels. */
void object_shape_die_piece(Mesh *mesh, const DrawnObject *piece, const DieShape *shape);
