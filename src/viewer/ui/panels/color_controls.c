#include "viewer/ui/panels/color_controls.h"

#include "viewer/commands/actions.h"
#include "viewer/ui/imgui/ui.h"

// The swatches of every row are as wide as the palette's.
static bool show_swatches(const char *id, const uint32_t *colors, size_t count, uint32_t *color)
{
    bool clicked = false;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            ui_same_line(0);
        if (ui_swatch(id, colors[i], (int)(PAINT_BOX_PALETTE - i))) {
            *color = colors[i];
            clicked = true;
        }
    }
    return clicked;
}

bool color_controls_show(Editor *editor, Form form, ColorControls controls, uint32_t *color)
{
    PaintBox *box = &editor->paints;
    bool changed = color_field(form, controls.id, controls.mixed, color);
    changed |= show_swatches(controls.id, paint_box_palette, PAINT_BOX_PALETTE, color);
    changed |= show_swatches(controls.id, box->recent, box->recent_count, color);
    if (changed) {
        box->is_choosing = true;
        box->chosen = *color;
    }
    if (controls.has_eyedropper) {
        if (ui_button("Eyedropper", editor->mode == MODE_EYEDROPPER ? UI_BUTTON_LIT : UI_BUTTON_PLAIN))
            editor_choose(editor, ACTION_EYEDROPPER);
        ui_tooltip(message_format("Then click the shape for its colour there (%s)",
                                  binding_label(binding_for_action(ACTION_EYEDROPPER)).text)
                       .text);
    }
    return changed;
}

void color_controls_settle(Editor *editor)
{
    PaintBox *box = &editor->paints;
    if (box->is_choosing && !ui_is_dragging()) {
        paint_box_remember(box, box->chosen);
        box->is_choosing = false;
    }
}
