#include "viewer/ui/panels/selection_section.h"

#include "base/allocate.h"
#include "edit/topology/tracing.h"
#include "scene/swc_types.h"
#include "viewer/commands/actions.h"
#include "viewer/commands/tracing_tools.h"
#include "viewer/transform/transform_mode.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_layers.h"
#include "viewer/ui/number_text.h"
#include "viewer/ui/panels/color_controls.h"

enum { LISTED_TYPES = 8 };

static const char *const axes[] = {"X", "Y", "Z"};

static void show_position_and_radius(SelectionSummary summary, Editor *editor, Form form)
{
    EditSession *session = &editor->session;
    for (int axis = 0; axis < 3; axis++) {
        double value = vec3_component(summary.center, axis);
        if (number_field(form, (NumberField){axes[axis], .least = -SCENE_MAX_VALUE}, &value)) {
            Error error;
            if (!property_set_center(session, axis, value, &error))
                field_refuse("%s", error.text);
            editor_commit(editor, "Move");
        }
    }
    if (number_field(form, (NumberField){.label = "Radius"}, &summary.radius)) {
        property_set_radius(session, summary.radius);
        editor_commit(editor, "Radius");
    }
}

// Several nodes have no one way to bend, so their centre is only shown.
static void show_posed_position(Vec3 center, Editor *editor, Form form)
{
    ui_disabled_begin(editor->session.selection.nodes.count > 1);
    for (int axis = 0; axis < 3; axis++) {
        double value = vec3_component(center, axis);
        NumberField field = {axes[axis], "In this pose. Typing moves one node, as a drag does.",
                             .least = -SCENE_MAX_VALUE};
        if (number_field(form, field, &value))
            transform_mode_move_to(editor, axis, value);
    }
    ui_disabled_end();
}

static void show_color(const SelectionSummary *summary, Editor *editor, Sliders *sliders, Form form)
{
    uint32_t color = summary->color;
    if (color_controls_show(editor, form,
                            (ColorControls){"Colour", summary->has_mixed_colors, !editor_has_brush(editor)}, &color)) {
        property_set_color(&editor->session, color);
        sliders->open_step = "Colour";
    }
}

static void show_segment(const SelectionSummary *summary, Editor *editor, Form form)
{
    EditSession *session = &editor->session;
    bool own = summary->own_radius == OWN_RADIUS_ALL;
    if (summary->own_radius != OWN_RADIUS_NO_MEMBER) {
        if (ui_checkbox("Own radius", &own))
            editor_choose(editor, ACTION_OWN_RADIUS);
        ui_tooltip("A radius for the segment or face alone, which does not taper its neighbours");
    }
    if (session->selection.nodes.count != 2 || selection_only_segment(&session->selection, session->scene) == NO_INDEX)
        return;
    const uint32_t *ends = session->selection.nodes.members;
    double length = vec3_distance(edit_session_position(session, ends[0]), edit_session_position(session, ends[1]));
    if (number_field(form, (NumberField){.label = "Length"}, &length)) {
        Error error;
        if (!property_set_segment_length(session, length, &error))
            field_refuse("%s", error.text);
        editor_commit(editor, "Length");
    }
}

static void show_type(const SelectionSummary *summary, Editor *editor, Form form)
{
    double chosen = summary->has_mixed_types ? NAN : (double)summary->type;
    ui_label("Type", form.label_width);
    if (!ui_combo_begin("##Type", summary->has_mixed_types ? "mixed" : swc_type_name(summary->type).text))
        return;
    bool changed = false;
    for (int32_t type = 0; type < LISTED_TYPES; type++) {
        if (ui_menu_item(swc_type_name(type).text, message_format("%d", (int)type).text, chosen == type, true)) {
            chosen = type;
            changed = true;
        }
    }
    changed |= number_field(form, (NumberField){"Number", .most = INT32_MAX, .whole = true}, &chosen);
    ui_combo_end();
    if (changed) {
        tracing_set_type(&editor->session, (int32_t)chosen);
        editor_commit(editor, "Type");
    }
}

