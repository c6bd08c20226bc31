#include "viewer/ui/panels/contact_tab.h"

#include "scene/graph/scene_extract.h"
#include "viewer/commands/bindings.h"
#include "viewer/commands/contact_join.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/overlays/overlay.h"

#include <limits.h>

enum { ROWS_SHOWN = 5 };
static const double LABEL_WIDTH = 84, SYMBOL_RADIUS = 5; // in points

typedef struct {
    ContactTour *tour;
    Editor *editor;
    bool visited;
} Listing;

static void show_place(void *context, int row)
{
    Listing *listing = context;
    Editor *editor = listing->editor;
    const Scene *scene = editor->session.scene;
    const ContactSite *place = &contact_tour_state(listing->tour)->places.items[row];
    long long ids[2], own_ids[2];
    const char *groups[2];
    for (int i = 0; i < 2; i++) {
        ContactSide side = contact_side(scene, place->contact.segments[i]);
        ids[i] = scene->nodes[side.nodes[1]].data.id;
        own_ids[i] = scene_own_id(scene, side.nodes[1], side.group);
        groups[i] = scene_group_name(scene, side.group);
    }
    char text[192];
    (void)snprintf(text, sizeof text, "%s  %lld, %lld", contact_kind_name(place->contact.kind), ids[0], ids[1]);
    UiRow shown = ui_row(text, UI_TEXT, 4 * SYMBOL_RADIUS, place == contact_tour_place(listing->tour));
    double radius_px = SYMBOL_RADIUS * editor->view.scale;
    MarkerPoint center = {(float)(shown.start.x + 1.6 * radius_px), (float)shown.start.y};
    MarkerPolygon symbol = marker_symbol(place->contact.kind, center, radius_px);
    marker_draw(&symbol);
    const char *what = contact_side_is_soma(place->contact.segments[0])   ? "The somata"
                       : contact_side_is_soma(place->contact.segments[1]) ? "The segment and the soma"
                                                                          : "The segments that end";
    (void)snprintf(text, sizeof text, "%s at nodes %lld and %lld\nGap %.4g; %zu pair%s here", what, ids[0], ids[1],
                   place->contact.gap, place->pairs, place->pairs == 1 ? "" : "s");
    Text tip = {0};
    if (scene->settings.group_count > 1 && ids[0] == own_ids[0] && ids[1] == own_ids[1])
        text_printf(&tip, "%s and %s\n%s", groups[0], groups[1], text);
    else if (scene->settings.group_count > 1)
        text_printf(&tip, "%s %lld and %s %lld, as their own files number them\n%s", groups[0], own_ids[0], groups[1],
                    own_ids[1], text);
    ui_tooltip(tip.bytes ? tip.bytes : text);
    text_release(&tip);
    if (shown.clicked) {
        contact_tour_visit(listing->tour, editor, (size_t)row);
        contact_tour_select(listing->tour, editor, (size_t)row);
        listing->visited = true;
    }
}

static Message tip_of(Action action)
{
    const Binding *binding = binding_for_action(action);
    return message_format("%s (%s)", binding->text, binding_label(binding).text);
}

static Action show_buttons(const ContactTour *tour, const Editor *editor, bool has_places)
{
    static const Action actions[] = {ACTION_PREVIOUS_CONTACT, ACTION_NEXT_CONTACT, ACTION_JOIN};
    const char *labels[3], *tips[3];
    Message texts[3];
    for (int i = 0; i < 3; i++) {
        labels[i] = binding_for_action(actions[i])->name;
        texts[i] = tip_of(actions[i]);
        tips[i] = texts[i].text;
    }
    bool can_join = has_places && (contact_of_selection(editor) || contact_tour_place(tour));
    int clicked = ui_button_strip(labels, tips, 3, 0, (has_places ? 0U : 3U) | (can_join ? 0U : 4U));
    return clicked < 0 ? ACTION_NONE : actions[clicked];
}

Action contact_tab_show(ContactTour *tour, Editor *editor, bool reveal, bool *visited)
{
    size_t count = contact_tour_state(tour)->places.count;
    Action action = show_buttons(tour, editor, count > 0);
    Listing listing = {tour, editor, false};
    ui_list((UiList){"places", count < INT_MAX ? (int)count : INT_MAX, ROWS_SHOWN, reveal ? (int)tour->place : -1,
                     show_place, &listing});
    *visited = listing.visited;

    ToolSettings *tools = &editor->tools;
    Form form = {LABEL_WIDTH, 0};
    number_field(form, (NumberField){"Clearance", "Also mark gaps narrower than this", .least = 0}, &tools->clearance);
    ui_disabled_begin(editor->session.scene->settings.group_count == 1 && !tools->between_groups);
    ui_checkbox("Only between groups", &tools->between_groups);
    ui_disabled_end();
    ui_tooltip("Leave out where a group touches itself");
    number_field(form, (NumberField){"Weld", "Repair also joins nodes and axes that are this close", .least = 0},
                 &tools->weld);
    if (tour->repair.job.running) {
        if (ui_button("Stop repairing", UI_BUTTON_PLAIN))
            repair_task_cancel(&tour->repair);
        return action;
    }
    if (ui_button(binding_for_action(ACTION_REPAIR)->name, UI_BUTTON_PLAIN))
        action = ACTION_REPAIR;
    ui_tooltip(tip_of(ACTION_REPAIR).text);
    return action;
}
