#include "edit/session/hidden.h"

#include "base/allocate.h"
#include "scene/graph/roots.h"

typedef struct {
    DragSet *drag_set;
    const Scene *scene;
    IndexSet seen;  // body after body
    IndexSet twins; // of the held nodes; a node on the mirror is its own
    bool failed;
} BodyFinder;

bool hidden_needs_node(const Scene *scene, uint32_t node)
{
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (!member_is_shown(scene, m))
            return true;
    return false;
}

static bool is_joint(const DragSet *drag_set, uint32_t node)
{
    return drag_set->has_joint && drag_set->joint == node;
}

// Appends a node's body to `seen`. False when the body cannot move.
static bool gather_body(BodyFinder *finder, uint32_t leader)
{
    const Scene *scene = finder->scene;
    const DragSet *drag_set = finder->drag_set;
    uint32_t best = NO_INDEX; // the likeliest root among the nodes that were not asked to move
    bool in_loop = false, any_shown = false;
    size_t first = finder->seen.count;
    index_set_add(&finder->seen, leader);
    for (size_t i = first; i < finder->seen.count; i++) {
        uint32_t node = finder->seen.members[i];
        bool moves = index_set_has(&drag_set->moving, node);
        any_shown |= !moves && selection_can_take(scene, node);
        if (!moves && (best == NO_INDEX || root_rank_is_above(root_rank_of(scene, node), root_rank_of(scene, best))))
            best = node;
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
            for (int step = 1; step < member_size(m); step++) {
                uint32_t other = member_nodes(scene, m)[(member_corner(scene, m, node) + step) % member_size(m)];
                bool other_moves = index_set_has(&drag_set->moving, other);
                bool at_joint = moves != other_moves && is_joint(drag_set, moves ? node : other);
                if (!at_joint && (!member_is_shown(scene, m) || (!moves && !other_moves)))
                    index_set_add(&finder->seen, other);
                else
                    in_loop |= !moves;
            }
        }
    }
    return !in_loop && !(any_shown && root_is_at(scene, best));
}

static void add_body(BodyFinder *finder, Held *held, bool on_twin)
{
    DragSet *drag_set = finder->drag_set;
    RigidBodies *bodies = &drag_set->bodies;
    size_t first = finder->seen.count;
    bool can_move = gather_body(finder, on_twin ? held->twin : held->node);
    RigidBody body = {bodies->member_count, finder->seen.count - first, held->twin == held->node};
    finder->failed |= finder->seen.failed || !ARRAY_RESERVE(bodies->items, bodies->capacity, bodies->count + 1) ||
                      !ARRAY_RESERVE(bodies->members, bodies->member_capacity, body.first + body.count);
    for (size_t i = 0; i < body.count && !finder->failed; i++) {
        uint32_t node = finder->seen.members[first + i];
        bool moves = index_set_has(&drag_set->moving, node);
        if (!can_move) {
            if (moves)
                index_set_add(&bodies->locked, node);
            continue;
        }
        bodies->members[bodies->member_count++] = (BodyMember){node, finder->scene->nodes[node].data.position};
        if (i > 0)
            index_set_add(&bodies->followers, node);
        body.spans_mirror |= !on_twin && index_set_has(&finder->twins, node);
    }
    if (can_move && !finder->failed) {
        bodies->items[bodies->count++] = body;
        held->bodies[on_twin] = (uint32_t)bodies->count;
    }
}

void hidden_find_bodies(DragSet *drag_set, EditSession *session)
{
    if (!edit_session_hides_any(session))
        return;
    hidden_release_bodies(&drag_set->bodies);
    BodyFinder finder = {.drag_set = drag_set, .scene = session->scene};
    Held *end = drag_set->held + drag_set->count;
    for (Held *held = drag_set->held; held < end; held++) {
        held->bodies[0] = held->bodies[1] = 0;
        if (held->twin != NO_INDEX)
            index_set_add(&finder.twins, held->twin);
    }
    for (Held *held = drag_set->held; held < end && !finder.failed; held++) {
        for (int on_twin = 0; on_twin < 2; on_twin++) {
            uint32_t node = on_twin ? held->twin : held->node;
            if (node != NO_INDEX && !index_set_has(&finder.seen, node) && hidden_needs_node(finder.scene, node))
                add_body(&finder, held, on_twin);
        }
    }
    if (finder.failed || finder.twins.failed || drag_set->bodies.followers.failed || drag_set->bodies.locked.failed)
        history_out_of_memory(&session->history);
    index_set_release(&finder.seen);
    index_set_release(&finder.twins);
}

void hidden_release_bodies(RigidBodies *bodies)
{
    free(bodies->items);
    free(bodies->members);
    index_set_release(&bodies->followers);
    index_set_release(&bodies->locked);
    *bodies = (RigidBodies){0};
}
