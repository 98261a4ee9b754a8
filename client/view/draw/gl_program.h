/* Compiles shaders that are written once for both OpenGL 3.3 core and ES 3.0. */
#pragma once

#include <epoxy/gl.h>

#include "problem.h"

/* The sources have no #version or precision lines: those for the current context are put in front.
 * Gives 0, with the driver's message, if they do not compile or link. */
GLuint gl_program_create(const char *vertex_source, const char *fragment_source, Problem *problem);
