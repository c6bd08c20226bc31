// A user's mouse and keyboard, for driving an editor that has no window.
#pragma once

#include "scene_text.h"
#include "testing.h"
#include "viewer/commands/actions.h"
#include "viewer/input/gestures.h"

// Sends an input where the cursor is, a tenth of a second after the last, with whichever modifiers are held.
static inline Action hands_send(Editor *editor, Input input)
{
    input.cursor = editor->latest.cursor;
    input.modifiers |= editor->latest.modifiers;
    input.seconds = editor->latest.seconds + 0.1;
    unsigned held = editor->latest.modifiers;
    Action action = editor_handle(editor, input);
    editor->latest.modifiers = held;
    assert_true(editor_refresh(editor, NULL));
    return action;
}

static inline void hands_move(Editor *editor, Pixel to)
{
    editor_handle(editor, (Input){INPUT_MOVE, to, editor->latest.modifiers, .seconds = editor->latest.seconds});
    assert_true(editor_refresh(editor, NULL));
}

static inline void hands_hold(Editor *editor, unsigned modifiers)
{
    editor->latest.modifiers = modifiers;
    hands_move(editor, editor->latest.cursor);
}

static inline void hands_press(Editor *editor, Pixel at, MouseButton button)
{
    hands_move(editor, at);
    hands_send(editor, (Input){.kind = INPUT_PRESS, .button = button});
}

static inline void hands_release(Editor *editor, Pixel at, MouseButton button)
{
    hands_move(editor, at);
    hands_send(editor, (Input){.kind = INPUT_RELEASE, .button = button});
}

static inline void hands_drag(Editor *editor, Pixel from, Pixel to)
{
    hands_press(editor, from, BUTTON_LEFT);
    hands_release(editor, to, BUTTON_LEFT);
}

// After a pause, so that it is never the second of a double-click.
static inline void hands_click(Editor *editor, Pixel at)
{
    editor->latest.seconds += 1;
    hands_drag(editor, at, at);
}

static inline void hands_double_click(Editor *editor, Pixel at)
{
    hands_click(editor, at);
    hands_drag(editor, at, at);
}

// As the window sends it: a letter's character follows its key, unless Ctrl is held.
static inline Action hands_key(Editor *editor, int key, unsigned modifiers)
{
    Action action = hands_send(editor, (Input){.kind = INPUT_KEY, .key = key, .modifiers = modifiers});
    if (key >= 'A' && key <= 'Z' && !((modifiers | editor->latest.modifiers) & WITH_CTRL))
        hands_send(editor,
                   (Input){.kind = INPUT_KEY, .character = (unsigned)(modifiers & WITH_SHIFT ? key : key - 'A' + 'a')});
    return action;
}

// On a US keyboard. A digit's key comes before its character, and punctuation comes with its own. Letters are small.
static inline void hands_type(Editor *editor, const char *text)
{
    for (; *text; text++) {
        if (char_is_letter(*text)) {
            hands_key(editor, char_to_lower(*text) - 'a' + 'A', 0);
            continue;
        }
        if (char_is_digit(*text))
            hands_key(editor, *text, 0);
        int key = char_is_digit(*text) || *text == ' ' ? 0 : *text;
        hands_send(editor, (Input){.kind = INPUT_KEY, .key = key, .character = (unsigned)*text});
    }
}

static inline void hands_wheel(Editor *editor, double notches)
{
    hands_send(editor, (Input){.kind = INPUT_WHEEL, .wheel = notches});
}

static inline Vec3 position_of(const Editor *editor, int64_t id)
{
    return edit_session_position(&editor->session, scene_node_with_id(editor->session.scene, id));
}

static inline Pixel pixel_of(const Editor *editor, Vec3 p)
{
    Pixel pixel;
    assert_true(viewport_project(&editor->view, p, &pixel));
    return pixel;
}

static inline Pixel pixel_of_node(const Editor *editor, int64_t id)
{
    return pixel_of(editor, position_of(editor, id));
}

static inline Pixel pixel_along(const Editor *editor, int64_t a, int64_t b, double h)
{
    return pixel_of(editor, vec3_mix(position_of(editor, a), position_of(editor, b), h));
}

static inline Pixel pixel_plus(Pixel pixel, double x, double y)
{
    return (Pixel){pixel.x + x, pixel.y + y};
}
