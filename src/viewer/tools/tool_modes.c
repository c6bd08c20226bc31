#include "viewer/tools/tool_modes.h"

#include "edit/sculpt/surface_hit.h"
#include "viewer/commands/properties.h"

static const double SIZE_PER_STEP = 1.15;

void sketch_mode_begin(Editor *editor, Pixel from)
{
    sketch_tool_begin(&editor->sketch, &editor->session, &editor->view, from, paint_box_color(&editor->paints));
    editor->mode = MODE_SKETCH;
}

void sketch_mode_finish(Editor *editor)
{
    bool paints = sketch_tool_paints(&editor->session);
    editor->mode = MODE_IDLE;
    editor->button_down = false;
    if (sketch_tool_finish(&editor->sketch, &editor->session, &editor->view, editor->latest.cursor))
        editor_commit(editor, paints ? "Paint" : "Sketch");
    else if (paints)
        editor_say(editor, "The brush paints only on the shape%s",
                   editor->latest.by_finger ? "" : ". Right-drag to orbit");
}

void sketch_mode_resize(Editor *editor, double steps)
{
    sketch_tool_set_radius(&editor->sketch, &editor->session, &editor->view,
                           sketch_tool_radius(&editor->sketch) * pow(SIZE_PER_STEP, steps));
}

bool eyedropper_sample(const Editor *editor, uint32_t *color)
{
    Pixel cursor = editor->latest.cursor;
    SurfaceHit hit =
        surface_hit_under(&editor->session, &(IndexSet){0}, camera_ray(&editor->view.camera, cursor.x, cursor.y));
    *color = hit.color;
    return hit.hit;
}

void eyedropper_finish(Editor *editor)
{
    uint32_t color;
    editor->mode = MODE_IDLE;
    if (!eyedropper_sample(editor, &color)) {
        editor_say(editor, "There is no colour there: the eyedropper takes one from the shape");
        return;
    }
    paint_box_choose(&editor->paints, color);
    paint_box_remember(&editor->paints, color);
    editor_say(editor, "Took #%06x", color);
    if (editor->session.selection.nodes.count > 0 && !editor_has_brush(editor)) {
        property_set_color(&editor->session, color);
        editor_commit(editor, "Colour");
    }
}
