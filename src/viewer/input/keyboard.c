#include "viewer/input/keyboard.h"

#include "viewer/commands/actions.h"
#include "viewer/input/mouse.h"
#include "viewer/transform/transform_mode.h"

static bool is_plain_letter(Input input)
{
    return input.key >= 'A' && input.key <= 'Z' && !(input.modifiers & WITH_CTRL);
}

static bool has_typed_text(Editor *editor)
{
    return editor->mode == MODE_TRANSFORM && transform_typed_value(&editor->transform)->text[0];
}

// A key need not wait for the mouse to start a gesture that a menu has armed, or a drag whose button is down.
static void start_waiting_gesture(Editor *editor)
{
    if (editor->mode == MODE_PRESSED) {
        mouse_begin_drag(editor);
    } else if (editor->mode == MODE_ARMED) {
        editor->mode = MODE_IDLE;
        editor_perform(editor, editor->pending);
    }
}

// A character of 0 erases.
static void type(Editor *editor, unsigned character)
{
    start_waiting_gesture(editor);
    if (editor->mode != MODE_TRANSFORM)
        return;
    transform_type(&editor->transform, &editor->session, &editor->view, character);
    transform_mode_update(editor);
}

// E finishes an extrusion and starts the next. After a number it is typed as an exponent instead, until an axis key or
// a second E shows that it was none. So E Y 1e-3 and E Y 1 E X 2 both work.
static bool extrude_again(Editor *editor, bool is_extrude_key, bool is_axis_key)
{
    if (editor->mode != MODE_TRANSFORM || editor->transform.kind != TRANSFORM_EXTRUDE)
        return false;
    Span text = span_of(editor->transform.typed.text);
    bool ends_with_e = text.size > 1 && char_to_lower(text.bytes[text.size - 1]) == 'e';
    if (ends_with_e && (is_extrude_key || is_axis_key))
        type(editor, 0);
    else if (text.size > 0 || !is_extrude_key)
        return false;
    transform_mode_finish(editor);
    if (editor->mode == MODE_IDLE && edit_session_refresh(&editor->session, NULL))
        editor_perform(editor, ACTION_EXTRUDE);
    return true;
}

static Action run_key(Editor *editor, const Binding *row, Input input)
{
    editor->letter_was_command = is_plain_letter(input);
    return (row->flags & REPEATS) || !input.repeat ? editor_perform(editor, row->action) : ACTION_NONE;
}

// For a key that steers no gesture. `idle_row` is what it would do between gestures, or NULL.
static Action type_or_refuse(Editor *editor, const Binding *idle_row, Input input)
{
    bool is_digit = input.key >= '0' && input.key <= '9';
    bool continues_text = has_typed_text(editor) && (input.character || is_plain_letter(input));
    if (input.key == KEY_BACKSPACE) {
        type(editor, 0);
    } else if (is_digit && (input.modifiers & WITH_CTRL)) {
        editor_say(editor, "Let go of Ctrl to type a number"); // No character follows this key.
    } else if (!idle_row || is_digit || continues_text || idle_row->topic == TOPIC_ANIMATE) { // Numbers use its keys.
        if (input.character)
            type(editor, input.character);
    } else if (idle_row->flags & ANY_TIME) {
        return run_key(editor, idle_row, input);
    } else {
        editor->letter_was_command = is_plain_letter(input);
        if (!input.repeat && (editor->mode == MODE_TRANSFORM || editor->mode == MODE_ARMED))
            editor_say(editor, "Finish first, or cancel with Esc");
    }
    return ACTION_NONE;
}

static Action handle_key_in_gesture(Editor *editor, Input input)
{
    Chord chord = {input.key, input.modifiers};
    const Binding *row = binding_for_key(chord, true), *idle_row = binding_for_key(chord, false);
    if (row && row->action != ACTION_CANCEL)
        start_waiting_gesture(editor);
    bool is_extrude_key = idle_row && idle_row->action == ACTION_EXTRUDE, is_axis_key = row && is_plain_letter(input);
    bool extruded = !input.repeat && extrude_again(editor, is_extrude_key, is_axis_key);
    editor->letter_was_command = extruded;
    if (row)
        return run_key(editor, row, input);
    return extruded ? ACTION_NONE : type_or_refuse(editor, idle_row, input);
}

Action keyboard_handle(Editor *editor, Input input)
{
    bool belongs_to_command = editor->letter_was_command && input.key == 0;
    editor->letter_was_command = false;
    if (belongs_to_command) {
        if (has_typed_text(editor))
            transform_typed_value(&editor->transform)->skipped = input.character;
        return ACTION_NONE;
    }
    if (editor->mode != MODE_IDLE)
        return handle_key_in_gesture(editor, input);
    const Binding *row = binding_for_key((Chord){input.key, input.modifiers}, false);
    return row ? run_key(editor, row, input) : ACTION_NONE;
}
