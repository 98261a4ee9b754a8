/* Draws the players: a round head with a bobble hat, on a body like a game's pawn. */
#pragma once

#include "picture.h"
#include "surface.h"

typedef struct {
    GpuMesh face, hat; /* about the eye, looking along -Z */
    GpuMesh torso, hands;
    GpuMesh robe; /* one metre tall, and stretched from the floor to the torso */
} Avatars;

void avatars_init(Avatars *avatars);
void avatars_finish(Avatars *avatars);
void avatars_draw(const Avatars *avatars, const Pass *pass, const DrawnAvatar *drawn, size_t count);
