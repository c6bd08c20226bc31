// A scene as the source of a shader, put together from the same GLSL files that the renderers use: a whole picture to
// paste into Shadertoy, or a library of functions in GLSL or HLSL.
#pragma once

#include "base/text/text.h"
#include "field/shape/shape.h"
#include "scene/poses/animation.h"

enum {
    SHADER_MAX_LISTED_PARTS = 256, // A scene of more parts is packed, with a tree.
    SHADER_MAX_PARTS = 8000,
};

typedef enum { SHADER_SHADERTOY, SHADER_GLSL_LIBRARY, SHADER_HLSL_LIBRARY } ShaderKind;

typedef struct {
    ShaderKind kind;
    Message prefix;            // of every name in a library
    const char *name;          // goes in the opening comment, with the scene's notes
    const char *shader_folder; // the user's edited shaders, or NULL for the built-in ones
    Warnings warnings;

    // For Shadertoy alone.
    Viewpoint viewpoint; // the mouse orbits from it
    double frame_aspect; // if not 0, the camera backs away until a picture of this shape holds all of the clip
    Stance clip;         // to play. At rest, it plays the scene's first clip if there is one and that fits.
} ShaderOptions;

// Sets the kind and the prefix from the output's name, and from the prefix that the user gave or NULL. False for a bad
// prefix, or an extension that promises another language.
bool scene_shader_choose_kind(ShaderOptions *options, const char *path, const char *prefix, Error *error);

// Fills `source`, which starts zeroed and is the caller's to release either way. False for an empty scene or one past
// a limit.
bool scene_shader_write(const Scene *scene, const Shape *shape, const ShaderOptions *options, Text *source,
                        Error *error);
