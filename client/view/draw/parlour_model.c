#include "parlour_model.h"

#include "alloc.h"
#include "color.h"
#include "pattern.h"
#include "solids.h"
#include "table_model.h"

#define FLOOR PARLOUR_FLOOR_Y
#define CEILING PARLOUR_CEILING_Y
#define REACH PARLOUR_REACH
#define DADO_Y 0.25f /* where the panelling ends */
#define SCONCE_X 1.75f
#define SCONCE_Y 1.2f

/* The `ambient` of things that give their own light. */
#define SHINING 5.0f

#define PANELLING_COLOR 0x553726
#define TRIM_COLOR 0x6b4630
#define WALLPAPER_COLOR 0x35525c
#define BRASS_COLOR 0xb58c46
#define LAMP_COLOR 0xffe2b8

/* Each wall is built at z = 0, facing +Z, and then carried to its place. */

static size_t add_block(Mesh *mesh, Vec2 low, Vec2 high, float depth, HexColor color) {
    size_t first = solid_box(mesh, (Vec3){low.x, low.y, 0}, (Vec3){high.x, high.y, depth});
    mesh_paint(mesh, first, color_from_hex(color));
    return first;
}

static void add_surround(Mesh *mesh, Vec2 low, Vec2 high, float width, HexColor color) {
    const float depth = 0.05f;
    add_block(mesh, (Vec2){low.x - width, low.y}, (Vec2){low.x, high.y}, depth, color);
    add_block(mesh, (Vec2){high.x, low.y}, (Vec2){high.x + width, high.y}, depth, color);
    add_block(mesh, (Vec2){low.x - width, low.y - width}, (Vec2){high.x + width, low.y}, depth,
              color);
    add_block(mesh, (Vec2){low.x - width, high.y}, (Vec2){high.x + width, high.y + width}, depth,
              color);
}

static void add_bare_wall(Mesh *mesh) {
    const int panels = 10, stripes = 35;
    const float pitch = 2 * REACH / panels, stripe = 2 * REACH / stripes, stile = 0.07f;
    for (int i = 0; i < panels; i++)
        add_block(mesh, (Vec2){-REACH + pitch * i + stile, FLOOR + 0.24f},
                  (Vec2){-REACH + pitch * (i + 1) - stile, DADO_Y - 0.12f}, 0.015f, TRIM_COLOR);
    add_block(mesh, (Vec2){-REACH, FLOOR}, (Vec2){REACH, FLOOR + 0.14f}, 0.025f, TRIM_COLOR);
    add_block(mesh, (Vec2){-REACH, DADO_Y - 0.03f}, (Vec2){REACH, DADO_Y + 0.03f}, 0.04f,
              TRIM_COLOR);
    add_block(mesh, (Vec2){-REACH, CEILING - 0.12f}, (Vec2){REACH, CEILING}, 0.07f, TRIM_COLOR);
    size_t first = solid_panel(mesh, (Vec3){-REACH, FLOOR, 0}, (Vec3){2 * REACH, 0, 0},
                               (Vec3){0, DADO_Y - FLOOR, 0}, panels, 1);
    mesh_paint(mesh, first, color_from_hex(PANELLING_COLOR));
    for (int i = 0; i < stripes; i++) {
        first = solid_panel(mesh, (Vec3){-REACH + stripe * i, DADO_Y, 0}, (Vec3){stripe, 0, 0},
                            (Vec3){0, CEILING - DADO_Y, 0}, 1, 12);
        mesh_paint(mesh, first, vec3_scale(color_from_hex(WALLPAPER_COLOR), i % 2 ? 1 : 0.86f));
    }
}

