#include "render/figure/captions.h"

#include <string.h>

// In points.
static const double ROW = 20, SWATCH = 12, GAP = 7, RAMP_HEIGHT = 110, BAR_THICKNESS = 3, BAR_MOST = 170;

double captions_pixel_size(Viewpoint viewpoint, int width, int height)
{
    Camera camera = camera_make(viewpoint, width, height);
    return camera_pixel_size_at(&camera, vec3_distance(viewpoint.eye, viewpoint.target));
}

static const char *unit_shown(const Captions *captions)
{
    return !captions->unit ? "" : strcmp(captions->unit, "um") == 0 ? "µm" : captions->unit;
}

// Three digits, or all the whole ones of a number that is quicker to read without an exponent.
static Message figure_text(double value)
{
    return message_format(value >= 999.5 && value < 1e9 ? "%.0f" : "%.3g", value);
}

// Both return the height at which they start.
static double draw_rows(const Legend *legend, const Canvas *canvas, double left, double bottom)
{
    double scale = canvas->scale, half = SWATCH / 2 * scale;
    double top = bottom - (legend->row_count + (legend->rows_left_out > 0)) * ROW * scale, y = top + ROW / 2 * scale;
    for (uint32_t i = 0; i < legend->row_count; i++) {
        canvas->fill(canvas->context, (PixelBox){left, y - half, left + 2 * half, y + half}, legend->rows[i].color);
        canvas->write(canvas->context, left + (SWATCH + GAP) * scale, y, canvas->ink, legend->rows[i].label);
        y += ROW * scale;
    }
    if (legend->rows_left_out > 0)
        canvas->write(canvas->context, left, y, canvas->ink, message_format("and %u more", legend->rows_left_out).text);
    return top;
}

static double draw_ramp(const Legend *legend, const Canvas *canvas, double left, double bottom)
{
    double scale = canvas->scale, right = left + SWATCH * scale, span = legend->high - legend->low;
    int height = (int)((span > 0 ? RAMP_HEIGHT : SWATCH) * scale);
    bottom = round(bottom - ROW / 4 * scale);
    for (int row = 0; row < height; row++)
        canvas->fill(canvas->context, (PixelBox){left, bottom - row - 1, right, bottom - row},
                     coloring_ramp(span > 0 ? (row + 0.5) / height : 0));
    for (int half = 0; half <= (span > 0 ? 2 : 0); half++) {
        double place = half / 2.0, value = legend_value_at(legend, place);
        if (!legend->is_length && half == 1) { // An order is a whole number.
            if (span < 2)
                continue;
            value = floor(value);
            place = (value - legend->low) / span;
        }
        double y = bottom - (span > 0 ? place : 0.5) * height;
        canvas->fill(canvas->context, (PixelBox){right, y - scale / 2, right + 3 * scale, y + scale / 2}, canvas->ink);
        canvas->write(canvas->context, right + GAP * scale, y, canvas->ink, figure_text(value).text);
    }
    return bottom - height - ROW / 2 * scale;
}

static void draw_legend(const Captions *captions, const Canvas *canvas, PixelBox room)
{
    const Legend *legend = captions->legend;
    double top = (legend->is_ramp ? draw_ramp : draw_rows)(legend, canvas, room.left, room.bottom);
    bool has_unit = legend->is_length && unit_shown(captions)[0];
    Message title =
        has_unit ? message_format("%s (%s)", legend->title, unit_shown(captions)) : message_format("%s", legend->title);
    canvas->write(canvas->context, room.left, top - ROW / 2 * canvas->scale, canvas->ink, title.text);
}

// It is the longest of 1, 2 and 5 times a power of ten that fits.
static void draw_scale_bar(const Captions *captions, const Canvas *canvas, PixelBox room)
{
    double most = captions->pixel_size * min_of(BAR_MOST * canvas->scale, (room.right - room.left) / 2);
    double power = pow(10, floor(log10(most))), length = power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
    double right = round(room.right), bottom = round(room.bottom), width_px = length / captions->pixel_size;
    double top = bottom - max_of(1, round(BAR_THICKNESS * canvas->scale));
    canvas->fill(canvas->context, (PixelBox){right - width_px, top, right, bottom}, canvas->ink);
    const char *unit = unit_shown(captions);
    Message label = message_format("%s%s%s", figure_text(length).text, unit[0] ? " " : "", unit);
    double label_px = canvas->text_width_px(canvas->context, label.text);
    canvas->write(canvas->context, right - max_of((width_px + label_px) / 2, label_px), top - 0.6 * ROW * canvas->scale,
                  canvas->ink, label.text);
}

void captions_draw(const Captions *captions, const Canvas *canvas, PixelBox room)
{
    if (captions->legend && captions->legend->title)
        draw_legend(captions, canvas, room);
    if (captions->pixel_size > 0 && room.right > room.left)
        draw_scale_bar(captions, canvas, room);
}
