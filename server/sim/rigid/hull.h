/* A convex polyhedron laid out for collision tests. Spare lanes hold copies of the first vertex,
 * and planes that are far outside. */
#pragma once

#include "polyhedron.h"
#include "wide_lanes.h"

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

/* The first eight vertices and faces again, as the widest vectors read them. Of a d4, a d6, a d8 or
 * a box that is all. */
typedef struct {
    _Alignas(Lanes) float vertices[3][WIDE_MAX_COUNT];
    float normals[3][WIDE_MAX_COUNT], offsets[WIDE_MAX_COUNT];
} HullHead;

#define HEAD_GROUPS LANE_GROUPS(WIDE_MAX_COUNT)

typedef struct {
    HullHead head;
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

/* The dot products of the first eight vertices with `direction`. */
WIDE_INLINE void hull_head_heights(const Hull *hull, Packed direction, Lanes heights[HEAD_GROUPS]) {
    WideVec spread = wide_spread(direction);
    for (int lane = 0; lane < WIDE_MAX_COUNT; lane += WIDE_COUNT)
        wide_split(wide_dot(wide_read_vectors(hull->head.vertices, lane), spread),
                   &heights[lane / LANE_COUNT]);
}

/* The least dot product of a vertex with `direction`. */
static inline float hull_lowest_packed(const Hull *hull, Packed direction) {
    Lanes head[HEAD_GROUPS];
    hull_head_heights(hull, direction, head);
    Lanes least = lanes_min(head[0], head[1]);
    for (int group = HEAD_GROUPS; group * LANE_COUNT < hull->vertex_count; group++)
        least = lanes_min(least, packed_dot_lanes(&hull->vertices[group], direction));
    return lanes_least(least);
}

static inline float hull_lowest(const Hull *hull, Vec3 direction) {
    return hull_lowest_packed(hull, pack(direction));
}

/* The vertex that has it. */
static inline Packed hull_lowest_vertex(const Hull *hull, Packed direction) {
    Lanes heights[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
    hull_head_heights(hull, direction, heights);
    if (hull->vertex_count <= WIDE_MAX_COUNT)
        return packed_get(hull->vertices, lanes_least_index(heights, HEAD_GROUPS));
    int group = HEAD_GROUPS;
    for (; group * LANE_COUNT < hull->vertex_count; group++)
        heights[group] = packed_dot_lanes(&hull->vertices[group], direction);
    return packed_get(hull->vertices, lanes_least_index(heights, group));
}
