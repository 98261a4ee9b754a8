#include "hull.h"

#include <assert.h>
#include <stdlib.h>

#include "alloc.h"

/* Puts the plane in a spare lane too far out for any search to choose, m. */
#define SPARE_OFFSET 1e6f

/* The entry that fills place `index` of a run of `count`. */
static int entry_for(int index, int count) {
    return index < count ? index : 0;
}

static void set_in_head(float vectors[3][WIDE_MAX_COUNT], int index, Vec3 value) {
    vectors[0][index] = value.x;
    vectors[1][index] = value.y;
    vectors[2][index] = value.z;
}

static void place_vertices(Hull *hull, const Polyhedron *polyhedron, Pose frame) {
    int count = hull->vertex_count;
    hull->vertices = ALLOC(Vec3Lanes, LANE_GROUPS(count));
    for (int i = 0; i < LANE_GROUPS(count) * LANE_COUNT; i++)
        lanes_set(hull->vertices, i,
                  pose_unapply(frame, polyhedron->vertices[entry_for(i, count)]));
    for (int i = 0; i < WIDE_MAX_COUNT; i++)
        set_in_head(hull->head.vertices, i, lanes_get(hull->vertices, entry_for(i, count)));
    Vec3 sum = {0};
    for (int i = 0; i < count; i++)
        sum = vec3_add(sum, lanes_get(hull->vertices, i));
    hull->centre = vec3_scale(sum, 1 / (float)count);
    for (int i = 0; i < count; i++)
        hull->radius =
            float_max(hull->radius, vec3_distance(lanes_get(hull->vertices, i), hull->centre));
}

static Vec3 face_normal(const Hull *hull, const HullFace *face) {
    const uint8_t *corners = &hull->corners[face->first_corner];
    Vec3 first = lanes_get(hull->vertices, corners[0]);
    Vec3 area = {0};
    for (int i = 2; i < face->corner_count; i++)
        area = vec3_add(area, vec3_cross(vec3_sub(lanes_get(hull->vertices, corners[i - 1]), first),
                                         vec3_sub(lanes_get(hull->vertices, corners[i]), first)));
    return vec3_normalize(area);
}

static void place_faces(Hull *hull, const Polyhedron *polyhedron) {
    int count = hull->face_count;
    hull->faces = ALLOC(HullFace, count);
    uint16_t corner = 0, sides = 0;
    for (int i = 0; i < count; i++) {
        hull->faces[i] = (HullFace){corner, polyhedron->face_sizes[i], sides};
        corner += polyhedron->face_sizes[i];
        sides += LANE_GROUPS(polyhedron->face_sizes[i]);
    }
    hull->sides = ALLOC(HullSides, sides);
    hull->corners = alloc_copy(polyhedron->corners, (size_t)corner, sizeof *hull->corners);
    hull->edge_count = corner / 2;
    hull->normals = ALLOC(Vec3Lanes, LANE_GROUPS(count));
    hull->offsets = ALLOC(Lanes, LANE_GROUPS(count));
    for (int i = 0; i < LANE_GROUPS(count) * LANE_COUNT; i++) {
        Vec3 normal = face_normal(hull, &hull->faces[entry_for(i, count)]);
        lanes_set(hull->normals, i, normal);
        hull->offsets[i / LANE_COUNT][i % LANE_COUNT] = -hull_lowest(hull, vec3_negate(normal));
    }
    for (int i = count; i % LANE_COUNT != 0; i++)
        hull->offsets[i / LANE_COUNT][i % LANE_COUNT] = SPARE_OFFSET;
    for (int i = 0; i < WIDE_MAX_COUNT; i++) {
        set_in_head(hull->head.normals, i, lanes_get(hull->normals, entry_for(i, count)));
        hull->head.offsets[i] = i < count ? lanes_at(hull->offsets, i) : SPARE_OFFSET;
    }
    hull->inner_radius = hull->radius;
    for (int i = 0; i < count; i++)
        hull->inner_radius =
            float_min(hull->inner_radius, -plane_distance(hull_plane(hull, i), hull->centre));
}

/* The face that runs from one vertex to another. */
typedef uint8_t FaceAlong[POLYHEDRON_MAX_VERTICES][POLYHEDRON_MAX_VERTICES];

static uint8_t corner_of(const Hull *hull, int face, int index) {
    return hull->corners[hull->faces[face].first_corner + index % hull->faces[face].corner_count];
}

static void place_side(Hull *hull, int face, int index, uint8_t neighbour) {
    HullSides *sides = &hull->sides[hull->faces[face].first_sides + index / LANE_COUNT];
    int lane = index % LANE_COUNT;
    Vec3 from = lanes_get(hull->vertices, corner_of(hull, face, index));
    Vec3 along = vec3_sub(lanes_get(hull->vertices, corner_of(hull, face, index + 1)), from);
    if (lane == 0)
        sides->length = lanes_all(-1);
    lanes_set(&sides->from, lane, from);
    lanes_set(&sides->direction, lane, vec3_normalize(along));
    lanes_set(&sides->neighbour_normal, lane, lanes_get(hull->normals, neighbour));
    sides->length[lane] = vec3_length(along);
    sides->neighbours[lane] = neighbour;
}

static void place_edges(Hull *hull) {
    FaceAlong along = {0};
    for (int face = 0; face < hull->face_count; face++)
        for (int i = 0; i < hull->faces[face].corner_count; i++)
            along[corner_of(hull, face, i)][corner_of(hull, face, i + 1)] = (uint8_t)face;
    hull->edges = ALLOC(HullEdge, hull->edge_count);
    int found = 0;
    for (int face = 0; face < hull->face_count; face++) {
        for (int i = 0; i < hull->faces[face].corner_count; i++) {
            uint8_t from = corner_of(hull, face, i), to = corner_of(hull, face, i + 1);
            place_side(hull, face, i, along[to][from]);
            if (from < to) {
                assert(found < hull->edge_count);
                hull->edges[found++] = (HullEdge){from, to, (uint8_t)face, along[to][from]};
            }
        }
    }
}

void hull_init(Hull *hull, const Polyhedron *polyhedron, Pose frame) {
    *hull = (Hull){.vertex_count = polyhedron->vertex_count, .face_count = polyhedron->face_count};
    place_vertices(hull, polyhedron, frame);
    place_faces(hull, polyhedron);
    place_edges(hull);
}

void hull_finish(Hull *hull) {
    free(hull->vertices);
    free(hull->normals);
    free(hull->offsets);
    free(hull->faces);
    free(hull->corners);
    free(hull->edges);
    free(hull->sides);
}
