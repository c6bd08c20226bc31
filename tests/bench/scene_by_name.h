// The benchmarks' scenes, by the names in their tables.
#pragma once

#include "scene/scene.h"

// A recipe (render/selftest/generators.h), or one of the examples with perhaps a blend after it: "knot.seg 0.25". NULL
// on failure.
Scene *scene_by_name(const char *name, Error *error);
