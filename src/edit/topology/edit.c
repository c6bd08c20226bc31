#include "edit/topology/edit.h"

#include "base/allocate.h"
#include "edit/session/hidden.h"
#include "edit/topology/marks.h"
#include "edit/topology/node_along.h"
#include "edit/topology/reroot.h"
#include "edit/topology/tracing.h"

static void select_only(EditSession *session, uint32_t node)
{
    selection_clear(&session->selection);
    if (node != NO_INDEX)
        selection_add_node(&session->selection, session->scene, node);
}

static void select_held(EditSession *session, const DragSet *drag_set)
{
    selection_clear(&session->selection);
    for (size_t i = drag_set->count; i-- > 0;) // The anchor comes first in a drag set, and last in a selection.
        selection_add_node(&session->selection, session->scene, drag_set->held[i].node);
}

// A new node that looks like another.
static uint32_t add_like(EditSession *session, uint32_t model, Vec3 position, Inheritance how)
{
    NodeData data = session->scene->nodes[model].data;
    data.position = position;
    data.style = node_style_derive(data.style, how);
    data.style.group = edit_session_style_at(session, model).group;
    return history_add_node(&session->history, data);
}

// The new segment has the keys and the style of `model`.
static void join_if_apart(EditSession *session, uint32_t parent, uint32_t child, Segment model)
{
    if (!session->history.failed && parent != child && scene_find_segment(session->scene, parent, child) == NO_INDEX)
        history_add_segment(&session->history, parent, child, model.keys, model.style);
}

void edit_add_node(EditSession *session, NodeData data)
{
    data.style.group = edit_session_group_for_new(session);
    select_only(session, history_add_node(&session->history, data));
    if (session->mirror && data.position.x != 0) {
        data.position = mirror_point(data.position);
        history_add_node(&session->history, data);
    }
}

static uint32_t extrude_node(EditSession *session, uint32_t source)
{
    if (session->history.failed)
        return NO_INDEX;
    uint32_t tip = add_like(session, source, edit_session_position(session, source), INHERIT_EXTRUDE);
    if (tip != NO_INDEX) {
        NodeData data = session->scene->nodes[tip].data;
        tracing_take_after(session->scene, source, &data);
        scene_set_node(session->scene, tip, data);
        edit_session_note_copy(session, tip);
    }
    join_if_apart(session, source, tip, (Segment){.style = edit_session_style_at(session, source)});
    return tip;
}

void edit_extrude(EditSession *session, DragSet *drag_set)
{
    DragSet sources = {0};
    drag_set_take_selection(&sources, session, selection_last_node(&session->selection));
    for (size_t i = 0; i < sources.count; i++) {
        Held source = sources.held[i];
        if (session->mirror && source.twin == NO_INDEX)
            source.twin = add_like(session, source.node, mirror_point(source.start), INHERIT_COPY);
        uint32_t tip = extrude_node(session, source.node);
        drag_set_take(drag_set, session, tip, session->mirror ? extrude_node(session, source.twin) : NO_INDEX);
    }
    drag_set_release(&sources);
    select_held(session, drag_set);
}

typedef struct {
    const EditSession *session;
    bool mirrored;
} Copying;

static bool adjust_copy(void *context, uint32_t node, NodeData *copy)
{
    const Copying *copying = context;
    if (copying->mirrored)
        copy->position = mirror_point(copy->position);
    copy->style = node_style_derive(copy->style, INHERIT_COPY);
    copy->style.group = edit_session_style_at(copying->session, node).group;
    return !copying->mirrored ||
           edit_session_twin(copying->session, node) != node; // Both sides share one on the mirror.
}

static bool is_shown(const void *scene, uint32_t segment)
{
    return segment_is_shown(scene, segment);
}

