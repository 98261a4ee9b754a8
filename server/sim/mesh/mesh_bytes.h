/* A mesh as it is stored: versioned bytes that give back the same bits. docs/cutting.md has the
 * layout. */
#pragma once

#include "buffer.h"
#include "mesh.h"

/* Appends to `out`. */
void mesh_encode(const Mesh *mesh, Buffer *out);

/* False, with `mesh` left empty, unless the bytes are exactly one sound mesh of a known version. */
bool mesh_decode(Mesh *mesh, const void *bytes, size_t size);
