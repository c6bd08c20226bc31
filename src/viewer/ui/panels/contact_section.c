#include "viewer/ui/panels/contact_section.h"

#include "scene/graph/scene_extract.h"
#include "viewer/commands/contact_join.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/number_field.h"
#include "viewer/ui/overlays/overlay.h"

#include <limits.h>

enum { ROWS_SHOWN = 5 };
static const double LABEL_WIDTH = 84, SYMBOL_RADIUS = 5; // in points

static void show_place(void *context, int row)
{
    App *app = context;
    Editor *editor = &app->workspace.editor;
    const Scene *scene = editor->session.scene;
    const ContactSite *place = &contact_tour_state(&app->tour)->places.items[row];
    long long ids[2], own_ids[2];
    const char *groups[2];
    for (int i = 0; i < 2; i++) {
        const Segment *segment = &scene->segments[place->contact.segments[i]];
        ids[i] = scene->nodes[segment->nodes[1]].data.id;
        own_ids[i] = scene_own_id(scene, segment->nodes[1], segment->style.group);
        groups[i] = scene_group_name(scene, segment->style.group);
    }
    char text[128];
    (void)snprintf(text, sizeof text, "%s  %lld, %lld", contact_kind_name(place->contact.kind), ids[0], ids[1]);
    UiRow shown = ui_row(text, UI_TEXT, 4 * SYMBOL_RADIUS, place == contact_tour_place(&app->tour));
    double radius_px = SYMBOL_RADIUS * app->size.scale;
    MarkerPoint center = {(float)(shown.start.x + 1.6 * radius_px), (float)shown.start.y};
    MarkerPolygon symbol = marker_symbol(place->contact.kind, center, radius_px);
    marker_draw(&symbol);
    (void)snprintf(text, sizeof text, "The segments that end at nodes %lld and %lld\nGap %.4g; %zu pair%s here", ids[0],
                   ids[1], place->contact.gap, place->pairs, place->pairs == 1 ? "" : "s");
    Text tip = {0};
    if (scene->settings.group_count > 1 && ids[0] == own_ids[0] && ids[1] == own_ids[1])
        text_printf(&tip, "%s and %s\n%s", groups[0], groups[1], text);
    else if (scene->settings.group_count > 1)
        text_printf(&tip, "%s %lld and %s %lld, as their own files number them\n%s", groups[0], own_ids[0], groups[1],
                    own_ids[1], text);
    ui_tooltip(tip.bytes ? tip.bytes : text);
    text_release(&tip);
    if (shown.clicked) {
        contact_tour_visit(&app->tour, editor, (size_t)row);
        contact_tour_select(&app->tour, editor, (size_t)row);
        app->hide_markers = false;
    }
}

static void action_button(App *app, Action action)
{
    const Binding *binding = binding_for_action(action);
    if (ui_button(binding->name, UI_BUTTON_PLAIN))
        app_perform(app, action);
    ui_tooltip(message_format("%s (%s)", binding->text, binding_label(binding).text).text);
}

static void show_repair_under_way(RepairTask *repair)
{
    ui_progress(repair->job.permille / 1000.0);
    if (ui_button("Stop repairing", UI_BUTTON_PLAIN))
        repair_task_cancel(repair);
}

static void show_places(App *app, size_t count)
{
    int rows = count < INT_MAX ? (int)count : INT_MAX;
    ui_list((UiList){"places", rows, rows < ROWS_SHOWN ? rows : ROWS_SHOWN,
                     app->panel.reveal_place ? (int)app->tour.place : -1, show_place, app});
    app->panel.reveal_place = false;
    action_button(app, ACTION_PREVIOUS_CONTACT);
    ui_same_line(0);
    action_button(app, ACTION_NEXT_CONTACT);
    if (contact_of_selection(&app->workspace.editor) || contact_tour_place(&app->tour)) {
        ui_same_line(0);
        action_button(app, ACTION_JOIN);
    }
}

// Ends that just miss each other make no contact, but they do make loose pieces.
static void offer_repair(App *app, bool has_contacts)
{
    const Findings *findings = skeleton_stats_peek(&app->stats, &app->workspace.editor.session);
    if (!has_contacts && app->tour.weld == 0 && !(findings && findings->gaps.count > 0))
        return;
    number_field(app, (NumberField){"Weld", LABEL_WIDTH, 0, "Repair also joins nodes and axes that are this close"},
                 &app->tour.weld);
    action_button(app, ACTION_REPAIR);
}

void contact_section_show(App *app, bool starts_open)
{
    const LiveContactsState *state = contact_tour_state(&app->tour);
    size_t count = state->places.count;
    char note[48] = "none";
    if (state->searching && count == 0)
        (void)snprintf(note, sizeof note, "looking, %.0f%%", 100 * state->progress);
    else if (count > 0)
        (void)snprintf(note, sizeof note, "%s%s place%s", count_text(count).text, state->contacts.truncated ? "+" : "",
                       count == 1 ? "" : "s");
    bool is_open = ui_section("Contacts", note, starts_open);
    if (app->tour.repair.job.running)
        show_repair_under_way(&app->tour.repair);
    if (!is_open)
        return;
    number_field(app, (NumberField){"Clearance", LABEL_WIDTH, 0, "Also mark gaps narrower than this"},
                 &app->tour.clearance);
    if (app->workspace.editor.session.scene->settings.group_count > 1) {
        ui_checkbox("Only between groups", &app->tour.between);
        ui_tooltip("Leave out where a group touches itself");
    }
    if (count > 0)
        show_places(app, count);
    if (!app->tour.repair.job.running)
        offer_repair(app, count > 0);
}
