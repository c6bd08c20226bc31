#include "edit/topology/own_radius.h"

#include "base/allocate.h"

OwnRadiusState own_radius_state(const EditSession *session)
{
    const Scene *scene = session->scene;
    OwnRadiusState state = OWN_RADIUS_NO_SEGMENT;
    for (size_t i = 0; i < session->selection.nodes.count; i++) {
        uint32_t node = session->selection.nodes.members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            if (!selection_has_segment(&session->selection, scene, s))
                continue;
            if (!scene->segments[s].style.has_radii)
                return OWN_RADIUS_NOT_ALL;
            state = OWN_RADIUS_ALL;
        }
    }
    return state;
}

static double radius_at_end(const Scene *scene, uint32_t segment, uint32_t node)
{
    return scene_segment_radius(scene, segment, scene->segments[segment].nodes[1] == node);
}

static void make_own(EditSession *session, uint32_t segment)
{
    Scene *scene = session->scene;
    SegmentStyle style = scene->segments[segment].style;
    if (style.has_radii || !history_keep_segment_style(&session->history, segment))
        return;
    for (int end = 0; end < 2; end++)
        style.radii[end] = scene_segment_radius(scene, segment, end);
    style.has_radii = true;
    scene_set_segment_style(scene, segment, style);
}

void own_radius_protect_hidden(EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!segment_is_shown(scene, s))
            make_own(session, s);
}

static void set_node_radius(EditSession *session, uint32_t node, double radius)
{
    own_radius_protect_hidden(session, node);
    NodeData data = session->scene->nodes[node].data;
    data.style.radius = radius;
    if (history_keep_style(&session->history, node))
        scene_set_node(session->scene, node, data);
}

static void use_node_radii(EditSession *session, uint32_t segment)
{
    Scene *scene = session->scene;
    Segment old = scene->segments[segment];
    for (int end = 0; end < 2 && old.style.has_radii; end++)
        if (scene->nodes[old.nodes[end]].data.style.radius == 0) // The segment would vanish there.
            set_node_radius(session, old.nodes[end], old.style.radii[end]);
    if (history_keep_segment_style(&session->history, segment))
        scene_set_segment_style(scene, segment, (SegmentStyle){.group = old.style.group});
}

void own_radius_set(EditSession *session, bool own)
{
    IndexSet segments = {0};
    selection_gather_segments(&session->selection, session->scene, &segments);
    edit_session_add_twin_segments(session, &segments);
    if (own && segments.count > 0)
        edit_session_adopt_default_radius(session);
    for (size_t i = 0; i < segments.count; i++)
        (own ? make_own : use_node_radii)(session, segments.members[i]);
    edit_session_release_set(session, &segments);
}

// The shown segments that resizing a node applies to: the selected ones, or else all.
typedef struct {
    bool any_selected, all_selected;
    bool use_node;    // one of them has the node's radius, or there are none
    bool changes_own; // the own radii among them change
    double least_own, most_own;
} SegmentsAtNode;

static SegmentsAtNode segments_at(const EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    SegmentsAtNode found[2] = {{.least_own = INFINITY}, {.any_selected = true, .least_own = INFINITY}};
    uint32_t counts[2] = {0, 0}; // of the unselected segments, and of the selected
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX && scene->segments_with_radii > 0;
         s = scene_next_segment(scene, s, node)) {
        if (!segment_is_shown(scene, s))
            continue;
        bool selected = selection_has_segment(&session->selection, scene, s);
        SegmentsAtNode *kind = &found[selected];
        counts[selected]++;
        kind->use_node |= !scene->segments[s].style.has_radii;
        if (scene->segments[s].style.has_radii) {
            kind->least_own = min_of(kind->least_own, radius_at_end(scene, s, node));
            kind->most_own = max_of(kind->most_own, radius_at_end(scene, s, node));
        }
    }
    SegmentsAtNode at = found[counts[1] > 0];
    at.use_node |= counts[0] + counts[1] == 0;
    at.all_selected = counts[1] == scene->nodes[node].degree;
    at.changes_own = at.least_own < INFINITY && (at.any_selected || !at.use_node);
    return at;
}

