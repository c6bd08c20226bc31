#include "viewer/ui/panels/group_section.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "scene/color.h"
#include "viewer/commands/group_actions.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_field.h"
#include "viewer/ui/panels/blend_control.h"

static const double LABEL_WIDTH = 62; // in points
enum { MOST_ROWS = 9 };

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
    return group->has_color ? group->color : group->cut ? UI_CUT : color_of_node(&(NodeData){0});
}

static void show_row(void *context, int place)
{
    Listing *listing = context;
    const Scene *scene = listing->session->scene;
    uint32_t slot = scene->settings.group_order[place];
    const SceneGroup *group = &scene->groups[slot];
    Message name = message_format("%s", scene_group_name(scene, slot));
    UiLayerEvents events = ui_layer((UiLayer){name.text, group->cut ? "cut" : "",
                                              group->has_color || group->cut ? group_color(group) : UI_DIM, group->cut,
                                              group->hidden, slot == listing->session->group});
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

static void show_list(App *app)
{
    Editor *editor = &app->workspace.editor;
    EditSession *session = &editor->session;
    int count = (int)session->scene->settings.group_count,
        active_place = (int)group_edit_place(session->scene, session->group);
    Listing listing = {.session = session, .place = NO_INDEX};
    if (active_place != app->panel.revealed_group)
        app->panel.reveal_frames = 3; // The list learns of a new row late.
    ui_list((UiList){"groups", count, count < MOST_ROWS ? count : MOST_ROWS,
                     app->panel.reveal_frames > 0 ? active_place : -1, show_row, &listing});
    app->panel.revealed_group = active_place;
    app->panel.reveal_frames -= app->panel.reveal_frames > 0;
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
    editor->planes.chosen = NO_INDEX;
    if (listing.events.double_clicked)
        app_perform(app, ACTION_SELECT_GROUP);
    else if (listing.events.dragged_by != 0)
        move_group(editor, slot, listing.events.dragged_by);
}

static void show_buttons(App *app)
{
    enum { NEW, UP, DOWN, REMOVE };
    static const char *const labels[] = {"New", "Up", "Down", "Remove"};
    static const char *const tips[] = {"Add an empty group", "Move it up; or drag its row",
                                       "Move it down: a cut carves only the groups above it",
                                       "Delete the group and all that is in it"};
    Editor *editor = &app->workspace.editor;
    EditSession *session = &editor->session;
    uint32_t place = group_edit_place(session->scene, session->group), count = session->scene->settings.group_count;
    int clicked = ui_button_strip(labels, tips, COUNT_OF(labels), 0,
                                  (place == 0 ? 1U << UP : 0) | (place + 1 == count ? 1U << DOWN : 0) |
                                      (count == 1 ? 1U << REMOVE : 0));
    if (clicked == NEW) {
        group_edit_add(session, "group", (SceneGroup){0});
        editor_say(editor, "New nodes now go to this group: press A to put one on the shape");
        editor_commit(editor, "New group");
    } else if (clicked == REMOVE) {
        group_edit_delete(session, session->group);
        editor_commit(editor, "Remove group");
    } else if (clicked >= 0) {
        move_group(editor, session->group, clicked == UP ? -1 : 1);
    }

    enum { SELECT, ASSIGN };
    static const char *const member_labels[] = {"Select its members", "Move here"};
    static const char *const member_tips[] = {"Or double-click its row", "Move the selection to this group"};
    clicked = ui_button_strip(member_labels, member_tips, COUNT_OF(member_labels), 0,
                              session->selection.nodes.count == 0 ? 1U << ASSIGN : 0);
    if (clicked == SELECT) {
        app_perform(app, ACTION_SELECT_GROUP);
    } else if (clicked == ASSIGN) {
        group_edit_assign(session, session->group);
        group_action_commit(editor, "Move to group");
    }
}

static void show_name(App *app)
{
    Editor *editor = &app->workspace.editor;
    char *typed = app->panel.typed_name, text[sizeof app->panel.typed_name];
    (void)snprintf(text, sizeof text, "%s", scene_group_name(editor->session.scene, editor->session.group));
    ui_label("Name", LABEL_WIDTH);
    ui_next_width(0);
    UiField state = ui_text_field("##group name", text, sizeof text, false);
    if (state.changed)
        memcpy(typed, text, sizeof text);
    if (!state.finished || app->key == KEY_ESCAPE)
        return;
    if (!group_edit_rename(&editor->session, editor->session.group, typed))
        editor_complain(editor, typed[0] ? "There is a group named \"%s\" already" : "A group needs a name%s", typed);
    editor_commit(editor, "Rename");
}

static SceneGroup active_settings(const App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    return session->scene->groups[session->group];
}

// The step ends when the mouse is released.
static void set_active(App *app, SceneGroup settings, const char *step)
{
    EditSession *session = &app->workspace.editor.session;
    group_edit_set(session, session->group, settings);
    app->panel.open_step = step;
}

static void set_active_now(App *app, SceneGroup settings, const char *step)
{
    Editor *editor = &app->workspace.editor;
    group_edit_set(&editor->session, editor->session.group, settings);
    group_action_commit(editor, step);
}

static void show_operation(App *app)
{
    static const char *const labels[] = {"Adds", "Cuts"};
    static const char *const tips[] = {"It is solid", "It carves the groups above it"};
    SceneGroup settings = active_settings(app);
    ui_label("It", LABEL_WIDTH);
    int clicked = ui_button_strip(labels, tips, COUNT_OF(labels), 1U << settings.cut, 0);
    settings.cut = clicked == 1;
    if (clicked >= 0)
        set_active_now(app, settings, settings.cut ? "Cut" : "Add");
}

static void show_distances(App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    SceneGroup settings = active_settings(app);
    if (ui_checkbox("Has its own blend", &settings.has_blend)) {
        settings.blend = session->scene->settings.blend;
        set_active_now(app, settings, "Blend");
    }
    if (active_settings(app).has_blend)
        blend_control_show(app, session->group, LABEL_WIDTH);
    if (session->group == session->scene->settings.group_order[0])
        return; // There is nothing for it to meet.
    settings = active_settings(app);
    if (number_field(app, (NumberField){"Soft", LABEL_WIDTH, 0, "How softly it meets the groups above it; 0 is crisp"},
                     &settings.soft))
        set_active_now(app, settings, "Soft");
    if (blend_slider(app, "##soft slider", &settings.soft))
        set_active(app, settings, "Soft");
}

static void show_look(App *app)
{
    SceneGroup settings = active_settings(app);
    int finish = ui_button_strip(finishes, NULL, COUNT_OF(finishes), 1U << settings.finish, 0);
    if (finish >= 0) {
        settings.finish = (Finish)finish;
        set_active(app, settings, "Finish");
    }
    settings.color = group_color(&settings);
    bool changed = ui_checkbox("Has a colour", &settings.has_color);
    ui_tooltip("For its nodes that have none of their own");
    if (settings.has_color) {
        ui_same_line(0);
        changed |= ui_color_picker("##group colour", &settings.color);
    }
    if (changed)
        set_active(app, settings, "Colour");
}

void group_section_show(App *app, bool starts_open)
{
    const EditSession *session = &app->workspace.editor.session;
    uint32_t count = session->scene->settings.group_count;
    // A scene's first new group unfolds the section.
    if (!ui_section(count > 1 ? "Groups" : "Group", count > 1 ? count_text(count).text : "", starts_open && count > 1))
        return;
    show_list(app);
    if (app->workspace.editor.planes.chosen != NO_INDEX)
        return; // The plane's settings take the room.
    show_buttons(app);
    ui_separator();
    show_name(app);
    show_operation(app);
    show_distances(app);
    show_look(app);
}
