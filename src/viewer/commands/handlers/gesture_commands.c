// The commands that steer a gesture under way.
#include "viewer/tools/tool_modes.h"
#include "viewer/transform/transform_mode.h"

void command_over_surface(Editor *editor)
{
    transform_mode_begin(editor, TRANSFORM_MOVE, editor->latest.cursor, (Pick){0});
    transform_mode_toggle_lock(editor, LOCK_SURFACE);
}

void command_lock_x(Editor *editor)
{
    transform_mode_toggle_lock(editor, LOCK_X);
}

void command_lock_y(Editor *editor)
{
    transform_mode_toggle_lock(editor, LOCK_Y);
}

void command_lock_z(Editor *editor)
{
    transform_mode_toggle_lock(editor, LOCK_Z);
}

void command_slide(Editor *editor)
{
    transform_mode_toggle_lock(editor, LOCK_LINE);
}

void command_lock_surface(Editor *editor)
{
    if (editor->mode == MODE_SKETCH)
        sketch_tool_toggle_surface(&editor->sketch, &editor->session, &editor->view);
    transform_mode_toggle_lock(editor, LOCK_SURFACE);
}

void command_next_value(Editor *editor)
{
    editor->transform.types_count ^= editor->mode == MODE_TRANSFORM && transform_is_pattern(&editor->transform);
}

void command_confirm(Editor *editor)
{
    if (editor->mode == MODE_TRANSFORM) {
        transform_mode_finish(editor);
        return;
    }
    if (editor->mode == MODE_SKETCH)
        sketch_mode_finish(editor);
    else if (editor->mode == MODE_PLANE)
        editor_commit(editor, "Slide plane");
    else if (editor->mode == MODE_REFERENCE)
        editor_commit(editor, "Move picture");
    editor->mode = MODE_IDLE;
    editor->button_down = false;
}

void command_cancel(Editor *editor)
{
    editor_interrupt(editor);
}
