// Every control, in one table that drives the keys, the menus, the help overlay and docs/controls.md.
#pragma once

#include "viewer/input/input.h"

#include <stddef.h>

typedef enum {
    ACTION_NONE,

    ACTION_BOX,
    ACTION_SELECT_CONNECTED,
    ACTION_SELECT_ALL,
    ACTION_DESELECT,

    ACTION_EXTRUDE,
    ACTION_SPLIT,
    ACTION_CONNECT,
    ACTION_MERGE,
    ACTION_DELETE,
    ACTION_DUPLICATE,
    ACTION_MIRROR,
    ACTION_UNDO,
    ACTION_REDO,

    ACTION_MOVE,
    ACTION_ROTATE,
    ACTION_SCALE,
    ACTION_RADIUS,
    ACTION_THINNER,
    ACTION_THICKER,

    ACTION_POSE_MODE,
    ACTION_SOFT,
    ACTION_SELECT_LIMB,
    ACTION_SELECT_PATH,
    ACTION_PIN,
    ACTION_SET_ROOT,

    ACTION_SMOOTH,
    ACTION_RELAX,
    ACTION_DISSOLVE,
    ACTION_PLACE,
    ACTION_OVER_SURFACE,
    ACTION_RING,
    ACTION_ARC,
    ACTION_REPEAT,
    ACTION_REPEAT_AROUND,
    ACTION_SYMMETRIZE,
    ACTION_FLIP,

    ACTION_GROUP,
    ACTION_CUT,
    ACTION_CRISP,
    ACTION_SELECT_GROUP,
    ACTION_HIDE_GROUP,
    ACTION_OWN_RADIUS,
    ACTION_FLAT_BASE,
    ACTION_Z_UP,

    ACTION_LOCK_X,
    ACTION_LOCK_Y,
    ACTION_LOCK_Z,
    ACTION_SLIDE,
    ACTION_LOCK_SURFACE,
    ACTION_NEXT_VALUE,
    ACTION_CONFIRM,
    ACTION_CANCEL,

    ACTION_FRAME,
    ACTION_VIEW_FRONT,
    ACTION_VIEW_SIDE,
    ACTION_VIEW_TOP,
    ACTION_VIEW_OPPOSITE,
    ACTION_ORTHOGRAPHIC,
    ACTION_PROBE,

    // The editor hands the rest to the window.
    ACTION_COPY,
    ACTION_PASTE,
    ACTION_SLICE,
    ACTION_HEAT_MAP,
    ACTION_SKELETON,
    ACTION_JOIN,
    ACTION_REPAIR,
    ACTION_NEXT_CONTACT,
    ACTION_PREVIOUS_CONTACT,
    ACTION_PANEL,
    ACTION_HELP,
    ACTION_NEW,
    ACTION_OPEN,
    ACTION_ADD_FILE,
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_SCREENSHOT,
    ACTION_QUIT,
} Action;

// The keys of GROUP_MOVING work only during a gesture, and the others only between gestures.
typedef enum {
    GROUP_SELECT,
    GROUP_BUILD,
    GROUP_SHAPE,
    GROUP_POSE,
    GROUP_SCULPT,
    GROUP_PARTS,
    GROUP_MOVING,
    GROUP_VIEW,
    GROUP_INSPECT,
    GROUP_FILE
} Group;
enum { GROUP_COUNT = GROUP_FILE + 1 };

typedef struct {
    int key;
    unsigned modifiers;
} Chord;

typedef struct {
    Group group;
    Action action;
    const char *name;  // for a menu or a button; for a row with no action, what the mouse does
    const char *text;  // what it is for
    Chord chord, also; // either works
    bool repeats;      // while the key is held
} Binding;

extern const Binding bindings[];
extern const size_t binding_count;
extern const char *const group_titles[GROUP_COUNT];

// NULL when the key is not bound. Ctrl makes no difference during a gesture, where it is held to snap.
const Binding *binding_for_key(Chord chord, bool in_gesture);

// Every action but ACTION_NONE has a row.
const Binding *binding_for_action(Action action);

typedef struct {
    char text[32];
} BindingLabel;

// What to press: "Ctrl+Shift+Z", or "Right-drag".
BindingLabel binding_label(const Binding *binding);

// "also Backspace", or "" when there is no second key.
BindingLabel binding_alternative(const Binding *binding);
