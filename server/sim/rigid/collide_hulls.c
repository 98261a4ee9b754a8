/* A hull against a hull: find the axis that parts them best, then clip the two faces that meet
 * along it against each other. The work is done in the first body's coordinates. */
#include <float.h>

#include "manifold.h"
#include "separation.h"

/* How the two bodies would move in this step if left alone. */
typedef struct {
    Vec3 shift; /* of b's centre of mass, as seen from a's */
    Vec3 turn_a, turn_b;
} Drift;

typedef struct {
    int count;
    Vec3 points[MAX_CANDIDATES];
} Polygon;

/* The least gap along a direction that any two points could be left with. */
static float least_end_gap(const HullPair *pair, const Drift *drift, Vec3 direction) {
    Vec3 sweep_a = vec3_add(direction, vec3_cross(direction, drift->turn_a));
    Vec3 sweep_b = vec3_add(direction, vec3_cross(direction, drift->turn_b));
    return vec3_dot(direction, vec3_add(pair->position, drift->shift)) +
           hull_lowest(pair->a, vec3_negate(sweep_a)) +
           hull_lowest(pair->b, mat3_unapply(&pair->rotation, sweep_b));
}

/* Sutherland and Hodgman's clip, keeping what is behind the plane through `point`. */
static void clip(const Polygon *in, Vec3 point, Vec3 outward, Polygon *out) {
    out->count = 0;
    if (in->count == 0)
        return;
    Vec3 from = in->points[in->count - 1];
    float from_height = vec3_dot(outward, vec3_sub(from, point));
    for (int i = 0; i < in->count && out->count + 2 <= MAX_CANDIDATES; i++) {
        Vec3 to = in->points[i];
        float to_height = vec3_dot(outward, vec3_sub(to, point));
        if ((from_height > 0) != (to_height > 0))
            out->points[out->count++] =
                vec3_lerp(from, to, from_height / (from_height - to_height));
        if (to_height <= 0)
            out->points[out->count++] = to;
        from = to;
        from_height = to_height;
    }
}

static void face_polygon(const Hull *hull, const Vec3Lanes *vertices, int face, Polygon *polygon) {
    const uint8_t *corners = &hull->corners[hull->faces[face].first_corner];
    polygon->count = hull->faces[face].corner_count;
    polygon->points[0] = lanes_get(vertices, corners[0]);
    for (int i = 1; i < polygon->count; i++)
        polygon->points[i] = lanes_get(vertices, corners[i]);
}

/* The points of a where its face and b's overlap as seen along the axis, each with its gap. */
static int overlap_faces(const HullPair *pair, const Axis *axis, ManifoldPoint *points) {
    Polygon leading, buffers[2];
    face_polygon(pair->a, pair->a->vertices, axis->face_a, axis->b_leads ? &buffers[0] : &leading);
    face_polygon(pair->b, pair->b_vertices, axis->face_b, axis->b_leads ? &leading : &buffers[0]);
    Vec3 outward = axis->b_leads ? vec3_negate(axis->direction) : axis->direction;
    Vec3 from = leading.points[leading.count - 1];
    for (int i = 0; i < leading.count; from = leading.points[i++])
        clip(&buffers[i % 2], from, vec3_cross(vec3_sub(leading.points[i], from), outward),
             &buffers[(i + 1) % 2]);
    const Polygon *shared = &buffers[leading.count % 2];

    Vec3 normal = axis->b_leads
                      ? mat3_apply(&pair->rotation, lanes_get(pair->b->normals, axis->face_b))
                      : lanes_get(pair->a->normals, axis->face_a);
    /* Two knife edges can meet with no face square to the axis. */
    const float least_slope = 0.05f;
    Vec3 along = vec3_scale(normal, 1 / float_max(vec3_dot(normal, outward), least_slope));
    for (int i = 0; i < shared->count; i++) {
        Vec3 point = shared->points[i];
        float gap = float_max(vec3_dot(along, vec3_sub(point, from)), axis->gap);
        points[i] =
            (ManifoldPoint){axis->b_leads ? point : vec3_add_scaled(point, outward, -gap), gap};
    }
    return shared->count;
}

