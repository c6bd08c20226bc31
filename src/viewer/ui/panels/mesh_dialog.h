// The part of the export dialog that is about a mesh: its options, and what they will give.
#pragma once

#include "viewer/app.h"

void mesh_dialog_show(App *app);
