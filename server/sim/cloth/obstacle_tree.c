#include "obstacle_tree.h"

#include <float.h>
#include <stdlib.h>

#include "alloc.h"

/* Past this depth nodes are halved by count, which bounds the depth of any mesh's tree. */
#define SPATIAL_DEPTH 24
#define MAX_DEPTH 64

/* A path this far outside a triangle, in its own coordinates, still hits it: no cracks. */
#define EDGE_TOLERANCE 1e-3f

/* Nearer than this, the way to a point is lost in rounding, m. */
#define TOUCHING 2e-6f

#define NO_LEAF (-1)

/* Four triangles. Spare lanes repeat the first. */
typedef struct {
    Vec3Lanes corners[3];
    Vec3Lanes normal;
} Leaf;

/* Its first child follows it. */
typedef struct {
    Box box;
    int second_child;
    int leaf;
} Node;

struct ObstacleTree {
    Node *nodes;
    Leaf *leaves;
    int node_count, leaf_count;
    size_t node_capacity, leaf_capacity;
};

static Packed middle_of(const Triangle *triangle) {
    return (pack(triangle->a) + pack(triangle->b) + pack(triangle->c)) / 3;
}

static Vec3 normal_of(const Triangle *t) {
    return vec3_normalize(vec3_cross(vec3_sub(t->b, t->a), vec3_sub(t->c, t->a)));
}

static Leaf make_leaf(const Triangle *triangles, int count) {
    Leaf leaf = {0};
    for (int lane = 0; lane < LANE_COUNT; lane++) {
        const Triangle *triangle = &triangles[lane < count ? lane : 0];
        lanes_set(&leaf.corners[0], lane, triangle->a);
        lanes_set(&leaf.corners[1], lane, triangle->b);
        lanes_set(&leaf.corners[2], lane, triangle->c);
        lanes_set(&leaf.normal, lane, normal_of(triangle));
    }
    return leaf;
}

/* Divides at the middle of their longest extent, and gives how many come first. */
static int divide(Triangle *triangles, int count) {
    Box middles = BOX_EMPTY;
    for (int i = 0; i < count; i++)
        middles = box_with(middles, middle_of(&triangles[i]));
    Packed size = middles.high - middles.low;
    int axis = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    int first = 0;
    for (int i = 0; i < count; i++) {
        if (middle_of(&triangles[i])[axis] < middles.low[axis] + size[axis] / 2) {
            Triangle moved = triangles[i];
            triangles[i] = triangles[first];
            triangles[first++] = moved;
        }
    }
    return first > 0 && first < count ? first : count / 2;
}

static void grow(ObstacleTree *tree, Triangle *triangles, int count, int depth) {
    Box box = BOX_EMPTY;
    for (const Triangle *each = triangles; each < triangles + count; each++)
        box = box_with(box_with(box_with(box, pack(each->a)), pack(each->b)), pack(each->c));
    int node = tree->node_count;
    APPEND(tree->nodes, tree->node_count, tree->node_capacity, (Node){box, 0, NO_LEAF});
    if (count <= LANE_COUNT) {
        tree->nodes[node].leaf = tree->leaf_count;
        APPEND(tree->leaves, tree->leaf_count, tree->leaf_capacity, make_leaf(triangles, count));
        return;
    }
    int first = depth < SPATIAL_DEPTH ? divide(triangles, count) : count / 2;
    grow(tree, triangles, first, depth + 1);
    tree->nodes[node].second_child = tree->node_count;
    grow(tree, triangles + first, count - first, depth + 1);
}

ObstacleTree *obstacle_tree_create(const Mesh *mesh, Pose pose) {
    Triangle *triangles = ALLOC(Triangle, mesh->triangle_count);
    int count = 0;
    for (uint32_t i = 0; i < mesh->triangle_count; i++) {
        Triangle own = mesh_triangle(mesh, i);
        triangles[count] =
            (Triangle){pose_apply(pose, own.a), pose_apply(pose, own.b), pose_apply(pose, own.c)};
        count += vec3_length_squared(normal_of(&triangles[count])) > 0;
    }
    ObstacleTree *tree = ALLOC(ObstacleTree, 1);
    if (count > 0)
        grow(tree, triangles, count, 0);
    free(triangles);
    return tree;
}

void obstacle_tree_destroy(ObstacleTree *tree) {
    if (!tree)
        return;
    free(tree->nodes);
    free(tree->leaves);
    free(tree);
}

