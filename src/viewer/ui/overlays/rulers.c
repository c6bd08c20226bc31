#include "viewer/ui/overlays/rulers.h"

#include "render/figure/captions.h"
#include "viewer/ui/overlays/sketch.h"
#include "viewer/ui/panel_layout.h"

static const double COMPASS_HEIGHT = 84, CAPTION_INSET = 18, PLATE_PADDING = 8; // in points

// The lines across one of the camera's two directions, at the target's depth. Those at round numbers are bolder.
static void draw_grid_lines(const Viewport *view, bool upright)
{
    const Camera *camera = &view->camera;
    Vec3 target = view->viewpoint.target, across = upright ? camera->right : vec3_scale(camera->up, -1);
    double spacing = snap_grid_spacing(view, target), pixel = viewport_point_size(view, target) / view->scale;
    double size_px = upright ? camera->width : camera->height, start = vec3_dot(target, across) - size_px / 2 * pixel;
    double bold_every = round(pow(10, floor(log10(spacing) + 1e-9) + 1) / spacing), first = ceil(start / spacing);
    for (int i = 0; i <= size_px * pixel / spacing; i++) {
        double line = first + i, at_px = floor((line * spacing - start) / pixel) + 0.5;
        Ink ink = {0xc8d4ea, line == 0 ? 0.3 : fmod(line, bold_every) == 0 ? 0.12 : 0.05};
        ui_draw_line(upright ? (Pixel){at_px, 0} : (Pixel){0, at_px},
                     upright ? (Pixel){at_px, camera->height} : (Pixel){camera->width, at_px}, ink, 1);
    }
}

void rulers_draw_grid(const Viewport *view)
{
    draw_grid_lines(view, true);
    draw_grid_lines(view, false);
}

static void fill(void *context, PixelBox box, uint32_t color)
{
    (void)context;
    ui_draw_box((Pixel){box.left, box.top}, (Pixel){box.right, box.bottom}, (Ink){color, 1}, 0);
}

static void write_text(void *context, double x_px, double y_px, uint32_t color, const char *text)
{
    (void)context;
    ui_draw_text((Pixel){x_px, y_px}, (Ink){color, 1}, text);
}

static double text_width_px(void *context, const char *text)
{
    (void)context;
    return ui_text_width(text);
}

// These two callbacks measure the captions without drawing them.
static void include_box(void *context, PixelBox box, uint32_t color)
{
    (void)color;
    PixelBox *all = context;
    *all = (PixelBox){min_of(all->left, box.left), min_of(all->top, box.top), max_of(all->right, box.right),
                      max_of(all->bottom, box.bottom)};
}

static void include_text(void *context, double x_px, double y_px, uint32_t color, const char *text)
{
    double half = ui_text_width("M") / 2;
    include_box(context, (PixelBox){x_px, y_px - half, x_px + ui_text_width(text), y_px + half}, color);
}

// The shape may lie behind them, so they get a dark plate.
static void draw_on_plate(Captions captions, PixelBox room, double scale)
{
    PixelBox all = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    double pad = PLATE_PADDING * scale;
    captions_draw(&captions, &(Canvas){include_box, include_text, text_width_px, &all, scale, UI_TEXT}, room);
    if (all.left > all.right)
        return;
    ui_draw_box((Pixel){all.left - pad, all.top - pad}, (Pixel){all.right + pad, all.bottom + pad}, (Ink){UI_BACK, 0.6},
                7);
    captions_draw(&captions, &(Canvas){fill, write_text, text_width_px, NULL, scale, UI_TEXT}, room);
}

void rulers_draw_captions(const Viewport *view, const LiveFigure *figure, bool has_grid, bool has_compass)
{
    const FigureOptions *options = &figure->options;
    double scale = view->scale, inset = CAPTION_INSET * scale;
    PixelBox room = {view->covered.left_px + inset, inset, view->camera.width - view->covered.right_px - inset,
                     view->camera.height - view->covered.bottom_px - inset};
    double pixel_size = captions_pixel_size(view->viewpoint, view->camera.width, view->camera.height);
    if (options->scale_bar || has_grid)
        draw_on_plate((Captions){NULL, pixel_size, options->unit}, room, scale);
    room.bottom -= !has_compass || view->covered.left_px > 0 ? 0 : COMPASS_HEIGHT * scale;
    draw_on_plate((Captions){&figure->coloring.legend, 0, options->unit}, room, scale);
}
