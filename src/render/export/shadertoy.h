// A scene as one shader to paste into Shadertoy, put together from the same GLSL files that the renderers use.
#pragma once

#include "field/shape/shape.h"

// The shader visits every capsule at every step of every ray, which a browser survives only so far.
enum { SHADERTOY_MAX_CAPSULES = 256 };

typedef struct {
    Viewpoint viewpoint;       // the mouse orbits from it
    const char *name;          // goes in the opening comment, with the scene's notes
    const char *shader_folder; // the user's edited shaders, or NULL for the built-in ones
} ShadertoyOptions;

// Fills `source`, which starts zeroed and is the caller's to release either way. False for an empty scene or one past
// the limit.
bool shadertoy_write(const Scene *scene, const Shape *shape, ShadertoyOptions options, Text *source, Error *error);
