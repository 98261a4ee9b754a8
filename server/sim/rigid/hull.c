#include "hull.h"

#include <assert.h>
#include <stdlib.h>

#include "alloc.h"

/* The entry that fills place `index` of a run of `count`. */
static int entry_for(int index, int count) {
    return index < count ? index : 0;
}

static void place_vertices(Hull *hull, const Polyhedron *polyhedron, Pose frame) {
    int count = hull->vertex_count;
    hull->vertices = ALLOC(Vec3Lanes, LANE_GROUPS(count));
    for (int i = 0; i < LANE_GROUPS(count) * LANE_COUNT; i++)
        lanes_set(hull->vertices, i,
                  pose_unapply(frame, polyhedron->vertices[entry_for(i, count)]));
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
    int corner = 0;
    for (int i = 0; i < count; i++) {
        hull->faces[i] = (HullFace){0, (uint16_t)corner, polyhedron->face_sizes[i]};
        for (int end = corner + polyhedron->face_sizes[i]; corner < end; corner++)
            hull->faces[i].vertex_set |= 1ull << polyhedron->corners[corner];
    }
    hull->corners = alloc_copy(polyhedron->corners, (size_t)corner, sizeof *hull->corners);
    hull->edge_count = corner / 2;
    hull->normals = ALLOC(Vec3Lanes, LANE_GROUPS(count));
    hull->offsets = ALLOC(Lanes, LANE_GROUPS(count));
    for (int i = 0; i < LANE_GROUPS(count) * LANE_COUNT; i++) {
        Vec3 normal = face_normal(hull, &hull->faces[entry_for(i, count)]);
        lanes_set(hull->normals, i, normal);
        hull->offsets[i / LANE_COUNT][i % LANE_COUNT] = -hull_lowest(hull, vec3_negate(normal));
    }
}

static void find_edges(Hull *hull) {
    /* One more than the index of the edge between two vertices, the lower first. */
    uint8_t known[POLYHEDRON_MAX_VERTICES][POLYHEDRON_MAX_VERTICES] = {0};
    hull->edges = ALLOC(HullEdge, hull->edge_count);
    int found = 0;
    for (int face = 0; face < hull->face_count; face++) {
        const uint8_t *corners = &hull->corners[hull->faces[face].first_corner];
        int count = hull->faces[face].corner_count;
        for (int i = 0; i < count; i++) {
            uint8_t from = corners[i], to = corners[(i + 1) % count];
            uint8_t *slot = from < to ? &known[from][to] : &known[to][from];
            if (*slot) {
                hull->edges[*slot - 1].right = (uint8_t)face;
            } else {
                assert(found < hull->edge_count);
                hull->edges[found++] = (HullEdge){.from = from, .to = to, .left = (uint8_t)face};
                *slot = (uint8_t)found;
            }
        }
    }
}

static void place_edges(Hull *hull) {
    hull->edge_lanes = ALLOC(EdgeLanes, LANE_GROUPS(hull->edge_count));
    for (int i = 0; i < LANE_GROUPS(hull->edge_count) * LANE_COUNT; i++) {
        HullEdge edge = hull->edges[entry_for(i, hull->edge_count)];
        EdgeLanes *group = &hull->edge_lanes[i / LANE_COUNT];
        Vec3 along =
            vec3_sub(lanes_get(hull->vertices, edge.to), lanes_get(hull->vertices, edge.from));
        lanes_set(&group->direction, i % LANE_COUNT, vec3_normalize(along));
        lanes_set(&group->left_normal, i % LANE_COUNT, lanes_get(hull->normals, edge.left));
        lanes_set(&group->right_normal, i % LANE_COUNT, lanes_get(hull->normals, edge.right));
    }
}

void hull_init(Hull *hull, const Polyhedron *polyhedron, Pose frame) {
    *hull = (Hull){.vertex_count = polyhedron->vertex_count, .face_count = polyhedron->face_count};
    place_vertices(hull, polyhedron, frame);
    place_faces(hull, polyhedron);
    find_edges(hull);
    place_edges(hull);
}

void hull_finish(Hull *hull) {
    free(hull->vertices);
    free(hull->normals);
    free(hull->offsets);
    free(hull->faces);
    free(hull->corners);
    free(hull->edges);
    free(hull->edge_lanes);
}
