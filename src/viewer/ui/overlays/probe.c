#include "viewer/ui/overlays/probe.h"

#include "viewer/ui/overlays/sketch.h"

#include <stdio.h>

enum { POINT = 0xffffff, UNCLAMPED = 0xffb454, CLAMPED = 0x7af0ff };

// In points.
static const double LABEL_OFFSET = 14, LABEL_HEIGHT = 24;

typedef struct {
    const Viewport *view;
    double rows_px[3]; // that are taken
    int count;
} Labels;

// Each label gets a row of its own, as near its point as the earlier ones allow.
static void label_point(Labels *labels, Vec3 p, uint32_t color, const char *text)
{
    const Viewport *view = labels->view;
    Pixel pixel;
    if (!sketch_locate(view, p, &pixel))
        return;
    double height_px = LABEL_HEIGHT * view->scale;
    double top_px = view->covered.top_px + height_px / 2;
    double bottom_px = view->camera.height - view->covered.bottom_px - height_px / 2;
    pixel.x += LABEL_OFFSET * view->scale;
    pixel.y = max_of(top_px, min_of(pixel.y - LABEL_OFFSET * view->scale, bottom_px));
    double step_px = pixel.y + 3 * height_px <= bottom_px ? height_px : -height_px;
    for (int pass = 0; pass < labels->count; pass++)
        for (int i = 0; i < labels->count; i++)
            if (fabs(pixel.y - labels->rows_px[i]) < height_px - 0.5)
                pixel.y = labels->rows_px[i] + step_px;
    labels->rows_px[labels->count++] = pixel.y;
    sketch_label(view, pixel, color, text);
}

static void draw_projection(const Editor *editor)
{
    const Viewport *view = &editor->view;
    const uint32_t *ends = editor->session.scene->segments[editor->probe.segment].nodes;
    Vec3 p = editor->probe.point, a = edit_session_position(&editor->session, ends[0]),
         b = edit_session_position(&editor->session, ends[1]);
    double h = segment_projection(p, a, b), clamped = clamp(h, 0, 1);
    Vec3 on_line = vec3_mix(a, b, h), closest = vec3_mix(a, b, clamped);

    sketch_endless_line(view, a, vec3_normalize(vec3_sub(b, a)), (Pen){{UNCLAMPED, 0.5}, 1, true});
    sketch_line(view, a, b, (Pen){{POINT, 0.95}, 2.5, false});
    sketch_line(view, p, on_line, (Pen){{UNCLAMPED, 0.9}, 1.3, true});
    sketch_line(view, p, closest, (Pen){{CLAMPED, 1}, 2, false});
    Pixel pixel;
    if (sketch_locate(view, on_line, &pixel))
        ui_draw_ring(pixel, 7, (Ink){UNCLAMPED, 1}, 1.8);
    if (sketch_locate(view, closest, &pixel))
        ui_draw_disc(pixel, 4.5, (Ink){CLAMPED, 1});

    Labels labels = {.view = view};
    char text[96];
    (void)snprintf(text, sizeof text, h == clamped ? "h = %.3f, which the clamp leaves" : "h = %.3f before the clamp",
                   h);
    label_point(&labels, on_line, UNCLAMPED, text);
    (void)snprintf(text, sizeof text, "h = %g after the clamp", clamped);
    if (h != clamped)
        label_point(&labels, closest, CLAMPED, text);
    (void)snprintf(text, sizeof text, "distanceToSegment = %.4g", distanceToSegment(p, a, b));
    label_point(&labels, p, CLAMPED, text);
}

void probe_draw(const Editor *editor)
{
    if (editor->probe.segment != NO_INDEX)
        draw_projection(editor);
    else
        label_point(&(Labels){.view = &editor->view}, editor->probe.point, UI_TEXT, "Click a segment to measure to");
    Pixel pixel;
    if (!sketch_locate(&editor->view, editor->probe.point, &pixel))
        return;
    ui_draw_disc(pixel, 4.5, (Ink){POINT, 1});
    ui_draw_ring(pixel, editor->probe.hovered ? 11 : 9, (Ink){POINT, editor->probe.hovered ? 1 : 0.6}, 1.6);
}
