/* A convex polyhedron laid out for collision tests. Spare lanes hold copies of the first vertex,
 * and planes that are far outside. */
#pragma once

#include "packed.h"
#include "polyhedron.h"

typedef struct {
    uint16_t first_corner, corner_count;
    uint16_t first_sides; /* its sides take LANE_GROUPS(corner_count) groups from here */
} HullFace;

/* It runs from `from` to `to` counter-clockwise around `left`. */
typedef struct {
    uint8_t from, to;
    uint8_t left, right;
} HullEdge;

/* Four sides of one face, counter-clockwise. A spare lane has no direction and a length below 0. */
typedef struct {
    Vec3Lanes from, direction;
    Lanes length;
    Vec3Lanes neighbour_normal;
    uint8_t neighbours[LANE_COUNT]; /* the face across each */
} HullSides;

typedef struct {
    int vertex_count, face_count, edge_count;
    Vec3 centre; /* inside the hull */
    float radius,
        inner_radius; /* of the spheres about the centre that hold it, and that it holds */
    Vec3Lanes *vertices;
    Vec3Lanes *normals;
    Lanes *offsets; /* of the faces' planes */
    HullFace *faces;
    uint8_t *corners;
    HullEdge *edges;
    HullSides *sides;
} Hull;

/* The hull's coordinates are those of `frame`, which is given in the polyhedron's. */
void hull_init(Hull *hull, const Polyhedron *polyhedron, Pose frame);
void hull_finish(Hull *hull);

static inline Plane hull_plane(const Hull *hull, int face) {
    return (Plane){lanes_get(hull->normals, face),
                   hull->offsets[(unsigned)face / LANE_COUNT][(unsigned)face % LANE_COUNT]};
}

/* The least dot product of a vertex with `direction`. */
static inline float hull_lowest_packed(const Hull *hull, Packed direction) {
    Lanes least = packed_dot_lanes(&hull->vertices[0], direction);
    for (int group = 1; group * LANE_COUNT < hull->vertex_count; group++)
        least = lanes_min(least, packed_dot_lanes(&hull->vertices[group], direction));
    return lanes_least(least);
}

static inline float hull_lowest(const Hull *hull, Vec3 direction) {
    return hull_lowest_packed(hull, pack(direction));
}

/* The vertex that has it. */
static inline Packed hull_lowest_vertex(const Hull *hull, Packed direction) {
    Lanes heights[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
    int group = 0;
    do
        heights[group] = packed_dot_lanes(&hull->vertices[group], direction);
    while (++group * LANE_COUNT < hull->vertex_count);
    return packed_get(hull->vertices, lanes_least_index(heights, group));
}
