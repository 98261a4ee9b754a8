/* Generates the dice. Each starts as a cloud of corners; its faces, their numbers and its
 * symmetries are found from those. Physics version 1 depends on every bit made here. */
#include <assert.h>

#include "die.h"

/* Corners are made at a size near 1, where distinct features are far more than this apart. */
#define SAME_PLACE 1e-3f

/* From the centre to a face, in metres: a 16 mm d6, a 20 mm d20, and the set sold with them.
 * The d4 is 20 mm along an edge. */
static const float inradius[DIE_KIND_COUNT] = {0.0040825f, 0.008f, 0.0075f, 0.008f, 0.009f, 0.010f};

static bool near(Vec3 a, Vec3 b) {
    return vec3_distance(a, b) < SAME_PLACE;
}

static void add_vertex(DieShape *shape, Vec3 vertex) {
    for (int i = 0; i < shape->vertex_count; i++)
        if (near(shape->vertices[i], vertex))
            return;
    assert(shape->vertex_count < DIE_MAX_VERTICES);
    shape->vertices[shape->vertex_count++] = vertex;
}

/* A point with every change of signs and every cyclic shift of its coordinates. */
static void add_orbit(DieShape *shape, Vec3 v) {
    for (int shift = 0; shift < 3; shift++, v = (Vec3){v.z, v.x, v.y})
        for (int signs = 0; signs < 8; signs++)
            add_vertex(shape, (Vec3){signs & 1 ? 0 - v.x : v.x, signs & 2 ? 0 - v.y : v.y,
                                     signs & 4 ? 0 - v.z : v.z});
}

/* A pentagonal trapezohedron: two poles, and a ring of ten that zigzags so each kite is flat. */
static void add_d10_vertices(DieShape *shape, float golden) {
    const float pole = 1.05f; /* a real d10 is slightly taller than it is wide */
    float cos36 = golden / 2;
    float sin36 = sqrtf(1 - cos36 * cos36);
    add_vertex(shape, (Vec3){0, pole, 0});
    add_vertex(shape, (Vec3){0, -pole, 0});
    Vec3 v = {1, pole * (1 - cos36) / (1 + cos36), 0};
    for (int i = 0; i < 5; i++) {
        add_vertex(shape, v);
        add_vertex(shape, vec3_sub((Vec3){0}, v));
        v = (Vec3){v.x * cos36 - v.z * sin36, -v.y, v.x * sin36 + v.z * cos36};
    }
}

static void make_vertices(DieShape *shape) {
    float golden = (1 + sqrtf(5)) / 2;
    switch (shape->kind) {
    case DIE_D4:
        for (int i = 0; i < 4; i++) {
            float x = i & 1 ? -1 : 1;
            float y = i & 2 ? -1 : 1;
            add_vertex(shape, (Vec3){x, y, x * y});
        }
        break;
    case DIE_D6:
        add_orbit(shape, (Vec3){1, 1, 1});
        break;
    case DIE_D8:
        add_orbit(shape, (Vec3){1, 0, 0});
        break;
    case DIE_D10:
        add_d10_vertices(shape, golden);
        break;
    case DIE_D12:
        add_orbit(shape, (Vec3){1, 1, 1});
        add_orbit(shape, (Vec3){0, golden - 1, golden});
        break;
    default:
        add_orbit(shape, (Vec3){0, 1, golden});
    }
}

/* The vertices on a plane, counter-clockwise from the lowest. False if any lies outside it. */
static bool face_on_plane(const DieShape *shape, Plane plane, DieFace *face) {
    for (int i = 0; i < shape->vertex_count; i++)
        if (plane_distance(plane, shape->vertices[i]) > SAME_PLACE)
            return false;
    *face = (DieFace){.plane = plane, .up = plane.normal};
    for (int i = 0; i < shape->vertex_count; i++) {
        if (plane_distance(plane, shape->vertices[i]) < -SAME_PLACE)
            continue;
        int at = face->corner_count++;
        for (; at > 1; at--) {
            Vec3 first = shape->vertices[face->corners[0]];
            Vec3 before = vec3_sub(shape->vertices[face->corners[at - 1]], first);
            if (vec3_dot(vec3_cross(before, vec3_sub(shape->vertices[i], first)), plane.normal) > 0)
                break;
            face->corners[at] = face->corners[at - 1];
        }
        face->corners[at] = (uint8_t)i;
    }
    return true;
}

/* The index of the face whose `up` is that direction, or -1. */
static int find_face(const DieShape *shape, Vec3 up) {
    for (int i = 0; i < shape->face_count; i++)
        if (near(shape->faces[i].up, up))
            return i;
    return -1;
}

