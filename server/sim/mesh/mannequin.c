/* The mannequin is the surface of a distance field, blended from rounded limbs, and meshed as a
 * surface net (Gibson, "Constrained Elastic Surface Nets", 1998). Lengths are shares of its height,
 * from the floor. */
#include <stdlib.h>

#include "alloc.h"
#include "shapes.h"

#define CELL 0.0155f
#define CELLS_X 34
#define CELLS_Y 68
#define CELLS_Z 22
#define GRID_ORIGIN ((Vec3){-CELLS_X * CELL / 2, -1.5f * CELL, -CELLS_Z * CELL / 2})

#define BASE_RADIUS 0.15f
#define BASE_HEIGHT 0.026f
#define BASE_ROUNDING 0.01f

/* Where the body ends and the stand begins. */
#define HEM 0.3f
#define HEM_ROUNDING 0.025f

#define SLOPE_STEP 0.002f
#define SETTLING_STEPS 3

/* Points this near the floor are put on it, so that the base is flat. */
#define FLOOR_SNAP 0.002f

/* A tapered capsule, mirrored in X. */
typedef struct {
    Vec3 from, to;
    float from_radius, to_radius;
    float depth; /* its thickness along Z, as a share of that along X */
    float blend; /* the width of the fillet that joins it to the limbs before it */
} Limb;

static const Limb body[] = {
    {{0.022f, 0.27f, 0}, {0.026f, 0.385f, -0.006f}, 0.088f, 0.092f, 0.92f, 0.01f},   /* hips */
    {{0.02f, 0.4f, -0.004f}, {0.01f, 0.525f, 0.002f}, 0.085f, 0.062f, 0.88f, 0.02f}, /* waist */
    {{0.01f, 0.54f, 0.002f}, {0.028f, 0.675f, 0.008f}, 0.06f, 0.085f, 0.9f, 0.02f},  /* chest */
    {{0, 0.765f, -0.008f}, {0.125f, 0.735f, -0.004f}, 0.04f, 0.034f, 1.1f, 0.035f},  /* shoulders */
    {{0, 0.78f, -0.008f}, {0, 0.87f, 0}, 0.034f, 0.03f, 1, 0.025f},                  /* neck */
    {{0, 0.885f, 0.02f}, {0, 0.938f, 0.004f}, 0.036f, 0.058f, 1.12f, 0.012f},        /* head */
};

static const Limb arm[] = {
    {{0.135f, 0.728f, -0.004f}, {0.172f, 0.565f, -0.012f}, 0.037f, 0.026f, 1.05f, 0.01f},
    {{0.174f, 0.55f, -0.01f}, {0.202f, 0.415f, 0.022f}, 0.028f, 0.018f, 1, 0.008f},
    {{0.207f, 0.385f, 0.028f}, {0.208f, 0.345f, 0.034f}, 0.02f, 0.016f, 1.35f, 0.012f},
};

#define ARM_BLEND 0.012f

static const Limb stand[] = {
    {{0, 0.03f, 0}, {0, HEM, 0}, 0.021f, 0.019f, 1, 0.01f},
    {{0, 0.085f, 0}, {0, 0.17f, 0}, 0.034f, 0.018f, 1, 0.012f},
    {{0, 0.235f, 0}, {0, 0.236f, 0}, 0.028f, 0.028f, 1, 0.008f},
};

#define STAND_BLEND 0.03f

/* The lesser of two distances, rounded where they are within `width` of each other. */
static float blend(float a, float b, float width) {
    float overlap = float_max(width - fabsf(a - b), 0);
    return float_min(a, b) - overlap * overlap / (4 * width);
}

static float limbs_distance(const Limb *limbs, size_t count, Vec3 point) {
    float distance = 1;
    for (const Limb *limb = limbs; limb < limbs + count; limb++) {
        Vec3 along = vec3_sub(limb->to, limb->from), away = vec3_sub(point, limb->from);
        float share = float_clamp(vec3_dot(away, along) / vec3_length_squared(along), 0, 1);
        away = vec3_add_scaled(away, along, -share);
        away.z /= limb->depth;
        float radius = limb->from_radius + (limb->to_radius - limb->from_radius) * share;
        distance = blend(distance, vec3_length(away) - radius, limb->blend);
    }
    return distance;
}

/* Roughly the distance to the surface; negative inside. */
static float field(Vec3 point) {
    /* A rounded |x|, or the mirrored halves would meet in a groove. */
    point.x = -blend(point.x, -point.x, 4 * CELL);
    float figure = limbs_distance(body, COUNT_OF(body), point);
    figure = -blend(-figure, point.y - HEM, HEM_ROUNDING);
    return blend(figure, limbs_distance(arm, COUNT_OF(arm), point), ARM_BLEND);
}

