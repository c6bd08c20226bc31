#include "viewer/ui/overlays/probe.h"

#include "base/allocate.h"
#include "viewer/ui/overlays/label_layout.h"
#include "viewer/ui/overlays/sketch.h"

enum { POINT = 0xffffff, UNCLAMPED = 0xffb454, CLAMPED = 0x7af0ff };

static void draw_projection(const Editor *editor, LabelLayout *labels)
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

    const Vec3 lines[][2] = {{a, a}, {b, b},       {p, p},      {on_line, on_line}, {closest, closest},
                             {a, b}, {p, on_line}, {p, closest}};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        label_layout_avoid(labels, lines[i][0], lines[i][1]);
    label_layout_draw(labels, a, POINT, "a");
    label_layout_draw(labels, b, POINT, "b");
    label_layout_draw(labels, p, CLAMPED,
                      message_format("p: distanceToSegment = %.4g", distanceToSegment(p, a, b)).text);
    label_layout_draw(
        labels, on_line, UNCLAMPED,
        message_format(h == clamped ? "h = %.3f, which the clamp leaves" : "h = %.3f before the clamp", h).text);
    if (h != clamped)
        label_layout_draw(labels, closest, CLAMPED, message_format("h = %g after the clamp", clamped).text);
}

void probe_draw(const Editor *editor)
{
    LabelLayout labels = {.view = &editor->view};
    if (editor->probe.segment != NO_INDEX)
        draw_projection(editor, &labels);
    else
        label_layout_draw(&labels, editor->probe.point, UI_TEXT, "Click a segment to measure to");
    Pixel pixel;
    if (!sketch_locate(&editor->view, editor->probe.point, &pixel))
        return;
    ui_draw_disc(pixel, 4.5, (Ink){POINT, 1});
    ui_draw_ring(pixel, editor->probe.hovered ? 11 : 9, (Ink){POINT, editor->probe.hovered ? 1 : 0.6}, 1.6);
}
