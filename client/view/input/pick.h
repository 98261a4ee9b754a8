/* Finds what the pointer is on. */
#pragma once

#include "camera.h"
#include "scene.h"

/* In points. */
#define PICK_REACH 6.0f

/* The first body that the ray through `place` hits; else the one that it passes nearest, within
 * PICK_REACH; else NULL. */
const Body *pick_body(const Scene *scene, const Camera *camera, Vec2 place);
