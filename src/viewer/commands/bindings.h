// The rows of command_table.h as an array, and the ways to look one up.
#pragma once

#include "viewer/commands/action.h"
#include "viewer/input/input.h"
#include "viewer/transform/transform_state.h"

// A heading of the help overlay and of docs/controls.md. The rows of one topic stand together in the table.
typedef enum {
    TOPIC_SELECT,
    TOPIC_BUILD,
    TOPIC_SHAPE,
    TOPIC_POSE,
    TOPIC_ANIMATE,
    TOPIC_SCULPT,
    TOPIC_DRAW,
    TOPIC_GROUPS,
    TOPIC_GESTURE,
    TOPIC_VIEW,
    TOPIC_INSPECT,
    TOPIC_FILE,
    TOPIC_COUNT
} Topic;

typedef enum { MENU_NONE, MENU_FILE, MENU_EDIT, MENU_SCULPT, MENU_POSE, MENU_PARTS, MENU_VIEW } Menu;
enum { MENU_MAX_BLOCKS = 6 };

// A menu shows its blocks from 1 up with a line between them, and the rows of a block in the table's order.
typedef struct {
    Menu menu;
    int block;
} MenuPlace;

typedef struct {
    int key;
    unsigned modifiers;
} Chord;

enum {
    NEEDS_SELECTION = 1 << 0, // with nothing selected, it takes what the cursor is over or does not run
    COMMITS = 1 << 1,         // what its function edits becomes one step of undo, under the row's name
    REPEATS = 1 << 2,         // while its key is held
    FOLLOWS_TRAVEL = 1 << 3,  // a gesture measured from where it starts, so from a menu it waits for a press or a key
    DURING_GESTURE = 1 << 4,  // its key works only during a gesture; other keys work only between gestures
    ANY_TIME = 1 << 5,        // its key works during a gesture too
    DESKTOP_ONLY = 1 << 6,    // the web page leaves it out
    IN_POSES = 1 << 7,        // it works while a pose shows, unlike the rest of its topic
    MODEL_ONLY = 1 << 8,      // it does not, unlike the rest of its topic
};

typedef struct {
    Action action;
    TransformKind transform; // what a row with neither function starts
    void (*run)(struct Editor *editor);
    void (*run_in_app)(struct App *app);

    Topic topic;
    const char *name;  // in a menu or on a button; for a MOUSE row, the input
    const char *text;  // in the help and the manual; NULL leaves the row out of them
    Chord chord, also; // either works
    MenuPlace menu;
    unsigned flags;
    Action lends_key_to;                    // the key runs that command instead, whenever that is enabled
    bool (*enabled)(const struct App *app); // in a menu; NULL means always
    bool (*checked)(const struct App *app); // NULL means never
} Binding;

extern const Binding bindings[];
extern const size_t binding_count;
extern const char *const topic_titles[TOPIC_COUNT];

// NULL when the key is not bound. Modifiers make no difference during a gesture, where Ctrl is held to snap.
const Binding *binding_for_key(Chord chord, bool in_gesture);

// Every action but ACTION_NONE has a row.
const Binding *binding_for_action(Action action);

// Whether this platform has the command, whether it can be chosen now, and whether its menu item has a tick.
bool binding_is_offered(const Binding *binding);
bool binding_is_enabled(const Binding *binding, const struct App *app);
bool binding_is_checked(const Binding *binding, const struct App *app);

// Whether it can be used while a pose or a clip shows. What changes the model cannot.
bool binding_works_in_poses(const Binding *binding);

typedef struct {
    char text[32];
} BindingLabel;

// What to press: "Ctrl+Shift+Z", or "Right-drag". Empty for a command with no key.
BindingLabel binding_label(const Binding *binding);

// "also Backspace", or "" when there is no second key.
BindingLabel binding_alternative(const Binding *binding);
