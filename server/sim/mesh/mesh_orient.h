/* Turns a mesh's triangles to face outward, whichever way they came. */
#pragma once

#include "mesh.h"

/* Sets `closed`. If it is, a shell wholly inside another becomes a cavity, one inside that a solid
 * again, and so on. Vertices' normals are left as they were. */
void mesh_orient(Mesh *mesh);
