#include "viewer/input/finger.h"

#include "viewer/commands/actions.h"
#include "viewer/transform/transform_mode.h"

static void steer_to(Editor *editor, Pixel cursor, const Input *input)
{
    editor->latest.cursor = cursor;
    editor->latest.modifiers = input->modifiers;
    transform_mode_update(editor);
}

// A new node goes under the finger. Any other gesture carries on from where it was, as with a trackpad.
static void take_hold(Editor *editor, const Input *input)
{
    Finger *finger = &editor->finger;
    Pixel cursor = editor->latest.cursor;
    finger->is_steering = true;
    finger->cursor_before = cursor;
    finger->offset = transform_has(&editor->transform, MAKES_NODES)
                         ? (Pixel){0, 0}
                         : (Pixel){cursor.x - input->cursor.x, cursor.y - input->cursor.y};
}

static void steer(Editor *editor, const Input *input)
{
    Finger *finger = &editor->finger;
    if (input->kind == INPUT_PRESS)
        take_hold(editor, input);
    if (!finger->is_steering)
        return;
    Pixel carried = {input->cursor.x + finger->offset.x, input->cursor.y + finger->offset.y};
    steer_to(editor, input->cancelled ? finger->cursor_before : carried, input);
    finger->is_steering = input->kind != INPUT_RELEASE;
}

bool finger_handle(Editor *editor, Input *input)
{
    Finger *finger = &editor->finger;
    if (input->kind == INPUT_KEY)
        return false;
    editor->view.by_finger = input->by_finger;
    if (!input->by_finger)
        return false;
    input->modifiers |= finger->snaps ? WITH_CTRL : 0;
    if (input->kind == INPUT_PRESS && editor->mode == MODE_ARMED) {
        editor->latest = *input;
        editor->mode = MODE_IDLE;
        editor_perform(editor, editor->pending);
        if (editor->mode != MODE_TRANSFORM)
            return true;
    }
    if (editor->mode == MODE_TRANSFORM && !editor->button_down) {
        steer(editor, input);
        return true;
    }
    finger->is_steering = false;
    if (input->cancelled && editor->button_down)
        editor_interrupt(editor);
    return input->cancelled;
}
