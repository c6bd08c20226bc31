#include "viewer/commands/bindings.h"

#include "base/allocate.h"
#include "base/os/platform.h"

#include <assert.h>
#include <stdio.h>

const char *const group_titles[GROUP_COUNT] = {"Select",          "Build",        "Shape", "Pose",    "Sculpt",
                                               "Groups and cuts", "While moving", "View",  "Inspect", "File"};

const Binding bindings[] = {
    {GROUP_SELECT, .name = "Click", "Select a node or a segment"},
    {GROUP_SELECT, .name = "Shift-click", "Add it, or take it out"},
    {GROUP_SELECT, ACTION_BOX, "Select in a box", "Select in a box: drag it next", .chord = {'B', 0}},
    {GROUP_SELECT, ACTION_SELECT_CONNECTED, "Select connected", "Select all that is connected", .chord = {'L', 0}},
    {GROUP_SELECT, ACTION_SELECT_ALL, "Select all", "Select all", .chord = {'A', WITH_CTRL}},
    {GROUP_SELECT, ACTION_DESELECT, "Select nothing", "Select nothing", .chord = {KEY_ESCAPE, 0}},

    {GROUP_BUILD, .name = "Double-click", "Add, extrude, split or join there"},
    {GROUP_BUILD, ACTION_EXTRUDE, "Extrude", "Extrude a new segment", .chord = {'E', 0}},
    {GROUP_BUILD, ACTION_SPLIT, "Split", "Split, keeping the shape", .chord = {'I', 0}},
    {GROUP_BUILD, ACTION_CONNECT, "Connect", "Connect nodes", .chord = {'C', 0}},
    {GROUP_BUILD, ACTION_MERGE, "Merge", "Merge into the last node picked", .chord = {'M', 0}},
    {GROUP_BUILD, ACTION_DELETE, "Delete", "Remove", .chord = {KEY_DELETE, 0}, {KEY_BACKSPACE, 0}},
    {GROUP_BUILD, ACTION_DUPLICATE, "Duplicate", "Duplicate", .chord = {'D', 0}, {'D', WITH_SHIFT}},
    {GROUP_BUILD, ACTION_COPY, "Copy", "Copy, as .seg text", .chord = {'C', WITH_CTRL}},
    {GROUP_BUILD, ACTION_PASTE, "Paste", "Paste", .chord = {'V', WITH_CTRL}},
    {GROUP_BUILD, ACTION_MIRROR, "Mirror", "Mirror every edit across X = 0", .chord = {'M', WITH_SHIFT}},
    {GROUP_BUILD, ACTION_UNDO, "Undo", "Undo", .chord = {'Z', WITH_CTRL}, .repeats = true},
    {GROUP_BUILD, ACTION_REDO, "Redo", "Redo", .chord = {'Z', WITH_CTRL | WITH_SHIFT}, {'Y', WITH_CTRL}, true},

    {GROUP_SHAPE, .name = "Drag", "Move a node or a segment"},
    {GROUP_SHAPE, ACTION_MOVE, "Move", "Move the selection", .chord = {'G', 0}},
    {GROUP_SHAPE, ACTION_ROTATE, "Rotate", "Rotate it, or swing a limb", .chord = {'O', 0}},
    {GROUP_SHAPE, ACTION_SCALE, "Scale", "Scale it", .chord = {'S', 0}},
    {GROUP_SHAPE, ACTION_RADIUS, "Radius", "Set its radius with the mouse", .chord = {'R', 0}},
    {GROUP_SHAPE, ACTION_THINNER, "Thinner", "Make it thinner", .chord = {'<', 0}, .repeats = true},
    {GROUP_SHAPE, ACTION_THICKER, "Thicker", "Make it thicker", .chord = {'>', 0}, .repeats = true},

    {GROUP_POSE, ACTION_POSE_MODE, "Pose mode", "Pose mode: a drag bends limbs", .chord = {'P', WITH_SHIFT}},
    {GROUP_POSE, ACTION_SOFT, "Soft selection", "Soft selection: neighbours follow", .chord = {'O', WITH_SHIFT}},
    {GROUP_POSE, ACTION_SELECT_LIMB, "Select the limb", "Select a node's limb", .chord = {'L', WITH_SHIFT}},
    {GROUP_POSE, ACTION_SELECT_PATH, "Select the path", "Select the path between nodes", .chord = {'L', WITH_CTRL}},
    {GROUP_POSE, ACTION_PIN, "Pin", "Pin or unpin a node", .chord = {'P', WITH_CTRL}},
    {GROUP_POSE, ACTION_SET_ROOT, "Set the root", "Make a node the root", .chord = {'R', WITH_CTRL}},

    {GROUP_SCULPT, ACTION_SMOOTH, "Smooth", "Smooth a chain into a curve", .chord = {'S', WITH_SHIFT}},
    {GROUP_SCULPT, ACTION_RELAX, "Relax", "Relax: even a chain out", .chord = {'E', WITH_SHIFT}, .repeats = true},
    {GROUP_SCULPT, ACTION_DISSOLVE, "Dissolve", "Dissolve a node", .chord = {'X', 0}},
    {GROUP_SCULPT, ACTION_PLACE, "Add on the surface", "Add a node on the surface", .chord = {'A', 0}},
    {GROUP_SCULPT, ACTION_OVER_SURFACE, "Slide over the surface", "Slide over the surface", .chord = {'V', 0}},
    {GROUP_SCULPT, ACTION_RING, "Ring", "Add a ring", .chord = {'A', WITH_SHIFT}},
    {GROUP_SCULPT, ACTION_ARC, "Arc", "Add an arc", .chord = {'A', WITH_CTRL | WITH_SHIFT}},
    {GROUP_SCULPT, ACTION_REPEAT, "Repeat in a line", "Repeat along a line", .chord = {'D', WITH_CTRL}},
    {GROUP_SCULPT, ACTION_REPEAT_AROUND, "Repeat around", "Repeat about an axis",
     .chord = {'D', WITH_CTRL | WITH_SHIFT}},
    {GROUP_SCULPT, ACTION_SYMMETRIZE, "Symmetrize", "Symmetrize about X = 0", .chord = {'Y', WITH_SHIFT}},
    {GROUP_SCULPT, ACTION_FLIP, "Flip", "Flip across X = 0", .chord = {'F', WITH_SHIFT}},

    {GROUP_PARTS, ACTION_GROUP, "Group", "Make a group of the selection", .chord = {'G', WITH_CTRL}},
    {GROUP_PARTS, ACTION_CUT, "Make a cut", "Turn it into a cut", .chord = {'X', WITH_SHIFT}},
    {GROUP_PARTS, ACTION_CRISP, "Make crisp", "Turn it into a crisp part", .chord = {'C', WITH_SHIFT}},
    {GROUP_PARTS, ACTION_OWN_RADIUS, "Own radius", "Give a segment its own radius", .chord = {'R', WITH_SHIFT}},
    {GROUP_PARTS, ACTION_SELECT_GROUP, "Select the group", "Select the active group", .chord = {'G', WITH_SHIFT}},
    {GROUP_PARTS, ACTION_HIDE_GROUP, "Hide the group", "Hide or show it", .chord = {'H', WITH_SHIFT}},
    {GROUP_PARTS, ACTION_FLAT_BASE, "Flat base", "Add a flat base", .chord = {'B', WITH_SHIFT}},
    {GROUP_PARTS, ACTION_Z_UP, "Z is up", "Take Z or Y as up", .chord = {'U', WITH_SHIFT}},

    {GROUP_MOVING, ACTION_LOCK_X, "Lock X", "Keep to the X axis", .chord = {'X', 0}},
    {GROUP_MOVING, ACTION_LOCK_Y, "Lock Y", "Keep to the Y axis", .chord = {'Y', 0}},
    {GROUP_MOVING, ACTION_LOCK_Z, "Lock Z", "Keep to the Z axis", .chord = {'Z', 0}},
    {GROUP_MOVING, ACTION_SLIDE, "Slide", "Slide along the segment's line", .chord = {'T', 0}},
    {GROUP_MOVING, ACTION_LOCK_SURFACE, "Surface", "Keep to the surface", .chord = {'V', 0}},
    {GROUP_MOVING, .name = "Digits", "Type the amount"},
    {GROUP_MOVING, ACTION_NEXT_VALUE, "Next value", "Type a pattern's size, or count", .chord = {KEY_TAB, 0}},
    {GROUP_MOVING, .name = "Wheel", "Set a thickness, count or reach"},
    {GROUP_MOVING, .name = "Hold Ctrl", "Snap to nodes, lines or a grid"},
    {GROUP_MOVING, ACTION_CONFIRM, "Confirm", "Finish, as a click does", .chord = {KEY_ENTER, 0}},
    {GROUP_MOVING, ACTION_CANCEL, "Cancel", "Cancel, as a right-click does", .chord = {KEY_ESCAPE, 0}},

    {GROUP_VIEW, .name = "Drag backdrop", "Orbit; so does a middle-drag"},
    {GROUP_VIEW, .name = "Right-drag", "Pan; so does a Shift-drag"},
    {GROUP_VIEW, .name = "Wheel", "Zoom toward the cursor"},
    {GROUP_VIEW, ACTION_FRAME, "Frame", "Frame the selection, or all", .chord = {'F', 0}},
    {GROUP_VIEW, ACTION_VIEW_FRONT, "Front", "Look from the front", .chord = {'1', 0}},
    {GROUP_VIEW, ACTION_VIEW_SIDE, "Side", "Look along X, from the side", .chord = {'3', 0}},
    {GROUP_VIEW, ACTION_VIEW_TOP, "Top", "Look from the top", .chord = {'7', 0}},
    {GROUP_VIEW, ACTION_VIEW_OPPOSITE, "Opposite", "Look from the opposite side", .chord = {'9', 0}},
    {GROUP_VIEW, ACTION_ORTHOGRAPHIC, "Orthographic", "Orthographic or perspective", .chord = {'5', 0}},

    {GROUP_INSPECT, ACTION_NEXT_CONTACT, "Next", "Fly to the next contact or gap", .chord = {'N', 0}},
    {GROUP_INSPECT, ACTION_PREVIOUS_CONTACT, "Previous", "Fly to the previous one", .chord = {'N', WITH_SHIFT}},
    {GROUP_INSPECT, ACTION_JOIN, "Join here", "Join the segments at a contact", .chord = {'J', 0}},
    {GROUP_INSPECT, ACTION_REPAIR, "Repair all", "Join all that cross or overlap", .chord = {'J', WITH_SHIFT}},
    {GROUP_INSPECT, ACTION_PROBE, "Probe", "Probe the distance to a segment", .chord = {'P', 0}},
    {GROUP_INSPECT, ACTION_SKELETON, "Skeleton", "Show the segments as lines", .chord = {'W', 0}},
    {GROUP_INSPECT, ACTION_SLICE, "Slice", "Slice through the field", .chord = {'K', 0}},
    {GROUP_INSPECT, ACTION_HEAT_MAP, "Heat map", "Heat map of march steps", .chord = {'H', 0}},
    {GROUP_INSPECT, ACTION_PANEL, "Panel", "Hide or show the panel", .chord = {KEY_TAB, 0}},
    {GROUP_INSPECT, ACTION_HELP, "All controls", "Show all controls", .chord = {'?', 0}, {KEY_F1, 0}},

    {GROUP_FILE, ACTION_NEW, "New", "Start an empty scene", .chord = {'N', WITH_CTRL}},
    {GROUP_FILE, ACTION_OPEN, "Open...", "Open; or drop files here", .chord = {'O', WITH_CTRL}},
    {GROUP_FILE, ACTION_ADD_FILE, "Add...", "Add a file, as a group", .chord = {'O', WITH_CTRL | WITH_SHIFT}},
    {GROUP_FILE, ACTION_SAVE, "Save", "Save", .chord = {'S', WITH_CTRL}},
    {GROUP_FILE, ACTION_SAVE_AS, "Save As...", "Save under another name", .chord = {'S', WITH_CTRL | WITH_SHIFT}},
    {GROUP_FILE, ACTION_SCREENSHOT, "Screenshot...", "Save the picture as a PNG", .chord = {KEY_F12, 0}},
    {GROUP_FILE, ACTION_QUIT, "Quit", "Quit", .chord = {'Q', WITH_CTRL}},
};

