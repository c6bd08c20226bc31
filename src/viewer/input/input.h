// What the mouse and the keyboard did, with no trace of the window system.
#pragma once

#include <math.h>
#include <stdbool.h>

// In the framebuffer, right and down from its top left corner.
typedef struct {
    double x, y;
} Pixel;

static inline double pixel_distance(Pixel a, Pixel b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

typedef enum { BUTTON_LEFT, BUTTON_RIGHT, BUTTON_MIDDLE } MouseButton;

// WITH_CTRL is Cmd too, on macOS.
enum { WITH_SHIFT = 1, WITH_CTRL = 2 };

// Every other key is the ASCII character that the keyboard's layout gives it, with letters as capitals.
enum { KEY_ESCAPE = 256, KEY_ENTER, KEY_TAB, KEY_DELETE, KEY_BACKSPACE, KEY_F1, KEY_F12 };
enum { KEY_LEFT = KEY_F12 + 1, KEY_RIGHT, KEY_HOME, KEY_END }; // only for editing text

typedef enum {
    INPUT_MOVE, // of the cursor, or only of the modifiers
    INPUT_PRESS,
    INPUT_RELEASE,
    INPUT_WHEEL,
    INPUT_KEY,
    INPUT_LEAVE, // the cursor is no longer over the 3D view
    INPUT_PINCH, // two fingers, on a trackpad or a screen
} InputKind;

typedef struct {
    InputKind kind;
    Pixel cursor;
    unsigned modifiers;
    double seconds; // when, on any steady clock
    double delay_s; // it may have happened up to this much earlier, while the program was busy
    MouseButton button;
    double wheel;       // in notches, positive away from the user
    Pixel slide;        // of a pinch: how far the fingers moved together,
    double spread;      // and by what factor they parted
    int key;            // 0 when it only types a character
    unsigned character; // what it types, as a Unicode code point, or 0
    bool repeat;        // the key is being held down
    // A finger's press comes once it has lifted or moved. In a drag, `slide` is the way that it set out.
    bool by_finger;
    bool cancelled; // a release that takes the drag back, since a second finger or the system has broken in
} Input;
