#include "viewer/input/hints.h"

#include "viewer/animation/posing.h"
#include "viewer/commands/contact_join.h"

#include <assert.h>
#include <stdio.h>

static void add_mouse(Hints *hints, const char *input, const char *effect)
{
    assert(hints->count < HINT_MAX_ITEMS);
    hints->items[hints->count].input = binding_label(&(Binding){.name = input});
    hints->items[hints->count++].effect = effect;
}

void hints_add(Hints *hints, const char *input, const char *effect)
{
    add_mouse(hints, input, effect);
}

static void add_key(Hints *hints, Action action, const char *effect)
{
    add_mouse(hints, binding_label(binding_for_action(action)).text, effect);
}

// What has been typed, with a caret where the keys go, or else the value that the mouse gives.
static Message value_text(const TypedValue *typed, bool takes_keys, double value)
{
    return typed->text[0] ? message_format("%s%s", typed->text, takes_keys ? "|" : "") : message_format("%.4g", value);
}

static Message transform_headline(const Transform *transform)
{
    static const char *const locks[] = {[LOCK_X] = " along X",
                                        [LOCK_Y] = " along Y",
                                        [LOCK_Z] = " along Z",
                                        [LOCK_LINE] = " along its line",
                                        [LOCK_SURFACE] = " over the surface",
                                        [LOCK_NONE] = ""};
    static const char *const turns[] = {[LOCK_X] = " about X", [LOCK_Y] = " about Y", [LOCK_Z] = " about Z",
                                        [LOCK_LINE] = "",      [LOCK_SURFACE] = "",   [LOCK_NONE] = ""};
    static const char *const snaps[] = {[SNAP_NONE] = "",
                                        [SNAP_GRID] = ", on the grid",
                                        [SNAP_NODE] = ", on a node",
                                        [SNAP_SEGMENT] = ", on a segment",
                                        [SNAP_LINE] = ", in line",
                                        [SNAP_GROUND] = ", on the ground"};
    TransformKind kind = transform->kind;
    if (kind == TRANSFORM_PLACE && !transform->typed.given)
        return message_format("Place%s", transform->lock == LOCK_SURFACE ? " on the surface" : locks[transform->lock]);
    if (transform->held_back && transform_is_move(transform))
        return message_format("%s 0: the mirror keeps this on X = 0", transform_name(transform));
    if (drag_set_is_locked(&transform->drag_set))
        return message_format("%s: a hidden group holds some of this in place", transform_name(transform));
    bool spans = transform_is_spanning_arc(transform), is_curve = transform_has(transform, CURVES);
    bool is_angle = kind == TRANSFORM_ROTATE || kind == TRANSFORM_REPEAT_AROUND || spans;
    bool is_round = transform_goes_round(transform);
    Message lead = message_format("%s", kind == TRANSFORM_FILLET ? "to radius " : "");
    if (transform_is_pattern(transform))
        lead = message_format(is_curve ? "of %s nodes, %s" : "×%s, %s",
                              value_text(&transform->typed_count, transform->types_count, transform->count).text,
                              spans      ? ""
                              : is_curve ? "radius "
                                         : "every ");
    return message_format(
        "%s %s%s%s%s%s", transform_name(transform), kind == TRANSFORM_SCALE ? "×" : lead.text,
        value_text(&transform->typed, !transform->types_count, transform->amount).text, is_angle ? "°" : "",
        transform->held_back ? " about X, as the mirror is on" : (is_round ? turns : locks)[transform->lock],
        snaps[transform->snap.kind]);
}

