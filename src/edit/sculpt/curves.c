#include "edit/sculpt/curves.h"

#include "base/allocate.h"
#include "edit/sculpt/spline.h"
#include "edit/session/hidden.h"
#include "edit/topology/node_along.h"
#include "scene/graph/roots.h"

static void subdivide(EditSession *session, uint32_t segment, const Spline *spline, bool select)
{
    Scene *scene = session->scene;
    double cuts[SPLINE_MAX_SUBSEGMENTS];
    int count = spline_place_cuts(spline, cuts);
    if (count == 1)
        return;
    Segment old = scene->segments[segment];
    NodeData from = scene->nodes[old.nodes[0]].data, to = scene->nodes[old.nodes[1]].data;
    history_remove_segment(&session->history, segment);
    SegmentStyle style = old.style;
    uint32_t previous = old.nodes[0];
    for (int cut = 0; cut + 1 < count && !session->history.failed; cut++) {
        SplinePoint point = spline_at(spline, cuts[cut]);
        NodeData data = node_along_line(&from, &to, &scene->groups[style.group], point.h);
        data.position = point.position;
        if (style.has_radii)
            style.radii[1] = point.radius;
        else
            data.style.radius = point.radius;
        uint32_t node = history_add_node(&session->history, data);
        history_add_segment(&session->history, previous, node, old.keys, style);
        if (select && node != NO_INDEX)
            selection_add_node(&session->selection, scene, node);
        style.radii[0] = style.radii[1];
        previous = node;
    }
    style.radii[1] = old.style.radii[1];
    history_add_segment(&session->history, previous, old.nodes[1], old.keys, style);
}

bool curve_smooth(EditSession *session)
{
    IndexSet segments = {0};
    selection_gather_segments(&session->selection, session->scene, &segments);
    size_t selected = segments.count;
    edit_session_add_twin_segments(session, &segments);
    Spline *splines = allocate_zeroed(segments.count, sizeof *splines);
    if (!splines || segments.failed)
        history_out_of_memory(&session->history);
    for (size_t i = 0; splines && i < segments.count; i++)
        splines[i] = spline_fit(session, &segments, segments.members[i]);
    uint32_t last = selection_last_node(&session->selection);
    for (size_t i = 0; splines && i < segments.count; i++)
        subdivide(session, segments.members[i], &splines[i], i < selected);
    if (selected > 0) { // A limb turns about the node picked last, so that must stay last.
        index_set_clear(&session->selection.segments);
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
