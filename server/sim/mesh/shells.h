/* The connected surfaces of a mesh, and which of them lie in which. */
#pragma once

#include "mesh.h"

typedef struct {
    double volume; /* negative for a cavity */
    MeshBounds bounds;
    uint32_t triangle_count;
} Shell;

typedef struct {
    uint32_t *shell_of; /* for each triangle */
    Shell *shells;
    uint32_t count;
} Shells;

/* Triangles that share a point are in one shell. */
Shells shells_find(const Mesh *mesh);

/* From the caller's own numbering of the triangles, which it takes over. */
Shells shells_measure(const Mesh *mesh, uint32_t *shell_of, uint32_t count);

void shells_finish(Shells *shells);

/* Makes one entry of each solid part of a closed mesh: a cavity joins the shell that holds it, and
 * shells that overlap join each other. */
void shells_join_solids(Shells *shells, const Mesh *mesh);

/* For each shell, how many larger ones enclose it wholly, whichever way they are wound. The caller
 * frees it. */
uint32_t *shells_depths(const Shells *shells, const Mesh *mesh);