static void add_bookcase(Mesh *mesh, uint32_t seed) {
    static const HexColor bindings[] = {0x8c3030, 0x2f5f48, 0x30487a, 0xb08a48, 0x5c3a5e, 0xc9b998};
    const float half = 0.95f, pitch = 0.38f, depth = 0.2f, board = 0.03f, base = FLOOR + 0.14f;
    const int shelves = 6;
    const float top = base + pitch * shelves;
    for (int shelf = 0; shelf <= shelves; shelf++) {
        float y = base + pitch * shelf;
        add_block(mesh, (Vec2){-half, y - board}, (Vec2){half, y}, depth, TRIM_COLOR);
        float x = -half;
        for (; shelf < shelves && x < half - 0.08f; seed++) {
            float width = 0.035f + 0.04f * pattern_random(seed, 0);
            float height = 0.2f + 0.11f * pattern_random(seed, 1);
            size_t binding = (size_t)(pattern_random(seed, 2) * UINT16_MAX) % COUNT_OF(bindings);
            if (pattern_random(seed, 3) > 0.12f)
                add_block(mesh, (Vec2){x, y}, (Vec2){x + width - 0.004f, y + height},
                          depth - 0.02f - 0.03f * pattern_random(seed, 4), bindings[binding]);
            x += width;
        }
    }
    add_block(mesh, (Vec2){-half - 0.05f, FLOOR}, (Vec2){-half, top}, depth + 0.01f, TRIM_COLOR);
    add_block(mesh, (Vec2){half, FLOOR}, (Vec2){half + 0.05f, top}, depth + 0.01f, TRIM_COLOR);
    add_block(mesh, (Vec2){-half, FLOOR}, (Vec2){half, top}, 0.045f, 0x241812);
}

static const Vec2 window_low = {-0.75f, 0.42f}, window_high = {0.75f, 1.8f};

static void add_curtain(Mesh *mesh, float left) {
    const int columns = 24;
    const float width = 0.42f, fold = 0.105f;
    size_t first = solid_panel(mesh, (Vec3){left, FLOOR + 0.2f, 0.11f}, (Vec3){width, 0, 0},
                               (Vec3){0, window_high.y - FLOOR - 0.04f, 0}, columns, 4);
    for (size_t i = first; i < mesh->vertex_count; i++) {
        MeshVertex *vertex = &mesh->vertices[i];
        float wave = sinf(vertex->position.x / fold * FULL_TURN);
        vertex->position.z += 0.03f * wave;
        vertex->color = vec3_scale(color_from_hex(0x7c2a30), 0.75f + 0.4f * wave);
    }
}

static void add_window_frame(Mesh *mesh) {
    const float bar = 0.015f, transom = 1.3f;
    add_surround(mesh, window_low, window_high, 0.07f, TRIM_COLOR);
    for (int side = -1; side <= 1; side += 2)
        add_block(mesh, (Vec2){side * 0.25f - bar, window_low.y},
                  (Vec2){side * 0.25f + bar, window_high.y}, 0.04f, TRIM_COLOR);
    add_block(mesh, (Vec2){window_low.x, transom - bar}, (Vec2){window_high.x, transom + bar},
              0.035f, TRIM_COLOR);
    add_block(mesh, (Vec2){-1.25f, window_high.y + 0.15f}, (Vec2){1.25f, window_high.y + 0.19f},
              0.16f, BRASS_COLOR);
    add_curtain(mesh, window_low.x - 0.42f);
    add_curtain(mesh, window_high.x);
}

static void add_night_sky(Mesh *mesh, uint32_t seed, bool moon) {
    const uint32_t stars = 40;
    const Vec2 size = {window_high.x - window_low.x, window_high.y - window_low.y};
    size_t first = solid_panel(mesh, (Vec3){window_low.x, window_low.y, 0.008f},
                               (Vec3){size.x, 0, 0}, (Vec3){0, size.y, 0}, 1, 1);
    mesh_paint(mesh, first, color_from_hex(0x33487e));
    mesh_paint(mesh, first + 2, color_from_hex(0x0b1230));
    for (uint32_t star = seed * stars; star < (seed + 1) * stars; star++) {
        float side = 0.005f + 0.006f * pattern_random(star, 5);
        Vec3 corner = {window_low.x + size.x * pattern_random(star, 6),
                       window_high.y - size.y * 0.8f * pattern_random(star, 7), 0.016f};
        solid_panel(mesh, corner, (Vec3){side, side, 0}, (Vec3){-side, side, 0}, 1, 1);
    }
    if (moon)
        solid_ellipsoid(mesh, (Vec3){0.48f, 1.56f, 0.02f}, (Vec3){0.085f, 0.085f, 0.004f});
    mesh_set_light(mesh, first, SHINING * 0.7f, 0);
}

