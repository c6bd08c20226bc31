// Stands in for glad's loader: WebGL 2, with the little of OpenGL 3.3 that the renderer names and it lacks.
#pragma once

#include <GLES3/gl3.h>

// There is nothing to load.
#define gladLoadGL(find) ((void)(find), 1)
#define GLAD_GL_VERSION_3_3 1

#define GL_BGRA GL_RGBA // only ever the layout of no pixels

// Only for the software path, which a page never takes.
#define GL_PROGRAM_POINT_SIZE 0x8642
#define GL_CONTEXT_FLAGS 0x821E
#define GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT 1

// Most browsers withhold timer queries, so page/graphics.js makes them of fences.
#define GL_TIME_ELAPSED 0x88BF
#define glBeginQuery webgl_timer_begin
#define glEndQuery webgl_timer_end
#define glGetQueryObjectuiv webgl_timer_read

void webgl_timer_begin(GLenum target, GLuint query);
void webgl_timer_end(GLenum target);
// Asking for the result lets the browser go on until there is one.
void webgl_timer_read(GLuint query, GLenum question, GLuint *answer);

// Lets the browser go on until the program is linked, where it has KHR_parallel_shader_compile.
#define glGetProgramiv webgl_program_read
void webgl_program_read(GLuint program, GLenum question, GLint *answer);
