/* A window with a renderer in it, and dice laid out for it, for tests and benchmarks of drawing. */
#pragma once

#include <SDL.h>

#include "image.h"
#include "renderer.h"

typedef struct {
    SDL_Window *window;
    SDL_GLContext context;
    Renderer *renderer;
    DiceSet dice;
    Picture picture;
} Stage;

/* With OpenGL ES 3.0 if `embedded`, else 3.3. Exits with a message if it cannot. */
void stage_open(Stage *stage, int width, int height, bool embedded);
void stage_close(Stage *stage);

void stage_look(Stage *stage, Vec3 eye, Vec3 target, float fov_degrees);

/* Draws one frame, or else until the renderer has done its best. The image's first row is the
 * bottom one. */
Image stage_photograph(Stage *stage, bool first_frame);

/* A die that lies on the felt showing `face`. With a `spin` of 0 radians, its label is upright for
 * someone who looks along -Z. */
DrawnDie stage_resting_die(const Stage *stage, int32_t sides, int face, Vec3 at, float spin);
