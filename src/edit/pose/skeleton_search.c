#include "edit/pose/skeleton_search.h"

#include "base/allocate.h"
#include "base/containers/heap.h"
#include "edit/pose/node_map.h"

typedef HeapItem Arrival; // `via` is a number in Search.settled, or NO_INDEX at a start

typedef struct {
    const Scene *scene;
    Heap heap;
    NodeMap settled;
    Arrival *arrivals; // by number
    size_t arrival_capacity;
    bool failed;
} Search;

static void offer(Search *search, Arrival arrival)
{
    search->failed = !heap_push(&search->heap, arrival) || search->failed;
}

// Settles the nearest node that is left. False when there is none.
static bool settle_next(Search *search, Arrival *arrival)
{
    do {
        if (search->heap.count == 0 || search->failed)
            return false;
        *arrival = heap_pop(&search->heap);
    } while (node_map_find(&search->settled, arrival->node) != NO_INDEX);
    search->failed = !ARRAY_RESERVE(search->arrivals, search->arrival_capacity, search->settled.count + 1) ||
                     !node_map_add(&search->settled, arrival->node);
    if (!search->failed)
        search->arrivals[search->settled.count - 1] = *arrival;
    return !search->failed;
}

// From the node that was settled last.
static void go_on(Search *search, Arrival arrival)
{
    const Scene *scene = search->scene;
    uint32_t node = arrival.node;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t other = scene_other_end(scene, s, node);
        double length = vec3_distance(scene->nodes[node].data.position, scene->nodes[other].data.position);
        if (!scene_is_folded(scene, other) && node_map_find(&search->settled, other) == NO_INDEX)
            offer(search, (Arrival){arrival.distance + length, other, (uint32_t)search->settled.count - 1});
    }
}

static void finish(Search *search, EditSession *session)
{
    if (search->failed)
        history_out_of_memory(&session->history);
    free(search->heap.items);
    free(search->arrivals);
    node_map_release(&search->settled);
}

// The search runs backward, so that its trail leads forward.
static bool add_path(EditSession *session, uint32_t from, uint32_t to, IndexSet *path)
{
    Search search = {.scene = session->scene};
    offer(&search, (Arrival){0, to, NO_INDEX});
    Arrival arrival;
    bool found = false;
    while (!found && settle_next(&search, &arrival)) {
        found = arrival.node == from;
        go_on(&search, arrival);
    }
    for (uint32_t at = (uint32_t)search.settled.count - 1; found && at != NO_INDEX; at = search.arrivals[at].via)
        index_set_add(path, search.arrivals[at].node);
    finish(&search, session);
    return found;
}

bool skeleton_select_path(EditSession *session)
{
    const IndexSet *picked = &session->selection.nodes;
    IndexSet path = {0};
    bool found = true;
    for (size_t i = 1; found && i < picked->count; i++)
        found = add_path(session, picked->members[i - 1], picked->members[i], &path);
    if (found && !path.failed) {
        selection_clear(&session->selection);
        for (size_t i = 0; i < path.count; i++)
            selection_add_node(&session->selection, session->scene, path.members[i]);
    }
    index_set_release(&path);
    return found;
}

void skeleton_take_nearby(DragSet *drag_set, EditSession *session, double reach)
{
    Search search = {.scene = session->scene};
    for (size_t i = 0; i < drag_set->count; i++)
        offer(&search, (Arrival){0, drag_set->held[i].node, NO_INDEX});
    for (Arrival arrival; settle_next(&search, &arrival) && arrival.distance < reach;) {
        if (!index_set_has(&drag_set->moving, arrival.node) && session->scene->nodes[arrival.node].data.style.pinned)
            continue;
        size_t place = drag_set->count;
        drag_set_take(drag_set, session, arrival.node, edit_session_twin(session, arrival.node));
        double nearness = 1 - arrival.distance / reach;
        if (drag_set->count > place)
            drag_set->held[place].weight = nearness * nearness * (3 - 2 * nearness);
        go_on(&search, arrival);
    }
    finish(&search, session);
}
