/* After Gregorius, "The Separating Axis Test between Convex Polyhedra", 2013. */
#include "separation.h"

#include <float.h>

#include "tuning.h"

/* Edges nearer to parallel than this sine give no axis: their faces' normals cover the case. */
#define PARALLEL_SINE 0.005f

void hull_pair_prepare(HullPair *pair) {
    for (int group = 0; group < LANE_GROUPS(pair->b->vertex_count); group++) {
        Vec3Lanes v = lanes_rotate(&pair->rotation, &pair->b->vertices[group]);
        pair->b_vertices[group] =
            (Vec3Lanes){v.x + pair->position.x, v.y + pair->position.y, v.z + pair->position.z};
    }
}

static int least_lane(const Lanes *groups, int group_count, float *least) {
    Lanes running = groups[0];
    for (int group = 1; group < group_count; group++)
        running = lanes_min(running, groups[group]);
    *least = lanes_least(running);
    for (int group = 0; group < group_count; group++) {
        uint64_t equal = lanes_bits(groups[group] == *least);
        if (equal)
            return group * LANE_COUNT + take_lowest_bit(&equal);
    }
    return 0;
}

/* The face of `hull` that `points`, in its coordinates, are farthest in front of. */
static int farthest_face(const Hull *hull, const Vec3Lanes *points, int point_count, float *gap) {
    Lanes depths[LANE_GROUPS(POLYHEDRON_MAX_FACES)];
    int groups = LANE_GROUPS(hull->face_count);
    depths[0] = lanes_all(0);
    for (int group = 0; group < groups; group++) {
        const Vec3Lanes *normals = &hull->normals[group];
        Lanes lowest = lanes_all(FLT_MAX);
        for (const Vec3Lanes *p = points; p < points + LANE_GROUPS(point_count); p++) {
            Lanes low =
                lanes_min(lanes_dot(normals, lanes_get(p, 0)), lanes_dot(normals, lanes_get(p, 1)));
            Lanes high =
                lanes_min(lanes_dot(normals, lanes_get(p, 2)), lanes_dot(normals, lanes_get(p, 3)));
            lowest = lanes_min(lowest, lanes_min(low, high));
        }
        depths[group] = hull->offsets[group] - lowest;
    }
    float depth;
    int face = least_lane(depths, groups, &depth);
    *gap = -depth;
    return face;
}

