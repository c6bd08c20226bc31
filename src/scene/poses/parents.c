// Dijkstra's algorithm from each root. The sides of faces lead only into parts of the piece that no way has entered
// yet, where a part is all that segments join. So a wing's fingers stay bones, whatever spans them.
#include "scene/poses/parents.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "base/containers/heap.h"
#include "geom/gap.h"
#include "scene/graph/roots.h"

// Ways tie if they differ by less than this share, so that the order of a sum does not decide.
static const double TIE = 1e-12;

typedef struct {
    Rig *rig;
    const Scene *scene;
    uint32_t *parts;   // disjoint sets of nodes
    bool *entered;     // by a part's representative
    double *distances; // of the nodes that have a place in the order
    Heap queue;
    bool failed;
} Search;

static bool is_placed(const Search *search, uint32_t node)
{
    return search->rig->piece_of[node] != NO_INDEX;
}

static double way_through(const Search *search, uint32_t via, uint32_t node)
{
    return search->distances[via] + vec3_length_unflushed(vec3_sub(search->rig->rest[node], search->rig->rest[via]));
}

// A neighbour that has its place may be a better parent. Any other is queued.
static void meet(Search *search, HeapItem *step, uint32_t other, bool may_lead, bool may_follow)
{
    const Node *nodes = search->scene->nodes;
    if (!is_placed(search, other)) {
        if (may_follow)
            search->failed |=
                !heap_push(&search->queue, (HeapItem){way_through(search, step->node, other), other, step->node});
    } else if (may_lead && way_through(search, other, step->node) <= step->distance * (1 + TIE) &&
               nodes[other].data.id < nodes[step->via].data.id) {
        step->via = other;
    }
}

static void place(Search *search, HeapItem step)
{
    Rig *rig = search->rig;
    const Scene *scene = search->scene;
    uint32_t node = step.node, part = disjoint_sets_find(search->parts, node);
    bool by_side = !search->entered[part];
    if (is_placed(search, node) || (!by_side && disjoint_sets_find(search->parts, step.via) != part))
        return;
    search->entered[part] = true;
    search->distances[node] = step.distance;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        meet(search, &step, scene_other_end(scene, s, node), true, true);
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t other = scene->faces[f].nodes[corner];
            meet(search, &step, other, by_side, !search->entered[disjoint_sets_find(search->parts, other)]);
        }
    }
    rig->parents[node] = step.via;
    rig->piece_of[node] = rig->piece_count;
    rig->ranks[node] = rig->pieces[rig->piece_count].count++;
    rig->order[rig->node_count++] = node;
}

static void search_piece(Search *search, uint32_t root)
{
    Rig *rig = search->rig;
    rig->pieces[rig->piece_count] = (RigPiece){.first = rig->node_count};
    place(search, (HeapItem){0, root, NO_INDEX});
    while (search->queue.count > 0 && !search->failed)
        place(search, heap_pop(&search->queue));
    rig->piece_count++;
}

static uint32_t *find_roots(const Scene *scene, uint32_t *count)
{
    Components components;
    uint32_t *roots = components_find(&components, scene, NULL) ? roots_find(scene, &components) : NULL;
    *count = components.piece_count;
    components_release(&components);
    return roots;
}

bool parents_find(Rig *rig, const Scene *scene)
{
    uint32_t count, *roots = find_roots(scene, &count);
    Search search = {rig, scene, disjoint_sets_create(scene->node_slots),
                     allocate_zeroed(scene->node_slots, sizeof(bool)),
                     .distances = allocate_zeroed(scene->node_slots, sizeof(double))};
    rig->pieces = roots ? allocate_zeroed(count, sizeof *rig->pieces) : NULL;
    search.failed = !rig->pieces || !search.parts || !search.entered || !search.distances;
    for (uint32_t s = 0; !search.failed && s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            disjoint_sets_join(search.parts, scene->segments[s].nodes[0], scene->segments[s].nodes[1]);
    for (uint32_t piece = 0; !search.failed && piece < count; piece++)
        search_piece(&search, roots[piece]);
    free(roots);
    free(search.parts);
    free(search.entered);
    free(search.distances);
    free(search.queue.items);
    return !search.failed;
}

bool *parents_find_roots(const Scene *scene)
{
    uint32_t count, *roots = find_roots(scene, &count);
    bool *is_root = roots ? allocate_zeroed(scene->node_slots, sizeof *is_root) : NULL;
    for (uint32_t piece = 0; is_root && piece < count; piece++)
        is_root[roots[piece]] = true;
    free(roots);
    return is_root;
}
