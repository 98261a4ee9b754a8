#include "renderer.h"

#include <stdlib.h>
#include <string.h>

#include "alloc.h"
#include "avatars.h"
#include "canvas.h"
#include "dice.h"
#include "scenery.h"
#include "shadow_map.h"
#include "stillness.h"

/* A pause this many frames long is taken for rest, and is worth one slow frame at the best
 * quality. */
#define STILL_FRAMES 4

#define MAX_ANISOTROPY 8.0f
#define D6_SIDE 0.016f

struct Renderer {
    Shaders shaders;
    GLuint patterns[PATTERN_COUNT];
    GLuint quick_filter, fine_filter;
    Scenery scenery;
    Avatars avatars;
    Dice *dice;
    ShadowMap shadow_maps[QUALITY_COUNT];
    Canvas canvas;
    QualityGovernor governor;
    bool quality_fixed;
    Stillness stillness;
    bool canvas_is_best; /* it holds the current picture, at the best quality */
    bool frame_was_typical;
};

static bool draws_in_software(void) {
    const char *name = (const char *)glGetString(GL_RENDERER);
    return name &&
           (strstr(name, "llvmpipe") || strstr(name, "softpipe") || strstr(name, "SwiftShader"));
}

static void make_textures(Renderer *renderer, bool software) {
    for (Pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        Image image = pattern_paint(pattern);
        renderer->patterns[pattern] = gpu_texture_create(&image);
        free(image.pixels);
    }
    glGenSamplers(1, &renderer->quick_filter);
    glSamplerParameteri(renderer->quick_filter, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_NEAREST);
    glGenSamplers(1, &renderer->fine_filter);
    glSamplerParameteri(renderer->fine_filter, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (!software && epoxy_has_gl_extension("GL_EXT_texture_filter_anisotropic"))
        glSamplerParameterf(renderer->fine_filter, GL_TEXTURE_MAX_ANISOTROPY_EXT, MAX_ANISOTROPY);
}

Renderer *renderer_create(Problem *problem) {
    Renderer *renderer = ALLOC(Renderer, 1);
    if (!shaders_init(&renderer->shaders, problem)) {
        shaders_finish(&renderer->shaders);
        free(renderer);
        return NULL;
    }
    bool software = draws_in_software();
    renderer->governor.quality = software ? QUALITY_LOW : QUALITY_HIGH;
    make_textures(renderer, software);
    scenery_init(&renderer->scenery);
    avatars_init(&renderer->avatars);
    renderer->dice = dice_create();
    return renderer;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer)
        return;
    stillness_finish(&renderer->stillness);
    canvas_finish(&renderer->canvas);
    for (Quality quality = 0; quality < QUALITY_COUNT; quality++)
        shadow_map_finish(&renderer->shadow_maps[quality]);
    dice_destroy(renderer->dice);
    avatars_finish(&renderer->avatars);
    scenery_finish(&renderer->scenery);
    glDeleteSamplers(2, (GLuint[]){renderer->quick_filter, renderer->fine_filter});
    glDeleteTextures(PATTERN_COUNT, renderer->patterns);
    shaders_finish(&renderer->shaders);
    free(renderer);
}

bool renderer_load_dice_model(Renderer *renderer, const char *path, Problem *problem) {
    Model model;
    if (!model_read_as_cube(&model, path, D6_SIDE, problem))
        return false;
    dice_use_model(renderer->dice, &model);
    model_finish(&model);
    renderer->canvas_is_best = false;
    return true;
}

static Pass begin_pass(Renderer *renderer, const Picture *picture, QualitySettings settings) {
    Pass pass = {
        .shaders = &renderer->shaders,
        .patterns = renderer->patterns,
        .filter = settings.fine_filtering ? renderer->fine_filter : renderer->quick_filter,
        .eye = picture->eye,
        .pixels_per_radian = picture->projection[1][1] * picture->height / 2,
    };
    mat4 view, projection, to_screen;
    memcpy(view, picture->view, sizeof view);
    memcpy(projection, picture->projection, sizeof projection);
    glm_mat4_mul(projection, view, to_screen);
    glm_frustum_planes(to_screen, pass.frustum);

    FrameUniforms frame = {.eye = picture->eye};
    memcpy(frame.to_screen, to_screen, sizeof to_screen);
    shadow_map_aim(&frame, settings, picture->focus, picture->focus_radius);
    shaders_begin_frame(&renderer->shaders, &frame);
    return pass;
}

static void draw_world(Renderer *renderer, const Pass *pass, const Picture *picture) {
    glViewport(0, 0, picture->width, picture->height);
    glClearColor(0.04f, 0.035f, 0.04f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    dice_draw(renderer->dice, pass);
    avatars_draw(&renderer->avatars, pass, picture->avatars, picture->avatar_count);
    scenery_draw(&renderer->scenery, pass, picture->tray_colors);

    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    dice_draw_footings(renderer->dice, pass);
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
}

static void draw_at(Renderer *renderer, const Picture *picture, Quality quality) {
    QualitySettings settings = quality_settings(quality);
    Pass pass = begin_pass(renderer, picture, settings);
    dice_prepare(renderer->dice, &pass, picture->dice, picture->die_count);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);

    shadow_map_begin(&renderer->shadow_maps[quality], settings);
    dice_cast_shadows(renderer->dice, &pass);
    shadow_map_end(&renderer->shadow_maps[quality]);

    if (settings.samples > 1) {
        canvas_begin(&renderer->canvas, picture->width, picture->height, settings.samples);
        draw_world(renderer, &pass, picture);
        canvas_end(&renderer->canvas);
        canvas_show(&renderer->canvas);
    } else {
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        draw_world(renderer, &pass, picture);
    }
}

static void restore_state(const Picture *picture) {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, picture->width, picture->height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    for (int unit = UNIT_COUNT - 1; unit >= 0; unit--)
        pass_bind_texture((TextureUnit)unit, 0, 0);
    glBindVertexArray(0);
    glUseProgram(0);
}

void renderer_draw(Renderer *renderer, const Picture *picture) {
    if (picture->width <= 0 || picture->height <= 0)
        return;
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
    int repeats = stillness_observe(&renderer->stillness, picture);
    renderer->frame_was_typical = false;
    if (repeats > 0 && renderer->canvas_is_best) {
        canvas_show(&renderer->canvas);
    } else {
        Quality quality = repeats >= STILL_FRAMES ? QUALITY_HIGH : renderer->governor.quality;
        draw_at(renderer, picture, quality);
        renderer->canvas_is_best = quality == QUALITY_HIGH;
        renderer->frame_was_typical = quality == renderer->governor.quality;
    }
    restore_state(picture);
}

bool renderer_wants_frame(const Renderer *renderer) {
    return !renderer->canvas_is_best;
}

void renderer_adapt(Renderer *renderer, double frame_seconds) {
    if (renderer->frame_was_typical && !renderer->quality_fixed)
        quality_govern(&renderer->governor, frame_seconds);
}

Quality renderer_quality(const Renderer *renderer) {
    return renderer->governor.quality;
}

void renderer_fix_quality(Renderer *renderer, Quality quality) {
    renderer->governor.quality = quality;
    renderer->quality_fixed = true;
}
