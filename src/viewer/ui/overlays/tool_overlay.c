#include "viewer/ui/overlays/tool_overlay.h"

#include "viewer/tools/tool_modes.h"
#include "viewer/ui/overlays/sketch.h"

enum { DARK = 0x14161c, WHITE = 0xffffff };

// Light with a dark edge, it shows on any colour.
static void draw_pen(const Editor *editor)
{
    Pixel cursor = editor->latest.cursor;
    double radius = sketch_tool_radius(&editor->sketch);
    ui_draw_ring(cursor, radius, (Ink){DARK, 0.55}, 3.2);
    ui_draw_ring(cursor, radius, (Ink){editor_has_brush(editor) ? paint_box_color(&editor->paints) : WHITE, 1}, 1.5);
}

static void draw_eyedropper(const Editor *editor)
{
    const double offset = 22, radius = 11; // in points
    uint32_t color;
    Pixel cursor = editor->latest.cursor;
    Pixel swatch = {cursor.x + offset * editor->view.scale, cursor.y - offset * editor->view.scale};
    ui_draw_ring(cursor, 3, (Ink){WHITE, 0.9}, 1.2);
    if (eyedropper_sample(editor, &color))
        ui_draw_disc(swatch, radius, (Ink){color, 1});
    ui_draw_ring(swatch, radius, (Ink){DARK, 0.8}, 3.2);
    ui_draw_ring(swatch, radius, (Ink){WHITE, 1}, 1.5);
}

void tool_overlay_draw(const Editor *editor)
{
    Mode mode = editor->mode;
    if (!editor->cursor_in_view)
        return;
    if (mode == MODE_EYEDROPPER)
        draw_eyedropper(editor);
    else if (editor->sketch.on && (mode == MODE_IDLE || mode == MODE_PRESSED || mode == MODE_SKETCH))
        draw_pen(editor);
}
