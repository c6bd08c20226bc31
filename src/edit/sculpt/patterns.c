#include "edit/sculpt/patterns.h"

#include "edit/faces/sides.h"
#include "edit/pose/node_map.h"
#include "edit/topology/edit.h"
#include "edit/topology/node_along.h"
#include "geom/rotation.h"

static void select_held(EditSession *session, const DragSet *drag_set)
{
    for (size_t i = 0; i < drag_set->count; i++)
        selection_add_node(&session->selection, session->scene, drag_set->held[i].node);
}

static void join(EditSession *session, uint32_t parent, uint32_t child, Segment model)
{
    if (parent != NO_INDEX && child != NO_INDEX)
        history_add_segment(&session->history, parent, child, model.keys, model.style);
}

static void add_held(DragSet *drag_set, EditSession *session, NodeData data, bool paired)
{
    uint32_t node = history_add_node(&session->history, data);
    data.position = mirror_point(data.position);
    uint32_t twin = paired ? history_add_node(&session->history, data) : NO_INDEX;
    edit_session_note_copy(session, node);
    edit_session_note_copy(session, twin);
    drag_set_take(drag_set, session, node, twin);
}

void pattern_make_ring(DragSet *drag_set, EditSession *session, NodeData model, int count, bool closed)
{
    model.style.group = edit_session_group_for_new(session);
    for (int i = 0; i < count; i++)
        add_held(drag_set, session, model, session->mirror && model.position.x != 0);
    Segment link = {.style.group = session->group};
    for (size_t i = 0; i + !closed < drag_set->count; i++) {
        const Held *next = &drag_set->held[(i + 1) % drag_set->count];
        join(session, drag_set->held[i].node, next->node, link);
        join(session, drag_set->held[i].twin, next->twin, link);
    }
    selection_clear(&session->selection);
    select_held(session, drag_set);
}

void pattern_lay_circle(DragSet *drag_set, EditSession *session, Circle circle)
{
    for (size_t i = 0; i < drag_set->count; i++) {
        Rotation turn = rotation_by_degrees(circle.axis, circle.step_degrees * (double)i);
        drag_set_place(drag_set, session, i, vec3_add(circle.center, rotation_apply(turn, circle.first)));
    }
}

// The segment that an arc replaces, or one like those at its first end. `ends` is put in that segment's order.
static Segment model_of_arc(const EditSession *session, uint32_t *ends)
{
    uint32_t old = edge_segment(session->scene, ends[0], ends[1]);
    if (old == NO_INDEX)
        return (Segment){.style = edit_session_style_at(session, ends[0])};
    Segment model = session->scene->segments[old];
    ends[0] = model.nodes[0];
    ends[1] = model.nodes[1];
    return model;
}

static void remove_segment_between(EditSession *session, const uint32_t *ends)
{
    uint32_t segment = edge_segment(session->scene, ends[0], ends[1]);
    if (segment != NO_INDEX)
        history_remove_segment(&session->history, segment);
}

void pattern_make_arc(DragSet *drag_set, EditSession *session, int count)
{
    const Scene *scene = session->scene;
    uint32_t ends[2] = {session->selection.nodes.members[0], session->selection.nodes.members[1]};
    Segment model = model_of_arc(session, ends), link = model;
    uint32_t twins[2] = {edit_session_twin(session, ends[0]), edit_session_twin(session, ends[1])};
    bool paired = twins[0] != NO_INDEX && twins[1] != NO_INDEX && twins[0] != ends[1] && twins[0] != twins[1];
    NodeData from = scene->nodes[ends[0]].data, to = scene->nodes[ends[1]].data;
    for (int i = 1; i <= count; i++)
        add_held(drag_set, session, node_along_line(&from, &to, &scene->groups[model.style.group], i / (count + 1.0)),
                 paired);
    bool is_side = selection_is_side(&session->selection, scene); // Then only the faces follow the arc.
    remove_segment_between(session, ends);
    if (paired)
        remove_segment_between(session, twins);
    Held last = {.node = ends[0], .twin = paired ? twins[0] : NO_INDEX};
    for (size_t i = 0; i <= drag_set->count; i++) {
        Held next = i < drag_set->count ? drag_set->held[i] : (Held){.node = ends[1], .twin = twins[1]};
        for (size_t end = 0; end < 2; end++)
            link.style.radii[end] = mix(model.style.radii[0], model.style.radii[1], (double)(i + end) / (count + 1));
        if (!is_side) {
            join(session, last.node, next.node, link);
            join(session, last.twin, next.twin, link);
        }
        if (i < drag_set->count) {
            double h = 1 / (double)(drag_set->count + 1 - i);
            sides_insert_node(&session->history, last.node, ends[1], next.node, h);
            sides_insert_node(&session->history, last.twin, twins[1], next.twin, h);
        }
        last = next;
    }
    selection_clear(&session->selection);
    for (int end = 0; end < 2; end++)
        selection_add_node(&session->selection, scene, ends[end]);
    select_held(session, drag_set);
}

