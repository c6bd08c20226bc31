#include "hints.h"

#include "contact_join.h"

#include <assert.h>
#include <stdio.h>

static void add_mouse(Hints *hints, const char *input, const char *effect)
{
    assert(hints->count < HINT_MAX_ITEMS);
    hints->items[hints->count].input = binding_label(&(Binding){.name = input});
    hints->items[hints->count++].effect = effect;
}

static void add_key(Hints *hints, Action action, const char *effect)
{
    add_mouse(hints, binding_label(binding_for_action(action)).text, effect);
}

static void describe_transform(Hints *hints, const Editor *editor)
{
    static const char *const locks[] = {" along X", " along Y", " along Z", " along its line", ""};
    static const char *const turns[] = {" about X", " about Y", " about Z", "", ""};
    static const char *const snaps[] = {"", ", on the grid", ", on a node", ", on a segment", ", in line"};
    const Transform *transform = &editor->transform;
    bool rotates = transform->kind == TRANSFORM_ROTATE;
    (void)snprintf(hints->headline, sizeof hints->headline, "%s %s%.4g%s%s%s", transform_name(transform),
                   transform->kind == TRANSFORM_SCALE ? "×" : "", transform->amount, rotates ? "°" : "",
                   (rotates ? turns : locks)[transform->lock], snaps[transform->snap.kind]);

    if (transform->kind == TRANSFORM_RADIUS || transform->kind == TRANSFORM_SCALE)
        add_mouse(hints, "Right or up", "larger");
    add_mouse(hints, editor->button_down ? "Release" : "Click", "finish");
    add_mouse(hints, "Ctrl", "snap");
    if (transform_is_move(transform))
        add_key(hints, ACTION_SLIDE, "slide");
    if (transform->kind != TRANSFORM_RADIUS)
        add_mouse(hints, "X Y Z", "lock");
    add_key(hints, ACTION_CANCEL, "cancel");
}

static void describe_selection(Hints *hints, const EditSession *session)
{
    if (selection_only_segment(&session->selection, session->scene) != NO_INDEX) {
        add_key(hints, ACTION_SPLIT, "split");
        add_key(hints, ACTION_DELETE, "remove");
    } else if (session->selection.nodes.count == 1) {
        add_key(hints, ACTION_EXTRUDE, "extrude");
        add_key(hints, ACTION_RADIUS, "radius");
        add_key(hints, ACTION_CONNECT, "connect");
    } else if (session->selection.nodes.count == 2) {
        add_key(hints, ACTION_CONNECT, "connect");
        add_key(hints, ACTION_MERGE, "merge");
    } else if (session->selection.nodes.count > 2) {
        add_key(hints, ACTION_MOVE, "move");
        add_key(hints, ACTION_ROTATE, "rotate");
        add_key(hints, ACTION_SCALE, "scale");
    }
}

static void describe_idle(Hints *hints, const Editor *editor)
{
    PickKind over = editor->hover.kind;
    if (editor->session.scene->node_count == 0)
        add_mouse(hints, "Double-click", "add the first node");
    if (editor->probe.hovered)
        add_mouse(hints, "Drag", "move the probe");
    else if (editor->planes.hovered != NO_INDEX)
        add_mouse(hints, "Drag", "slide the plane");
    else if (editor->latest.modifiers & WITH_SHIFT)
        add_mouse(hints, "Drag", "pan");
    else
        add_mouse(hints, "Drag",
                  over == PICK_NOTHING ? "orbit"
                  : over == PICK_NODE  ? "move the node"
                                       : "move the segment");
    if (over != PICK_NOTHING)
        add_mouse(hints, "Click", editor->latest.modifiers & WITH_SHIFT ? "add or take out" : "select");
    describe_selection(hints, &editor->session);
    const Contact *contact = over != PICK_NOTHING ? contact_under_cursor(editor, CONTACT_NEAR) : NULL;
    if (contact && contact->kind > CONTACT_CROSS)
        add_key(hints, ACTION_JOIN, "join here");
    if (contact && contact->kind <= CONTACT_CROSS)
        add_mouse(hints, "Double-click", "join here");
    else if (over != PICK_NODE && editor->session.scene->node_count > 0)
        add_mouse(hints, "Double-click", over == PICK_SEGMENT ? "split here" : "add a node");
    if (over == PICK_NOTHING) {
        add_mouse(hints, "Right-drag", "pan");
        add_mouse(hints, "Wheel", "zoom");
    }
    add_key(hints, ACTION_HELP, "all controls");
}

Hints hints_of(const Editor *editor)
{
    Hints hints = {0};
    switch (editor->mode) {
    case MODE_IDLE:
    case MODE_PRESSED:
        describe_idle(&hints, editor);
        break;
    case MODE_TRANSFORM:
        describe_transform(&hints, editor);
        break;
    case MODE_ORBIT:
    case MODE_PAN:
    case MODE_PROBE:
        add_mouse(&hints, "Drag",
                  editor->mode == MODE_ORBIT ? "orbit"
                  : editor->mode == MODE_PAN ? "pan"
                                             : "move the probe");
        break;
    case MODE_PLANE:
        add_mouse(&hints, "Drag", "slide the plane");
        add_mouse(&hints, "Ctrl", "snap");
        add_key(&hints, ACTION_CANCEL, "cancel");
        break;
    case MODE_BOX_READY:
    case MODE_BOX:
        add_mouse(&hints, "Drag", "select in a box");
        add_mouse(&hints, "Shift", "add to the selection");
        add_key(&hints, ACTION_CANCEL, "cancel");
        break;
    case MODE_TARGET:
        add_mouse(&hints, "Click",
                  editor->pending == ACTION_MERGE ? "the node to merge into" : "the node to connect to");
        add_mouse(&hints, "Wheel", "zoom");
        add_key(&hints, ACTION_CANCEL, "cancel");
        break;
    }
    return hints;
}
