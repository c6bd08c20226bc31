// One side of a rendering race: a renderer, segmarch's or a peer's, with a scene of its own to draw.
#pragma once

#include "race.h"
#include "render/renderer.h"

enum { SIDE_WIDTH = 1280, SIDE_HEIGHT = 720 };

// SIDE_HOST is the gpu renderer's shaded frame on a driver that draws nothing, which leaves only the host's work.
typedef enum { SIDE_GPU, SIDE_PLAIN, SIDE_CPU, SIDE_EMBREE, SIDE_POVRAY, SIDE_HOST } SideRenderer;

typedef struct {
    const char *name;
    SideRenderer renderer;
    bool drags;    // moves a node before each frame, and pays for the updates
    bool sharpens; // draws the scene without its blend
    bool drills;   // draws it with a hole cut through its middle
    TunedFor tuned_for;
} SideKind;

typedef struct Side Side;

// Does all the set-up that is not timed. `gpu` and `plain` need a current OpenGL context. NULL on failure.
Side *side_create(const SideKind *kind, const Scene *scene, Error *error);
void side_destroy(Side *side);

// Draws one frame, which is also the warm-up, and compares it with the `cpu` renderer's picture of the same scene.
// `share` is the part of the pixels hit in either picture that agree. False, with an error, when that is too little.
bool side_check_picture(Side *side, double *share, Error *error);

// Times whole frames.
Racer side_racer(Side *side);

// What a peer's time leaves out, and how the peer was run. Empty for segmarch's renderers.
const char *side_remark(const Side *side);
