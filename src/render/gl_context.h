// Getting OpenGL 3.3 core, with a window or without.
#pragma once

#include "report.h"

typedef void (*GlFunction)(void);

// Loads OpenGL's functions for the context that is current; pass glfwGetProcAddress. False when it is older than 3.3.
bool gl_load(GlFunction (*find)(const char *name), Error *error);

typedef struct HeadlessContext HeadlessContext;

// A context that needs no display, made current and loaded. NULL when there is none to be had.
HeadlessContext *headless_context_create(Error *error);
void headless_context_destroy(HeadlessContext *context);
