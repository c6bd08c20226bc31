// The controls of the reference picture that the camera faces, and its frame in the view.
#pragma once

#include "viewer/files/workspace_state.h"
#include "viewer/ui/panels/sliders.h"

// Shows nothing in a scene with no pictures. True when the user asks to choose a file.
bool reference_section_show(Workspace *workspace, Sliders *sliders, double label_width, bool starts_open);

// The outline and the corners of a picture that is unlocked.
void reference_frame_draw(const Editor *editor);
