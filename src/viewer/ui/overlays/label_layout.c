#include "viewer/ui/overlays/label_layout.h"

#include "viewer/ui/overlays/sketch.h"

// In points.
static const double HEIGHT = 22, PADDING = 6, POINT_RADIUS = 10, LINE_RADIUS = 2, NEAREST = 14, FURTHER = 16;
enum { DIRECTIONS = 16, RINGS = 5 };

void label_layout_avoid(LabelLayout *layout, Vec3 a, Vec3 b)
{
    if (layout->obstacle_count == LABEL_MAX_OBSTACLES)
        return;
    Pixel *ends = layout->obstacles[layout->obstacle_count];
    layout->obstacle_count +=
        viewport_project(layout->view, a, &ends[0]) && viewport_project(layout->view, b, &ends[1]);
}

// Narrows a range of h to where mix(from, to, h) lies between `low` and `high`.
static void clip_range(double from, double to, double low, double high, double range[2])
{
    if (from == to) {
        range[1] = from < low || from > high ? -1 : range[1];
        return;
    }
    double at_low = (low - from) / (to - from), at_high = (high - from) / (to - from);
    range[0] = max_of(range[0], min_of(at_low, at_high));
    range[1] = min_of(range[1], max_of(at_low, at_high));
}

static bool line_meets_box(const Pixel ends[2], PixelBox box, double margin_px)
{
    double range[2] = {0, 1};
    clip_range(ends[0].x, ends[1].x, box.low.x - margin_px, box.high.x + margin_px, range);
    clip_range(ends[0].y, ends[1].y, box.low.y - margin_px, box.high.y + margin_px, range);
    return range[0] <= range[1];
}

static bool boxes_meet(PixelBox a, PixelBox b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

// Covering a point is worst, then another label, then a line. The unit is a step further from the label's own point.
static double cost_of(const LabelLayout *layout, PixelBox box)
{
    double cost = 0, scale = layout->view->scale;
    for (int i = 0; i < layout->obstacle_count; i++) {
        const Pixel *ends = layout->obstacles[i];
        bool is_point = pixel_distance(ends[0], ends[1]) == 0;
        if (line_meets_box(ends, box, (is_point ? POINT_RADIUS : LINE_RADIUS) * scale))
            cost += is_point ? 1000 : 6;
    }
    for (int i = 0; i < layout->label_count; i++)
        cost += boxes_meet(box, layout->labels[i]) ? 200 : 0;
    return cost;
}

// It is moved clear of the panels.
static PixelBox box_toward(const Viewport *view, Pixel point, Pixel half, double angle, double distance_px)
{
    double x = cos(angle), y = -sin(angle);
    Pixel middle = {point.x + x * distance_px + clamp(2 * x, -1, 1) * half.x,
                    point.y + y * distance_px + clamp(2 * y, -1, 1) * half.y};
    middle.x =
        max_of(view->covered.left_px + half.x, min_of(middle.x, view->camera.width - view->covered.right_px - half.x));
    middle.y =
        max_of(view->covered.top_px + half.y, min_of(middle.y, view->camera.height - view->covered.bottom_px - half.y));
    return (PixelBox){{middle.x - half.x, middle.y - half.y}, {middle.x + half.x, middle.y + half.y}};
}

PixelBox label_layout_place(LabelLayout *layout, Pixel point, double width_px)
{
    double scale = layout->view->scale, least = INFINITY;
    PixelBox best = {0};
    for (int ring = 0; ring < RINGS; ring++) {
        for (int direction = 0; direction < DIRECTIONS; direction++) {
            PixelBox box = box_toward(layout->view, point, (Pixel){width_px / 2, HEIGHT / 2 * scale},
                                      PI / 4 + 2 * PI * direction / DIRECTIONS, (NEAREST + ring * FURTHER) * scale);
            double cost = ring + cost_of(layout, box);
            best = cost < least ? box : best;
            least = min_of(least, cost);
        }
    }
    if (layout->label_count < LABEL_MAX_LABELS)
        layout->labels[layout->label_count++] = best;
    return best;
}

void label_layout_draw(LabelLayout *layout, Vec3 point, uint32_t color, const char *text)
{
    Pixel pixel;
    double scale = layout->view->scale;
    if (!sketch_locate(layout->view, point, &pixel))
        return;
    PixelBox box = label_layout_place(layout, pixel, ui_text_width(text) + 2 * PADDING * scale);
    Pixel nearest = {clamp(pixel.x, box.low.x, box.high.x), clamp(pixel.y, box.low.y, box.high.y)};
    if (pixel_distance(pixel, nearest) > (NEAREST + FURTHER / 2) * scale)
        ui_draw_line(pixel, nearest, (Ink){color, 0.45}, 1);
    sketch_label(layout->view, (Pixel){box.low.x, (box.low.y + box.high.y) / 2}, color, text);
}
