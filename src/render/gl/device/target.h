// Textures to draw into.
#pragma once

#include "base/report.h"

#include <glad/gl.h>

// A 0 leaves that texture out.
typedef struct {
    GLenum depth, color;
} TargetFormat;

// Starts zeroed.
typedef struct {
    GLuint framebuffer, depth, color;
    int width, height; // of the textures, which may be more than is drawn
} Target;

// Draws into the bottom left corner of a target from now on, making or enlarging its textures if need be.
bool target_bind(Target *target, TargetFormat format, int width, int height, Error *error);
void target_release(Target *target);

// A target only grows, and stretching part of a larger one would smear in what lies beside it.
static inline void target_release_unless_size(Target *target, int width, int height)
{
    if (target->width != width || target->height != height)
        target_release(target);
}

static inline void target_swap(Target *a, Target *b)
{
    Target old = *a;
    *a = *b;
    *b = old;
}

// Leaves a new texture bound, with no filtering.
GLuint texture_create(GLenum format, int width, int height);

// False, with a message, if OpenGL has recorded an error since this was last called.
bool gl_check(Error *error);
