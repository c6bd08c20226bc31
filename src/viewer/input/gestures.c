#include "viewer/input/gestures.h"

#include "viewer/animation/posing.h"
#include "viewer/input/finger.h"
#include "viewer/input/keyboard.h"
#include "viewer/input/mouse.h"

static Action handle(Editor *editor, Input input)
{
    if (input.kind == INPUT_LEAVE) {
        editor->cursor_in_view = false;
        return ACTION_NONE;
    }
    if (finger_handle(editor, &input))
        return ACTION_NONE;
    Input before = editor->latest;
    editor->latest = input;
    editor->cursor_in_view |= input.kind != INPUT_KEY;
    if (input.kind != INPUT_MOVE && input.kind != INPUT_RELEASE)
        viewport_advance(&editor->view, INFINITY); // A click or a key ends any camera flight first.
    if (input.kind == INPUT_MOVE || pixel_distance(before.cursor, input.cursor) > 0)
        mouse_follow_cursor(editor, before.cursor);

    if (input.kind == INPUT_PRESS)
        mouse_press(editor, input);
    else if (input.kind == INPUT_RELEASE)
        mouse_release(editor, input);
    else if (input.kind == INPUT_WHEEL)
        mouse_wheel(editor, input);
    else if (input.kind == INPUT_PINCH)
        mouse_pinch(editor, input);
    if (input.kind != INPUT_KEY)
        return ACTION_NONE;
    editor->last_click = (Press){0};
    return keyboard_handle(editor, input);
}

Action editor_handle(Editor *editor, Input input)
{
    Action action = handle(editor, input);
    posing_refresh(editor);
    return action;
}