/* Lights what is on the wall so far by its two sconces, then adds them. */
static void add_sconces(Mesh *mesh) {
    const Vec2 shade[] = {{0, -0.07f}, {0.11f, -0.07f}, {0.11f, -0.07f}, {0.065f, 0.1f}, {0, 0.1f}};
    const Vec2 stem[] = {{0, -0.26f}, {0.03f, -0.22f}, {0.012f, -0.18f}, {0.012f, -0.07f}};
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        MeshVertex *vertex = &mesh->vertices[i];
        Vec3 p = vertex->position;
        float distance = hypotf(fabsf(p.x) - SCONCE_X, (p.y - SCONCE_Y) * 0.8f);
        float glow = 1 / (1 + distance * distance / 0.14f);
        float facing = 0.6f + 0.4f * vertex->normal.z + 0.5f * vertex->normal.y;
        vertex->color = vec3_lerp(vertex->color, color_from_hex(0xb08850), glow * 0.45f);
        vertex->ambient = (0.95f + 3.0f * glow) * facing;
        vertex->direct = 0;
    }
    for (int side = -1; side <= 1; side += 2) {
        size_t first = solid_lathe(mesh, PROFILE(stem), 8);
        solid_box(mesh, (Vec3){-0.012f, -0.23f, -0.14f}, (Vec3){0.012f, -0.21f, 0});
        mesh_paint(mesh, first, color_from_hex(BRASS_COLOR));
        size_t lit = solid_lathe(mesh, PROFILE(shade), 16);
        mesh_paint(mesh, lit, color_from_hex(LAMP_COLOR));
        mesh_set_light(mesh, lit, SHINING, 0);
        mesh_move(mesh, first, pose_at((Vec3){side * SCONCE_X, SCONCE_Y, 0.14f}));
    }
}

static Quat wall_rotation(int wall) {
    return quat_about(VEC3_UP, FULL_TURN * wall / PARLOUR_WALL_COUNT);
}

Vec3 parlour_wall_direction(int wall) {
    return quat_rotate(wall_rotation(wall), (Vec3){0, 0, -1});
}

static void add_wall(Mesh *mesh, int wall) {
    bool has_window = wall % 2 == 0;
    if (has_window)
        add_window_frame(mesh);
    else
        add_bookcase(mesh, (uint32_t)wall << 16);
    add_bare_wall(mesh);
    add_sconces(mesh);
    if (has_window)
        add_night_sky(mesh, (uint32_t)wall, wall == 0);
    mesh_move(mesh, 0,
              (Pose){vec3_scale(parlour_wall_direction(wall), REACH), wall_rotation(wall)});
}

static void add_ceiling(Mesh *mesh) {
    const int cells = 14;
    const Vec2 bowl[] = {{0, -0.2f}, {0.15f, -0.185f}, {0.29f, -0.13f}, {0.37f, -0.05f}};
    const Vec2 rim[] = {{0.37f, -0.06f}, {0.4f, -0.05f}, {0.4f, 0}};
    solid_panel(mesh, (Vec3){-REACH, 0, -REACH}, (Vec3){2 * REACH, 0, 0}, (Vec3){0, 0, 2 * REACH},
                cells, cells);
    mesh_paint(mesh, 0, color_from_hex(0x9a8c78));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i].ambient =
            0.7f + 4 / (1 + vec3_length_squared(mesh->vertices[i].position));
    for (int i = -2; i <= 2; i++) {
        float x = i * 1.3f + copysignf(0.05f, i);
        if (i != 0)
            mesh_paint(
                mesh,
                solid_box(mesh, (Vec3){x - 0.08f, -0.11f, -REACH}, (Vec3){x + 0.08f, 0, REACH}),
                color_from_hex(TRIM_COLOR));
    }
    mesh_paint(mesh, solid_lathe(mesh, PROFILE(rim), 32), color_from_hex(BRASS_COLOR));
    size_t lit = solid_lathe(mesh, PROFILE(bowl), 32);
    mesh_paint(mesh, lit, color_from_hex(LAMP_COLOR));
    mesh_set_light(mesh, lit, 1.6f * SHINING, 0);
    mesh_move(mesh, 0, pose_at((Vec3){0, CEILING, 0}));
}

