#include "render/gl/device/target.h"

#include "base/allocate.h"

GLuint texture_create(GLenum format, int width, int height)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    // There are no pixels to send, but their layout must suit the format. Naming a window's own byte order for RGBA8
    // gets that order, which llvmpipe copies to the window fastest.
    static const struct {
        GLenum format, channels, type;
    } layouts[] = {{GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT},
                   {GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT},
                   {GL_RG32UI, GL_RG_INTEGER, GL_UNSIGNED_INT},
                   {GL_RGBA32UI, GL_RGBA_INTEGER, GL_UNSIGNED_INT},
                   {GL_R32F, GL_RED, GL_FLOAT},
                   {GL_RG32F, GL_RG, GL_FLOAT},
                   {GL_RGBA32F, GL_RGBA, GL_FLOAT},
                   {GL_RGBA8, GL_BGRA, GL_UNSIGNED_BYTE}};
    size_t i = 0;
    while (i + 1 < COUNT_OF(layouts) && layouts[i].format != format)
        i++;
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, width, height, 0, layouts[i].channels, layouts[i].type, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

static bool create(Target *target, TargetFormat format, int width, int height)
{
    *target = (Target){.width = width, .height = height};
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (format.depth) {
        target->depth = texture_create(format.depth, width, height);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, target->depth, 0);
    }
    if (format.color) {
        target->color = texture_create(format.color, width, height);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->color, 0);
    }
    GLenum color = format.color ? GL_COLOR_ATTACHMENT0 : GL_NONE;
    glDrawBuffers(1, &color);
    glReadBuffer(color);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool target_bind(Target *target, TargetFormat format, int width, int height, Error *error)
{
    if (width > target->width || height > target->height) {
        int new_width = width > target->width ? width : target->width;
        int new_height = height > target->height ? height : target->height;
        target_release(target);
        if (!create(target, format, new_width, new_height)) {
            target_release(target);
            return error_set(error, "OpenGL cannot draw a picture of %dx%d", width, height);
        }
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, width, height);
    return true;
}

void target_release(Target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->depth);
    glDeleteTextures(1, &target->color);
    *target = (Target){0};
}

bool gl_check(Error *error)
{
    GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return error_set(error, "OpenGL is out of memory");
    return code == GL_NO_ERROR || error_set(error, "OpenGL reported error 0x%x", code);
}
