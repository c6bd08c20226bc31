#include "viewer/ui/panels/tracing_section.h"

#include "edit/topology/tracing.h"
#include "scene/swc_types.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/number_field.h"

enum { ROWS_SHOWN = 5, LISTED_TYPES = 8 };
static const double LABEL_WIDTH = 92; // in points

static void show_type(App *app, double label_width)
{
    Editor *editor = &app->workspace.editor;
    const SelectionSummary *summary = &app->panel.summary;
    double chosen = summary->has_mixed_types ? NAN : (double)summary->type;
    ui_label("Type", label_width);
    if (!ui_combo_begin("##Type", summary->has_mixed_types ? "mixed" : swc_type_name(summary->type).text))
        return;
    bool changed = false;
    for (int32_t type = 0; type < LISTED_TYPES; type++) {
        if (ui_menu_item(swc_type_name(type).text, message_format("%d", (int)type).text, chosen == type, true)) {
            chosen = type;
            changed = true;
        }
    }
    changed |= number_field(app, (NumberField){"Number", label_width, 0, NULL}, &chosen);
    ui_combo_end();
    if (changed && (chosen != floor(chosen) || chosen > INT32_MAX)) {
        editor_complain(editor, "A type is a whole number up to %ld, got %g", (long)INT32_MAX, chosen);
    } else if (changed) {
        tracing_set_type(&editor->session, (int32_t)chosen);
        editor_commit(editor, "Type");
    }
}

static void show_place_in_tree(App *app, uint32_t node, double label_width)
{
    Editor *editor = &app->workspace.editor;
    const Scene *scene = editor->session.scene;
    uint32_t parent = tracing_parent(scene, node);
    if (!swc_is_soma(&scene->nodes[node].data) && scene->nodes[node].degree > (parent != NO_INDEX)) {
        ui_label("", label_width);
        if (ui_button("Apply to limb", UI_BUTTON_PLAIN))
            tracing_retype_limb(editor);
        ui_tooltip("Give this type to all that hangs from the node");
    }
    ui_label("Parent", label_width);
    if (parent == NO_INDEX)
        ui_text(UI_TEXT, "none");
    else if (ui_button(message_format("%lld", (long long)scene->nodes[parent].data.id).text, UI_BUTTON_PLAIN))
        tracing_go_to_node(editor, parent);
}

static void show_length(const char *label, double label_width, const char *text)
{
    ui_text(UI_DIM, "%s", label);
    ui_same_line(label_width);
    ui_text(UI_TEXT, "%s", text);
}

// A path may take a search of the whole piece, so it waits for the end of a gesture.
static void show_pair(App *app, double label_width)
{
    const EditSession *session = &app->workspace.editor.session;
    const uint32_t *nodes = session->selection.nodes.members;
    double path = summary_path_length(&app->panel.summary, session);
    show_length(
        "Distance", label_width,
        length_text(vec3_distance(edit_session_position(session, nodes[0]), edit_session_position(session, nodes[1])))
            .text);
    show_length("Path", label_width, isnan(path) ? "..." : isinf(path) ? "not joined" : length_text(path).text);
    ui_tooltip("The shortest way along the segments");
}

void tracing_selection_rows(App *app, double label_width)
{
    const EditSession *session = &app->workspace.editor.session;
    size_t count = session->selection.nodes.count;
    uint32_t node = selection_last_node(&session->selection);
    bool is_traced = session->scene->nodes[node].data.style.has_type;
    if (count == 2 && selection_only_segment(&session->selection, session->scene) == NO_INDEX)
        show_pair(app, label_width);
    if (is_traced || app->workspace.document.format == FORMAT_SWC || app->figure.options.color_by == COLOR_BY_TYPE)
        show_type(app, label_width);
    if (count == 1 && is_traced)
        show_place_in_tree(app, node, label_width);
    if (count == 1 && (is_traced || app->panel.lengths_open)) {
        const Findings *findings = skeleton_stats_ask(&app->stats, session);
        bool known = findings && session->history.open_count == 0 && node < findings->paths.node_slots;
        show_length("To root", label_width, known ? length_text(findings->paths.distances[node]).text : "...");
        ui_tooltip("Along the segments, to the root of its piece");
    }
}

static void show_go_to(App *app)
{
    char typed[32] = "";
    ui_label("Go to id", LABEL_WIDTH);
    ui_next_width(0);
    if (ui_text_field("##Go to id", typed, sizeof typed, false).entered && typed[0])
        tracing_go_to_id(&app->workspace.editor, typed);
}

static void show_prune(App *app)
{
    double *length = &app->panel.twig_length;
    number_field(app, (NumberField){"Twigs under", LABEL_WIDTH, 0, "The length below which Prune removes a twig"},
                 length);
    if (*length == 0)
        return;
    ui_label("", LABEL_WIDTH);
    if (ui_button("Prune", UI_BUTTON_PLAIN))
        tracing_prune(&app->workspace.editor, *length);
}

