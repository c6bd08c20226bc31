// The field and the slider for a blend distance, which stop where the budget does.
#pragma once

#include "viewer/app.h"

// Of a group by its slot, or with NO_INDEX of the scene.
void blend_control_show(App *app, uint32_t slot, double label_width);

// A slider over the distances that suit the scene, for another length of that kind. True when it changed `length`.
bool blend_slider(App *app, const char *id, double *length);
