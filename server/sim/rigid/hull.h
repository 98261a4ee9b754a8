/* A convex polyhedron laid out for collision tests. The last group of each run of lanes is filled
 * with copies of the run's first entry. */
#pragma once

#include "lanes.h"
#include "polyhedron.h"

typedef struct {
    uint64_t vertex_set;
    uint16_t first_corner;
    uint16_t corner_count;
} HullFace;

/* It runs from `from` to `to` counter-clockwise around `left`. */
typedef struct {
    uint8_t from, to;
    uint8_t left, right;
} HullEdge;

typedef struct {
    Vec3Lanes direction, left_normal, right_normal;
} EdgeLanes;

typedef struct {
    int vertex_count, face_count, edge_count;
    Vec3 centre; /* inside the hull */
    float radius;
    Vec3Lanes *vertices;
    Vec3Lanes *normals;
    Lanes *offsets; /* of the faces' planes */
    HullFace *faces;
    uint8_t *corners;
    HullEdge *edges;
    EdgeLanes *edge_lanes;
} Hull;

/* The hull's coordinates are those of `frame`, which is given in the polyhedron's. */
void hull_init(Hull *hull, const Polyhedron *polyhedron, Pose frame);
void hull_finish(Hull *hull);

static inline Plane hull_plane(const Hull *hull, int face) {
    return (Plane){lanes_get(hull->normals, face),
                   hull->offsets[(unsigned)face / LANE_COUNT][(unsigned)face % LANE_COUNT]};
}

/* The least dot product of a vertex with `direction`. */
static inline float hull_lowest(const Hull *hull, Vec3 direction) {
    Lanes least = lanes_dot(&hull->vertices[0], direction);
    for (int group = 1; group < LANE_GROUPS(hull->vertex_count); group++)
        least = lanes_min(least, lanes_dot(&hull->vertices[group], direction));
    return lanes_least(least);
}