static float distance_at(Vec3 point) {
    if (point.y > HEM + HEM_ROUNDING + STAND_BLEND)
        return field(point);
    float radius = sqrtf(point.x * point.x + point.z * point.z);
    float slab = fabsf(point.y - BASE_HEIGHT / 2) - BASE_HEIGHT / 2;
    float base = -blend(BASE_RADIUS - radius, -slab, 2 * BASE_ROUNDING);
    float post = blend(limbs_distance(stand, COUNT_OF(stand), point), base, STAND_BLEND);
    return blend(float_max(post, -point.y), field(point), STAND_BLEND);
}

static Vec3 normal_at(Vec3 point) {
    const Vec3 corners[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    Vec3 slope = {0};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        slope = vec3_add_scaled(slope, corners[i],
                                distance_at(vec3_add_scaled(point, corners[i], SLOPE_STEP)));
    return vec3_normalize(slope);
}

#define NODE_COUNT ((CELLS_X + 1) * (CELLS_Y + 1) * (CELLS_Z + 1))

static const int strides[] = {1, CELLS_X + 1, (CELLS_X + 1) * (CELLS_Y + 1)};

typedef struct {
    Mesh mesh;
    float distances[NODE_COUNT];
    uint32_t vertices[NODE_COUNT]; /* of the cell that starts at each node, plus one */
} Net;

static Vec3 node_place(int node) {
    int x = node % strides[1], y = node % strides[2] / strides[1], z = node / strides[2];
    return vec3_add_scaled(GRID_ORIGIN, (Vec3){x, y, z}, CELL);
}

/* The mean of where the surface crosses a cell's edges. */
static Vec3 cell_crossing(const Net *net, int cell) {
    Vec3 sum = {0};
    int count = 0;
    for (int axis = 0; axis < 3; axis++)
        for (int edge = 0; edge < 4; edge++) {
            int from =
                cell + edge % 2 * strides[(axis + 1) % 3] + edge / 2 * strides[(axis + 2) % 3];
            int to = from + strides[axis];
            float a = net->distances[from], b = net->distances[to];
            if ((a < 0) != (b < 0)) {
                sum = vec3_add(sum, vec3_lerp(node_place(from), node_place(to), a / (a - b)));
                count++;
            }
        }
    return vec3_scale(sum, 1.0f / count);
}

static uint32_t cell_vertex(Net *net, int cell) {
    if (!net->vertices[cell]) {
        Vec3 point = cell_crossing(net, cell), normal = normal_at(point);
        for (int i = 0; i < SETTLING_STEPS; i++)
            point = vec3_add_scaled(point, normal, -distance_at(point));
        point.y = point.y < FLOOR_SNAP ? 0 : point.y;
        MeshVertex vertex = {
            mesh_add_point(&net->mesh, point), normal_at(point), {0.5f + point.x, point.y}};
        net->vertices[cell] = mesh_add_vertex(&net->mesh, vertex) + 1;
    }
    return net->vertices[cell] - 1;
}

/* Joins the four cells round a grid edge that the surface crosses, by the shorter diagonal. */
static void add_quad(Net *net, int node, int axis) {
    int u = strides[(axis + 1) % 3], v = strides[(axis + 2) % 3];
    bool forward = net->distances[node] < 0;
    const int cells[] = {node, node - (forward ? u : v), node - u - v, node - (forward ? v : u)};
    uint32_t quad[4];
    for (int i = 0; i < 4; i++)
        quad[i] = cell_vertex(net, cells[i]);
    const Vec3 *at = net->mesh.points;
    int first = vec3_distance(at[quad[0]], at[quad[2]]) > vec3_distance(at[quad[1]], at[quad[3]]);
    for (int i = first + 1; i < first + 3; i++)
        mesh_add_triangle(&net->mesh, (MeshTriangle){{quad[first], quad[i], quad[(i + 1) % 4]}});
}

Mesh shape_mannequin(Vec3 size) {
    Net *net = ALLOC(Net, 1);
    for (int node = 0; node < NODE_COUNT; node++)
        net->distances[node] = distance_at(node_place(node));
    /* The grid's outer nodes are all outside, so no crossing is at its border. */
    for (int node = 0; node < NODE_COUNT - strides[2]; node++)
        for (int axis = 0; axis < 3; axis++)
            if ((net->distances[node] < 0) != (net->distances[node + strides[axis]] < 0))
                add_quad(net, node, axis);
    Mesh mesh = net->mesh;
    free(net);
    mesh.closed = true;
    mesh_fit(&mesh, size);
    return mesh;
}
