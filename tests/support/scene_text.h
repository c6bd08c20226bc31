// Scenes to and from the text of a file, for stating in a test what goes in and what should come out.
#pragma once

#include "scene/scene.h"

// `name` gives the format by its extension. A .seg needs no first line. Any error fails the test.
Scene *scene_from_text(const char *name, const char *text);

// The scene as a .seg file with no camera. The string lives until the test program ends.
const char *scene_to_text(const Scene *scene);

// Every segment by its nodes' ids, parent first, and every lone node, sorted: "1>2 2>3 7".
const char *scene_outline(const Scene *scene);

// The index of the node with an id.
uint32_t scene_node_with_id(const Scene *scene, int64_t id);
