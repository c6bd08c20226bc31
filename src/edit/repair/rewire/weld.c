#include "edit/repair/rewire/weld.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "geom/gap.h"
#include "scene/swc_types.h"

enum { CHUNK_NODES = 4096 };

static Box box_of_node(const void *context, uint32_t node)
{
    const RepairScope *scope = context;
    return scope_node_has_part(scope, node, true) ? box_of_sphere(scope->scene->nodes[node].data.position, 0)
                                                  : box_empty();
}

bool node_tree_update(NodeTree *nodes)
{
    TreeSource source = {box_of_node, nodes->scope};
    return (nodes->tree.nodes ? tree_grow : tree_build)(&nodes->tree, nodes->scope->scene->node_slots, source);
}

static double distance_to_node(const Scene *scene, Vec3 point, uint32_t node)
{
    return vec3_length_unflushed(vec3_sub(scene->nodes[node].data.position, point));
}

uint32_t node_tree_nearest(const NodeTree *nodes, Vec3 point, double reach)
{
    uint32_t nearest = NO_INDEX;
    TreeWalk walk;
    tree_walk_start(&walk, &nodes->tree, box_of_sphere(point, reach));
    for (uint32_t node; tree_walk_next(&walk, &node);) {
        double distance = distance_to_node(nodes->scope->scene, point, node);
        if (distance <= reach && scope_node_has_part(nodes->scope, node, true)) {
            nearest = node;
            reach = distance;
        }
    }
    return nearest;
}

typedef struct {
    double radius;
    uint32_t degree, node;
    bool is_soma, is_needed;
} Rank;

static Rank rank_of(const RepairScope *scope, uint32_t node)
{
    const Node *held = &scope->scene->nodes[node];
    return (Rank){held->data.style.radius, held->degree + held->face_degree, node, swc_is_soma(&held->data),
                  scope_node_has_part(scope, node, false)};
}

static int compare_ranks(const void *first, const void *second)
{
    const Rank *a = first, *b = second;
    if (a->is_soma != b->is_soma)
        return a->is_soma ? -1 : 1;
    if (a->is_needed != b->is_needed)
        return a->is_needed ? -1 : 1;
    if (a->radius != b->radius)
        return a->radius > b->radius ? -1 : 1;
    if (a->degree != b->degree)
        return a->degree > b->degree ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

bool weld_prefers(const RepairScope *scope, uint32_t a, uint32_t b)
{
    Rank ranks[2] = {rank_of(scope, a), rank_of(scope, b)};
    return compare_ranks(&ranks[0], &ranks[1]) < 0;
}

static bool has_neighbour(const NodeTree *nodes, uint32_t node, double reach)
{
    Vec3 position = nodes->scope->scene->nodes[node].data.position;
    TreeWalk walk;
    tree_walk_start(&walk, &nodes->tree, box_of_sphere(position, reach));
    for (uint32_t other; tree_walk_next(&walk, &other);)
        if (other != node && distance_to_node(nodes->scope->scene, position, other) <= reach &&
            scope_node_has_part(nodes->scope, other, true))
            return true;
    return false;
}

// Claims the nodes within reach that are still `free`.
static void claim_nodes(const NodeTree *nodes, uint32_t node, double reach, bool *is_free, uint32_t *into)
{
    Vec3 position = nodes->scope->scene->nodes[node].data.position;
    TreeWalk walk;
    tree_walk_start(&walk, &nodes->tree, box_of_sphere(position, reach));
    for (uint32_t other; tree_walk_next(&walk, &other);) {
        if (is_free[other] && distance_to_node(nodes->scope->scene, position, other) <= reach) {
            is_free[other] = false;
            into[other] = node;
        }
    }
}

typedef struct {
    const NodeTree *nodes;
    double reach;
    bool *has_neighbour; // by node
} NeighbourSearch;

static void mark_neighbours(void *context, size_t first, size_t end)
{
    const NeighbourSearch *search = context;
    for (size_t i = first; i < end; i++) {
        uint32_t node = search->nodes->tree.items[i];
        if (scope_node_has_part(search->nodes->scope, node, true) && has_neighbour(search->nodes, node, search->reach))
            search->has_neighbour[node] = true;
    }
}

bool weld_nodes(const NodeTree *nodes, double reach, uint32_t *into)
{
    const Tree *tree = &nodes->tree;
    bool *is_free = allocate_zeroed(tree->item_count, sizeof *is_free);
    if (!is_free)
        return false;
    // Most nodes have no neighbour, and need no sorting.
    parallel_for_chunks(tree->item_count, CHUNK_NODES, mark_neighbours, &(NeighbourSearch){nodes, reach, is_free});
    size_t count = 0;
    for (uint32_t node = 0; node < tree->item_count; node++)
        count += is_free[node];
    Rank *ranks = allocate_zeroed(count, sizeof *ranks);
    bool ok = ranks != NULL;
    for (uint32_t node = 0, i = 0; ok && node < tree->item_count; node++)
        if (is_free[node])
            ranks[i++] = rank_of(nodes->scope, node);
    if (ok)
        qsort(ranks, count, sizeof *ranks, compare_ranks);
    for (size_t i = 0; ok && i < count; i++)
        if (is_free[ranks[i].node])
            claim_nodes(nodes, ranks[i].node, reach, is_free, into);
    free(ranks);
    free(is_free);
    return ok;
}

static Box box_of_point(const void *context, uint32_t item)
{
    return box_of_sphere(((const WeldPoint *)context)[item].position, 0);
}

bool weld_points(const WeldPoint *points, uint32_t count, uint32_t *into)
{
    Tree tree = {0};
    if (!tree_build(&tree, count, (TreeSource){box_of_point, points}))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (into[i] != i)
            continue;
        TreeWalk walk;
        tree_walk_start(&walk, &tree, box_of_sphere(points[i].position, points[i].reach));
        for (uint32_t other; tree_walk_next(&walk, &other);)
            if (other > i && into[other] == other &&
                vec3_length_unflushed(vec3_sub(points[other].position, points[i].position)) <= points[i].reach)
                into[other] = i;
    }
    tree_release(&tree);
    return true;
}
