/* The system's fonts, in the order that fontconfig would fall back through them. */
#pragma once

#include <SDL_ttf.h>

#include "problem.h"

typedef struct Typefaces Typefaces;

/* NULL if the system has no font at all. */
Typefaces *typefaces_create(Problem *problem);
void typefaces_destroy(Typefaces *faces);

/* The first face that has this character; face 0 if none does. */
int typefaces_covering(const Typefaces *faces, bool bold, int32_t character);

/* A face at a size in pixels, good until the next call. NULL if its file cannot be read. */
TTF_Font *typefaces_open(Typefaces *faces, bool bold, int face, int pixels);
