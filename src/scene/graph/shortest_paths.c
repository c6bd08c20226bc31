// A node is queued again whenever its distance falls. Its outdated entries are dropped when they reach the front.
#include "scene/graph/shortest_paths.h"

#include "base/allocate.h"
#include "geom/gap.h"
#include "scene/solids.h"

enum {
    FIRST_TABLE_SIZE = 64,
    DIRECT_TABLE_GROWTH = 16, // a table that is within this factor of one slot for each node becomes just that
};
#define FIBONACCI_FACTOR UINT64_C(0x9e3779b97f4a7c15)
#define IDENTITY_FACTOR (UINT64_C(1) << 32)

typedef struct PathLabel {
    double distance;
    uint32_t node;
    uint32_t stamp; // the search's generation plus 1; a slot with any other stamp is empty
} PathLabel;

static bool is_in_use(const PathSearch *search, const PathLabel *label)
{
    return label->stamp > search->generation;
}

// Open addressing with linear probing.
static PathLabel *slot_of(const PathSearch *search, uint32_t node)
{
    size_t slot = (size_t)((node * search->hash_factor) >> 32) & search->slot_mask;
    while (is_in_use(search, &search->labels[slot]) && search->labels[slot].node != node)
        slot = (slot + 1) & search->slot_mask;
    return &search->labels[slot];
}

static bool grow_table(PathSearch *search)
{
    PathSearch grown = *search;
    size_t size = search->table_size ? 2 * search->table_size : FIRST_TABLE_SIZE;
    bool is_direct = size * DIRECT_TABLE_GROWTH >= search->scene->node_slots;
    grown.table_size = is_direct ? search->scene->node_slots : size;
    grown.label_limit = is_direct ? SIZE_MAX : size / 2;
    grown.slot_mask = is_direct ? SIZE_MAX : size - 1;
    grown.hash_factor = is_direct ? IDENTITY_FACTOR : FIBONACCI_FACTOR;
    grown.labels = allocate_zeroed(grown.table_size, sizeof *grown.labels);
    if (!grown.labels)
        return false;
    for (size_t i = 0; i < search->table_size; i++)
        if (is_in_use(search, &search->labels[i]))
            *slot_of(&grown, search->labels[i].node) = search->labels[i];
    free(search->labels);
    *search = grown;
    return true;
}

static inline void relax(PathSearch *search, PathStep step)
{
    if (search->label_count == search->label_limit && !grow_table(search)) {
        search->failed = true;
        return;
    }
    PathLabel *label = slot_of(search, step.node);
    if (!is_in_use(search, label))
        search->label_count++;
    else if (label->distance <= step.distance)
        return;
    *label = (PathLabel){step.distance, step.node, search->generation + 1};
    if (!heap_push(&search->queue, step))
        search->failed = true;
}

void path_search_add_source(PathSearch *search, uint32_t node, double distance)
{
    relax(search, (PathStep){distance, node, NO_INDEX});
}

bool path_search_next(PathSearch *search, PathStep *step)
{
    Heap *queue = &search->queue;
    if (queue->count == 0 || search->failed)
        return false;
    *step = heap_pop(queue);
    while (queue->count > 0 && queue->items[0].distance > slot_of(search, queue->items[0].node)->distance)
        heap_pop(queue);
    return true;
}

// Returns what path_search_expand does, for this way alone.
static inline double follow(PathSearch *search, PathStep step, uint32_t next, const PathSearch *opposite)
{
    if (next == step.via)
        return INFINITY;
    const Node *nodes = search->scene->nodes;
    double distance =
        step.distance + vec3_length_unflushed(vec3_sub(nodes[next].data.position, nodes[step.node].data.position));
    relax(search, (PathStep){distance, next, step.node});
    search->segments_followed++;
    return opposite ? distance + path_search_distance(opposite, next) : INFINITY;
}

double path_search_expand(PathSearch *search, PathStep step, const PathSearch *opposite)
{
    const Scene *scene = search->scene;
    const Node *node = &scene->nodes[step.node];
    double shortest = INFINITY;
    for (uint32_t s = node->first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, step.node))
        if (!search->through_solid || segment_is_solid(scene, s))
            shortest = min_of(shortest, follow(search, step, scene_other_end(scene, s, step.node), opposite));
    for (uint32_t f = node->first_face; search->through_solid && f != NO_INDEX;
         f = scene_next_face(scene, f, step.node))
        for (int corner = 0; corner < 3 && face_is_solid(scene, f); corner++)
            if (scene->faces[f].nodes[corner] != step.node)
                shortest = min_of(shortest, follow(search, step, scene->faces[f].nodes[corner], opposite));
    return shortest;
}

double path_search_distance(const PathSearch *search, uint32_t node)
{
    const PathLabel *label = search->label_count > 0 ? slot_of(search, node) : NULL;
    return label && is_in_use(search, label) ? label->distance : INFINITY;
}

void path_search_restart(PathSearch *search)
{
    search->label_count = search->queue.count = 0;
    if (++search->generation < UINT32_MAX)
        return;
    for (size_t i = 0; i < search->table_size; i++)
        search->labels[i].stamp = 0;
    search->generation = 0;
}

void path_search_release(PathSearch *search)
{
    free(search->labels);
    free(search->queue.items);
    *search = (PathSearch){.scene = search->scene, .through_solid = search->through_solid};
}

// `trail` holds each step's node and then its `via`, in the order of the steps. The last is where the path starts.
static bool append_path(const U32List *trail, U32List *nodes)
{
    uint32_t wanted = trail->items[trail->count - 2];
    for (size_t i = trail->count; i > 0; i -= 2) {
        if (trail->items[i - 2] != wanted)
            continue;
        if (!u32_list_append(nodes, &wanted, 1))
            return false;
        wanted = trail->items[i - 1];
    }
    return true;
}

// The search runs backward, so that its trail leads forward.
double shortest_path_between(const Scene *scene, uint32_t from, uint32_t to, U32List *nodes)
{
    PathSearch search = {.scene = scene};
    U32List trail = {0};
    double length = INFINITY;
    bool ok = true;
    path_search_add_source(&search, to, 0);
    for (PathStep step; ok && path_search_next(&search, &step);) {
        ok = !nodes || u32_list_append(&trail, (uint32_t[]){step.node, step.via}, 2);
        if (step.node == from) {
            length = step.distance;
            ok = ok && (!nodes || append_path(&trail, nodes));
            break;
        }
        path_search_expand(&search, step, NULL);
    }
    length = ok && !search.failed ? length : NAN;
    free(trail.items);
    path_search_release(&search);
    return length;
}
