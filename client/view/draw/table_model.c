#include "table_model.h"

#include <stdlib.h>

#include "alloc.h"
#include "color.h"
#include "solids.h"

/* Everything stands on one board, whose top is a little below the felt. */
#define BOARD_TOP (-0.008f)
#define BOARD_THICKNESS 0.04f
#define BOARD_EDGE 0.05f /* beyond the outermost trays */

/* A wall's inner corners are rounded by this much: too little for a die to touch. */
#define INNER_CORNER 0.002f

#define BOARD_COLOR 0x6b4630
#define RIM_COLOR 0x94603a
#define TRAY_COLOR 0x9c6a44

/* The board reaches this far under a wall, past where its round corners leave it bare. */
#define UNDER_WALL 0.012f

#define MAX_GRID_LINES 160

/* Where a felt has vertices, from a wall inward: close together where the shade changes fast. */
static const float shade_steps[] = {0, 0.007f, 0.016f, 0.028f, 0.05f, 0.11f};
static const float board_shade_steps[] = {-UNDER_WALL, 0.014f, 0.045f};

/* A walled rectangle, square with the table. */
typedef struct {
    Vec3 centre;
    Vec2 half; /* inside the walls, along X and Z */
    float thickness, height;
} Basin;

static Basin table_basin(void) {
    return (Basin){{0}, {TABLE_LENGTH / 2, TABLE_WIDTH / 2}, TABLE_RIM_THICKNESS, TABLE_RIM_HEIGHT};
}

static Basin tray_basin(int tray) {
    Pose pose = tray_pose(tray);
    Vec3 half = quat_rotate(pose.rotation, (Vec3){TRAY_LENGTH / 2, 0, TRAY_WIDTH / 2});
    return (Basin){
        pose.position, {fabsf(half.x), fabsf(half.z)}, TRAY_WALL_THICKNESS, TRAY_WALL_HEIGHT};
}

static Occluder basin_bounds(Basin basin) {
    Vec3 reach = {basin.half.x + basin.thickness, 0, basin.half.y + basin.thickness};
    Occluder box = {vec3_sub(basin.centre, reach), vec3_add(basin.centre, reach)};
    box.low.y = BOARD_TOP;
    box.high.y = basin.height;
    return box;
}

Occluder table_model_board(void) {
    Occluder board = {0};
    for (int tray = 0; tray < TRAY_COUNT; tray++)
        board.high = vec3_max(board.high, basin_bounds(tray_basin(tray)).high);
    board.high = (Vec3){board.high.x + BOARD_EDGE, BOARD_TOP, board.high.z + BOARD_EDGE};
    board.low = (Vec3){-board.high.x, BOARD_TOP - BOARD_THICKNESS, -board.high.z};
    return board;
}

typedef struct {
    float at[MAX_GRID_LINES];
    size_t count;
} GridLines;

/* Keeps them in order, and leaves out a line that would make a sliver. */
static void add_line(GridLines *lines, float at) {
    const float closest = 0.006f;
    for (size_t i = 0; i < lines->count; i++)
        if (fabsf(lines->at[i] - at) < closest)
            return;
    size_t slot = lines->count++;
    for (; slot > 0 && lines->at[slot - 1] > at; slot--)
        lines->at[slot] = lines->at[slot - 1];
    lines->at[slot] = at;
}

static GridLines felt_lines(float centre, float half) {
    const int middle_cells = (int)(half / 0.15f);
    GridLines lines = {0};
    float inner = half;
    for (size_t i = 0; i < COUNT_OF(shade_steps); i++) {
        inner = half - shade_steps[i];
        add_line(&lines, centre - inner);
        add_line(&lines, centre + inner);
    }
    for (int i = 1; i < middle_cells; i++)
        add_line(&lines, centre - inner + 2 * inner * i / middle_cells);
    return lines;
}

static void add_felt(Mesh *mesh, Basin basin) {
    GridLines xs = felt_lines(basin.centre.x, basin.half.x);
    GridLines zs = felt_lines(basin.centre.z, basin.half.y);
    size_t first = solid_grid(mesh, 0, xs.at, xs.count, zs.at, zs.count);
    Occluder all = basin_bounds(basin);
    Occluder walls[] = {all, all, all, all};
    walls[0].high.x = all.low.x + basin.thickness;
    walls[1].low.x = all.high.x - basin.thickness;
    walls[2].high.z = all.low.z + basin.thickness;
    walls[3].low.z = all.high.z - basin.thickness;
    bake_shade(mesh, first, walls, COUNT_OF(walls));
}

static size_t add_around(Mesh *mesh, Profile profile, Basin basin) {
    Vec2 half = {basin.half.x - INNER_CORNER, basin.half.y - INNER_CORNER};
    size_t first = solid_frame(mesh, profile, half);
    mesh_move(mesh, first, pose_at(basin.centre));
    return first;
}

static void add_walls(Mesh *mesh, Basin basin, HexColor color, float grain_shift) {
    const float in = INNER_CORNER, out = in + basin.thickness, top = basin.height;
    const float round = basin.thickness * 0.3f, near = round * (1 - sqrtf(0.5f));
    const Vec2 outline[] = {
        {out, BOARD_TOP},  {out, top - round},      {out - near, top - near}, {out - round, top},
        {in + round, top}, {in + near, top - near}, {in, top - round},        {in, -0.001f},
    };
    size_t first = add_around(mesh, PROFILE(outline), basin);
    mesh_paint(mesh, first, color_from_hex(color));
    for (size_t i = first; i < mesh->vertex_count; i++) {
        MeshVertex *vertex = &mesh->vertices[i];
        vertex->uv.y += grain_shift;
        if (vertex->position.y < 0) {
            vertex->ambient = 0.45f;
            vertex->direct = 0.55f;
        }
    }
}

