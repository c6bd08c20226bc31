#include "viewer/ui/panels/sketch_section.h"

#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/panels/color_controls.h"

static void show_size(Editor *editor, Form form)
{
    double radius = round(10 * sketch_tool_radius(&editor->sketch)) / 10;
    NumberField field = {"Size", "Its radius on the screen, in points", .least = SKETCH_LEAST_RADIUS,
                         .most = SKETCH_MOST_RADIUS};
    bool changed = number_field(form, field, &radius);
    double range = log(SKETCH_MOST_RADIUS / SKETCH_LEAST_RADIUS), fraction = log(radius / SKETCH_LEAST_RADIUS) / range;
    ui_next_width(0);
    if (ui_slider("##size slider", &fraction)) {
        radius = SKETCH_LEAST_RADIUS * exp(fraction * range);
        changed = true;
    }
    if (changed)
        sketch_tool_set_radius(&editor->sketch, &editor->session, &editor->view, radius);
}

void sketch_section_show(Editor *editor, double label_width)
{
    if (!editor->sketch.on)
        return;
    bool paints = editor_has_brush(editor);
    Form form = {label_width, paints};
    if (ui_section(paints ? "Brush" : "Sketch", "", true)) {
        show_size(editor, form);
        uint32_t color = paint_box_color(&editor->paints);
        if (paints &&
            color_controls_show(editor, form, (ColorControls){"brush colour", .has_eyedropper = true}, &color))
            paint_box_choose(&editor->paints, color);
    }
    ui_separator();
}
