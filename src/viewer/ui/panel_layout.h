// Where the panels go in the window. Sizes are in points.
#pragma once

#include "viewer/app.h"
#include "viewer/ui/imgui/ui.h"

enum { PANEL_MARGIN = 10, PANEL_TOP_ROW = 42, PANEL_BOTTOM_ROW = 38, PANEL_GROUPS_WIDTH = 208 };

static inline double panel_width(const App *app)
{
    return app->size.width / app->size.scale;
}

static inline double panel_height(const App *app)
{
    return app->size.height / app->size.scale;
}

// Then the groups have a panel of their own, on the left.
static inline bool panel_is_roomy(const App *app)
{
    return panel_width(app) > 800;
}

static inline Pixel panel_pixel(const App *app, double x, double y)
{
    return (Pixel){round(x * app->size.scale), round(y * app->size.scale)};
}
