// All that is drawn over the 3D picture, and the way that input reaches the panels or else the editor.
#pragma once

#include "viewer/app.h"
#include "viewer/ui/imgui/ui_frame.h"

// Sizes the editor's view to the window, or to what the interface leaves of it.
void panel_place_view(App *app);
void panel_set_interface(App *app, Interface kind);

// One frame with no input. It is only laid out unless `draw` is set.
void panel_frame(App *app, bool draw);

// The panels get frames of their own for every input, so none is lost in a batch. It fails as app_refresh does.
bool panel_take_input(App *app, const Input *input, Error *error);

// Makes what is being typed in a field take effect. False if it was refused. Call app_refresh afterwards.
bool panel_finish_typing(App *app);
bool panel_is_typing(void);