static void describe_transform(Hints *hints, const Editor *editor)
{
    const Transform *transform = &editor->transform;
    TransformKind kind = transform->kind;
    Error problem;
    hints->is_problem = !transform_check_typed(transform, &problem);
    (void)snprintf(hints->headline, sizeof hints->headline, "%.*s", (int)sizeof hints->headline - 1,
                   hints->is_problem ? problem.text : transform_headline(transform).text);
    if (hints->is_problem) {
        add_mouse(hints, "Backspace", "erase");
        if (transform_is_pattern(transform))
            add_key(hints, ACTION_NEXT_VALUE, transform->types_count ? "type the size" : "type the count");
        add_key(hints, ACTION_CANCEL, "cancel");
        return;
    }
    if (kind == TRANSFORM_RADIUS || kind == TRANSFORM_SCALE || kind == TRANSFORM_FILLET)
        add_mouse(hints, "Right or up", "larger");
    add_mouse(hints, editor->button_down ? "Release" : "Click", "finish");
    if (kind == TRANSFORM_EXTRUDE)
        add_mouse(hints, "Double-click", "carry on");
    if (transform_is_pattern(transform)) {
        add_mouse(hints, "Wheel", "count");
        add_key(hints, ACTION_NEXT_VALUE, transform->types_count ? "type the size" : "type the count");
    } else if (transform_has(transform, MAKES_NODES)) {
        add_mouse(hints, "Wheel", "thickness");
    } else if (transform_is_soft(transform, &editor->session)) {
        add_mouse(hints, "Wheel", "falloff");
    } else if (kind == TRANSFORM_POSE && (transform->pose.can_pass_more || transform->count > 0)) {
        add_mouse(hints, "Wheel", "bend further up");
    }
    if (kind != TRANSFORM_PLACE)
        add_mouse(hints, "Ctrl", transform->has_ground && transform_is_move(transform) ? "snap, or stand" : "snap");
    if (transform_has(transform, SLIDES)) {
        add_key(hints, ACTION_SLIDE, "slide");
        add_key(hints, ACTION_LOCK_SURFACE, "surface");
    }
    if (kind != TRANSFORM_RADIUS && kind != TRANSFORM_PLACE && kind != TRANSFORM_FILLET)
        add_mouse(hints, "X Y Z", "lock");
    add_key(hints, ACTION_CANCEL, "cancel");
}

static void describe_selection(Hints *hints, const EditSession *session)
{
    const Selection *selection = &session->selection;
    if (selection->faces.count > 0) {
        add_key(hints, ACTION_RADIUS, "thickness");
        add_key(hints, ACTION_SPLIT, "split");
        add_key(hints, ACTION_DELETE, "remove");
    } else if (selection_is_side(selection, session->scene)) {
        add_key(hints, ACTION_EXTRUDE, "extrude");
        add_key(hints, ACTION_SPLIT, "split");
    } else if (selection_only_segment(&session->selection, session->scene) != NO_INDEX) {
        add_key(hints, ACTION_SPLIT, "split");
        add_key(hints, ACTION_DELETE, "remove");
    } else if (session->selection.nodes.count == 1) {
        add_key(hints, ACTION_EXTRUDE, "extrude");
        add_key(hints, ACTION_RADIUS, "radius");
        add_key(hints, ACTION_ROTATE, "swing");
        add_key(hints, ACTION_CONNECT, "connect");
    } else if (session->selection.nodes.count == 2) {
        add_key(hints, ACTION_CONNECT, "connect");
        add_key(hints, ACTION_MERGE, "merge");
    } else if (session->selection.nodes.count > 2) {
        add_key(hints, ACTION_MOVE, "move");
        add_key(hints, ACTION_ROTATE, "rotate");
        add_key(hints, ACTION_SCALE, "scale");
        add_key(hints, ACTION_FILL, "fill");
    }
}

static void describe_pose(Hints *hints, const Editor *editor)
{
    bool is_over = editor->hover.kind != PICK_NOTHING;
    add_mouse(hints, "Drag", !is_over ? "orbit" : editor->session.posing ? "pose" : "stretch");
    if (editor->session.selection.nodes.count > 0) {
        add_key(hints, ACTION_ROTATE, "swing");
        add_key(hints, ACTION_PIN, "pin");
        add_key(hints, ACTION_RESET_POSE, "reset");
    } else if (is_over) {
        add_mouse(hints, "Click", "select");
    }
    add_mouse(hints, ", .", editor->posing.stance.kind == STANCE_CLIP ? "other keys" : "other poses");
    add_key(hints, ACTION_SHOW_MODEL, "back to the model");
    add_key(hints, ACTION_HELP, "all controls");
}

