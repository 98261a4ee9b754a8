/* The rounded die is a smaller copy of the solid, grown by a ball: each point is a corner of the
 * small one plus the ball's radius along the normal. */
#include "die_mesh.h"

#include <assert.h>

/* The ball's radius in metres. Blunter edges need a bigger one to look as worn. */
static const float rounding[DIE_KIND_COUNT] = {0.00045f, 0.0015f, 0.0009f,
                                               0.0009f,  0.0014f, 0.0014f};

/* The most that the normal turns across one triangle, in radians. */
static const float facet_angle[DIE_DETAIL_COUNT] = {1.3f, 0.33f};

/* A cell is this much wider than its face, so that filtering never reads a neighbour. */
#define CELL_MARGIN 1.08f

/* Five faces meet at a d10's pole and at a d20's corner, and a d4's edge has the most facets. */
#define MAX_RING 32

static Vec3 core_corner(const DieShape *shape, int vertex) {
    float inradius = shape->faces[0].plane.offset;
    return vec3_scale(shape->vertices[vertex], 1 - rounding[shape->kind] / inradius);
}

static Vec3 surface_point(const DieShape *shape, int vertex, Vec3 normal) {
    return vec3_add_scaled(core_corner(shape, vertex), normal, rounding[shape->kind]);
}

FaceFrame die_face_frame(const DieShape *shape, int face) {
    const DieFace *polygon = &shape->faces[face - 1];
    Vec3 normal = polygon->plane.normal;
    FaceFrame frame = {.origin = vec3_scale(normal, polygon->plane.offset),
                       .corner_count = polygon->corner_count};
    Vec3 top = shape->vertices[polygon->corners[0]];
    if (shape->kind == DIE_D6)
        top = vec3_lerp(top, shape->vertices[polygon->corners[1]], 0.5f);
    frame.up = vec3_normalize(vec3_sub(top, frame.origin));
    frame.right = vec3_cross(frame.up, normal);
    for (int i = 0; i < polygon->corner_count; i++) {
        Vec3 corner = core_corner(shape, polygon->corners[i]);
        Vec2 flat = {vec3_dot(corner, frame.right), vec3_dot(corner, frame.up)};
        frame.corners[i] = flat;
        frame.cell_size = fmaxf(frame.cell_size, 2 * fmaxf(fabsf(flat.x), fabsf(flat.y)));
    }
    frame.cell_size *= CELL_MARGIN;
    return frame;
}

Vec2 die_sheet_uv(const FaceFrame *frame, int face, Vec2 place) {
    int column = (face - 1) % SHEET_COLUMNS, row = (face - 1) / SHEET_COLUMNS;
    return (Vec2){(column + 0.5f + place.x / frame->cell_size) / SHEET_COLUMNS,
                  (row + 0.5f + place.y / frame->cell_size) / SHEET_ROWS};
}

static void add_face(Mesh *mesh, const DieShape *shape, int index) {
    const DieFace *face = &shape->faces[index];
    FaceFrame frame = die_face_frame(shape, index + 1);
    uint32_t first = (uint32_t)mesh->vertex_count;
    for (int i = 0; i < face->corner_count; i++) {
        Vec2 uv = die_sheet_uv(&frame, index + 1, frame.corners[i]);
        Vec3 normal = face->plane.normal;
        mesh_add_vertex(mesh, surface_point(shape, face->corners[i], normal), normal, uv);
        if (i >= 2)
            mesh_add_triangle(mesh, first, first + i - 1, first + i);
    }
}

/* The face whose outline runs from one vertex straight to another, and the vertex before them. */
static const DieFace *face_with_edge(const DieShape *shape, int from, int to, int *before) {
    for (const DieFace *face = shape->faces; face < shape->faces + shape->face_count; face++) {
        for (int i = 0, count = face->corner_count; i < count; i++) {
            if (face->corners[i] == from && face->corners[(i + 1) % count] == to) {
                *before = face->corners[(i + count - 1) % count];
                return face;
            }
        }
    }
    return NULL;
}

