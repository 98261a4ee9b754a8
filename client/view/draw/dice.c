#include "dice.h"

#include <stdlib.h>

#include "alloc.h"
#include "color.h"
#include "label_sheet.h"
#include "resin.h"
#include "solids.h"

/* A die just out of sight may still glow or cast a shadow into it. In radii. */
#define SEEN_REACH 4

#define MODEL_STYLE 6
#define FOOTING_NORMALS (DIE_MAX_FACES / 2)

/* Attributes 5 to 8 of the dice's shaders. */
typedef struct {
    Vec3 position;
    float scale;
    Quat rotation;
    Vec3 color;
    float dark_ink;
    float dim, glow, marked, hovered;
} DieInstance;

#define INSTANCE_ATTRIBUTES (sizeof(DieInstance) / sizeof(float[4]))

typedef struct {
    DieInstance *instances;
    size_t count, capacity;
    DieDetail detail;
    GLuint buffer;
} Batch;

typedef struct {
    GpuMesh mesh;
    GpuTexture texture; /* zeroed if it has none */
} GpuPart;

struct Dice {
    DiceSet set;
    GpuMesh meshes[DIE_KIND_COUNT][DIE_DETAIL_COUNT];
    GpuMesh footing;
    GLuint bilinear;
    Batch batches[DIE_STYLE_COUNT];
    GpuTexture labels[DIE_STYLE_COUNT]; /* each made when the first die of its style is seen */
    GpuPart *model_parts;
    size_t model_part_count;
};

Dice *dice_create(void) {
    Dice *dice = ALLOC(Dice, 1);
    dice_set_init(&dice->set);
    Mesh mesh = {0};
    for (DieKind kind = 0; kind < DIE_KIND_COUNT; kind++) {
        for (DieDetail detail = 0; detail < DIE_DETAIL_COUNT; detail++) {
            die_mesh_build(&mesh, &dice->set.shapes[kind], detail);
            gpu_mesh_upload(&dice->meshes[kind][detail], &mesh);
            mesh_finish(&mesh);
        }
    }
    solid_panel(&mesh, (Vec3){-1, 0, 1}, (Vec3){2, 0, 0}, (Vec3){0, 0, -2}, 1, 1);
    gpu_mesh_upload(&dice->footing, &mesh);
    mesh_finish(&mesh);
    glGenSamplers(1, &dice->bilinear);
    glSamplerParameteri(dice->bilinear, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    for (int style = 0; style < DIE_STYLE_COUNT; style++)
        glGenBuffers(1, &dice->batches[style].buffer);
    return dice;
}

static void drop_model(Dice *dice) {
    for (size_t i = 0; i < dice->model_part_count; i++) {
        gpu_mesh_finish(&dice->model_parts[i].mesh);
        gpu_texture_finish(&dice->model_parts[i].texture);
    }
    free(dice->model_parts);
}

void dice_destroy(Dice *dice) {
    for (DieKind kind = 0; kind < DIE_KIND_COUNT; kind++)
        for (DieDetail detail = 0; detail < DIE_DETAIL_COUNT; detail++)
            gpu_mesh_finish(&dice->meshes[kind][detail]);
    for (Batch *batch = dice->batches; batch < dice->batches + DIE_STYLE_COUNT; batch++) {
        glDeleteBuffers(1, &batch->buffer);
        gpu_texture_finish(&dice->labels[batch - dice->batches]);
        free(batch->instances);
    }
    gpu_mesh_finish(&dice->footing);
    glDeleteSamplers(1, &dice->bilinear);
    drop_model(dice);
    free(dice);
}

const DieShape *dice_shape(const Dice *dice, DieKind kind) {
    return &dice->set.shapes[kind];
}

void dice_use_model(Dice *dice, const Model *model) {
    drop_model(dice);
    dice->model_parts = ALLOC(GpuPart, model->part_count);
    dice->model_part_count = model->part_count;
    for (size_t i = 0; i < model->part_count; i++) {
        gpu_mesh_upload(&dice->model_parts[i].mesh, &model->parts[i].mesh);
        if (model->parts[i].texture.pixels)
            dice->model_parts[i].texture = gpu_texture_create(&model->parts[i].texture);
    }
}

static DieInstance instance_of(const DrawnDie *die) {
    Resin resin = resin_for(die->color);
    return (DieInstance){die->pose.position,
                         die->scale > 0 ? die->scale : 1,
                         quat_normalize(die->pose.rotation),
                         resin.body,
                         resin.dark_ink,
                         die->dim,
                         die->glow,
                         die->marked,
                         die->hovered};
}

static void add_instance(Dice *dice, const Pass *pass, const DrawnDie *die) {
    const DieInstance instance = instance_of(die);
    Vec3 position = instance.position;
    float radius = dice->set.shapes[die->kind].radius * instance.scale;
    Vec3 reach = vec3_scale((Vec3){radius, radius, radius}, SEEN_REACH);
    Vec3 ground = {position.x, 0, position.z};
    if (!pass_sees_box(pass, vec3_sub(vec3_min(position, ground), reach),
                       vec3_add(position, reach)))
        return;
    Batch *batch = &dice->batches[die_style(die->kind, die->sides, die->place)];
    APPEND(batch->instances, batch->count, batch->capacity, instance);
    if (radius * pass->pixels_per_radian >
        pass->quality.fine_die_pixels * vec3_distance(position, pass->eye))
        batch->detail = DIE_FINE;
}

void dice_prepare(Dice *dice, const Pass *pass, const DrawnDie *drawn, size_t count) {
    for (int style = 0; style < DIE_STYLE_COUNT; style++) {
        dice->batches[style].count = 0;
        dice->batches[style].detail = DIE_COARSE;
    }
    for (size_t i = 0; i < count; i++)
        add_instance(dice, pass, &drawn[i]);
    for (int style = 0; style < DIE_STYLE_COUNT; style++) {
        Batch *batch = &dice->batches[style];
        if (!batch->count)
            continue;
        glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(batch->count * sizeof(DieInstance)),
                     batch->instances, GL_STREAM_DRAW);
    }
}

