// Scenes that are easy to draw wrongly, each with a viewpoint that shows it. Every renderer is held to all of them.
#pragma once

#include "scene/scene.h"

typedef struct {
    const char *name;
    void (*build)(Scene *scene); // about 2 across, around the origin
    Viewpoint viewpoint;
    double blend;         // one that suits it
    double scale, offset; // applied to all of the above; a scale of 0 means 1
} HardCase;

extern const HardCase HARD_CASES[];
extern const size_t HARD_CASE_COUNT;

// The scene, scaled and moved, with its viewpoint set. The caller destroys it.
Scene *hard_case_scene(const HardCase *hard_case, bool blended);
