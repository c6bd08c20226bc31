// The editor's state, without its window: the scene, the selection, the view and the gesture under way.
// input/gestures.h and commands/actions.h change it.
#pragma once

#include "contact/contacts.h"
#include "viewer/animation/posing_state.h"
#include "viewer/commands/action.h"
#include "viewer/commands/plane_tool.h"
#include "viewer/files/warning_log.h"
#include "viewer/input/finger_state.h"
#include "viewer/input/upright_view.h"
#include "viewer/reference/reference_tool.h"
#include "viewer/tool_settings.h"
#include "viewer/tools/paint_box.h"
#include "viewer/tools/sketch_tool.h"
#include "viewer/tools/smooth_tool.h"
#include "viewer/transform/transform.h"

typedef enum {
    MODE_IDLE,
    MODE_PRESSED, // a button is down, and it is too early to tell a click from a drag
    MODE_ORBIT,
    MODE_PAN,
    MODE_BOX_READY,
    MODE_BOX,
    MODE_TRANSFORM,
    MODE_ARMED,      // a gesture has been chosen from a menu, and starts at the next press or key
    MODE_TARGET,     // waiting for a click on the node to connect to or merge into
    MODE_REFERENCE,  // moving or resizing a reference picture
    MODE_PROBE,      // dragging the probe
    MODE_PLANE,      // sliding a plane
    MODE_SKETCH,     // drawing a stroke
    MODE_EYEDROPPER, // waiting for a click on the colour to take
} Mode;

typedef struct {
    Input input;
    Pick pick;
    int clicks;     // its number in a burst: 2 for the second of a double-click
    bool was_armed; // it started a gesture that a menu had chosen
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
typedef struct Editor {
    EditSession session; // what shows: the model, or a posed copy of it
    Posing posing;
    Viewport view;
    ReferenceTool reference;
    UprightView upright;
    Probe probe;
    PlaneTool planes;
    SketchTool sketch;
    SmoothTool smooth;
    PaintBox paints;
    ToolSettings tools;
    Notice notice;
    WarningLog warnings;

    Input latest; // for the cursor, the modifiers and the time
    Finger finger;
    bool cursor_in_view;
    bool opens_with_note; // as an example does
    Pick hover;

    // Borrowed from the contact tour, and valid while the scene's journal is at that revision. May be NULL.
    const ContactList *contacts;
    uint64_t contacts_revision;
    bool markers_hidden;

    Mode mode;
    bool button_down; // the mode ends when the button of `press` is released
    Press press;
    Press last_click;        // which the next press may continue into a burst; zeroed when there is none
    bool letter_was_command; // the last event was such a key, so the character that follows it is not typed
    Transform transform;
    Action pending; // for MODE_TARGET and MODE_ARMED
} Editor;

// Whether a pose or a clip shows in place of the model (see animation/posing.h).
static inline bool editor_is_posed(const Editor *editor)
{
    return editor->posing.model.scene != NULL;
}

// The session of the model, whatever shows. It has the poses and the history, and is what is saved.
#define editor_model(editor) (editor_is_posed(editor) ? &(editor)->posing.model : &(editor)->session)

// Takes ownership of the scene, even on failure, which leaves the editor as it was. Refuses a blend over the budget.
bool editor_open(Editor *editor, Scene *scene, Error *error);
// The same in two steps. The first is slow, and may run on any thread. The second takes ownership of the session.
bool editor_prepare(EditSession *session, Scene *scene, Error *error);
void editor_adopt(Editor *editor, EditSession session);
void editor_release(Editor *editor);

// Looks from the scene's own viewpoint, or else frames it. Either way the scene is clear of the panels, and of the
// timeline if it has a clip.
void editor_start_view(Editor *editor);

// Cancels any gesture.
void editor_interrupt(Editor *editor);

// Brings the shape, the hover and the view up to date. Call it after each input, action, interruption or edit of the
// session. After a failure (out of memory), call nothing else here until it has succeeded.
bool editor_refresh(Editor *editor, Error *error);

// Updates only the probe's segment, and whether the cursor is on the probe.
void editor_refresh_probe(Editor *editor);

// With nothing selected, selects what the cursor is over. False if that is nothing too, after telling the user that the
// command called `name` needs a selection.
bool editor_need_selection(Editor *editor, const char *name);

// Whether a drag paints.
static inline bool editor_has_brush(const Editor *editor)
{
    return editor->sketch.on && sketch_tool_paints(&editor->session);
}

// Chooses a plane in place of the selection: Delete must never be in doubt between them.
void editor_choose_plane(Editor *editor, uint32_t plane);

// Ends the session's open step, and tells the user if it failed.
void editor_commit(Editor *editor, const char *name);

// Why something did not move, for editor_say.
#define HELD_BY_MIRROR "The mirror keeps that on X = 0: turn it off to move it"
#define HELD_BY_HIDDEN_GROUP "A hidden group holds that in place: show it first"

void editor_say(Editor *editor, const char *format, ...) PRINTF_LIKE(2);
void editor_clear_notice(Editor *editor);
void editor_complain(Editor *editor, const char *format, ...) PRINTF_LIKE(2);
