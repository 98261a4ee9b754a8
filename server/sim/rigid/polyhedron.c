#include "polyhedron.h"

#include <string.h>

void polyhedron_from_die(Polyhedron *polyhedron, const DieShape *shape) {
    *polyhedron = (Polyhedron){.vertex_count = shape->vertex_count};
    memcpy(polyhedron->vertices, shape->vertices, sizeof shape->vertices);
    uint8_t *corners = polyhedron->corners;
    for (const DieFace *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        polyhedron->face_sizes[polyhedron->face_count++] = (uint8_t)face->corner_count;
        corners = mempcpy(corners, face->corners, (size_t)face->corner_count);
    }
}

void polyhedron_from_box(Polyhedron *polyhedron, Vec3 size) {
    /* A vertex's three bits say on which side of X, Y and Z it lies. */
    *polyhedron = (Polyhedron){
        .vertex_count = 8,
        .face_count = 6,
        .face_sizes = {4, 4, 4, 4, 4, 4},
        .corners = {0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6},
    };
    Vec3 half = vec3_scale(size, 0.5f);
    for (int i = 0; i < polyhedron->vertex_count; i++)
        polyhedron->vertices[i] =
            (Vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
}
