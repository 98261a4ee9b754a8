#include "avatars.h"

#include "color.h"
#include "solids.h"

#define HEAD_RADIUS 0.125f
#define WAIST_DROP 0.5f /* below the eye */
#define WAIST_RADIUS 0.175f
#define SEGMENTS 20

/* An avatar this near would fill the screen, or show its inside. */
#define TOO_NEAR 0.4f

/* A neck bends less far than a camera does. */
#define MAX_NOD 1.0f

#define FACE_COLOR 0xf2e2c8 /* pale wood, as on a peg doll */
#define DARK_COLOR 0x1c1820
#define CHEEK_COLOR 0xf0a094

/* A flat oval on the face, turned from straight ahead by two angles in radians. */
static void add_feature(Mesh *mesh, Vec2 angles, Vec3 radii, float proud, HexColor color) {
    size_t first = solid_ellipsoid(mesh, (Vec3){0, 0, -HEAD_RADIUS - proud}, radii);
    Quat turn = quat_mul(quat_about(VEC3_UP, angles.x), quat_about((Vec3){1, 0, 0}, angles.y));
    mesh_move(mesh, first, (Pose){{0}, turn});
    mesh_paint(mesh, first, color_from_hex(color));
}

static void build_face(Mesh *mesh) {
    solid_ellipsoid(mesh, (Vec3){0}, (Vec3){HEAD_RADIUS, HEAD_RADIUS, HEAD_RADIUS});
    mesh_paint(mesh, 0, color_from_hex(FACE_COLOR));
    for (int side = -1; side <= 1; side += 2) {
        add_feature(mesh, (Vec2){side * 0.36f, 0}, (Vec3){0.015f, 0.022f, 0.007f}, -0.001f,
                    DARK_COLOR);
        add_feature(mesh, (Vec2){side * 0.36f + 0.03f, 0.06f}, (Vec3){0.005f, 0.005f, 0.002f},
                    0.005f, 0xffffff);
        add_feature(mesh, (Vec2){side * 0.62f, -0.25f}, (Vec3){0.02f, 0.014f, 0.004f}, -0.002f,
                    CHEEK_COLOR);
    }
    const int smile_points = 9;
    const float smile_width = 0.18f, smile_depth = 0.09f, smile_at = -0.37f, lip = 0.06f;
    size_t first = mesh->vertex_count;
    for (int row = 0; row < 2; row++) {
        for (int i = 0; i < smile_points; i++) {
            float across = 1 - 2.0f * i / (smile_points - 1);
            float y = smile_at + (smile_depth + lip * (1 - row)) * (across * across - 1);
            Vec3 normal = vec3_normalize((Vec3){across * smile_width, y + smile_depth, -1});
            mesh_add_vertex(mesh, vec3_scale(normal, HEAD_RADIUS + 0.001f), normal, (Vec2){0});
        }
    }
    mesh_join_sheet(mesh, 2, smile_points);
    mesh_paint(mesh, first, color_from_hex(DARK_COLOR));
}

static void build_hat(Mesh *mesh) {
    const Vec2 brim[] = {
        {0.118f, 0.022f}, {0.134f, 0.03f}, {0.135f, 0.05f}, {0.127f, 0.068f}, {0.112f, 0.072f}};
    const Vec2 crown[] = {
        {0.12f, 0.065f}, {0.108f, 0.1f}, {0.08f, 0.132f}, {0.042f, 0.152f}, {0, 0.158f}};
    solid_lathe(mesh, PROFILE(brim), SEGMENTS);
    mesh_paint(mesh, 0, vec3_scale(COLOR_WHITE, 0.6f));
    solid_lathe(mesh, PROFILE(crown), SEGMENTS);
    solid_ellipsoid(mesh, (Vec3){0, 0.18f, 0}, (Vec3){0.032f, 0.032f, 0.032f});
    mesh_move(mesh, 0, (Pose){{0}, quat_about((Vec3){1, 0, 0}, 0.25f)});
}

static void build_torso(Mesh *mesh) {
    const Vec2 chest[] = {{WAIST_RADIUS, -WAIST_DROP},
                          {0.166f, -0.42f},
                          {0.15f, -0.3f},
                          {0.13f, -0.22f},
                          {0.1f, -0.17f},
                          {0.05f, -0.14f}};
    const Vec2 scarf[] = {
        {0.07f, -0.175f}, {0.103f, -0.165f}, {0.112f, -0.14f}, {0.098f, -0.113f}, {0.05f, -0.1f}};
    solid_lathe(mesh, PROFILE(chest), SEGMENTS);
    for (int side = -1; side <= 1; side += 2) {
        size_t arm = solid_ellipsoid(mesh, (Vec3){0, -0.11f, 0}, (Vec3){0.046f, 0.14f, 0.046f});
        Quat hang =
            quat_mul(quat_about((Vec3){1, 0, 0}, 0.55f), quat_about((Vec3){0, 0, 1}, side * 0.3f));
        mesh_move(mesh, arm, (Pose){{side * 0.115f, -0.215f, 0}, hang});
    }
    mesh_paint(mesh, solid_lathe(mesh, PROFILE(scarf), SEGMENTS), vec3_scale(COLOR_WHITE, 0.6f));
}

