#include "gl_program.h"

#include "alloc.h"

static bool attach(GLuint program, GLenum stage, const char *source, Problem *problem) {
    const char *parts[] = {
        epoxy_is_desktop_gl() ? "#version 330 core\n"
                              : "#version 300 es\n"
                                "precision highp float;\n"
                                "precision highp int;\n"
                                "precision highp sampler2D;\n"
                                "precision highp sampler2DShadow;\n",
        source,
    };
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, COUNT_OF(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[PROBLEM_MESSAGE_SIZE] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        problem_set(problem, PROBLEM_UNAVAILABLE, "the graphics driver refused a shader: %s", log);
    }
    glDeleteShader(shader);
    return compiled;
}

static bool link_program(GLuint program, Problem *problem) {
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return true;
    char log[PROBLEM_MESSAGE_SIZE] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return REFUSE(problem, PROBLEM_UNAVAILABLE, "the graphics driver refused a program: %s", log);
}

GLuint gl_program_create(const char *vertex_source, const char *fragment_source, Problem *problem) {
    GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, vertex_source, problem) &&
        attach(program, GL_FRAGMENT_SHADER, fragment_source, problem) &&
        link_program(program, problem))
        return program;
    glDeleteProgram(program);
    return 0;
}