static void light_from_above(Mesh *mesh) {
    const float lamp_share = 0.4f; /* the lamp is aimed at the table */
    Occluder board = table_model_board();
    mesh_set_light(mesh, 0, 1, lamp_share);
    bake_shade(mesh, 0, &board, 1);
}

/* Along X and Z, over its borders. */
static const Vec2 rug_half = {2.15f, 1.8f};

static void add_floor(Mesh *mesh) {
    const uint32_t planks = 40;
    const float pitch = 2 * REACH / planks;
    for (uint32_t i = 0; i < planks; i++) {
        size_t first = solid_panel(mesh, (Vec3){-REACH, FLOOR, REACH - pitch * i},
                                   (Vec3){2 * REACH, 0, 0}, (Vec3){0, 0, -pitch}, 10, 1);
        float shade = 0.7f + 0.5f * pattern_random(i, 8);
        mesh_paint(mesh, first, vec3_scale(color_from_hex(0x80593c), shade));
        for (size_t k = first; k < mesh->vertex_count; k++)
            mesh->vertices[k].uv.x += 3 * pattern_random(i, 9);
    }
    const float covered = rug_half.y - 0.3f; /* short of its round corners */
    mesh_drop_inside(mesh, 0, (Vec3){-rug_half.x, FLOOR, -covered}, (Vec3){rug_half.x, 0, covered});
    light_from_above(mesh);
}

static void add_rug(Mesh *mesh) {
    static const struct {
        float width;
        HexColor color;
    } borders[] = {{0.03f, 0xa8864e}, {0.16f, 0x232c48}, {0.03f, 0xa8864e}, {0.08f, 0x5c2228}};
    Vec2 half = rug_half;
    for (size_t i = 0; i < COUNT_OF(borders); i++)
        half = (Vec2){half.x - borders[i].width, half.y - borders[i].width};
    const float y = FLOOR + 0.006f;
    solid_panel(mesh, (Vec3){-half.x, y, half.y}, (Vec3){2 * half.x, 0, 0},
                (Vec3){0, 0, -2 * half.y}, 12, 10);
    mesh_paint(mesh, 0, color_from_hex(0x5c2228));
    float out = 0;
    for (size_t i = 0; i < COUNT_OF(borders); i++) {
        const Vec2 band[] = {{out + borders[i].width, y}, {out, y}};
        mesh_paint(mesh, solid_frame(mesh, PROFILE(band), half), color_from_hex(borders[i].color));
        out += borders[i].width;
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i].uv = (Vec2){mesh->vertices[i].position.x, mesh->vertices[i].position.z};
    light_from_above(mesh);
}

void parlour_model_init(ParlourModel *model) {
    *model = (ParlourModel){0};
    add_rug(&model->rug);
    add_floor(&model->floor);
    add_ceiling(&model->ceiling);
    for (int wall = 0; wall < PARLOUR_WALL_COUNT; wall++)
        add_wall(&model->walls[wall], wall);
}

void parlour_model_finish(ParlourModel *model) {
    mesh_finish(&model->rug);
    mesh_finish(&model->floor);
    mesh_finish(&model->ceiling);
    for (int wall = 0; wall < PARLOUR_WALL_COUNT; wall++)
        mesh_finish(&model->walls[wall]);
}