// Both rows are there for every node, so that one can climb the tree by clicking in one spot.
static void show_place_in_tree(Editor *editor, uint32_t node, Form form)
{
    const Scene *scene = editor->session.scene;
    uint32_t parent = tracing_parent(scene, node);
    ui_label("", form.label_width);
    ui_disabled_begin(swc_is_soma(&scene->nodes[node].data) || scene->nodes[node].degree <= (parent != NO_INDEX));
    if (ui_button("Apply to limb", UI_BUTTON_PLAIN))
        tracing_retype_limb(editor);
    ui_disabled_end();
    ui_tooltip("Give this type to all that hangs from the node");
    ui_label("Parent", form.label_width);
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
static void show_pair(SelectionSummary *summary, const EditSession *session, double label_width)
{
    const uint32_t *nodes = session->selection.nodes.members;
    double path = summary_path_length(summary, session);
    show_length(
        "Distance", label_width,
        length_text(vec3_distance(edit_session_position(session, nodes[0]), edit_session_position(session, nodes[1])))
            .text);
    if (selection_is_side(&session->selection, session->scene))
        return;
    show_length("Path", label_width, isnan(path) ? "..." : isinf(path) ? "not joined" : length_text(path).text);
    ui_tooltip("The shortest way along the segments");
}

static void show_path_to_root(SkeletonStats *stats, const EditSession *session, uint32_t node, double label_width)
{
    const Findings *findings = skeleton_stats_ask(stats, session);
    bool known = findings && session->history.open_count == 0 && node < findings->paths.node_slots;
    show_length("To root", label_width, known ? length_text(findings->paths.distances[node]).text : "...");
    ui_tooltip("Along the segments, to the root of its piece");
}

static Message describe_selection(const EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    if (nodes->count == 0)
        return message_format("nothing");
    if (nodes->count == 1)
        return message_format("node %lld", (long long)session->scene->nodes[nodes->members[0]].data.id);
    if (selection_only_segment(&session->selection, session->scene) != NO_INDEX)
        return message_format("a segment");
    if (selection_is_side(&session->selection, session->scene))
        return message_format("a side");
    if (selection_only_face(&session->selection, session->scene) != NO_INDEX)
        return message_format("a face");
    if (session->selection.faces.count > 1 && session->selection.segments.count == 0)
        return message_format("%s faces", count_text(session->selection.faces.count).text);
    return message_format("%s nodes", count_text(nodes->count).text);
}

// Those that are a key away on the desktop.
static Action show_commands(void)
{
    static const char *const labels[] = {"Limb", "Rotate", "Split", "Connect", "Delete"};
    static const Action actions[] = {ACTION_SELECT_LIMB, ACTION_ROTATE, ACTION_SPLIT, ACTION_CONNECT, ACTION_DELETE};
    int clicked = ui_button_strip(labels, NULL, COUNT_OF(labels), 0, 0);
    return clicked < 0 ? ACTION_NONE : actions[clicked];
}

// The rows that every selection has come first, so that they are always in the same place.
void selection_section_show(SelectionSummary *summary, Editor *editor, Sliders *sliders, SkeletonStats *stats,
                            SelectionOptions options)
{
    const EditSession *session = &editor->session;
    size_t count = session->selection.nodes.count;
    if (options.is_page && count == 0)
        ui_wrapped_text(UI_DIM, "Tap a node or a segment to select it. Hold one to select it too.");
    if ((!options.is_page && !ui_section("Selection", describe_selection(session).text, options.starts_open)) ||
        count == 0)
        return;
    summary_update(summary, session);
    Form form = {options.label_width, session->selection.nodes.revision};
    if (editor_is_posed(editor)) {
        show_posed_position(summary->center, editor, form);
        return;
    }
    Action chosen = options.is_page ? show_commands() : ACTION_NONE;
    if (options.is_page)
        show_color(summary, editor, sliders, form);
    show_position_and_radius(*summary, editor, form);
    if (!options.is_page)
        show_color(summary, editor, sliders, form);
    show_segment(summary, editor, form);

    uint32_t node = selection_last_node(&session->selection);
    bool is_traced = session->scene->nodes[node].data.style.has_type;
    if (count == 2 && selection_only_segment(&session->selection, session->scene) == NO_INDEX)
        show_pair(summary, session, form.label_width);
    if (is_traced || options.shows_type)
        show_type(summary, editor, form);
    if (count == 1 && (is_traced || options.shows_type))
        show_place_in_tree(editor, node, form);
    if (count == 1 && (is_traced || options.shows_path_to_root))
        show_path_to_root(stats, session, node, form.label_width);
    if (chosen != ACTION_NONE)
        editor_choose(editor, chosen);
}