double own_radius_at(const EditSession *session, uint32_t node)
{
    SegmentsAtNode at = segments_at(session, node);
    double radius = at.use_node ? edit_session_radius(session, node) : 0;
    return radius == 0 && at.changes_own ? at.most_own : radius;
}

bool own_radius_uses_node(const EditSession *session, uint32_t node)
{
    return segments_at(session, node).use_node;
}

double own_radius_of_selection(const EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    double radius = own_radius_at(session, nodes->members[0]);
    for (size_t i = 0; i < nodes->count; i++) {
        SegmentsAtNode at = segments_at(session, nodes->members[i]);
        if ((at.use_node && edit_session_radius(session, nodes->members[i]) != radius) ||
            (at.changes_own && (at.least_own != radius || at.most_own != radius)))
            return NAN;
    }
    return radius;
}

static void list_end(EditSession *session, uint32_t segment, uint32_t node, double start, OwnEndList *list)
{
    if (segment == NO_INDEX || !session->scene->segments[segment].style.has_radii)
        return;
    if (ARRAY_RESERVE(list->ends, list->capacity, list->count + 1))
        list->ends[list->count++] = (OwnEnd){segment, session->scene->segments[segment].nodes[1] == node, start};
    else
        history_out_of_memory(&session->history);
}

static bool scales_hidden(const Scene *scene, uint32_t segment, ResizeScope scope)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    return scope.locked && !segment_is_shown(scene, segment) && index_set_has(scope.nodes, ends[0]) &&
           index_set_has(scope.nodes, ends[1]);
}

// Lists the ends of the hidden segments that are scaled. Returns whether one of them uses the node's radius.
static bool list_hidden_ends(EditSession *session, uint32_t node, ResizeScope scope, OwnEndList *list)
{
    const Scene *scene = session->scene;
    bool use_node = false;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        if (scales_hidden(scene, s, scope)) {
            use_node |= !scene->segments[s].style.has_radii;
            list_end(session, s, node, radius_at_end(scene, s, node), list);
        }
    }
    return use_node;
}

static void protect_unscaled(EditSession *session, uint32_t node, ResizeScope scope)
{
    const Scene *scene = session->scene;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!segment_is_shown(scene, s) && !scales_hidden(scene, s, scope))
            make_own(session, s);
}

// Whether a segment joins two nodes that are being resized, such as those of a limb, without their being selected.
static bool is_within(const EditSession *session, uint32_t node, uint32_t other, ResizeScope scope)
{
    const IndexSet *selected = &session->selection.nodes;
    return index_set_has(scope.nodes, other) && !(index_set_has(selected, node) && index_set_has(selected, other));
}

ResizeTargets own_radius_find_targets(EditSession *session, uint32_t node, uint32_t twin, ResizeScope scope,
                                      OwnEndList *list)
{
    const Scene *scene = session->scene;
    bool has_twin = twin != NO_INDEX && twin != node;
    if (scope.locked ? index_set_has(scope.locked, node) || index_set_has(scope.locked, twin)
                     : !selection_can_take(scene, node))
        return (ResizeTargets){0};
    SegmentsAtNode at = segments_at(session, node);
    ResizeTargets targets = {.first_end = (uint32_t)list->count,
                             .node = at.use_node || at.all_selected,
                             .node_start = edit_session_radius(session, node)};
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t other = scene_other_end(scene, s, node);
        bool applies = at.any_selected ? selection_has_segment(&session->selection, scene, s) : at.changes_own;
        if (!segment_is_shown(scene, s) || !(applies || (other != twin && is_within(session, node, other, scope))))
            continue;
        if (!scene->segments[s].style.has_radii) {
            targets.node = true;
            continue;
        }
        list_end(session, s, node, radius_at_end(scene, s, node), list);
        if (twin != NO_INDEX)
            list_end(session, edit_session_twin_segment(session, s), twin, radius_at_end(scene, s, node), list);
    }
    targets.node |= list_hidden_ends(session, node, scope, list);
    targets.node |= has_twin && list_hidden_ends(session, twin, scope, list);
    targets.end_count = (uint32_t)list->count - targets.first_end;
    for (int side = 0; targets.node && side <= has_twin; side++)
        protect_unscaled(session, side ? twin : node, scope);
    return targets;
}