static void find_faces(DieShape *shape) {
    const Vec3 *v = shape->vertices;
    for (int a = 0; a < shape->vertex_count; a++) {
        for (int b = a + 1; b < shape->vertex_count; b++) {
            for (int c = a + 1; c < shape->vertex_count; c++) {
                Plane plane;
                DieFace face;
                if (plane_from_points(v[a], v[b], v[c], &plane) &&
                    face_on_plane(shape, plane, &face) && find_face(shape, plane.normal) < 0)
                    shape->faces[shape->face_count++] = face;
            }
        }
    }
    assert(shape->face_count == die_kind_faces(shape->kind));
}

/* Of the faces not yet numbered, the one farthest from the lower numbers, the last one counting
 * most. That spreads high and low over the die, as makers do. A d10 has its odd numbers at one
 * pole. */
static int farthest_free_face(const DieShape *found, const bool *taken, const DieFace *numbered,
                              int count) {
    Vec3 crowd = {0};
    for (int i = 0; i < count; i++)
        crowd = vec3_add(vec3_scale(crowd, 0.75f), numbered[i].up);
    int best = -1;
    for (int i = 0; i < found->face_count; i++) {
        Vec3 up = found->faces[i].up;
        if (taken[i] || (found->kind == DIE_D10 && (up.y > 0) != (count % 2 == 0)))
            continue;
        if (best < 0 || vec3_dot(up, crowd) < vec3_dot(found->faces[best].up, crowd) - SAME_PLACE)
            best = i;
    }
    return best;
}

static void number_faces(DieShape *shape) {
    static const Vec3 d6_ups[] = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    const DieShape found = *shape;
    int count = shape->face_count;
    if (shape->kind == DIE_D4) {
        for (int i = 0; i < count; i++) {
            Vec3 up = vec3_normalize(shape->vertices[i]);
            shape->faces[i] = found.faces[find_face(&found, vec3_negate(up))];
            shape->faces[i].up = up;
        }
        return;
    }
    bool taken[DIE_MAX_FACES] = {0};
    for (int i = 0; i < count / 2; i++) {
        int low = shape->kind == DIE_D6 ? find_face(&found, d6_ups[i % 3])
                                        : farthest_free_face(&found, taken, shape->faces, i);
        assert(low >= 0);
        int high = find_face(&found, vec3_negate(found.faces[low].up));
        assert(high >= 0);
        taken[low] = taken[high] = true;
        shape->faces[i] = found.faces[low];
        shape->faces[count - 1 - i] = found.faces[high];
    }
}

/* The frame whose Z is a face's normal and whose X points towards one of its corners. */
static Quat corner_frame(const DieShape *shape, const DieFace *face, int corner) {
    Vec3 z = face->plane.normal;
    Vec3 y = vec3_normalize(vec3_cross(z, shape->vertices[face->corners[corner]]));
    return quat_from_axes(vec3_cross(y, z), y, z);
}

/* Fills in what a turn shows. False if it does not map the faces onto each other. */
static bool permutes_faces(const DieShape *shape, DieTurn *turn) {
    for (int i = 0; i < shape->face_count; i++) {
        int lands_on = find_face(shape, quat_rotate(turn->rotation, shape->faces[i].up));
        if (lands_on < 0)
            return false;
        turn->shown[lands_on] = (uint8_t)(i + 1);
    }
    return true;
}

/* A rotation is fixed by where it takes one corner of one face, so try every corner of each. */
static void find_turns(DieShape *shape) {
    Quat from = quat_conjugate(corner_frame(shape, &shape->faces[0], 0));
    for (int i = 0; i < shape->face_count; i++) {
        for (int corner = 0; corner < shape->faces[i].corner_count; corner++) {
            Quat to = corner_frame(shape, &shape->faces[i], corner);
            DieTurn turn = {i + corner == 0 ? QUAT_IDENTITY : quat_normalize(quat_mul(to, from))};
            if (permutes_faces(shape, &turn))
                shape->turns[shape->turn_count++] = turn;
        }
    }
}

static void scale_to_real_size(DieShape *shape) {
    float scale = inradius[shape->kind] / shape->faces[0].plane.offset;
    for (int i = 0; i < shape->vertex_count; i++) {
        shape->vertices[i] = vec3_scale(shape->vertices[i], scale);
        shape->radius = float_max(shape->radius, vec3_length(shape->vertices[i]));
    }
    for (int i = 0; i < shape->face_count; i++)
        shape->faces[i].plane.offset = inradius[shape->kind];
}

void dice_set_init(DiceSet *set) {
    for (DieKind kind = 0; kind < DIE_KIND_COUNT; kind++) {
        DieShape *shape = &set->shapes[kind];
        *shape = (DieShape){.kind = kind, .name = die_kind_name(kind)};
        make_vertices(shape);
        find_faces(shape);
        number_faces(shape);
        find_turns(shape);
        scale_to_real_size(shape);
    }
}
