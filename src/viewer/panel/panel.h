// All that is drawn over the 3D picture.
#pragma once

#include "app.h"
#include "ui.h"

// One frame, which takes one input or none, and is shown only if `draw` is set.
void panel_frame(App *app, const Input *input, bool draw);

// The rest is for this folder.

// In points.
enum { PANEL_MARGIN = 10, PANEL_TOP_ROW = 42, PANEL_BOTTOM_ROW = 38 };

void overlay_draw(App *app);
void marker_draw(const MarkerPolygon *polygon);
void probe_draw(const Editor *editor);
void hint_line_draw(const App *app);
void help_show(App *app);
void menus_show(App *app);
void inspector_show(App *app);
void contact_section_show(App *app, bool starts_open);
void messages_show(App *app);
void dialog_show(App *app);

static inline double panel_width(const App *app)
{
    return app->size.width / app->size.scale;
}

static inline double panel_height(const App *app)
{
    return app->size.height / app->size.scale;
}

static inline Pixel panel_pixel(const App *app, double x, double y)
{
    return (Pixel){round(x * app->size.scale), round(y * app->size.scale)};
}

typedef struct {
    const char *label;
    double label_width;
    double least;    // the most is the scene's limit
    const char *tip; // may be NULL
} NumberField;

// True when the user has finished typing a valid number, which is then in `value`. NaN shows as "mixed".
bool number_field(App *app, NumberField field, double *value);

typedef struct {
    char text[32];
} CountText;

// "22,934"
CountText count_text(size_t count);
