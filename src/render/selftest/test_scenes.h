// A small scene for each feature of the gpu renderer.
#pragma once

#include "render/render_settings.h"

typedef enum {
    TEST_CAPSULES,
    TEST_BLEND,
    TEST_CROWDED_BLEND,
    TEST_FINISHES,
    TEST_CUTS,
    TEST_PLANE,
    TEST_FACES,
    TEST_CARVED_FACES,
    TEST_PAINT,
    TEST_ORTHOGRAPHIC,
    TEST_FAR_AWAY,
    TEST_THIN_LINES,
    TEST_MANY_PARTS,
    TEST_SCENE_COUNT,
} TestScene;

extern const char *const test_scene_names[TEST_SCENE_COUNT];

// A scene, its shape, and how to look at it.
typedef struct {
    Scene *scene;
    Shape *shape;
    RenderSettings settings;
} Specimen;

// Release the specimen whether or not these succeed.
bool specimen_make(Specimen *specimen, TestScene which, Error *error);
bool specimen_make_tree(Specimen *specimen, uint32_t segments, int width, int height, Error *error);
void specimen_release(Specimen *specimen);

// Moves a node across the view, as one movement of a drag does.
bool specimen_nudge(Specimen *specimen, uint32_t node, double right_px, double up_px, Error *error);
