/* What the tests of meshes, cuts and colliders share. */
#pragma once

#include "check.h"
#include "mesh.h"

#define CUBIC_MM 1e-9

typedef enum {
    SAMPLE_BOX,
    SAMPLE_SPHERE,
    SAMPLE_CYLINDER,
    SAMPLE_TORUS,
    SAMPLE_MANNEQUIN,
    SAMPLE_BLADE,
    SAMPLE_U,
    SAMPLE_HOLLOW_BALL,
    SAMPLE_FIRST_DIE,
    SAMPLE_COUNT = SAMPLE_FIRST_DIE + DIE_KIND_COUNT,
} Sample;

/* Every shape of prop at a usual size, and two that only come as meshes. */
Mesh sample_mesh(Sample sample);

/* Each edge has one triangle on each side, the volume is positive, and normals are unit vectors. */
void assert_solid(const Mesh *mesh);

/* Also, no two points coincide and no triangle is without area. */
void assert_clean_solid(const Mesh *mesh);

double material_area(const Mesh *mesh, MeshMaterial material);

/* Through a random point of the mesh's bounding box. */
Plane seeded_plane(uint64_t *seed, const Mesh *mesh);
