// A scene's reference pictures (see ReferencePicture).
#pragma once

#include "scene/scene.h"

// As a .seg file has it: "front".
const char *reference_view_name(ReferenceView view);

bool references_exist(const Scene *scene);
void references_remove_all(Scene *scene);

// Gives the scene the picture that another has for a view, or none. False when out of memory.
bool scene_import_reference(Scene *scene, const Scene *from, ReferenceView view);