const size_t binding_count = COUNT_OF(bindings);

static bool same_chord(Chord a, Chord b)
{
    return a.key != 0 && a.key == b.key && a.modifiers == b.modifiers;
}

const Binding *binding_for_key(Chord chord, bool in_gesture)
{
    if (in_gesture)
        chord.modifiers = 0;
    for (const Binding *row = bindings; row < bindings + binding_count; row++)
        if ((row->group == GROUP_MOVING) == in_gesture &&
            (same_chord(row->chord, chord) || same_chord(row->also, chord)))
            return row;
    return NULL;
}

const Binding *binding_for_action(Action action)
{
    const Binding *row = bindings;
    while (row->action != action && row + 1 < bindings + binding_count)
        row++;
    assert(row->action == action);
    return row;
}

BindingLabel binding_label(const Binding *binding)
{
#ifdef __APPLE__
    const char *ctrl = "Cmd+";
#else
    const char *ctrl = "Ctrl+";
#endif
    static const char *const named_keys[] = {"Esc", "Enter", "Tab", "Delete", "Backspace", "F1", "F12"};
    Chord chord = binding->chord;
    const char character[] = {(char)chord.key, '\0'};
    const char *key = chord.key >= KEY_ESCAPE ? named_keys[chord.key - KEY_ESCAPE] : character;
    // A browser keeps these for itself; web/page/input.js takes the others in their place.
    if (platform_is_browser() && (chord.key == 'N' || chord.key == 'L' || chord.key == 'R'))
        ctrl = "Alt+";
    if (platform_is_browser() && chord.key == KEY_F12)
        key = "F2";
    BindingLabel label;
    (void)snprintf(label.text, sizeof label.text, "%s%s%s", chord.modifiers & WITH_CTRL ? ctrl : "",
                   chord.modifiers & WITH_SHIFT ? "Shift+" : "", chord.key ? key : binding->name);
    return label;
}

BindingLabel binding_alternative(const Binding *binding)
{
    BindingLabel label = {""};
    if (binding->also.key)
        (void)snprintf(label.text, sizeof label.text, "also %.24s",
                       binding_label(&(Binding){.chord = binding->also}).text);
    return label;
}