/* With the buttons, which show which way the body faces. */
static void build_hands(Mesh *mesh) {
    for (int side = -1; side <= 1; side += 2)
        solid_ellipsoid(mesh, (Vec3){side * 0.188f, -0.42f, -0.125f}, (Vec3){0.04f, 0.04f, 0.04f});
    solid_ellipsoid(mesh, (Vec3){0, -0.27f, -0.143f}, (Vec3){0.014f, 0.014f, 0.007f});
    solid_ellipsoid(mesh, (Vec3){0, -0.35f, -0.157f}, (Vec3){0.014f, 0.014f, 0.007f});
    mesh_paint(mesh, 0, color_from_hex(FACE_COLOR));
}

static void build_robe(Mesh *mesh) {
    const Vec2 skirt[] = {{0.2f, 0},      {0.235f, 0.03f}, {0.235f, 0.08f},  {0.215f, 0.12f},
                          {0.205f, 0.5f}, {0.184f, 0.9f},  {WAIST_RADIUS, 1}};
    solid_lathe(mesh, PROFILE(skirt), SEGMENTS);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->vertices[i].ambient = mesh->vertices[i].direct =
            0.3f + 0.7f * mesh->vertices[i].position.y;
}

static void make(GpuMesh *gpu, void (*build)(Mesh *mesh)) {
    Mesh mesh = {0};
    build(&mesh);
    gpu_mesh_upload(gpu, &mesh);
    mesh_finish(&mesh);
}

void avatars_init(Avatars *avatars) {
    *avatars = (Avatars){0};
    make(&avatars->face, build_face);
    make(&avatars->hat, build_hat);
    make(&avatars->torso, build_torso);
    make(&avatars->hands, build_hands);
    make(&avatars->robe, build_robe);
}

void avatars_finish(Avatars *avatars) {
    gpu_mesh_finish(&avatars->face);
    gpu_mesh_finish(&avatars->hat);
    gpu_mesh_finish(&avatars->torso);
    gpu_mesh_finish(&avatars->hands);
    gpu_mesh_finish(&avatars->robe);
}

static void draw_avatar(const Avatars *avatars, const Pass *pass, const DrawnAvatar *avatar) {
    const float bounce = 0.16f; /* light from the table, so that a face shows under its hat */
    Material bare = {SHADER_GLOSSY, pass->patterns[PATTERN_PLAIN], {1, 1}, COLOR_WHITE, 0.4f,
                     bounce};
    Material clothes = bare;
    clothes.tint = color_from_hex(avatar->color);
    clothes.shine = bounce / 2;

    Quat turn = quat_about(VEC3_UP, avatar->yaw);
    Quat nod = quat_about((Vec3){1, 0, 0}, float_clamp(avatar->pitch, -MAX_NOD, MAX_NOD));
    mat4 model;
    pose_to_matrix((Pose){avatar->eye, quat_mul(turn, nod)}, model);
    surface_draw(pass, &avatars->hat, &clothes, model);
    surface_draw(pass, &avatars->face, &bare, model);
    pose_to_matrix((Pose){avatar->eye, turn}, model);
    surface_draw(pass, &avatars->hands, &bare, model);
    surface_draw(pass, &avatars->torso, &clothes, model);

    float robe_height = avatar->eye.y - WAIST_DROP - PARLOUR_FLOOR_Y;
    if (robe_height > 0) {
        model[3][1] = PARLOUR_FLOOR_Y;
        model[1][1] = robe_height;
        surface_draw(pass, &avatars->robe, &clothes, model);
    }
}

void avatars_draw(const Avatars *avatars, const Pass *pass, const DrawnAvatar *drawn,
                  size_t count) {
    for (size_t i = 0; i < count; i++) {
        Vec3 spine = drawn[i].eye;
        spine.y = float_min(spine.y, pass->eye.y);
        if (vec3_distance(spine, pass->eye) > TOO_NEAR)
            draw_avatar(avatars, pass, &drawn[i]);
    }
}