static void describe_sketch(Hints *hints, const Editor *editor)
{
    bool paints = editor_has_brush(editor);
    (void)snprintf(hints->headline, sizeof hints->headline, "%s", paints ? "Brush" : "Sketch");
    if (editor->mode == MODE_SKETCH) {
        add_mouse(hints, "Release", "finish");
        add_mouse(hints, "Wheel", "size");
        if (!paints)
            add_key(hints, ACTION_LOCK_SURFACE, editor->sketch.on_surface ? "in the plane" : "on the surface");
        add_key(hints, ACTION_CANCEL, "cancel");
        return;
    }
    add_mouse(hints, "Drag", paints ? "paint" : editor->hover.kind == PICK_NODE ? "draw from the node" : "draw");
    add_mouse(hints, "Shift-wheel", "size");
    add_mouse(hints, "Right-drag", "orbit");
    if (paints) {
        add_key(hints, ACTION_EYEDROPPER, "eyedropper");
    } else if (editor->session.selection.nodes.count > 2) {
        add_key(hints, ACTION_SMOOTH, "smooth");
        add_key(hints, ACTION_FILL, "fill");
    }
    add_key(hints, ACTION_DESELECT, "done");
}

static void describe_idle(Hints *hints, const Editor *editor)
{
    if (posing_clip(editor))
        add_key(hints, ACTION_PLAY, editor->posing.playing ? "pause" : "play");
    if (editor_is_posed(editor)) {
        describe_pose(hints, editor);
        return;
    }
    PickKind over = editor->hover.kind;
    ReferencePart part =
        reference_tool_pick(&editor->reference, editor->session.scene, &editor->view, editor->latest.cursor);
    if (editor->session.scene->node_count == 0) {
        add_mouse(hints, "Double-click", "add the first node");
        add_key(hints, ACTION_SKETCH, "sketch");
    }
    if (editor->probe.hovered)
        add_mouse(hints, "Drag", "move the probe");
    else if (editor->planes.hovered != NO_INDEX)
        add_mouse(hints, "Drag", "slide the plane");
    else if (editor->latest.modifiers & WITH_SHIFT)
        add_mouse(hints, "Drag", "pan");
    else if (part < REFERENCE_CORNERS || (part == REFERENCE_INSIDE && over == PICK_NOTHING))
        add_mouse(hints, "Drag", part == REFERENCE_INSIDE ? "move the picture" : "resize the picture");
    else
        add_mouse(hints, "Drag",
                  over == PICK_NOTHING     ? "orbit"
                  : editor->session.posing ? "pose"
                  : over == PICK_NODE      ? "move the node"
                  : over == PICK_FACE      ? "move the face"
                  : over == PICK_SIDE      ? "move the side"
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
        add_mouse(hints, "Double-click", over != PICK_NOTHING ? "split here" : "add a node");
    else if (over == PICK_NODE && !editor->session.posing)
        add_mouse(hints, "Double-click", "extrude");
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
        (editor->sketch.on ? describe_sketch : describe_idle)(&hints, editor);
        break;
    case MODE_SKETCH:
        describe_sketch(&hints, editor);
        break;
    case MODE_EYEDROPPER:
        add_mouse(&hints, "Click", "the colour to take");
        add_mouse(&hints, "Wheel", "zoom");
        add_key(&hints, ACTION_CANCEL, "cancel");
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
    case MODE_REFERENCE:
        add_mouse(&hints, "Drag",
                  editor->reference.held == REFERENCE_INSIDE ? "move the picture" : "resize the picture");
        add_key(&hints, ACTION_CANCEL, "cancel");
        break;
    case MODE_PLANE:
        add_mouse(&hints, "Drag", "slide the plane");
        add_mouse(&hints, "Ctrl", "snap");
        add_key(&hints, ACTION_CANCEL, "cancel");
        break;
    case MODE_ARMED:
        (void)snprintf(hints.headline, sizeof hints.headline, "%s", binding_for_action(editor->pending)->name);
        add_mouse(&hints, "Drag", "begin");
        add_mouse(&hints, "Digits", "type the amount");
        add_mouse(&hints, "X Y Z", "lock");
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
