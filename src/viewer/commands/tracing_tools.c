#include "viewer/commands/tracing_tools.h"

#include "base/text/number.h"
#include "edit/repair/prune.h"
#include "edit/topology/tracing.h"
#include "scene/graph/roots.h"
#include "scene/swc_types.h"

// Frames two nodes with enough of their surroundings to show the branches.
static void fly_to_nodes(Editor *editor, uint32_t a, uint32_t b)
{
    const EditSession *session = &editor->session;
    Box box = box_union(box_of_sphere(edit_session_position(session, a), 0),
                        box_of_sphere(edit_session_position(session, b), 0));
    double room =
        max_of(box_diagonal(box), 8 * min_of(edit_session_radius(session, a), edit_session_radius(session, b)));
    for (int end = 0; end < 2; end++) {
        uint32_t node = end ? b : a, segment = session->scene->nodes[node].first_segment;
        uint32_t next = segment == NO_INDEX ? node : scene_other_end(session->scene, segment, node);
        double length = vec3_distance(edit_session_position(session, node), edit_session_position(session, next));
        room = max_of(room, 2 * max_of(length, edit_session_radius(session, node)));
    }
    viewport_fly_to(&editor->view, box_grow(box, room), editor->latest.seconds);
}

void tracing_go_to_node(Editor *editor, uint32_t node)
{
    const Scene *scene = editor->session.scene;
    selection_clear(&editor->session.selection);
    selection_add_node(&editor->session.selection, scene, node);
    fly_to_nodes(editor, node, node);
}

void tracing_go_to_id(Editor *editor, const char *typed)
{
    const Scene *scene = editor->session.scene;
    int64_t id;
    if (!number_parse_integer(span_trim(span_of(typed)), &id)) {
        editor_complain(editor, "An id is a whole number, got \"%s\"", typed);
        return;
    }
    uint32_t node = 0;
    while (node < scene->node_slots && scene->nodes[node].data.id != id)
        node++;
    for (size_t i = 0; i < scene->folded_count; i++) // A soma's outer points lead to its centre.
        node = scene->folded_sides[i].node == node ? scene->folded_sides[i].center : node;
    if (node < scene->node_slots && scene->nodes[node].alive)
        tracing_go_to_node(editor, node);
    else
        editor_complain(editor, "No node has the id %lld", (long long)id);
}

uint32_t tracing_parent(const Scene *scene, uint32_t node)
{
    uint32_t segment = segment_from_parent(scene, node);
    return segment != NO_INDEX ? scene->segments[segment].nodes[0] : NO_INDEX;
}

void tracing_retype_limb(Editor *editor)
{
    const NodeData *picked = &editor->session.scene->nodes[selection_last_node(&editor->session.selection)].data;
    SwcTypeName name = swc_type_name(swc_type_of(picked));
    size_t changed = tracing_spread_type(&editor->session);
    if (changed > 0)
        editor_say(editor, "%zu more node%s now %s", changed, changed == 1 ? " is" : "s are", name.text);
    else
        editor_say(editor, "The whole limb is %s already", name.text);
    editor_commit(editor, "Type");
}

void tracing_prune(Editor *editor, double length)
{
    size_t twigs = edit_prune(&editor->session.history, length);
    if (twigs > 0)
        editor_say(editor, "Pruned %zu twig%s shorter than %g", twigs, twigs == 1 ? "" : "s", length);
    else
        editor_say(editor, "No twig is shorter than %g", length);
    editor_commit(editor, "Prune");
}

const PieceGap *gap_tour_current(const GapTour *tour, const Gaps *gaps)
{
    bool is_there = tour->visiting && tour->place < gaps->count && gaps->items[tour->place].node == tour->node;
    return is_there ? &gaps->items[tour->place] : NULL;
}

void gap_tour_visit(GapTour *tour, Editor *editor, const Gaps *gaps, size_t place)
{
    const PieceGap *gap = &gaps->items[place];
    *tour = (GapTour){true, place, gap->node};
    fly_to_nodes(editor, gap->other, gap->node);
    editor_say(editor, "Loose piece %zu of %zu: %u node%s, across a gap of %.4g", place + 1, gaps->count,
               gap->piece_nodes, gap->piece_nodes == 1 ? "" : "s", gap->width);
}

void gap_tour_step(GapTour *tour, Editor *editor, const Gaps *gaps, bool forward)
{
    // Once a gap has been joined, the next one has moved up into its place.
    size_t next = tour->visiting ? tour->place + (gap_tour_current(tour, gaps) != NULL) : 0;
    size_t previous = (tour->visiting ? tour->place : 0) + gaps->count - 1;
    gap_tour_visit(tour, editor, gaps, (forward ? next : previous) % gaps->count);
}

void gap_tour_join(const GapTour *tour, Editor *editor, const Gaps *gaps)
{
    const PieceGap *gap = gap_tour_current(tour, gaps);
    if (!gap)
        return;
    const Node *nodes = editor->session.scene->nodes;
    editor_say(editor, "Joined node %lld to node %lld", (long long)nodes[gap->node].data.id,
               (long long)nodes[gap->other].data.id);
    tracing_join(&editor->session, *gap);
    editor_commit(editor, "Join");
}