static void add_inlay(Mesh *mesh, Basin basin) {
    const float middle = INNER_CORNER + basin.thickness / 2, half = 0.0022f, top = basin.height;
    const Vec2 bead[] = {{middle + half, top}, {middle, top + half / 3}, {middle - half, top}};
    add_around(mesh, PROFILE(bead), basin);
}

static void add_board_lines(GridLines *lines, float low, float high, float limit) {
    for (size_t i = 0; i < COUNT_OF(board_shade_steps); i++) {
        add_line(lines, fmaxf(low - board_shade_steps[i], -limit));
        add_line(lines, fminf(high + board_shade_steps[i], limit));
    }
}

static void add_board(Mesh *mesh) {
    Occluder board = table_model_board();
    Vec2 half = {board.high.x - BOARD_EDGE / 3, board.high.z - BOARD_EDGE / 3};
    GridLines xs = {{-half.x, half.x}, 2}, zs = {{-half.y, half.y}, 2};
    Occluder basins[TRAY_COUNT + 1];
    for (int i = 0; i <= TRAY_COUNT; i++) {
        basins[i] = basin_bounds(i < TRAY_COUNT ? tray_basin(i) : table_basin());
        add_board_lines(&xs, basins[i].low.x, basins[i].high.x, half.x);
        add_board_lines(&zs, basins[i].low.z, basins[i].high.z, half.y);
    }
    size_t first_index = mesh->index_count;
    size_t first = solid_grid(mesh, BOARD_TOP, xs.at, xs.count, zs.at, zs.count);
    const Vec3 bare = {UNDER_WALL / 2, 0, UNDER_WALL / 2};
    for (size_t i = 0; i < COUNT_OF(basins); i++)
        mesh_drop_inside(mesh, first_index, vec3_add(basins[i].low, bare),
                         vec3_sub(basins[i].high, bare));
    bake_shade(mesh, first, basins, COUNT_OF(basins));

    /* A raised lip hides the joint between the top and the edge. */
    const float out = BOARD_EDGE / 3 + 0.008f, top = BOARD_TOP, bottom = board.low.y;
    const Vec2 lip[] = {{0, bottom},
                        {out - 0.008f, bottom},
                        {out, bottom + 0.01f},
                        {out, top - 0.008f},
                        {out - 0.003f, top},
                        {out - 0.01f, top + 0.004f},
                        {0.004f, top + 0.004f},
                        {0, top - 0.001f}};
    solid_frame(mesh, PROFILE(lip), half);
    mesh_paint(mesh, first, color_from_hex(BOARD_COLOR));
}

static void add_legs(Mesh *mesh) {
    const float inset = 0.24f, floor = PARLOUR_FLOOR_Y;
    const Vec2 turned[] = {
        {0.026f, floor},         {0.04f, floor + 0.03f},  {0.028f, floor + 0.07f},
        {0.036f, floor + 0.1f},  {0.03f, floor + 0.13f},  {0.048f, floor + 0.34f},
        {0.064f, floor + 0.46f}, {0.056f, floor + 0.51f}, {0.036f, floor + 0.54f},
        {0.058f, floor + 0.57f}, {0.058f, floor + 0.71f},
    };
    Occluder board = table_model_board();
    Vec3 reach = {board.high.x - inset, 0, board.high.z - inset};
    for (int i = 0; i < 4; i++) {
        Vec3 foot = {i & 1 ? reach.x : -reach.x, 0, i & 2 ? reach.z : -reach.z};
        mesh_move(mesh, solid_lathe(mesh, PROFILE(turned), 14), pose_at(foot));
    }
    solid_box(mesh, (Vec3){-reach.x, board.low.y - 0.09f, -reach.z},
              (Vec3){reach.x, board.low.y, reach.z});
    solid_panel(mesh, (Vec3){board.low.x + 0.01f, board.low.y, board.low.z + 0.01f},
                (Vec3){2 * board.high.x - 0.02f, 0, 0}, (Vec3){0, 0, 2 * board.high.z - 0.02f}, 1,
                1);
    mesh_paint(mesh, 0, color_from_hex(BOARD_COLOR));
    mesh_set_light(mesh, 0, 0.9f, 0.15f);
}

void table_model_init(TableModel *model) {
    *model = (TableModel){0};
    add_felt(&model->felt, table_basin());
    add_walls(&model->woodwork, table_basin(), RIM_COLOR, 0);
    for (int tray = 0; tray < TRAY_COUNT; tray++) {
        const float grain_shift = 0.037f; /* so that no two trays are the same piece of wood */
        add_felt(&model->tray_felt[tray], tray_basin(tray));
        add_inlay(&model->tray_inlay[tray], tray_basin(tray));
        add_walls(&model->woodwork, tray_basin(tray), TRAY_COLOR, grain_shift * tray);
    }
    add_board(&model->woodwork);
    add_legs(&model->legs);
}

void table_model_finish(TableModel *model) {
    mesh_finish(&model->felt);
    mesh_finish(&model->woodwork);
    mesh_finish(&model->legs);
    for (int tray = 0; tray < TRAY_COUNT; tray++) {
        mesh_finish(&model->tray_felt[tray]);
        mesh_finish(&model->tray_inlay[tray]);
    }
}
