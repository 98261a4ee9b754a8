/* The depth of moving things as the lamp sees them, near the point of interest. */
#pragma once

#include "quality.h"
#include "shaders.h"

/* A zeroed ShadowMap is ready for use. */
typedef struct {
    GLuint texture, framebuffer;
} ShadowMap;

/* Fills in the frame's shadow uniforms. */
void shadow_map_aim(FrameUniforms *frame, QualitySettings settings, Vec3 focus, float radius);

/* What is drawn between these two casts shadows. A map is always used with the same settings. */
void shadow_map_begin(ShadowMap *map, QualitySettings settings);
void shadow_map_end(const ShadowMap *map);

void shadow_map_finish(ShadowMap *map);
