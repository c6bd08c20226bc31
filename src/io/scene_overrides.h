// Command-line flags that change a scene once it is read. The viewer applies them again at every reload.
#pragma once

#include "io/scene_file.h"

// Zeroed, it changes nothing.
typedef struct {
    double scale; // 0 for none; the rest apply after it
    Unit unit;
    bool has_blend, has_radius;
    double blend, radius;
    bool has_up, z_up;
} SceneOverrides;

// On failure the scene is destroyed and set to NULL. A NULL scene fails, and leaves the error as it is.
bool scene_override(LoadedScene *loaded, SceneOverrides overrides, Error *error);