static void draw_batch(const Batch *batch, const GpuMesh *mesh) {
    glBindVertexArray(mesh->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, batch->buffer);
    for (GLuint i = 0; i < INSTANCE_ATTRIBUTES; i++) {
        GLuint attribute = FIRST_INSTANCE_ATTRIBUTE + i;
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
        glVertexAttribPointer(attribute, 4, GL_FLOAT, GL_FALSE, sizeof(DieInstance),
                              (const void *)(i * sizeof(float[4])));
    }
    glDrawElementsInstanced(GL_TRIANGLES, mesh->index_count, GL_UNSIGNED_INT, NULL,
                            (GLsizei)batch->count);
}

void dice_cast_shadows(const Dice *dice, const Pass *pass) {
    shaders_use(pass->shaders, SHADER_CASTER);
    for (int style = 0; style < DIE_STYLE_COUNT; style++)
        if (dice->batches[style].count)
            draw_batch(&dice->batches[style], &dice->meshes[die_style_kind(style)][DIE_COARSE]);
}

static void draw_as_model(const Dice *dice, const Pass *pass, const DieInstance *die) {
    const Vec3 dimmed = {0.25f, 0.25f, 0.25f}, alarmed = {1, 0.25f, 0.2f};
    Material material = {SHADER_GLOSSY,
                         .tile = {1, 1},
                         .texture_matters = true,
                         .gloss = 1 - die->dim,
                         .tint = die->marked ? alarmed : vec3_lerp(COLOR_WHITE, dimmed, die->dim),
                         .shine = 0.06f + 0.35f * die->glow + 0.25f * die->hovered};
    mat4 model;
    pose_to_matrix((Pose){die->position, die->rotation}, model);
    glm_scale_uni(model, die->scale);
    for (size_t i = 0; i < dice->model_part_count; i++) {
        const GpuPart *part = &dice->model_parts[i];
        material.texture = part->texture.name ? part->texture : pass->patterns[PATTERN_PLAIN];
        surface_draw(pass, &part->mesh, &material, model);
    }
}

static void use_style(Dice *dice, const Pass *pass, int style) {
    const DieKind kind = die_style_kind(style);
    if (!dice->labels[style].name) {
        Image sheet = label_sheet_paint(&dice->set.shapes[kind], style);
        dice->labels[style] = gpu_texture_create(&sheet);
        free(sheet.pixels);
    }
    const GLint *uniforms = shaders_use(pass->shaders, SHADER_RESIN);
    glUniform1f(uniforms[UNIFORM_LABEL_RANGE], 2 * SHEET_SPREAD_PIXELS);
    glUniform1f(uniforms[UNIFORM_OPPOSITES], kind != DIE_D4);
    pass_bind_texture(UNIT_LABELS, dice->labels[style].name, dice->bilinear);
    pass_bind_texture(UNIT_PATTERN, pass->patterns[PATTERN_CLOUD].name, dice->bilinear);
}

void dice_draw_piece(Dice *dice, const Pass *pass, const DrawnDie *die, const GpuMesh *mesh) {
    const DieInstance instance = instance_of(die);
    use_style(dice, pass, die_style(die->kind, die->sides, die->place));
    for (GLuint i = 0; i < INSTANCE_ATTRIBUTES; i++)
        glVertexAttrib4fv(FIRST_INSTANCE_ATTRIBUTE + i, (const float *)&instance + (size_t)4 * i);
    gpu_mesh_draw(mesh);
}

void dice_draw(Dice *dice, const Pass *pass) {
    for (int style = 0; style < DIE_STYLE_COUNT; style++) {
        const Batch *batch = &dice->batches[style];
        if (!batch->count || (style == MODEL_STYLE && dice->model_parts))
            continue;
        use_style(dice, pass, style);
        draw_batch(batch, &dice->meshes[die_style_kind(style)][batch->detail]);
    }
    for (size_t i = 0; dice->model_parts && i < dice->batches[MODEL_STYLE].count; i++)
        draw_as_model(dice, pass, &dice->batches[MODEL_STYLE].instances[i]);
}

void dice_draw_footings(const Dice *dice, const Pass *pass) {
    const GLint *uniforms = shaders_use(pass->shaders, SHADER_FOOTING);
    for (int style = 0; style < DIE_STYLE_COUNT; style++) {
        if (!dice->batches[style].count)
            continue;
        /* Opposite faces sum to N + 1, so the first half holds one of each pair. */
        const DieShape *shape = &dice->set.shapes[die_style_kind(style)];
        Vec3 normals[FOOTING_NORMALS];
        for (int i = 0; i < FOOTING_NORMALS; i++)
            normals[i] = shape->faces[i % shape->face_count].plane.normal;
        glUniform3fv(uniforms[UNIFORM_FACE_NORMALS], FOOTING_NORMALS, (const float *)normals);
        glUniform1f(uniforms[UNIFORM_OPPOSITES], shape->kind != DIE_D4);
        glUniform1f(uniforms[UNIFORM_RADIUS], shape->radius);
        glUniform1f(uniforms[UNIFORM_INRADIUS], shape->faces[0].plane.offset);
        draw_batch(&dice->batches[style], &dice->footing);
    }
}
