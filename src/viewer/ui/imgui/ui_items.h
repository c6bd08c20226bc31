// What the files that implement widgets share.
#pragma once

#include "viewer/ui/control_map.h"

#include <imgui_internal.h>

namespace items
{

// Both add to the control map, unless the control is scrolled out of sight.
void map_at(ControlKind kind, const char *label, ImVec2 at, const char *value = nullptr, ImGuiID id = 0);
void map_last(ControlKind kind, const char *label, const char *value = nullptr);

// For the last widget.
void tooltip(const char *text);

// Draws one line of text in `width` pixels. If it does not fit it ends in an ellipsis, and hovering over the last
// widget shows all of it.
void draw_fitted(ImVec2 corner, float width, ImU32 color, const char *whole, ImDrawList *canvas);

} // namespace items