/* The normals across an edge, from the face on its right to the face on its left. */
typedef struct {
    Vec3 right, left;
    int steps;
} Bevel;

static bool find_bevel(const DieShape *shape, int from, int to, DieDetail detail, Bevel *bevel) {
    int unused;
    const DieFace *left = face_with_edge(shape, from, to, &unused);
    const DieFace *right = face_with_edge(shape, to, from, &unused);
    if (!left || !right)
        return false;
    float angle = acosf(vec3_dot(left->plane.normal, right->plane.normal));
    *bevel =
        (Bevel){right->plane.normal, left->plane.normal, (int)ceilf(angle / facet_angle[detail])};
    return true;
}

/* The same bits from either end, and the faces' own at the ends, so that no crack opens. */
static Vec3 bevel_normal(Bevel bevel, int step) {
    if (step == 0 || step == bevel.steps)
        return step ? bevel.left : bevel.right;
    return vec3_normalize(
        vec3_add(vec3_scale(bevel.right, bevel.steps - step), vec3_scale(bevel.left, step)));
}

static uint32_t add_rounded(Mesh *mesh, const DieShape *shape, int vertex, Vec3 normal) {
    return mesh_add_vertex(mesh, surface_point(shape, vertex, normal), normal, (Vec2){0});
}

static void add_edge(Mesh *mesh, const DieShape *shape, int from, int to, Bevel bevel) {
    for (int step = 0; step <= bevel.steps; step++) {
        add_rounded(mesh, shape, from, bevel_normal(bevel, step));
        add_rounded(mesh, shape, to, bevel_normal(bevel, step));
    }
    mesh_join_sheet(mesh, (size_t)bevel.steps + 1, 2);
}

/* The normals around a corner, counter-clockwise from outside. Gives their number. */
static int corner_ring(const DieShape *shape, int vertex, DieDetail detail, Vec3 *ring) {
    Bevel bevel = {0};
    int start = 0;
    while (!find_bevel(shape, vertex, start, detail, &bevel))
        start++;
    int count = 0;
    int neighbour = start;
    do {
        find_bevel(shape, vertex, neighbour, detail, &bevel);
        assert(count + bevel.steps <= MAX_RING);
        for (int step = 0; step < bevel.steps; step++)
            ring[count++] = bevel_normal(bevel, step);
        face_with_edge(shape, vertex, neighbour, &neighbour);
    } while (neighbour != start);
    return count;
}

static void add_corner(Mesh *mesh, const DieShape *shape, int vertex, DieDetail detail) {
    Vec3 ring[MAX_RING];
    int count = corner_ring(shape, vertex, detail, ring);
    Vec3 tip = {0};
    for (int i = 0; i < count; i++)
        tip = vec3_add(tip, ring[i]);
    tip = vec3_normalize(tip);
    int layers = (int)ceilf(acosf(vec3_dot(tip, ring[0])) / (2 * facet_angle[detail]));
    for (int layer = 0; layer <= layers; layer++) {
        for (int i = 0; i <= count; i++) {
            Bevel inward = {ring[i == count ? 0 : i], tip, layers};
            add_rounded(mesh, shape, vertex, bevel_normal(inward, layer));
        }
    }
    mesh_join_sheet(mesh, (size_t)layers + 1, (size_t)count + 1);
}

void die_mesh_build(Mesh *mesh, const DieShape *shape, DieDetail detail) {
    for (int i = 0; i < shape->face_count; i++)
        add_face(mesh, shape, i);
    for (int from = 0; from < shape->vertex_count; from++) {
        Bevel bevel;
        for (int to = from + 1; to < shape->vertex_count; to++)
            if (find_bevel(shape, from, to, detail, &bevel))
                add_edge(mesh, shape, from, to, bevel);
        add_corner(mesh, shape, from, detail);
    }
}
