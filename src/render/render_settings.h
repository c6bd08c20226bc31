// What to draw, whichever renderer draws it.
#pragma once

#include "render/camera.h"

typedef enum {
    BACKGROUND_STUDIO,
    BACKGROUND_COLOR,
    BACKGROUND_TRANSPARENT,
    BACKGROUND_UNDERLAY, // only for the live view: transparent with premultiplied alpha, for live_view_present_over
} BackgroundKind;

// A plane that shows the field's contour lines.
typedef struct {
    bool shown;
    int axis;        // the plane is across x, y or z: 0, 1 or 2
    double position; // along that axis, in scene units
    bool fills_view; // of an orthographic camera that faces it; otherwise it covers the shape
} Slice;

typedef struct {
    bool is_placed;  // otherwise it follows the camera
    Heading heading; // toward it
} Sun;

static inline Sun sun_of_scene(const Scene *scene)
{
    const SceneSettings *settings = &scene->settings;
    if (!settings->has_sun)
        return (Sun){0};
    return (Sun){true, {settings->sun_azimuth * PI / 180, settings->sun_elevation * PI / 180}};
}

// A zeroed struct with a viewpoint and a size is the usual picture.
typedef struct {
    Viewpoint viewpoint;
    int width, height;
    BackgroundKind background;
    uint32_t background_color; // 0xRRGGBB in sRGB, for BACKGROUND_COLOR
    bool hide_ground;
    bool ground_shadow; // on a background that has no ground
    Sun sun;
    double line_width_px; // thinner lines are widened to this in shaded pictures; 0 for the usual
    // The teaching views, which only the gpu renderer draws.
    bool heat_map; // march steps instead of light
    Slice slice;
    double seconds; // iTime, for the user's own shaders
} RenderSettings;

enum { FIGURE_MAX_LINE_WIDTH_PX = 100 };

// The line width for a picture that is saved. One larger than a screen is seen or printed smaller, where lines of a
// pixel would fade away, so its lines grow: to 3 pixels at 3000x2000.
static inline double figure_line_width_px(int width, int height)
{
    return 1.1 + max_of(0, min_of(width, height) - 1080) / 480;
}
