#include "viewer/ui/panels/group_section.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "scene/color.h"
#include "scene/group_names.h"
#include "viewer/commands/actions.h"
#include "viewer/commands/group_actions.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_text.h"
#include "viewer/ui/panels/color_controls.h"

static const double LABEL_WIDTH = 62; // in points
enum { MOST_ROWS = 20 };              // Up to here only the panel scrolls, and not the list within it.

static const char *const finishes[] = {
    [FINISH_SATIN] = "Satin", [FINISH_MATTE] = "Matte", [FINISH_GLOSSY] = "Glossy", [FINISH_METAL] = "Metal"};

// The list must not change while it is drawn, so what was done to a row waits here.
typedef struct {
    const EditSession *session;
    uint32_t place; // of that row, or NO_INDEX
    UiLayerEvents events;
} Listing;

static uint32_t group_color(const SceneGroup *group)
{
    return group->has_color ? group->color : group->op == GROUP_CUT ? UI_CUT : color_of_node(&(NodeData){0});
}

static void show_row(void *context, int place)
{
    Listing *listing = context;
    const Scene *scene = listing->session->scene;
    uint32_t slot = scene->settings.group_order[place];
    const SceneGroup *group = &scene->groups[slot];
    Message name = message_format("%s", scene_group_name(scene, slot));
    UiLayerEvents events = ui_layer((UiLayer){name.text, group->op == GROUP_ADD ? "" : group_op_name(group->op),
                                              group->has_color || group->op == GROUP_CUT ? group_color(group) : UI_DIM,
                                              group->op == GROUP_CUT, group->hidden, slot == listing->session->group});
    if (events.pressed || events.double_clicked || events.eye_clicked || events.dragged_by != 0)
        *listing = (Listing){listing->session, (uint32_t)place, events};
}

static void move_group(Editor *editor, uint32_t slot, int rows_down)
{
    const Scene *scene = editor->session.scene;
    group_edit_move(
        &editor->session, slot,
        (uint32_t)clamp((double)group_edit_place(scene, slot) + rows_down, 0, scene->settings.group_count - 1));
    editor_commit(editor, "Reorder");
}

static void show_list(GroupSection *section, Editor *editor)
{
    EditSession *session = &editor->session;
    int count = (int)session->scene->settings.group_count,
        active_place = (int)group_edit_place(session->scene, session->group);
    Listing listing = {.session = session, .place = NO_INDEX};
    if (active_place != section->revealed_row)
        section->reveal_frames = 3; // Dear ImGui can scroll to a new row only after it has laid it out.
    ui_list((UiList){"groups", count, count < MOST_ROWS ? count : MOST_ROWS,
                     section->reveal_frames > 0 ? active_place : -1, show_row, &listing});
    section->revealed_row = active_place;
    section->reveal_frames -= section->reveal_frames > 0;
    if (listing.place == NO_INDEX)
        return;
    uint16_t slot = session->scene->settings.group_order[listing.place];
    if (listing.events.eye_clicked) {
        SceneGroup settings = session->scene->groups[slot];
        settings.hidden = !settings.hidden;
        group_edit_set(session, slot, settings);
        group_action_commit(editor, settings.hidden ? "Hide" : "Show");
        return;
    }
    session->group = slot;
    section->settings_open = true;
    editor->planes.chosen = NO_INDEX;
    if (listing.events.double_clicked)
        editor_choose(editor, ACTION_SELECT_GROUP);
    else if (listing.events.dragged_by != 0)
        move_group(editor, slot, listing.events.dragged_by);
}

static void show_buttons(Editor *editor)
{
    enum { NEW, UP, DOWN, REMOVE };
    static const char *const labels[] = {"New", "Up", "Down", "Remove"};
    static const char *const tips[] = {"Add an empty group", "Move it up; or drag its row",
                                       "Move it down: a cut or paint reaches only the groups above it",
                                       "Delete the group and all that is in it"};
    EditSession *session = &editor->session;
    uint32_t place = group_edit_place(session->scene, session->group), count = session->scene->settings.group_count;
    int clicked = ui_button_strip(labels, tips, COUNT_OF(labels), 0,
                                  (place == 0 ? 1U << UP : 0) | (place + 1 == count ? 1U << DOWN : 0) |
                                      (count == 1 ? 1U << REMOVE : 0));
    if (clicked == NEW) {
        group_edit_add(session, "group", (SceneGroup){0});
        editor_say(editor, "New nodes now go to this group: %s to put one on the shape",
                   editor->latest.by_finger ? "tap Add" : "press A");
        editor_commit(editor, "New group");
    } else if (clicked == REMOVE) {
        group_edit_delete(session, session->group);
        editor_commit(editor, "Remove group");
    } else if (clicked >= 0) {
        move_group(editor, session->group, clicked == UP ? -1 : 1);
    }

    enum { SELECT, ASSIGN };
    static const char *const member_labels[] = {"Select it", "Move here"};
    static const char *const member_tips[] = {"Select the group's members; or double-click its row",
                                              "Move the selection to this group"};
    clicked = ui_button_strip(member_labels, member_tips, COUNT_OF(member_labels), 0,
                              session->selection.nodes.count == 0 ? 1U << ASSIGN : 0);
    if (clicked == SELECT) {
        editor_choose(editor, ACTION_SELECT_GROUP);
    } else if (clicked == ASSIGN) {
        group_edit_assign(session, session->group);
        group_action_commit(editor, "Move to group");
    }
}