typedef struct {
    const Scene *scene;
    const Lengths *lengths;
} Table;

static void show_type_length(void *context, int row)
{
    TypeLength entry = ((const Table *)context)->lengths->types[row];
    ui_pair(swc_type_name(entry.type).text, length_text(entry.length).text);
}

static void show_group_length(void *context, int row)
{
    const Table *table = context;
    uint32_t slot = table->scene->settings.group_order[row];
    ui_pair(message_format("%s", scene_group_name(table->scene, slot)).text,
            length_text(table->lengths->groups[slot].length).text);
}

static void show_lengths(const Scene *scene, const Lengths *lengths)
{
    Table table = {scene, lengths};
    int types = (int)lengths->type_count, groups = (int)scene->settings.group_count;
    if (types > 0) {
        ui_text(UI_TEXT, "Length by type");
        ui_list((UiList){"types", types, types < ROWS_SHOWN ? types : ROWS_SHOWN, -1, show_type_length, &table});
    }
    if (groups > 1) {
        ui_text(UI_TEXT, "Length by group");
        ui_list((UiList){"groups", groups, groups < ROWS_SHOWN ? groups : ROWS_SHOWN, -1, show_group_length, &table});
    }
}

void tracing_lengths_section(App *app)
{
    const EditSession *session = &app->workspace.editor.session;
    const Findings *findings = skeleton_stats_peek(&app->stats, session);
    app->panel.lengths_open = false;
    if (session->scene->node_count == 0)
        return;
    ui_separator();
    Message note = findings ? message_format("%s long", length_text(findings->lengths.total).text) : (Message){""};
    app->panel.lengths_open = ui_section("Skeleton", note.text, false);
    if (!app->panel.lengths_open)
        return;
    // A step that is open may have added a group.
    if (skeleton_stats_ask(&app->stats, session) && findings &&
        (session->history.open_count == 0 || findings->group_slots == session->scene->group_slots))
        show_lengths(session->scene, &findings->lengths);
    else
        ui_text(UI_DIM, "Measuring...");
    show_go_to(app);
    show_prune(app);
}

static void show_gap(void *context, int row)
{
    App *app = context;
    const Gaps *gaps = &app->stats.findings.gaps;
    const PieceGap *gap = &gaps->items[row];
    Message text = message_format("%s node%s, gap %s", count_text(gap->piece_nodes).text,
                                  gap->piece_nodes == 1 ? "" : "s", length_text(gap->width).text);
    if (ui_row(text.text, UI_TEXT, 4, gap == gap_tour_current(&app->gap_tour, gaps)).clicked)
        gap_tour_visit(&app->gap_tour, &app->workspace.editor, gaps, (size_t)row);
}

void tracing_pieces_section(App *app)
{
    Editor *editor = &app->workspace.editor;
    PanelState *panel = &app->panel;
    const Findings *findings = skeleton_stats_peek(&app->stats, &editor->session);
    panel->pieces_open = false;
    if (findings && findings->gaps.count == 0 && skeleton_stats_is_quick(&editor->session))
        return;
    ui_separator();
    if (panel->reveal_gap)
        ui_open_section("Loose pieces");
    panel->pieces_open = ui_section("Loose pieces", findings ? count_text(findings->gaps.count).text : "", false);
    if (!panel->pieces_open)
        return;
    if (!skeleton_stats_ask(&app->stats, &editor->session) || !findings || findings->gaps.count == 0) {
        ui_text(UI_DIM, findings ? "It is all one piece" : "Looking...");
        return;
    }
    // The buttons come first, so that they stay under the cursor as the list shrinks.
    if (ui_button("Next piece", UI_BUTTON_PLAIN))
        app_take_key(app, ACTION_NEXT_CONTACT);
    ui_tooltip(binding_label(binding_for_action(ACTION_NEXT_CONTACT)).text);
    if (gap_tour_current(&app->gap_tour, &findings->gaps)) {
        ui_same_line(0);
        if (ui_button("Join", UI_BUTTON_LIT))
            gap_tour_join(&app->gap_tour, editor, &findings->gaps);
        ui_tooltip(
            message_format("Add a segment across this gap (%s)", binding_label(binding_for_action(ACTION_JOIN)).text)
                .text);
    }
    int rows = (int)findings->gaps.count;
    ui_list((UiList){"gaps", rows, rows < ROWS_SHOWN ? rows : ROWS_SHOWN,
                     panel->reveal_gap ? (int)app->gap_tour.place : -1, show_gap, app});
    panel->reveal_gap = false;
}
