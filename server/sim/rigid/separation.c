/* After Gregorius, "The Separating Axis Test between Convex Polyhedra", 2013. */
#include "separation.h"

#include <float.h>

/* Edges nearer to parallel than this sine give no axis: their faces' normals cover the case. */
#define PARALLEL_SINE 0.005f

/* A face this far from a vertex is as unfit to be one of its faces as one at right angles, m. */
#define FAR_FROM_VERTEX 0.0005f

#define MAX_FACE_GROUPS LANE_GROUPS(POLYHEDRON_MAX_FACES)

static inline float face_gap(const Hull *hull, int face, const Hull *other,
                             const PackedMatrix *to_other, Packed other_position) {
    Vec3 normal = lanes_get(hull->normals, face);
    Packed theirs = to_other->x * normal.x + to_other->y * normal.y + to_other->z * normal.z;
    return vec3_dot(normal, unpack(other_position)) - lanes_at(hull->offsets, face) +
           hull_lowest_packed(other, theirs);
}

/* The face of `hull` that `other` is farthest in front of, if that beats `*best`; else -1. The
 * sphere inside `other` caps each face's gap, which rules out all but one or two. */
static inline int farthest_face(const Hull *hull, const Hull *other, const PackedMatrix *to_other,
                                Packed other_position, Packed other_centre, float *best) {
    Lanes depths[MAX_FACE_GROUPS];
    int groups = LANE_GROUPS(hull->face_count);
    int group = 0;
    do
        depths[group] = hull->offsets[group] + other->inner_radius -
                        packed_dot_lanes(&hull->normals[group], other_centre);
    while (++group < groups);

    int farthest = -1;
    for (;;) {
        int face = lanes_least_index(depths, groups);
        if (!(-lanes_at(depths, face) > *best))
            return farthest;
        Lanes *tried = &depths[face / LANE_COUNT];
        *tried =
            lanes_choose((LaneMask){0, 1, 2, 3} == face % LANE_COUNT, lanes_all(FLT_MAX), *tried);
        float gap = face_gap(hull, face, other, to_other, other_position);
        farthest = gap > *best ? face : farthest;
        *best = float_max(gap, *best);
    }
}

static inline bool is_small(const Hull *hull) {
    return hull->face_count <= WIDE_MAX_COUNT && hull->vertex_count <= WIDE_MAX_COUNT;
}

/* The same for two small hulls, where it is quicker to try every face on every vertex. */
WIDE_INLINE int farthest_small_face(const Hull *hull, const Hull *other,
                                    const PackedMatrix *to_other, Packed other_position,
                                    float *best) {
    const PackedMatrix *m = to_other;
    Lanes depths[HEAD_GROUPS];
    for (int lane = 0; lane < WIDE_MAX_COUNT; lane += WIDE_COUNT) {
        WideVec own = wide_read_vectors(hull->head.normals, lane);
        WideVec theirs = wide_add(
            wide_add(wide_scale(wide_spread(m->x), own.x), wide_scale(wide_spread(m->y), own.y)),
            wide_scale(wide_spread(m->z), own.z));
        const float(*vertices)[WIDE_MAX_COUNT] = other->head.vertices;
        Wide lowest = wide_all(FLT_MAX);
        for (int i = 0; i < WIDE_MAX_COUNT; i++)
            lowest = wide_min(lowest, theirs.x * vertices[0][i] + theirs.y * vertices[1][i] +
                                          theirs.z * vertices[2][i]);
        Wide height =
            wide_dot(own, wide_spread(other_position)) - wide_read(&hull->head.offsets[lane]);
        wide_split(-(height + lowest), &depths[lane / LANE_COUNT]);
    }
    float gap = -lanes_least(lanes_min(depths[0], depths[1]));
    int face = lanes_least_index(depths, HEAD_GROUPS) | -(gap <= *best);
    *best = float_max(gap, *best);
    return face;
}

WIDE_INLINE int best_face(const Hull *hull, const Hull *other, const PackedMatrix *to_other,
                          const PackedMatrix *from_other, Packed other_position, float *best) {
    if (is_small(hull) && is_small(other))
        return farthest_small_face(hull, other, to_other, other_position, best);
    Packed centre = other_position + packed_apply(from_other, pack(other->centre));
    return farthest_face(hull, other, to_other, other_position, centre, best);
}