void pattern_lay_arc(DragSet *drag_set, EditSession *session, const Vec3 ends[2], Vec3 side, double degrees)
{
    Vec3 chord = vec3_sub(ends[1], ends[0]), along = vec3_normalize(chord);
    Vec3 axis = vec3_cross(vec3_square_to(along, side), along);
    double half = degrees * PI / 360;
    for (size_t i = 0; i < drag_set->count; i++) {
        // The chord to a point of the arc is the whole chord, shortened and turned.
        double t = (double)(i + 1) / (double)(drag_set->count + 1), share = half != 0 ? sin(t * half) / sin(half) : t;
        Vec3 arm = rotation_apply(rotation_by_radians(axis, (t - 1) * half), chord);
        drag_set_place(drag_set, session, i, vec3_step(ends[0], arm, share));
    }
}

// Repeats the members between a joint and the sources for one copy of those. With `on_twin`, for their twins.
static void join_copy(EditSession *session, const DragSet *sources, const DragSet *copy, uint32_t joint, bool on_twin)
{
    const Scene *scene = session->scene;
    NodeMap places = {0};
    for (size_t i = 0; i < sources->count; i++)
        if (!node_map_add(&places, on_twin ? sources->held[i].twin : sources->held[i].node))
            history_out_of_memory(&session->history);
    for (Member m = member_first(scene, joint); m != NO_INDEX && !session->history.failed;
         m = member_next(scene, m, joint)) {
        MemberData data = member_data(scene, m);
        for (int end = 0; end < data.size; end++) {
            uint32_t place = node_map_find(&places, data.nodes[end]);
            if (data.nodes[end] != joint)
                data.nodes[end] = place >= copy->count ? NO_INDEX
                                  : on_twin            ? copy->held[place].twin
                                                       : copy->held[place].node;
        }
        if (member_is_shown(scene, m))
            member_add(&session->history, data);
    }
    node_map_release(&places);
}

void pattern_make_copies(DragSet *drag_set, EditSession *session, int count, uint32_t joint)
{
    uint32_t twin_joint = joint != NO_INDEX ? edit_session_twin(session, joint) : NO_INDEX;
    selection_unpick(&session->selection);
    index_set_remove(&session->selection.nodes, joint);
    index_set_remove(&session->selection.nodes, twin_joint);
    if (session->selection.nodes.count == 0)
        return;
    DragSet sources = {0};
    drag_set_take_selection(&sources, session, selection_last_node(&session->selection));
    for (uint32_t number = 1; number < (uint32_t)count && !session->history.failed; number++) {
        DragSet copy = {0};
        edit_copy_selection(session, &copy);
        if (joint != NO_INDEX)
            join_copy(session, &sources, &copy, joint, false);
        if (twin_joint != NO_INDEX)
            join_copy(session, &sources, &copy, twin_joint, true);
        for (size_t i = 0; i < copy.count && i < sources.count && !session->history.failed; i++) {
            size_t place = drag_set->count;
            drag_set_take(drag_set, session, copy.held[i].node, copy.held[i].twin);
            if (drag_set->count > place)
                drag_set->held[place].weight = number;
        }
        drag_set_release(&copy);
    }
    drag_set->straddles = sources.straddles;
    drag_set_release(&sources);
    select_held(session, drag_set);
}
