// Where the panels go in the window. Sizes are in points.
#pragma once

#include "viewer/ui/imgui/ui.h"
#include "viewer/window.h"

enum { PANEL_MARGIN = 10, PANEL_GAP = 6, PANEL_TOP_ROW = 42, PANEL_BOTTOM_ROW = 38, PANEL_GROUPS_WIDTH = 208 };

static inline double layout_width(WindowSize size)
{
    return size.width / size.scale;
}

static inline double layout_height(WindowSize size)
{
    return size.height / size.scale;
}

// Whether there is room for a second panel, on the left.
static inline bool layout_is_roomy(WindowSize size)
{
    return layout_width(size) > 800;
}

static inline Pixel layout_pixel(WindowSize size, double x, double y)
{
    return (Pixel){round(x * size.scale), round(y * size.scale)};
}
