#include "viewer/commands/bindings.h"

#include "base/os/platform.h"

#include <assert.h>
#include <stdio.h>

const char *const topic_titles[TOPIC_COUNT] = {[TOPIC_SELECT] = "Select",
                                               [TOPIC_BUILD] = "Build",
                                               [TOPIC_SHAPE] = "Shape",
                                               [TOPIC_POSE] = "Pose",
                                               [TOPIC_SCULPT] = "Sculpt",
                                               [TOPIC_DRAW] = "Sketch, fill and paint",
                                               [TOPIC_GROUPS] = "Groups and cuts",
                                               [TOPIC_GESTURE] = "While moving",
                                               [TOPIC_VIEW] = "View",
                                               [TOPIC_INSPECT] = "Inspect",
                                               [TOPIC_FILE] = "File",
                                               [TOPIC_ANIMATE] = "Animate"};

static bool same_chord(Chord a, Chord b)
{
    return a.key != 0 && a.key == b.key && a.modifiers == b.modifiers;
}

const Binding *binding_for_key(Chord chord, bool in_gesture)
{
    if (in_gesture)
        chord.modifiers = 0;
    for (const Binding *row = bindings; row < bindings + binding_count; row++)
        if (((row->flags & DURING_GESTURE) != 0) == in_gesture &&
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

bool binding_is_offered(const Binding *binding)
{
    return !(binding->flags & DESKTOP_ONLY) || !platform_is_browser();
}

bool binding_works_in_poses(const Binding *binding)
{
    const unsigned topics = 1 << TOPIC_SELECT | 1 << TOPIC_POSE | 1 << TOPIC_ANIMATE | 1 << TOPIC_GESTURE |
                            1 << TOPIC_VIEW | 1 << TOPIC_INSPECT | 1 << TOPIC_FILE;
    return topics >> binding->topic & 1 ? !(binding->flags & MODEL_ONLY) : binding->flags & IN_POSES;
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
    const char *key = chord.key >= KEY_ESCAPE ? named_keys[chord.key - KEY_ESCAPE]
                      : chord.key == ' '      ? "Space"
                                              : character;
    // A browser keeps Ctrl+N, Ctrl+L, Ctrl+R and F12 for itself. web/page/input.js maps Alt and F2 to them.
    if (platform_is_browser() && (chord.key == 'N' || chord.key == 'L' || chord.key == 'R'))
        ctrl = "Alt+";
    if (platform_is_browser() && chord.key == KEY_F12)
        key = "F2";
    BindingLabel label;
    (void)snprintf(label.text, sizeof label.text, "%s%s%s", chord.modifiers & WITH_CTRL ? ctrl : "",
                   chord.modifiers & WITH_SHIFT ? "Shift+" : "", chord.key || binding->action ? key : binding->name);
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
