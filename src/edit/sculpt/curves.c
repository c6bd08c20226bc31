#include "edit/sculpt/curves.h"

#include "base/allocate.h"
#include "edit/faces/respan.h"
#include "edit/faces/sides.h"
#include "edit/sculpt/spline.h"
#include "edit/session/hidden.h"
#include "edit/topology/node_along.h"
#include "scene/graph/roots.h"

// Scaffolding is a segment that stands for a side while that is fitted. It leaves only the faces behind.
static void subdivide(EditSession *session, uint32_t segment, const Spline *spline, double degrees, bool select,
                      bool is_scaffolding)
{
    Scene *scene = session->scene;
    double cuts[SPLINE_MAX_SUBSEGMENTS];
    int count = spline_place_cuts(spline, degrees, cuts);
    if (count == 1 && is_scaffolding)
        history_remove_segment(&session->history, segment);
    if (count == 1)
        return;
    Segment old = scene->segments[segment];
    NodeData from = scene->nodes[old.nodes[0]].data, to = scene->nodes[old.nodes[1]].data;
    history_remove_segment(&session->history, segment);
    SegmentStyle style = old.style;
    uint32_t previous = old.nodes[0];
    double passed = 0;
    for (int cut = 0; cut + 1 < count && !session->history.failed; cut++) {
        SplinePoint point = spline_at(spline, cuts[cut]);
        NodeData data = node_along_line(&from, &to, &scene->groups[style.group], point.h);
        data.position = point.position;
        if (style.has_radii)
            style.radii[1] = point.radius;
        else
            data.style.radius = point.radius;
        uint32_t node = history_add_node(&session->history, data);
        if (!is_scaffolding)
            history_add_segment(&session->history, previous, node, old.keys, style);
        sides_insert_node(&session->history, previous, old.nodes[1], node, (cuts[cut] - passed) / (1 - passed));
        passed = cuts[cut];
        if (select && node != NO_INDEX)
            selection_add_node(&session->selection, scene, node);
        style.radii[0] = style.radii[1];
        previous = node;
    }
    style.radii[1] = old.style.radii[1];
    if (!is_scaffolding)
        history_add_segment(&session->history, previous, old.nodes[1], old.keys, style);
}

static void add_scaffolding(EditSession *session, uint32_t a, uint32_t b, IndexSet *segments)
{
    const Scene *scene = session->scene;
    uint32_t face = edge_rim_face(scene, a, b);
    if (face == NO_INDEX)
        return;
    const Face *model = &scene->faces[face];
    FaceStyle style = {{model->style.radii[face_corner_of(model, a)], model->style.radii[face_corner_of(model, b)]},
                       model->style.group,
                       model->style.has_radii};
    Member added = member_add(&session->history, (MemberData){2, {a, b}, .style = style});
    if (added != NO_INDEX)
        index_set_add(segments, member_slot(added));
}

// Lists the selected segments, and then their twins, and returns how many are selected. Where no segment is selected,
// the rim sides that are stand in, by way of scaffolding.
static size_t gather_segments(EditSession *session, IndexSet *segments)
{
    IndexSet members = {0};
    RimSides rim = {0};
    selection_gather_members(&session->selection, session->scene, &members);
    for (size_t i = 0; i < members.count; i++)
        if (!member_is_face(members.members[i]))
            index_set_add(segments, member_slot(members.members[i]));
    if (segments->count == 0 && !sides_find_rim(session->scene, &session->selection.nodes, &rim))
        history_out_of_memory(&session->history);
    for (size_t i = 0; i < rim.count; i++) {
        uint32_t a = rim.items[i].nodes[0], b = rim.items[i].nodes[1], segment = edge_segment(session->scene, a, b);
        if (segment != NO_INDEX)
            index_set_add(segments, segment);
        add_scaffolding(session, a, b, segments);
    }
    size_t selected = segments->count;
    for (size_t i = 0; i < selected; i++) {
        Segment own = session->scene->segments[segments->members[i]];
        uint32_t a = edit_session_twin(session, own.nodes[0]), b = edit_session_twin(session, own.nodes[1]);
        if (edge_segment(session->scene, a, b) != NO_INDEX)
            index_set_add(segments, edge_segment(session->scene, a, b));
        else if (rim.count > 0)
            add_scaffolding(session, a, b, segments);
    }
    free(rim.items);
    edit_session_release_set(session, &members);
    return selected;
}

bool curve_smooth(EditSession *session, double degrees)
{
    IndexSet segments = {0};
    uint32_t first_scaffolding = session->scene->segment_slots, first_new_node = session->scene->node_slots;
    size_t selected = gather_segments(session, &segments);
    Spline *splines = allocate_zeroed(segments.count, sizeof *splines);
    if (!splines || segments.failed)
        history_out_of_memory(&session->history);
    for (size_t i = 0; splines && i < segments.count; i++)
        splines[i] = spline_fit(session, &segments, segments.members[i]);
    uint32_t last = selection_last_node(&session->selection);
    for (size_t i = 0; splines && i < segments.count; i++)
        subdivide(session, segments.members[i], &splines[i], degrees, i < selected,
                  segments.members[i] >= first_scaffolding);
    respan_new_nodes(&session->history, first_new_node);
    if (selected > 0) { // A limb turns about the node picked last, so that must stay last.
        selection_unpick(&session->selection);
        index_set_remove(&session->selection.nodes, last);
        selection_add_node(&session->selection, session->scene, last);
    }
    free(splines);
    index_set_release(&segments);
    return selected > 0 || session->history.failed;
}

static void dissolve(EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    uint32_t up = segment_from_parent(scene, node);
    up = up != NO_INDEX ? up : scene->nodes[node].first_segment;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t parent = scene_other_end(scene, up, node), other = scene_other_end(scene, s, node);
        SegmentStyle style = scene->segments[s].style;
        if (style.has_radii) {
            style.radii[0] = scene_segment_radius(scene, up, scene->segments[up].nodes[1] == parent);
            style.radii[1] = scene_segment_radius(scene, s, scene->segments[s].nodes[1] == other);
        }
        if (s != up && scene_find_segment(scene, parent, other) == NO_INDEX)
            history_add_segment(&session->history, parent, other, scene->segments[s].keys, style);
    }
    respan_without_node(&session->history, node);
    history_remove_node(&session->history, node);
}

bool curve_dissolve(EditSession *session)
{
    IndexSet nodes = {0};
    for (size_t i = 0; i < session->selection.nodes.count; i++) {
        uint32_t node = session->selection.nodes.members[i], twin = edit_session_twin(session, node);
        index_set_add(&nodes, node);
        if (twin != NO_INDEX)
            index_set_add(&nodes, twin);
    }
    bool dissolved_all = true;
    for (size_t i = 0; i < nodes.count; i++) {
        if (hidden_needs_node(session->scene, nodes.members[i]))
            dissolved_all = false;
        else
            dissolve(session, nodes.members[i]);
    }
    edit_session_release_set(session, &nodes);
    selection_clear(&session->selection);
    return dissolved_all;
}