// `copy_of` is indexed by node.
static void copy_subgraph(EditSession *session, const Subgraph *subgraph, uint32_t *copy_of, bool mirrored)
{
    uint32_t first = session->scene->node_slots;
    history_add_subgraph(&session->history, (SubgraphCopy){session->scene, subgraph, copy_of,
                                                           .edit = {adjust_copy, &(Copying){session, mirrored}}});
    for (uint32_t node = first; node < session->scene->node_slots; node++)
        edit_session_note_copy(session, node);
}

// A segment from a held node to a twin crosses the mirror, so neither side's copy has it.
static void copy_bridges(EditSession *session, const DragSet *sources, const DragSet *copies, uint32_t *copy_of)
{
    const Scene *scene = session->scene;
    for (size_t i = 0; i < copies->count; i++) {
        copy_of[sources->held[i].node] = copies->held[i].node;
        if (sources->held[i].twin != NO_INDEX)
            copy_of[sources->held[i].twin] = copies->held[i].twin;
    }
    const IndexSet *selected = &session->selection.nodes;
    for (size_t i = 0; i < selected->count; i++) {
        uint32_t node = selected->members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            if (scene->segments[s].nodes[0] == node && index_set_has(selected, scene->segments[s].nodes[1]) &&
                segment_is_shown(scene, s))
                join_if_apart(session, copy_of[node], copy_of[scene->segments[s].nodes[1]], scene->segments[s]);
    }
}

void edit_copy_selection(EditSession *session, DragSet *drag_set)
{
    uint32_t *copy_of = allocate_zeroed(session->scene->node_slots, sizeof *copy_of);
    if (!copy_of) {
        history_out_of_memory(&session->history);
        return;
    }
    DragSet sources = {0}, copies = {0};
    drag_set_take_selection(&sources, session, selection_last_node(&session->selection));
    Subgraph subgraph = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < sources.count; i++)
        ok = u32_list_append(&subgraph.nodes, &sources.held[i].node, 1);
    if (!ok || !subgraph_add_segments(&subgraph, session->scene, is_shown, session->scene))
        history_out_of_memory(&session->history);
    copy_subgraph(session, &subgraph, copy_of, false);
    for (size_t i = 0; i < sources.count; i++)
        drag_set_take(&copies, session, copy_of[sources.held[i].node], NO_INDEX);
    if (session->mirror)
        copy_subgraph(session, &subgraph, copy_of, true);
    for (size_t i = 0; i < copies.count; i++)
        drag_set_take(drag_set, session, copies.held[i].node,
                      session->mirror ? copy_of[sources.held[i].node] : NO_INDEX);
    if (session->mirror)
        copy_bridges(session, &sources, drag_set, copy_of);
    subgraph_release(&subgraph);
    drag_set_release(&sources);
    drag_set_release(&copies);
    free(copy_of);
}

void edit_duplicate(EditSession *session, DragSet *drag_set)
{
    edit_copy_selection(session, drag_set);
    select_held(session, drag_set);
}

// Whether merging two nodes would shrink a hidden segment to nothing, or lay it on another segment.
static bool would_lose_hidden(const Scene *scene, uint32_t node, uint32_t into)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t other = scene_other_end(scene, s, node);
        if (!segment_is_shown(scene, s) && (other == into || scene_find_segment(scene, into, other) != NO_INDEX))
            return true;
    }
    return false;
}

// Moves a node onto another with all that hangs from it by hidden segments. False, having done nothing, if it cannot.
static bool bring_hidden(EditSession *session, uint32_t node, uint32_t into)
{
    const Scene *scene = session->scene;
    Vec3 target = edit_session_position(session, into);
    if (would_lose_hidden(scene, node, into))
        return false;
    DragSet drag_set = {0};
    drag_set_take(&drag_set, session, node, NO_INDEX);
    if (!vec3_equal(target, edit_session_position(session, node)))
        hidden_find_bodies(&drag_set, session);
    bool brought = !index_set_has(&drag_set.bodies.followers, into) && drag_one_node(session, node, target);
    drag_set_release(&drag_set);
    if (brought && scene->nodes[node].data.style.radius != scene->nodes[into].data.style.radius)
        own_radius_protect_hidden(session, node);
    return brought;
}

