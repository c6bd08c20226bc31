// A clip that is playing in a loop, as the live view is told of it.
#pragma once

#include "scene/scene.h"

typedef struct {
    const Scene *model; // at rest, with the animation; the steps' shape is of this in a pose
    uint32_t index;
    double seconds;   // of that pose
    uint64_t version; // another whenever the clip would look otherwise
} LiveClip;
