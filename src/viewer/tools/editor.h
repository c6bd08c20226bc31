// The editor without its window: input events go in, and the scene, the selection and the view change.
#pragma once

#include "bindings.h"
#include "transform.h"

typedef enum {
    MODE_IDLE,
    MODE_PRESSED, // a button is down, and it is too early to tell a click from a drag
    MODE_ORBIT,
    MODE_PAN,
    MODE_BOX_READY,
    MODE_BOX,
    MODE_TRANSFORM,
    MODE_TARGET, // waiting for a click on the node to connect to or merge into
    MODE_PROBE,  // dragging the probe
} Mode;

typedef struct {
    Input input;
    Pick pick;
    bool is_second; // of a double-click
} Press;

typedef struct {
    bool shown, hovered;
    Vec3 point;
    uint32_t segment; // the one that was selected last; NO_INDEX when that is gone
} Probe;

// The last thing that the user was told.
typedef struct {
    Message line;
    bool is_problem;
    unsigned serial; // goes up with each
} Notice;

// Starts zeroed: size the view, then open a scene.
typedef struct {
    EditSession session;
    Viewport view;
    Probe probe;
    Notice notice;

    Input latest; // for the cursor, the modifiers and the time
    bool cursor_in_view;
    Pick hover;

    Mode mode;
    bool button_down; // the mode ends when the button of `press` is released
    Press press;
    Input last_click; // that might become a double-click; a zeroed one when there is none
    Transform transform;
    Action pending; // for MODE_TARGET
} Editor;

// Takes the scene, even on failure, which leaves the editor as it was. A blend over the budget is refused.
bool editor_open(Editor *editor, Scene *scene, Error *error);
void editor_release(Editor *editor);

// Returns the action of a key that is the window's business, or ACTION_NONE.
Action editor_handle(Editor *editor, Input input);

// Does what an action's key would, and returns the same.
Action editor_perform(Editor *editor, Action action);

// Ends any gesture, taking back what it did.
void editor_interrupt(Editor *editor);

// Brings the shape, the hover and the view up to date. Call it after each of the above, and after any edit of the
// session. After a failure (out of memory), call nothing else here until it has succeeded.
bool editor_refresh(Editor *editor, Error *error);

// Ends the session's open step, and tells the user if it failed.
void editor_commit(Editor *editor, const char *name);

void editor_say(Editor *editor, const char *format, ...) PRINTF_LIKE(2);
void editor_complain(Editor *editor, const char *format, ...) PRINTF_LIKE(2);