Axis separation_by_faces(const HullPair *pair) {
    const Hull *a = pair->a, *b = pair->b;
    Packed a_position = -packed_apply(&pair->back, pair->position);
    float gap_a = -FLT_MAX / 2;
    int face_a = best_face(a, b, &pair->back, &pair->rotation, pair->position, &gap_a);
    /* The slop keeps the choice steady when two faces lie together. */
    float gap_b = gap_a + OVERLAP_SLOP / 2;
    int face_b = best_face(b, a, &pair->rotation, &pair->back, a_position, &gap_b);
    if (face_b < 0)
        return (Axis){packed_get(a->normals, face_a), gap_a, .face_a = face_a};
    return (Axis){-packed_apply(&pair->rotation, packed_get(b->normals, face_b)), gap_b,
                  .face_b = face_b, .b_leads = true};
}

/* Of the faces at a vertex, the one most opposed to `direction`. */
static inline int opposing_face(const Hull *hull, Packed direction, Packed vertex) {
    Lanes scores[MAX_FACE_GROUPS];
    Packed against = direction - vertex * (1 / FAR_FROM_VERTEX);
    int group = 0;
    do
        scores[group] = packed_dot_lanes(&hull->normals[group], against) +
                        hull->offsets[group] * (1 / FAR_FROM_VERTEX);
    while (++group * LANE_COUNT < hull->face_count);
    return lanes_least_index(scores, group);
}

void separation_try_direction(const HullPair *pair, Packed direction, Axis *axis) {
    float gap = packed_dot(direction, pair->position) + hull_lowest_packed(pair->a, -direction) +
                hull_lowest_packed(pair->b, packed_apply(&pair->back, direction));
    if (gap <= axis->gap)
        return;
    int face = opposing_face(pair->a, -direction, hull_lowest_vertex(pair->a, -direction));
    *axis = (Axis){direction, gap, .face_a = face};
}

/* Whether a point is inside a face's outline, as seen along `normal`. */
static inline bool is_over_face(const Hull *hull, int index, Packed normal, Packed point) {
    HullFace face = hull->faces[index];
    unsigned outside = 0;
    for (int group = 0; group * LANE_COUNT < face.corner_count; group++) {
        const HullSides *sides = &hull->sides[face.first_sides + group];
        const Vec3Lanes *way = &sides->direction;
        Vec3Lanes to = packed_add_lanes(sides->from, -point);
        Vec3Lanes turn = {to.y * way->z - to.z * way->y, to.z * way->x - to.x * way->z,
                          to.x * way->y - to.y * way->x};
        outside |= lanes_bits(packed_dot_lanes(&turn, normal) < 0);
    }
    return !outside;
}

bool separation_find_opposing_face(const HullPair *pair, Axis *axis) {
    Packed in_b = packed_apply(&pair->back, axis->direction);
    if (axis->b_leads) {
        Packed vertex = hull_lowest_vertex(pair->a, -axis->direction);
        axis->face_a = opposing_face(pair->a, -axis->direction, vertex);
        return is_over_face(pair->b, axis->face_b, -in_b,
                            packed_apply(&pair->back, vertex - pair->position));
    }
    Packed vertex = hull_lowest_vertex(pair->b, in_b);
    axis->face_b = opposing_face(pair->b, in_b, vertex);
    return is_over_face(pair->a, axis->face_a, axis->direction,
                        pair->position + packed_apply(&pair->rotation, vertex));
}

/* Four sides of a face of b, in a's coordinates. */
typedef struct {
    Vec3Lanes from, direction, neighbour_normal;
    Packed normal;
    int face;
    const uint8_t *neighbours;
} FacingSides;

static void try_edges(const HullPair *pair, int face_a, const HullSides *sides, int lane_a,
                      const FacingSides *facing, int lane_b, Axis *best) {
    Packed across =
        packed_cross(packed_get(&sides->direction, lane_a), packed_get(&facing->direction, lane_b));
    float sine = packed_length(across);
    if (sine < PARALLEL_SINE)
        return;
    float own_a = packed_dot(packed_get(pair->a->normals, face_a), across);
    float next_a = packed_dot(packed_get(&sides->neighbour_normal, lane_a), across);
    float scale = (own_a + next_a > 0 ? 1 : -1) / sine;
    Packed direction = across * scale;
    float gap =
        packed_dot(direction, packed_get(&facing->from, lane_b) - packed_get(&sides->from, lane_a));
    if (gap <= best->gap)
        return;
    own_a *= scale;
    next_a *= scale;
    float own_b = -packed_dot(facing->normal, direction);
    float next_b = -packed_dot(packed_get(&facing->neighbour_normal, lane_b), direction);
    *best = (Axis){
        direction,
        gap,
        own_a > next_a ? face_a : sides->neighbours[lane_a],
        own_b > next_b ? facing->face : facing->neighbours[lane_b],
        float_max(own_b, next_b) > float_max(own_a, next_a),
    };
}

