// A limb is found without searching the whole piece. One breadth-first search (a front) starts along each of the node's
// bones, and they advance in turn. Fronts that meet are on the same side of the node. Once only one side is still
// growing, and it holds the best claim to the root so far, the root lies that way and the other sides are the limb.
#include "edit/pose/limb.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "edit/pose/node_map.h"
#include "scene/graph/roots.h"

typedef struct {
    uint32_t front; // the search that met it
    uint32_t next;  // in that search's queue
} Visit;

typedef struct {
    uint32_t head, tail; // of its queue of visits
    uint32_t running;    // in a side's representative: how many of that side's fronts are still growing
} Front;

// Front i starts with visit i.
typedef struct {
    Bones *bones;
    uint32_t joint;
    U32List ends; // of the bones at the latest node
    NodeMap met;
    Visit *visits;
    size_t visit_capacity;
    Front *fronts;
    uint32_t *sides; // disjoint sets of fronts
    uint32_t open_sides;
    RootRank best;
    uint32_t best_front; // NO_INDEX while the joint is the best
} Search;

static bool meet(Search *search, uint32_t front, uint32_t node)
{
    uint32_t visit = (uint32_t)search->met.count;
    if (!ARRAY_RESERVE(search->visits, search->visit_capacity, visit + 1) || !node_map_add(&search->met, node))
        return false;
    search->visits[visit] = (Visit){front, NO_INDEX};
    if (visit != front)
        search->visits[search->fronts[front].tail].next = visit;
    search->fronts[front].tail = visit;
    RootRank rank = root_rank_of(search->bones->scene, node);
    if (root_rank_is_above(rank, search->best)) {
        search->best = rank;
        search->best_front = front;
    }
    return true;
}

static void join_sides(Search *search, uint32_t a, uint32_t b)
{
    a = disjoint_sets_find(search->sides, a);
    b = disjoint_sets_find(search->sides, b);
    if (a == b)
        return;
    uint32_t running = search->fronts[a].running + search->fronts[b].running;
    disjoint_sets_join(search->sides, a, b);
    search->fronts[disjoint_sets_find(search->sides, a)].running = running;
    search->open_sides--; // Both were open: a finished side would have met the other already.
}

static bool advance(Search *search, uint32_t front)
{
    uint32_t visit = search->fronts[front].head;
    if (!bones_list(search->bones, search->met.nodes[visit], &search->ends))
        return false;
    for (size_t i = 0; i < search->ends.count; i++) {
        uint32_t other = search->ends.items[i], earlier = node_map_find(&search->met, other);
        if (earlier != NO_INDEX)
            join_sides(search, front, search->visits[earlier].front);
        else if (other != search->joint && !meet(search, front, other))
            return false;
    }
    search->fronts[front].head = search->visits[visit].next;
    if (search->fronts[front].head == NO_INDEX)
        search->open_sides -= --search->fronts[disjoint_sets_find(search->sides, front)].running == 0;
    return true;
}

static uint32_t root_side(const Search *search)
{
    return search->best_front == NO_INDEX ? NO_INDEX : disjoint_sets_find(search->sides, search->best_front);
}

static bool is_settled(const Search *search)
{
    uint32_t side = root_side(search);
    return search->open_sides == (side != NO_INDEX && search->fronts[side].running > 0);
}

static bool run(Search *search, uint32_t *turns)
{
    uint32_t count = 0;
    for (; count < search->ends.count; count++) {
        search->fronts[count] = (Front){count, count, 1};
        turns[count] = count;
        if (!meet(search, count, search->ends.items[count]))
            return false;
    }
    for (uint32_t turn = 0; count > 0 && !is_settled(search); turn++) {
        turn = turn < count ? turn : 0;
        if (!advance(search, turns[turn]))
            return false;
        if (search->fronts[turns[turn]].head == NO_INDEX)
            turns[turn] = turns[--count];
    }
    return true;
}

bool limb_find_in(Limb *limb, Bones *bones, uint32_t node)
{
    U32List ends = {0};
    bool ok = bones_list(bones, node, &ends);
    uint32_t degree = (uint32_t)ends.count, *turns = allocate_zeroed(degree, sizeof *turns);
    Search search = {.bones = bones,
                     .joint = node,
                     .ends = ends,
                     .fronts = allocate_zeroed(degree, sizeof(Front)),
                     .sides = disjoint_sets_create(degree),
                     .open_sides = degree,
                     .best = root_rank_of(bones->scene, node),
                     .best_front = NO_INDEX};
    *limb = (Limb){.parent = NO_INDEX};
    index_set_add(&limb->nodes, node);
    ok = ok && turns && search.fronts && search.sides && run(&search, turns);
    for (uint32_t visit = 0; ok && visit < search.met.count; visit++) {
        if (disjoint_sets_find(search.sides, search.visits[visit].front) != root_side(&search)) {
            index_set_add(&limb->nodes, search.met.nodes[visit]);
        } else if (visit < degree) {
            limb->parent = search.met.nodes[visit];
            limb->parents++;
        }
    }
    free(turns);
    free(search.ends.items);
    free(search.fronts);
    free(search.sides);
    free(search.visits);
    node_map_release(&search.met);
    return ok && !limb->nodes.failed;
}

bool limb_find(Limb *limb, const Scene *scene, uint32_t node)
{
    Bones bones = {.scene = scene};
    bool ok = limb_find_in(limb, &bones, node);
    bones_release(&bones);
    return ok;
}

void limb_release(Limb *limb)
{
    index_set_release(&limb->nodes);
}