static void show_name(Editor *editor, Form form)
{
    EditSession *session = &editor->session;
    const char *typed =
        text_field(form, (TextField){"Name", .id = "group name"}, scene_group_name(session->scene, session->group));
    if (!typed)
        return;
    if (!typed[0])
        field_refuse("A group needs a name");
    else if (!group_edit_rename(session, session->group, typed))
        field_refuse("There is a group named \"%s\" already", typed);
    editor_commit(editor, "Rename");
}

static SceneGroup active_settings(const Editor *editor)
{
    const EditSession *session = &editor->session;
    return session->scene->groups[session->group];
}

// The step ends when the mouse is released.
static void set_active(Editor *editor, Sliders *sliders, SceneGroup settings, const char *step)
{
    EditSession *session = &editor->session;
    group_edit_set(session, session->group, settings);
    sliders->open_step = step;
}

static void set_active_now(Editor *editor, SceneGroup settings, const char *step)
{
    group_edit_set(&editor->session, editor->session.group, settings);
    group_action_commit(editor, step);
}

static void show_operation(Editor *editor)
{
    static const char *const labels[] = {[GROUP_ADD] = "Adds", [GROUP_CUT] = "Cuts", [GROUP_PAINT] = "Paints"};
    static const char *const steps[] = {[GROUP_ADD] = "Add", [GROUP_CUT] = "Cut", [GROUP_PAINT] = "Paint"};
    static const char *const tips[] = {[GROUP_ADD] = "It is solid",
                                       [GROUP_CUT] = "It carves the groups above it",
                                       [GROUP_PAINT] = "It colours the groups above it"};
    SceneGroup settings = active_settings(editor);
    int clicked = ui_button_strip(labels, tips, COUNT_OF(labels), 1U << settings.op, 0);
    if (clicked < 0)
        return;
    settings.op = (GroupOp)clicked;
    if (settings.op == GROUP_PAINT && !settings.has_color) { // Clay on clay would not show.
        settings.has_color = true;
        settings.color = paint_box_color(&editor->paints);
    }
    set_active_now(editor, settings, steps[clicked]);
}

static void show_distances(Editor *editor, Sliders *sliders, Form form)
{
    const EditSession *session = &editor->session;
    SceneGroup settings = active_settings(editor);
    if (ui_checkbox("Has its own blend", &settings.has_blend)) {
        settings.blend = session->scene->settings.blend;
        set_active_now(editor, settings, "Blend");
    }
    ui_disabled_begin(!active_settings(editor).has_blend);
    sliders_blend(sliders, editor, form, session->group);
    ui_disabled_end();

    ui_disabled_begin(session->group == session->scene->settings.group_order[0]); // It has nothing to meet.
    settings = active_settings(editor);
    if (number_field(form, (NumberField){"Soft", "How softly it meets the groups above it; 0 is crisp", .least = 0},
                     &settings.soft))
        set_active_now(editor, settings, "Soft");
    if (sliders_length(sliders, session, "##soft slider", &settings.soft))
        set_active(editor, sliders, settings, "Soft");
    ui_disabled_end();
}

static void show_look(Editor *editor, Sliders *sliders, Form form)
{
    SceneGroup settings = active_settings(editor);
    int finish = ui_button_strip(finishes, NULL, COUNT_OF(finishes), 1U << settings.finish, 0);
    if (finish >= 0) {
        settings.finish = (Finish)finish;
        set_active(editor, sliders, settings, "Finish");
    }
    settings.color = group_color(&settings);
    bool changed = ui_checkbox("Has a colour", &settings.has_color);
    ui_tooltip("For its nodes that have none of their own");
    if (settings.has_color)
        changed |= color_controls_show(editor, form, (ColorControls){.id = "group colour"}, &settings.color);
    if (changed)
        set_active(editor, sliders, settings, "Colour");
}

// The buttons come before the list, so that they stay under the cursor as it grows and shrinks.
void group_section_show(GroupSection *section, Editor *editor, Sliders *sliders, bool opens_itself)
{
    uint32_t count = editor->session.scene->settings.group_count;
    if (opens_itself && count > 1 && count > section->count_seen)
        ui_open_section("Groups");
    section->settings_open |= section->count_seen > 0 && count > section->count_seen && !editor_has_brush(editor);
    section->count_seen = count;
    if (!ui_section("Groups", count > 1 ? count_text(count).text : "", false))
        return;
    show_buttons(editor);
    show_list(section, editor);
    ui_heading("Settings", message_format("%s", scene_group_name(editor->session.scene, editor->session.group)).text,
               &section->settings_open);
    if (!section->settings_open)
        return;
    Form form = {LABEL_WIDTH, editor->session.group};
    show_name(editor, form);
    show_operation(editor);
    show_distances(editor, sliders, form);
    show_look(editor, sliders, form);
}