/* Of the faces at the vertex that is lowest along `direction`, the one most opposed to it. */
static int opposing_face(const Hull *hull, Vec3 direction) {
    Lanes heights[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
    heights[0] = lanes_dot(&hull->vertices[0], direction);
    for (int group = 1; group < LANE_GROUPS(hull->vertex_count); group++)
        heights[group] = lanes_dot(&hull->vertices[group], direction);
    float least;
    uint64_t vertex = 1ull << least_lane(heights, LANE_GROUPS(hull->vertex_count), &least);
    int best = 0;
    least = FLT_MAX;
    for (int face = 0; face < hull->face_count; face++) {
        if (!(hull->faces[face].vertex_set & vertex))
            continue;
        float facing = vec3_dot(lanes_get(hull->normals, face), direction);
        best = facing < least ? face : best;
        least = float_min(facing, least);
    }
    return best;
}

Axis separation_by_faces(const HullPair *pair) {
    const Hull *a = pair->a, *b = pair->b;
    Mat3 back = mat3_transpose(&pair->rotation);
    Vec3Lanes a_vertices[LANE_GROUPS(POLYHEDRON_MAX_VERTICES)];
    for (int group = 0; group < LANE_GROUPS(a->vertex_count); group++) {
        const Vec3Lanes *v = &a->vertices[group];
        Vec3Lanes apart = {v->x - pair->position.x, v->y - pair->position.y,
                           v->z - pair->position.z};
        a_vertices[group] = lanes_rotate(&back, &apart);
    }
    float gap_a, gap_b;
    int face_a = farthest_face(a, pair->b_vertices, b->vertex_count, &gap_a);
    int face_b = farthest_face(b, a_vertices, a->vertex_count, &gap_b);

    /* The slop keeps the choice steady when two faces lie together. */
    if (gap_b > gap_a + OVERLAP_SLOP / 2) {
        Vec3 normal = mat3_apply(&pair->rotation, lanes_get(b->normals, face_b));
        return (Axis){vec3_negate(normal), gap_b, opposing_face(a, normal), face_b, true};
    }
    Vec3 normal = lanes_get(a->normals, face_a);
    return (Axis){normal, gap_a, face_a, opposing_face(b, mat3_apply(&back, normal)), false};
}

/* An edge of b, in a's coordinates, with its faces' normals reversed. */
typedef struct {
    Vec3 from, direction, left_inward, right_inward;
} FacingEdge;

/* The edges of a group whose arcs on the Gauss map cross this edge's. Only those pairs make a face
 * of the Minkowski difference. */
static uint64_t crossing_arcs(const EdgeLanes *group, const FacingEdge *edge) {
    Lanes b_left = lanes_dot(&group->direction, edge->left_inward);
    Lanes b_right = lanes_dot(&group->direction, edge->right_inward);
    Lanes a_left = lanes_dot(&group->left_normal, edge->direction);
    Lanes a_right = lanes_dot(&group->right_normal, edge->direction);
    return lanes_bits((b_left * b_right < 0) & (a_left * a_right < 0) & (b_left * a_right > 0));
}

static int squarer_face(HullEdge edge, float left, float right, float *squareness) {
    *squareness = float_max(left, right);
    return left > right ? edge.left : edge.right;
}

static void try_edges(const HullPair *pair, int index_a, int index_b, const FacingEdge *facing,
                      Axis *best) {
    const EdgeLanes *group = &pair->a->edge_lanes[index_a / LANE_COUNT];
    int lane = index_a % LANE_COUNT;
    Vec3 across = vec3_cross(lanes_get(&group->direction, lane), facing->direction);
    float sine = vec3_length(across);
    if (sine < PARALLEL_SINE)
        return;
    float left = vec3_dot(lanes_get(&group->left_normal, lane), across);
    float right = vec3_dot(lanes_get(&group->right_normal, lane), across);
    float scale = (left + right > 0 ? 1 : -1) / sine;
    Vec3 direction = vec3_scale(across, scale);
    HullEdge edge_a = pair->a->edges[index_a];
    float gap =
        vec3_dot(direction, vec3_sub(facing->from, lanes_get(pair->a->vertices, edge_a.from)));
    if (gap <= best->gap)
        return;
    float square_a, square_b;
    *best = (Axis){direction, gap};
    best->face_a = squarer_face(edge_a, left * scale, right * scale, &square_a);
    best->face_b = squarer_face(pair->b->edges[index_b], vec3_dot(facing->left_inward, direction),
                                vec3_dot(facing->right_inward, direction), &square_b);
    best->b_leads = square_b > square_a;
}

bool separation_by_edges(const HullPair *pair, Axis *axis) {
    const Hull *a = pair->a, *b = pair->b;
    Vec3 toward_a =
        vec3_sub(mat3_unapply(&pair->rotation, vec3_sub(a->centre, pair->position)), b->centre);
    Axis best = {.gap = axis->gap + OVERLAP_SLOP, .face_a = -1};
    for (int index_b = 0; index_b < b->edge_count; index_b++) {
        const EdgeLanes *own = &b->edge_lanes[index_b / LANE_COUNT];
        Vec3 left = lanes_get(&own->left_normal, index_b % LANE_COUNT);
        Vec3 right = lanes_get(&own->right_normal, index_b % LANE_COUNT);
        /* An edge on b's far side could only give an axis along which the centres have crossed. */
        if (vec3_dot(left, toward_a) <= 0 && vec3_dot(right, toward_a) <= 0)
            continue;
        FacingEdge facing = {
            lanes_get(pair->b_vertices, b->edges[index_b].from),
            mat3_apply(&pair->rotation, lanes_get(&own->direction, index_b % LANE_COUNT)),
            vec3_negate(mat3_apply(&pair->rotation, left)),
            vec3_negate(mat3_apply(&pair->rotation, right)),
        };
        for (int group = 0; group < LANE_GROUPS(a->edge_count); group++) {
            for (uint64_t hits = crossing_arcs(&a->edge_lanes[group], &facing); hits;) {
                int index_a = group * LANE_COUNT + take_lowest_bit(&hits);
                if (index_a < a->edge_count)
                    try_edges(pair, index_a, index_b, &facing, &best);
            }
        }
    }
    if (best.face_a < 0)
        return false;
    *axis = best;
    return true;
}
