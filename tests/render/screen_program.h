// Runs a fragment shader of GLSL ES 3.00 at every pixel, with nothing of the renderer's. A benchmark shares this.
#pragma once

#include "base/report.h"

#include <glad/gl.h>

// After this, glDrawArrays(GL_TRIANGLES, 0, 3) fills a new picture, which lasts as long as the context.
static inline void bind_new_screen(GLenum format, int width, int height)
{
    GLuint framebuffer = 0, target = 0, vertices = 0;
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glViewport(0, 0, width, height);
}

// 0 on failure, with the compiler's message.
static inline GLuint link_screen_program(const char *fragment_source, Error *error)
{
    const char *sources[] = {"#version 300 es\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID "
                             "== 2 ? 3 : -1, 0, 1); }",
                             fragment_source};
    GLuint program = glCreateProgram();
    char log[2048] = "";
    for (int i = 0; i < 2; i++) {
        GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 1, &sources[i], NULL);
        glCompileShader(shader);
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked)
        return program;
    glDeleteProgram(program);
    error_set(error, "the shader does not link: %s", log);
    return 0;
}