/* For faces that do not overlap: the corner of the other face that is nearest along the axis. */
static ManifoldPoint nearest_corner(const HullPair *pair, const Axis *axis) {
    const Hull *hull = axis->b_leads ? pair->a : pair->b;
    const Vec3Lanes *vertices = axis->b_leads ? pair->a->vertices : pair->b_vertices;
    Vec3 outward = axis->b_leads ? vec3_negate(axis->direction) : axis->direction;
    Vec3 nearest = lanes_get(vertices, 0);
    for (int i = 1; i < hull->vertex_count; i++)
        if (vec3_dot(lanes_get(vertices, i), outward) < vec3_dot(nearest, outward))
            nearest = lanes_get(vertices, i);
    return (ManifoldPoint){axis->b_leads ? nearest : vec3_add_scaled(nearest, outward, -axis->gap),
                           axis->gap};
}

static float least_gap(const ManifoldPoint *points, int count) {
    float least = FLT_MAX;
    for (int i = 0; i < count; i++)
        least = float_min(least, points[i].gap);
    return least;
}

/* 0 if some axis shows that they stay apart. */
static int find_candidates(HullPair *pair, const Drift *drift, float margin, Axis *axis,
                           ManifoldPoint *points) {
    Vec3 centre_b = vec3_add(pair->position, mat3_apply(&pair->rotation, pair->b->centre));
    if (least_end_gap(pair, drift, vec3_normalize(vec3_sub(centre_b, pair->a->centre))) > margin)
        return 0;
    hull_pair_prepare(pair);
    *axis = separation_by_faces(pair);
    if (least_end_gap(pair, drift, axis->direction) > margin)
        return 0;
    int count = overlap_faces(pair, axis, points);
    /* If the nearest corner is over the face and not inside, no pair of edges can be nearer. */
    bool settled = axis->gap > -REST_OVERLAP && least_gap(points, count) < axis->gap + OVERLAP_SLOP;
    if (!settled && separation_by_edges(pair, axis)) {
        if (least_end_gap(pair, drift, axis->direction) > margin)
            return 0;
        count = overlap_faces(pair, axis, points);
    }
    if (count == 0)
        points[count++] = nearest_corner(pair, axis);
    return count;
}

/* Keeps the candidates that can matter in this step, and gives the gap that each would end with. */
static int keep_closing(const HullPair *pair, const Drift *drift, Vec3 direction, float margin,
                        ManifoldPoint *points, float *end_gaps, int count) {
    Vec3 lean_b = vec3_cross(direction, drift->turn_b);
    Vec3 lean = vec3_sub(lean_b, vec3_cross(direction, drift->turn_a));
    float closing = vec3_dot(direction, drift->shift) - vec3_dot(lean_b, pair->position);
    float least = FLT_MAX;
    for (int i = 0; i < count; i++) {
        end_gaps[i] = points[i].gap + closing + vec3_dot(lean, points[i].arm);
        least = float_min(least, end_gaps[i]);
    }
    float cutoff = manifold_cutoff(least, margin);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        points[kept] = points[i];
        end_gaps[kept] = end_gaps[i];
        kept += end_gaps[i] <= cutoff;
    }
    return kept;
}

void manifold_of_hulls(Manifold *manifold, const Body *a, const Hull *hull_a, const Body *b,
                       const Hull *hull_b, float margin) {
    const Mat3 *axes = &a->axes;
    HullPair pair;
    pair.a = hull_a;
    pair.b = hull_b;
    pair.rotation = (Mat3){mat3_unapply(axes, b->axes.x), mat3_unapply(axes, b->axes.y),
                           mat3_unapply(axes, b->axes.z)};
    pair.position = mat3_unapply(axes, vec3_sub(b->pose.position, a->pose.position));
    Vec3 apart = vec3_sub(b->velocity.linear, a->velocity.linear);
    Drift drift = {
        vec3_scale(mat3_unapply(axes, apart), STEP_SECONDS),
        vec3_scale(mat3_unapply(axes, a->velocity.angular), STEP_SECONDS),
        vec3_scale(mat3_unapply(axes, b->velocity.angular), STEP_SECONDS),
    };
    Axis axis;
    ManifoldPoint points[MAX_CANDIDATES];
    float end_gaps[MAX_CANDIDATES];
    manifold->count = 0;
    int count = find_candidates(&pair, &drift, margin, &axis, points);
    if (count == 0)
        return;
    count = keep_closing(&pair, &drift, axis.direction, margin, points, end_gaps, count);
    manifold->normal = vec3_negate(axis.direction);
    manifold_choose(manifold, points, end_gaps, count);
    manifold->normal = mat3_apply(axes, manifold->normal);
    for (int i = 0; i < manifold->count; i++)
        manifold->points[i].arm = mat3_apply(axes, manifold->points[i].arm);
}
