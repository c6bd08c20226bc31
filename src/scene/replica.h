// A second copy of a scene, for another thread to read. Updating it takes time in proportion to the edits.
#pragma once

#include "scene/scene.h"

// `replica` points to NULL at first, and after that to what the last call for this scene left. Change it in no other
// way, and release it with scene_destroy. False, leaving NULL, when out of memory.
bool replica_update(Scene **replica, const Scene *scene);
