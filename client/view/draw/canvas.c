#include "canvas.h"

static GLuint attach(const Canvas *canvas, GLenum attachment, GLenum format, int samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, canvas->width,
                                     canvas->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static void create(Canvas *canvas) {
    GLint samples;
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    if (samples > canvas->samples)
        samples = canvas->samples;
    glGenFramebuffers(1, &canvas->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->resolved);
    canvas->resolved_color = attach(canvas, GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
    glGenFramebuffers(1, &canvas->sampled);
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->sampled);
    canvas->sampled_color = attach(canvas, GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    canvas->depth = attach(canvas, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
}

void canvas_begin(Canvas *canvas, int width, int height, int samples, Region region) {
    if (width != canvas->width || height != canvas->height || samples != canvas->samples) {
        canvas_finish(canvas);
        *canvas = (Canvas){width, height, samples};
        create(canvas);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, canvas->sampled);
    glEnable(GL_SCISSOR_TEST);
    glScissor(region.left, region.bottom, region.right - region.left, region.top - region.bottom);
}

static void copy(const Canvas *canvas, GLuint from, GLuint to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, canvas->width, canvas->height, 0, 0, canvas->width, canvas->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void canvas_end(const Canvas *canvas) {
    copy(canvas, canvas->sampled, canvas->resolved);
    glDisable(GL_SCISSOR_TEST);
}

void canvas_show(const Canvas *canvas) {
    copy(canvas, canvas->resolved, 0);
}

void canvas_finish(Canvas *canvas) {
    glDeleteFramebuffers(2, (GLuint[]){canvas->sampled, canvas->resolved});
    glDeleteRenderbuffers(3,
                          (GLuint[]){canvas->sampled_color, canvas->depth, canvas->resolved_color});
    *canvas = (Canvas){0};
}
