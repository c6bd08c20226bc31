#include "edit/topology/edit.h"

#include "base/allocate.h"
#include "edit/faces/sides.h"
#include "edit/session/hidden.h"
#include "edit/topology/marks.h"
#include "edit/topology/reroot.h"
#include "edit/topology/tracing.h"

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

void edit_add_node(EditSession *session, NodeData data)
{
    data.style.group = edit_session_group_for_new(session);
    selection_set_node(&session->selection, session->scene, history_add_node(&session->history, data));
    if (session->mirror && data.position.x != 0) {
        data.position = mirror_point(data.position);
        history_add_node(&session->history, data);
    }
}

static uint32_t extrude_node(EditSession *session, uint32_t source, bool by_segment)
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
    if (by_segment)
        history_add_segment(&session->history, source, tip, 0, edit_session_style_at(session, source));
    return tip;
}

// A side's two ends, each with its twin and with the tips that have grown from both. Unknown ones are NO_INDEX.
typedef struct {
    uint32_t twins[2], tips[2], twin_tips[2];
} SideTips;

static SideTips find_tips(const DragSet *sources, const DragSet *tips, RimSide side, const uint32_t *source_of)
{
    SideTips found;
    for (int end = 0; end < 2; end++) {
        Held source = sources->held[source_of[side.nodes[end]]], tip = tips->held[source_of[side.nodes[end]]];
        // A node on the mirror has two tips. The one that goes with the side's other end is wanted.
        uint32_t deciding = side.nodes[source.twin == source.node ? !end : end];
        bool on_twin = sources->held[source_of[deciding]].node != deciding;
        found.twins[end] = source.node == side.nodes[end] ? source.twin : source.node;
        found.tips[end] = on_twin ? tip.twin : tip.node;
        found.twin_tips[end] = on_twin ? tip.node : tip.twin;
    }
    return found;
}

static void extrude_sides(EditSession *session, const DragSet *sources, const DragSet *tips, const RimSides *rim)
{
    const Scene *scene = session->scene;
    uint32_t *source_of = allocate_zeroed(scene->node_slots, sizeof *source_of); // by node, its place in the drag sets
    if (!source_of)
        history_out_of_memory(&session->history);
    for (uint32_t i = 0; source_of && i < sources->count; i++) {
        source_of[sources->held[i].node] = i;
        if (sources->held[i].twin != NO_INDEX)
            source_of[sources->held[i].twin] = i;
    }
    for (size_t i = 0; source_of && i < rim->count && !session->history.failed; i++) {
        RimSide side = rim->items[i];
        SideTips found = find_tips(sources, tips, side, source_of);
        sides_add_quad(&session->history, side, side.nodes, found.tips);
        if (session->mirror && found.twins[0] != side.nodes[1])
            sides_add_quad(&session->history, side, found.twins, found.twin_tips);
    }
    free(source_of);
}

void edit_extrude(EditSession *session, DragSet *drag_set)
{
    DragSet sources = {0};
    RimSides rim = {0};
    IndexSet on_rim = {0};
    drag_set_take_selection(&sources, session, selection_last_node(&session->selection));
    if (!sides_find_rim(session->scene, &session->selection.nodes, &rim))
        history_out_of_memory(&session->history);
    for (size_t i = 0; i < 2 * rim.count; i++)
        index_set_add(&on_rim, rim.items[i / 2].nodes[i % 2]);
    for (size_t i = 0; i < sources.count; i++) {
        Held *source = &sources.held[i];
        bool by_segment = !index_set_has(&on_rim, source->node) && !index_set_has(&on_rim, source->twin);
        if (session->mirror && source->twin == NO_INDEX)
            source->twin = add_like(session, source->node, mirror_point(source->start), INHERIT_COPY);
        uint32_t tip = extrude_node(session, source->node, by_segment);
        drag_set_take(drag_set, session, tip,
                      session->mirror ? extrude_node(session, source->twin, by_segment) : NO_INDEX);
    }
    if (rim.count > 0 && !session->history.failed)
        extrude_sides(session, &sources, drag_set, &rim);
    free(rim.items);
    edit_session_release_set(session, &on_rim);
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

static bool takes_segment(const void *scene, uint32_t segment)
{
    return segment_is_shown(scene, segment);
}

static bool takes_face(const void *scene, uint32_t face)
{
    return face_is_shown(scene, face);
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

// A member from a held node to a twin crosses the mirror, so neither side's copy has it.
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
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
            MemberData copy = member_data(scene, m);
            if (copy.nodes[0] != node || !member_is_shown(scene, m))
                continue;
            for (int end = 0; end < copy.size; end++)
                copy.nodes[end] = index_set_has(selected, copy.nodes[end]) ? copy_of[copy.nodes[end]] : NO_INDEX;
            member_add(&session->history, copy);
        }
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
    if (!ok || !subgraph_add_segments(&subgraph, session->scene, takes_segment, session->scene) ||
        !subgraph_add_faces(&subgraph, session->scene, takes_face, session->scene))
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

// Whether merging two nodes would flatten a hidden member, or lay it on another.
static bool would_lose_hidden(const Scene *scene, uint32_t node, uint32_t into)
{
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
        MemberData moved = member_with_node(member_data(scene, m), node, into);
        if (!member_is_shown(scene, m) && (!member_is_valid(moved) || member_find(scene, moved) != NO_INDEX))
            return true;
    }
    return false;
}