bool edit_merge_node(EditSession *session, uint32_t node, uint32_t into)
{
    const Scene *scene = session->scene;
    if (node == into || !scene->nodes[node].alive || !scene->nodes[into].alive)
        return true;
    if (hidden_needs_node(scene, node) && !bring_hidden(session, node, into))
        return false;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t other = scene_other_end(scene, s, node);
        bool is_parent = scene->segments[s].nodes[0] == node;
        join_if_apart(session, is_parent ? into : other, is_parent ? other : into, scene->segments[s]);
    }
    marks_inherit(&session->history, into, &node, 1);
    history_remove_node(&session->history, node);
    return true;
}

static uint32_t split(EditSession *session, uint32_t segment, double h)
{
    Segment old = session->scene->segments[segment];
    uint32_t middle = history_add_node(&session->history, node_along_segment(session->scene, segment, h));
    SegmentStyle first = old.style, second = old.style;
    first.radii[1] = second.radii[0] = mix(old.style.radii[0], old.style.radii[1], h);
    history_remove_segment(&session->history, segment);
    history_add_segment(&session->history, old.nodes[0], middle, old.keys, first);
    history_add_segment(&session->history, middle, old.nodes[1], old.keys, second);
    return middle;
}

void edit_split_at(EditSession *session, uint32_t segment, double h)
{
    const Scene *scene = session->scene;
    uint32_t twin = edit_session_twin_segment(session, segment),
             first_twin = edit_session_twin(session, scene->segments[segment].nodes[0]);
    if (twin == segment && first_twin != scene->segments[segment].nodes[0])
        h = 0.5; // It crosses the mirror, and only there is one node its own image.
    if (twin != NO_INDEX && twin != segment)
        split(session, twin, scene->segments[twin].nodes[0] == first_twin ? h : 1 - h);
    select_only(session, split(session, segment, h));
}

bool edit_split(EditSession *session)
{
    const Scene *scene = session->scene;
    Selection *selection = &session->selection;
    IndexSet segments = {0};
    selection_gather_segments(selection, scene, &segments);
    size_t selected = segments.count;
    edit_session_add_twin_segments(session, &segments);
    if (selected > 0)
        selection_clear(selection);
    for (size_t i = 0; i < segments.count; i++) {
        uint32_t middle = split(session, segments.members[i], 0.5);
        if (i < selected && middle != NO_INDEX)
            selection_add_node(selection, scene, middle);
    }
    edit_session_release_set(session, &segments);
    return selected > 0 || session->history.failed;
}

// A segment between two groups goes to the active one, and otherwise to its parent's.
static SegmentStyle style_between(const EditSession *session, uint32_t parent, uint32_t child)
{
    SegmentStyle from = edit_session_style_at(session, parent), to = edit_session_style_at(session, child);
    SegmentStyle style = {.group = to.group == session->group ? to.group : from.group};
    style.has_radii = from.has_radii || to.has_radii;
    if (style.has_radii) {
        style.radii[0] = from.has_radii ? from.radii[0] : to.radii[0];
        style.radii[1] = to.has_radii ? to.radii[0] : from.radii[0];
    }
    return style;
}

static bool connect_pair(EditSession *session, uint32_t a, uint32_t b)
{
    if (a == NO_INDEX || b == NO_INDEX || a == b || scene_find_segment(session->scene, a, b) != NO_INDEX)
        return false;
    tracing_type_lone_end(&session->history, a, b);
    uint32_t parent = reroot_prepare_join(&session->history, a, b), child = parent == a ? b : a;
    history_add_segment(&session->history, parent, child, 0, style_between(session, parent, child));
    return true;
}

