// Getting OpenGL 3.3 core, with a window or without.
#pragma once

#include "base/image.h"
#include "base/report.h"

typedef void (*GlFunction)(void);

// Loads OpenGL's functions for the context that is current; pass glfwGetProcAddress. False when it is older than 3.3.
bool gl_load(GlFunction (*find)(const char *name), Error *error);

// Whether the context is OpenGL ES 3, as WebGL 2 is.
bool gl_is_es(void);
bool gl_has_extension(const char *name);
// The first line of a shader for this context.
const char *gl_shader_version(void);

void gl_forget_errors(void);

// Copies the bottom left corner of the bound RGBA8 framebuffer, top row first, into a picture `row_pixels` wide.
void gl_read_pixels(int width, int height, void *top_left, int row_pixels);

// Copies the bound framebuffer, which has the size that is set in `image`, into new pixels. False when out of memory.
bool gl_read_image(Image *image, Error *error);

typedef struct HeadlessContext HeadlessContext;

// A context that needs no display, made current and loaded. NULL when there is none to be had.
HeadlessContext *headless_context_create(Error *error);
void headless_context_destroy(HeadlessContext *context);