static inline Vec3Lanes choose(LaneMask mask, Vec3Lanes a, Vec3Lanes b) {
    return (Vec3Lanes){lanes_choose(mask, a.x, b.x), lanes_choose(mask, a.y, b.y),
                       lanes_choose(mask, a.z, b.z)};
}

/* From the nearest place on each triangle to the point. */
static Vec3Lanes offsets_from(const Leaf *leaf, Vec3Lanes point) {
    LaneMask over = ~(LaneMask){0};
    Vec3Lanes best = {0};
    Lanes least = lanes_all(INFINITY);
    for (int k = 0; k < 3; k++) {
        Vec3Lanes side = vectors_sub(leaf->corners[k == 2 ? 0 : k + 1], leaf->corners[k]);
        Vec3Lanes offset = vectors_sub(point, leaf->corners[k]);
        over &= vectors_dot(vectors_cross(side, offset), leaf->normal) >= 0;
        Lanes along = vectors_dot(offset, side) / (vectors_dot(side, side) + FLT_MIN);
        along = lanes_min(lanes_max(along, lanes_all(0)), lanes_all(1));
        offset = vectors_sub(offset, vectors_scale(side, along));
        Lanes square = vectors_dot(offset, offset);
        best = choose(square < least, offset, best);
        least = lanes_min(square, least);
    }
    Lanes height = vectors_dot(vectors_sub(point, leaf->corners[0]), leaf->normal);
    return choose(over, vectors_scale(leaf->normal, height), best);
}

void obstacle_tree_nearest(const ObstacleTree *tree, Packed point, float *distance,
                           Packed *normal) {
    float least = *distance * *distance;
    int waiting[MAX_DEPTH] = {0};
    for (int count = tree->node_count > 0; count > 0;) {
        int index = waiting[--count];
        const Node *node = &tree->nodes[index];
        if (box_distance_squared(node->box, point) >= least)
            continue;
        if (node->leaf == NO_LEAF) {
            bool first_nearer = box_distance_squared(node[1].box, point) <
                                box_distance_squared(tree->nodes[node->second_child].box, point);
            waiting[count++] = first_nearer ? node->second_child : index + 1;
            waiting[count++] = first_nearer ? index + 1 : node->second_child;
            continue;
        }
        const Leaf *leaf = &tree->leaves[node->leaf];
        Vec3Lanes offsets = offsets_from(leaf, packed_spread(point));
        Lanes squares = vectors_dot(offsets, offsets);
        if (!lanes_bits(squares < least))
            continue;
        least = lanes_least(squares);
        int lane = __builtin_ctz(lanes_bits(squares == least));
        *distance = sqrtf(least);
        *normal = *distance > TOUCHING ? pack(lanes_get(&offsets, lane)) / *distance
                                       : pack(lanes_get(&leaf->normal, lane));
    }
}

/* Möller and Trumbore's test, as in geometry.c. A parallel path's infinities fail every comparison
 * that matters. */
static void cast_at(const Leaf *leaf, Vec3Lanes from, Vec3Lanes path, float *share) {
    Vec3Lanes ab = vectors_sub(leaf->corners[1], leaf->corners[0]);
    Vec3Lanes ac = vectors_sub(leaf->corners[2], leaf->corners[0]);
    Vec3Lanes across = vectors_cross(path, ac), offset = vectors_sub(from, leaf->corners[0]);
    Vec3Lanes along = vectors_cross(offset, ab);
    Lanes scale = 1 / vectors_dot(ab, across);
    Lanes u = vectors_dot(offset, across) * scale, v = vectors_dot(path, along) * scale;
    Lanes t = vectors_dot(ac, along) * scale;
    LaneMask hits =
        (u >= -EDGE_TOLERANCE) & (v >= -EDGE_TOLERANCE) & (u + v <= 1 + EDGE_TOLERANCE) & (t > 0);
    for (uint64_t bits = lanes_bits(hits); bits;)
        *share = float_min(t[take_lowest_bit(&bits)], *share);
}

void obstacle_tree_cast(const ObstacleTree *tree, Packed from, Packed to, float *share) {
    Box path = box_with((Box){from, from}, to);
    int waiting[MAX_DEPTH] = {0};
    for (int count = tree->node_count > 0; count > 0;) {
        int index = waiting[--count];
        const Node *node = &tree->nodes[index];
        if (!boxes_meet(node->box, path))
            continue;
        if (node->leaf == NO_LEAF) {
            waiting[count++] = node->second_child;
            waiting[count++] = index + 1;
        } else {
            cast_at(&tree->leaves[node->leaf], packed_spread(from), packed_spread(to - from),
                    share);
        }
    }
}