bool edit_connect(EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    bool joined = false;
    for (size_t i = 1; i < nodes->count && nodes->count <= EDIT_MAX_CONNECTED; i++) {
        uint32_t a = nodes->members[i - 1], b = nodes->members[i];
        joined |= connect_pair(session, a, b);
        joined |= connect_pair(session, edit_session_twin(session, a), edit_session_twin(session, b));
    }
    return joined;
}

bool edit_merge(EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    if (nodes->count < 2)
        return false;
    uint32_t into = selection_last_node(&session->selection), twin_into = edit_session_twin(session, into);
    IndexSet twins = {0};
    bool meets_its_image = false;
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t twin = edit_session_twin(session, nodes->members[i]);
        if (twin != NO_INDEX && twin_into != NO_INDEX)
            index_set_add(&twins, twin);
        meets_its_image |= index_set_has(nodes, twin);
    }
    if (nodes->count == 2)
        reroot_prepare_join(&session->history, into, nodes->members[0]);
    bool merged_all = true;
    for (size_t i = 0; i < nodes->count; i++)
        merged_all &= edit_merge_node(session, nodes->members[i], into);
    for (size_t i = 0; i < twins.count; i++)
        merged_all &= edit_merge_node(session, twins.members[i], meets_its_image ? into : twin_into);
    Vec3 position = edit_session_position(session, into);
    if (meets_its_image && merged_all)
        drag_one_node(session, into, (Vec3){0, position.y, position.z});
    edit_session_release_set(session, &twins);
    select_only(session, into);
    return merged_all;
}

// Removes a node's shown segments, and the node unless hidden ones need it. Their children are added to `orphans`.
static void delete_node(EditSession *session, uint32_t node, IndexSet *orphans)
{
    const Scene *scene = session->scene;
    for (uint32_t s = scene->nodes[node].first_segment, next; s != NO_INDEX; s = next) {
        next = scene_next_segment(scene, s, node);
        if (segment_is_shown(scene, s)) {
            index_set_add(orphans, scene->segments[s].nodes[1]);
            history_remove_segment(&session->history, s);
        }
    }
    if (scene->nodes[node].degree == 0)
        history_remove_node(&session->history, node);
}

// What a deletion takes out, twins included.
static void gather_deleted(const EditSession *session, IndexSet *nodes, IndexSet *segments)
{
    const Selection *selection = &session->selection;
    for (size_t i = 0; i < selection->segments.count; i++)
        index_set_add(segments, selection->segments.members[i]);
    edit_session_add_twin_segments(session, segments);
    for (size_t i = 0; i < selection->nodes.count; i++) {
        uint32_t node = selection->nodes.members[i], twin = edit_session_twin(session, node);
        if (selection_is_picked_end(selection, session->scene, node))
            continue;
        index_set_add(nodes, node);
        if (twin != NO_INDEX)
            index_set_add(nodes, twin);
    }
}

bool edit_delete(EditSession *session)
{
    const Scene *scene = session->scene;
    if (session->selection.nodes.count == 0)
        return false;
    IndexSet nodes = {0}, segments = {0}, orphans = {0};
    gather_deleted(session, &nodes, &segments);
    for (size_t i = 0; i < segments.count; i++) {
        const uint32_t *ends = scene->segments[segments.members[i]].nodes;
        history_remove_segment(&session->history, segments.members[i]);
        index_set_add(&orphans, ends[1]);
        for (int end = 0; end < 2; end++)
            if (scene->nodes[ends[end]].degree == 0)
                history_remove_node(&session->history, ends[end]);
    }
    for (size_t i = 0; i < nodes.count; i++)
        delete_node(session, nodes.members[i], &orphans);
    for (size_t i = 0; i < orphans.count; i++)
        reroot_rehang(&session->history, orphans.members[i]);
    edit_session_release_set(session, &nodes);
    edit_session_release_set(session, &segments);
    edit_session_release_set(session, &orphans);
    selection_clear(&session->selection);
    return true;
}
