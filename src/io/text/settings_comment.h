// The up axis and the unit as free text, for formats that have a comment or a title but no field for them:
// "segmarch: up z, unit mm".
#pragma once

#include "scene/scene.h"

// Empty if Y is up and the unit is unknown, unless the first note looks like such a comment.
Message settings_comment_of(const Scene *scene);

// If the text, without its comment mark, is such a comment, applies it to the scene and returns true.
bool settings_comment_read(Scene *scene, Span text);