/* Only edges whose arcs on the Gauss map cross make a face of the Minkowski difference. */
static inline void try_sides(const HullPair *pair, int face_a, const HullSides *sides,
                             const FacingSides *facing, Axis *best) {
    Vec3 normal = lanes_get(pair->a->normals, face_a);
    Lanes b_own = packed_dot_lanes(&sides->direction, facing->normal);
    Lanes a_owns = lanes_dot(&facing->direction, normal);
    uint64_t crossing = 0;
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        Lanes b_next = lanes_dot(&sides->direction, lanes_get(&facing->neighbour_normal, lane));
        Lanes a_next = lanes_dot(&sides->neighbour_normal, lanes_get(&facing->direction, lane));
        LaneMask cross = (b_own * b_next < 0) & (a_next * a_owns[lane] < 0) & (b_own * a_next < 0);
        crossing |= lanes_bits(cross) << lane * LANE_COUNT;
    }
    while (crossing) {
        int both = take_lowest_bit(&crossing);
        try_edges(pair, face_a, sides, both % LANE_COUNT, facing, both / LANE_COUNT, best);
    }
}

/* The sides of one face of b against those of some faces of a. */
static void try_face(const HullPair *pair, const uint8_t *faces_a, int count, int face_b,
                     Axis *best) {
    HullFace face = pair->b->faces[face_b];
    for (int group = 0; group * LANE_COUNT < face.corner_count; group++) {
        const HullSides *own = &pair->b->sides[face.first_sides + group];
        FacingSides facing = {
            packed_add_lanes(packed_apply_lanes(&pair->rotation, &own->from), pair->position),
            packed_apply_lanes(&pair->rotation, &own->direction),
            packed_apply_lanes(&pair->rotation, &own->neighbour_normal),
            packed_apply(&pair->rotation, packed_get(pair->b->normals, face_b)),
            face_b,
            own->neighbours,
        };
        for (int i = 0; i < count; i++) {
            HullFace other = pair->a->faces[faces_a[i]];
            for (int k = 0; k * LANE_COUNT < other.corner_count; k++)
                try_sides(pair, faces_a[i], &pair->a->sides[other.first_sides + k], &facing, best);
        }
    }
}

static bool try_faces(const HullPair *pair, const uint8_t *faces_a, int count_a,
                      const uint8_t *faces_b, int count_b, Axis *axis) {
    Axis best = {.gap = axis->gap + OVERLAP_SLOP, .face_a = -1};
    for (int i = 0; i < count_b; i++)
        try_face(pair, faces_a, count_a, faces_b[i], &best);
    if (best.face_a >= 0)
        *axis = best;
    return best.face_a >= 0;
}

bool separation_by_near_edges(const HullPair *pair, Axis *axis) {
    return try_faces(pair, &(uint8_t){axis->face_a}, 1, &(uint8_t){axis->face_b}, 1, axis);
}

/* An edge on the far side could only give an axis along which the centres have crossed. */
static int faces_toward(const Hull *hull, Packed direction, uint8_t *faces) {
    int count = 0;
    for (int face = 0; face < hull->face_count; face++) {
        faces[count] = (uint8_t)face;
        count += vec3_dot(lanes_get(hull->normals, face), unpack(direction)) > 0;
    }
    return count;
}

bool separation_by_all_edges(const HullPair *pair, Axis *axis) {
    Packed apart = pair->position + packed_apply(&pair->rotation, pack(pair->b->centre)) -
                   pack(pair->a->centre);
    uint8_t faces_a[POLYHEDRON_MAX_FACES] = {0}, faces_b[POLYHEDRON_MAX_FACES] = {0};
    int count_a = faces_toward(pair->a, apart, faces_a);
    int count_b = faces_toward(pair->b, -packed_apply(&pair->back, apart), faces_b);
    return try_faces(pair, faces_a, count_a, faces_b, count_b, axis);
}
