#include "viewer/ui/panels/skeleton_tabs.h"

#include "scene/swc_types.h"
#include "viewer/commands/bindings.h"
#include "viewer/ui/field.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_text.h"

// The lists have a fixed height, so that nothing moves as they are filled in.
enum { ROWS_SHOWN = 5 };
static const double LABEL_WIDTH = 92; // in points

typedef struct {
    Editor *editor;
    const Findings *findings; // NULL until they are ready
    GapTour *tour;
} Listing;

static void show_gap(void *context, int row)
{
    const Listing *listing = context;
    if (!listing->findings || listing->findings->gaps.count == 0) {
        ui_text(UI_DIM, listing->findings ? "It is all one piece" : "Looking...");
        return;
    }
    const Gaps *gaps = &listing->findings->gaps;
    const PieceGap *gap = &gaps->items[row];
    Message text = message_format("%s node%s, gap %s", count_text(gap->piece_nodes).text,
                                  gap->piece_nodes == 1 ? "" : "s", length_text(gap->width).text);
    if (ui_row(text.text, UI_TEXT, 4, gap == gap_tour_current(listing->tour, gaps)).clicked)
        gap_tour_visit(listing->tour, listing->editor, gaps, (size_t)row);
}

Action pieces_tab_show(GapTour *tour, SkeletonStats *stats, Editor *editor, bool reveal)
{
    static const char *const labels[] = {"Next piece", "Join"};
    const Findings *findings = skeleton_stats_ask(stats, &editor->session);
    int count = findings ? (int)findings->gaps.count : 0;
    bool can_join = count > 0 && gap_tour_current(tour, &findings->gaps);
    BindingLabel next_key = binding_label(binding_for_action(ACTION_NEXT_CONTACT));
    Message join_tip =
        message_format("Add a segment across this gap (%s)", binding_label(binding_for_action(ACTION_JOIN)).text);
    int clicked = ui_button_strip(labels, (const char *[]){next_key.text, join_tip.text}, 2, can_join ? 2 : 0,
                                  (count > 0 ? 0U : 1U) | (can_join ? 0U : 2U));
    ui_list((UiList){"gaps", count > 0 ? count : 1, ROWS_SHOWN, reveal ? (int)tour->place : -1, show_gap,
                     &(Listing){editor, findings, tour}});
    return clicked < 0 ? ACTION_NONE : clicked == 0 ? ACTION_NEXT_GAP : ACTION_JOIN_GAP;
}

// A table has a title and then its entries.
static int type_rows(const Findings *findings)
{
    return findings->lengths.type_count > 0 ? (int)findings->lengths.type_count + 1 : 0;
}

static void show_length(void *context, int row)
{
    const Listing *listing = context;
    const Findings *findings = listing->findings;
    const Scene *scene = listing->editor->session.scene;
    if (!findings) {
        ui_text(UI_DIM, "Measuring...");
    } else if (row == 0 || row == type_rows(findings)) {
        ui_text(UI_TEXT, row == type_rows(findings) ? "Length by group" : "Length by type");
    } else if (row < type_rows(findings)) {
        TypeLength entry = findings->lengths.types[row - 1];
        ui_pair(swc_type_name(entry.type).text, length_text(entry.length).text);
    } else {
        uint32_t slot = scene->settings.group_order[row - type_rows(findings) - 1];
        ui_pair(message_format("%s", scene_group_name(scene, slot)).text,
                length_text(findings->lengths.groups[slot].length).text);
    }
}

void lengths_tab_show(SkeletonStats *stats, Editor *editor)
{
    const EditSession *session = &editor->session;
    const Findings *findings = skeleton_stats_ask(stats, session);
    if (findings && session->history.open_count > 0 && findings->group_slots != session->scene->group_slots)
        findings = NULL; // The open step has added a group.
    int rows = findings ? type_rows(findings) : 1, groups = (int)session->scene->settings.group_count;
    if (findings && (groups > 1 || rows == 0))
        rows += groups + 1;
    ui_list((UiList){"lengths", rows, (int)clamp(rows, ROWS_SHOWN, 2 * ROWS_SHOWN), -1, show_length,
                     &(Listing){editor, findings, NULL}});

    Form form = {LABEL_WIDTH, 0};
    const char *id = text_field(form, (TextField){"Go to id", .tip = "Select the node with this id"}, "");
    if (id)
        tracing_go_to_id(editor, id);
    double *length = &editor->tools.twig_length;
    number_field(form, (NumberField){"Twigs under", "The length below which Prune removes a twig", .least = 0}, length);
    ui_label("", LABEL_WIDTH);
    ui_disabled_begin(*length == 0);
    if (ui_button("Prune", UI_BUTTON_PLAIN))
        tracing_prune(editor, *length);
    ui_disabled_end();
}