// A face that has lost a corner leaves a segment, unless something else joins its other two.
static void keep_last_side(EditSession *session, Member face, uint32_t node, uint32_t into)
{
    const Scene *scene = session->scene;
    MemberData old = member_data(scene, face);
    uint32_t apex = face_apex(&scene->faces[member_slot(face)], node, into);
    FaceStyle style = {
        {old.style.radii[member_corner(scene, face, into)], old.style.radii[member_corner(scene, face, apex)]},
        old.style.group,
        old.style.has_radii};
    member_remove(&session->history, face);
    if (!edge_is_shown(scene, into, apex))
        member_add(&session->history, (MemberData){2, {into, apex}, style, old.keys});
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
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        member_add(&session->history, member_with_node(member_data(scene, m), node, into));
    for (uint32_t f; !session->history.failed && (f = edge_next_face(scene, node, into, NO_INDEX)) != NO_INDEX;)
        keep_last_side(session, member_of_face(f), node, into);
    marks_inherit(&session->history, into, &node, 1);
    history_remove_node(&session->history, node);
    return true;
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
    selection_set_node(&session->selection, session->scene, into);
    return merged_all;
}

// A segment's child is added to `orphans`.
static void delete_member(EditSession *session, Member member, IndexSet *orphans)
{
    if (!member_is_face(member))
        index_set_add(orphans, member_nodes(session->scene, member)[1]);
    member_remove(&session->history, member);
}

// Removes a node's shown members, and the node unless hidden ones need it.
static void delete_node(EditSession *session, uint32_t node, IndexSet *orphans)
{
    const Scene *scene = session->scene;
    for (Member m = member_first(scene, node), next; m != NO_INDEX; m = next) {
        next = member_next(scene, m, node);
        if (member_is_shown(scene, m))
            delete_member(session, m, orphans);
    }
    if (node_is_lone(&scene->nodes[node]))
        history_remove_node(&session->history, node);
}

// What a deletion takes out, twins included.
static void gather_deleted(const EditSession *session, IndexSet *nodes, IndexSet *members)
{
    const Scene *scene = session->scene;
    const Selection *selection = &session->selection;
    const uint32_t *selected = selection->nodes.members;
    bool is_side = selection_is_side(selection, scene);
    for (uint32_t f = NO_INDEX; is_side && (f = edge_next_face(scene, selected[0], selected[1], f)) != NO_INDEX;)
        index_set_add(members, member_of_face(f));
    if (selection_pick_count(selection) > 0)
        selection_gather_members(selection, scene, members);
    edit_session_add_twin_members(session, members);
    for (size_t i = 0; i < selection->nodes.count && !is_side; i++) {
        uint32_t twin = edit_session_twin(session, selected[i]);
        if (selection_is_picked_end(selection, scene, selected[i]))
            continue;
        index_set_add(nodes, selected[i]);
        if (twin != NO_INDEX)
            index_set_add(nodes, twin);
    }
}

bool edit_delete(EditSession *session)
{
    const Scene *scene = session->scene;
    if (session->selection.nodes.count == 0)
        return false;
    IndexSet nodes = {0}, members = {0}, orphans = {0};
    gather_deleted(session, &nodes, &members);
    for (size_t i = 0; i < members.count; i++) {
        MemberData old = member_data(scene, members.members[i]);
        delete_member(session, members.members[i], &orphans);
        for (int end = 0; end < old.size; end++)
            if (node_is_lone(&scene->nodes[old.nodes[end]]))
                history_remove_node(&session->history, old.nodes[end]);
    }
    for (size_t i = 0; i < nodes.count; i++)
        delete_node(session, nodes.members[i], &orphans);
    for (size_t i = 0; i < orphans.count; i++)
        reroot_rehang(&session->history, orphans.members[i]);
    edit_session_release_set(session, &nodes);
    edit_session_release_set(session, &members);
    edit_session_release_set(session, &orphans);
    selection_clear(&session->selection);
    return true;
}
