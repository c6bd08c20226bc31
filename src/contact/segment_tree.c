#include "segment_tree.h"

#include "allocate.h"
#include "gap.h"

#include <float.h>

enum { PARALLEL_RODS = 10000 }; // fewer are not worth more threads

Rod rod_from_scene(const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    const Node *a = &scene->nodes[ends[0]], *b = &scene->nodes[ends[1]];
    bool folded = (a->data.soma_side && scene_is_folded(scene, ends[0])) ||
                  (b->data.soma_side && scene_is_folded(scene, ends[1]));
    return (Rod){.capsule = {a->data.position, b->data.position, a->data.radius, b->data.radius},
                 .nodes = {ends[0], ends[1]},
                 .degrees = {a->degree, b->degree},
                 .segment = segment,
                 .present = scene->segments[segment].alive && !folded};
}

static uint32_t hub_of(const Rod *rod)
{
    int busier = rod->degrees[1] > rod->degrees[0];
    return rod->degrees[busier] > HUB_DEGREE ? rod->nodes[busier] : NO_INDEX;
}

static Box box_of_rod(const void *context, uint32_t item)
{
    const Rod *rod = &((const Rods *)context)->items[item];
    return rod->present ? capsule_box(&rod->capsule) : box_empty();
}

// Where the tree's builder files a segment. A hub's spokes are drawn in close to it, which gives them a subtree of
// their own, ordered by direction.
static Box filing_box(const void *context, uint32_t segment)
{
    Rod rod = rod_from_scene(context, segment);
    uint32_t hub = hub_of(&rod);
    return box_of_sphere(vec3_mix(rod.capsule.a, rod.capsule.b,
                                  hub == NO_INDEX       ? 0.5
                                  : hub == rod.nodes[0] ? 0x1p-20
                                                        : 1 - 0x1p-20),
                         0);
}

static bool label_hubs(Rods *rods)
{
    const Tree *tree = &rods->tree;
    uint32_t *labels = allocate_resized(rods->hub_below, tree->node_count, sizeof *labels);
    if (!labels)
        return false;
    rods->hub_below = labels;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        const TreeNode *node = &tree->nodes[index];
        uint32_t hub = node->left && labels[node->left] == labels[node->left + 1] ? labels[node->left] : NO_INDEX;
        for (uint32_t i = 0; !node->left && i < node->count; i++) {
            uint32_t own = hub_of(&rods->items[tree->items[node->first + i]]);
            hub = i == 0 || own == hub ? own : NO_INDEX;
        }
        labels[index] = hub;
    }
    return true;
}

static bool reserve(Rods *rods, uint32_t count)
{
    return ARRAY_RESERVE(rods->items, rods->capacity, count) &&
           ARRAY_RESERVE(rods->rod_of_segment, rods->segment_capacity, count);
}

bool rods_build(Rods *rods, const Scene *scene)
{
    rods_release(rods);
    uint32_t count = scene->segment_slots;
    if (!tree_arrange(&rods->tree, count, (TreeSource){filing_box, scene}) || !reserve(rods, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        rods->rod_of_segment[rods->tree.items[i]] = i;
    // Scattered writes cost less than scattered reads, which would have to wait for the segment and then its nodes.
    bool has_hubs = false;
#pragma omp parallel for reduction(|| : has_hubs) if (count > PARALLEL_RODS)
    for (uint32_t segment = 0; segment < count; segment++) {
        Rod rod = rod_from_scene(scene, segment);
        rods->items[rods->rod_of_segment[segment]] = rod;
        has_hubs = has_hubs || hub_of(&rod) != NO_INDEX;
    }
    rods->count = count;
    tree_renumber(&rods->tree);
    tree_refit(&rods->tree, (TreeSource){box_of_rod, rods});
    return !has_hubs || label_hubs(rods);
}

bool rods_grow(Rods *rods, const Scene *scene)
{
    if (rods->count == scene->segment_slots)
        return true;
    if (!reserve(rods, scene->segment_slots))
        return false;
    for (; rods->count < scene->segment_slots; rods->count++) {
        rods->items[rods->count] = rod_from_scene(scene, rods->count);
        rods->rod_of_segment[rods->count] = rods->count;
    }
    return tree_grow(&rods->tree, rods->count, (TreeSource){box_of_rod, rods}) &&
           (!rods->hub_below || label_hubs(rods));
}

void rods_store(Rods *rods, const Rod *rod)
{
    uint32_t index = rods->rod_of_segment[rod->segment];
    rods->items[index] = *rod; // A segment keeps its nodes, so hub_below stays true.
    tree_refit_item(&rods->tree, index, (TreeSource){box_of_rod, rods});
}

void rods_release(Rods *rods)
{
    tree_release(&rods->tree);
    free(rods->items);
    free(rods->rod_of_segment);
    free(rods->hub_below);
    *rods = (Rods){0};
}

void rod_list_add(RodList *list, uint32_t rod)
{
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = rod;
    else
        list->failed = true;
}

// The space near one rod.
typedef struct {
    Box box;
    Vec3 start, axis;
    double reach; // from the axis
} Sleeve;

static Sleeve sleeve_of(const Capsule *capsule, double margin)
{
    Box box = capsule_box(capsule);
    margin += 8 * DBL_EPSILON * (max_of(vec3_max_norm(box.low), vec3_max_norm(box.high)) + margin);
    return (Sleeve){box_grow(box, margin), capsule->a, vec3_sub(capsule->b, capsule->a),
                    max_of(capsule->ra, capsule->rb) + margin};
}

// In one coordinate plane, whether a line through the origin misses a rectangle.
static bool line_misses(double axis_x, double axis_y, const double x[2], const double y[2])
{
    double along_y[2] = {axis_x * y[0], axis_x * y[1]}, along_x[2] = {axis_y * x[0], axis_y * x[1]};
    return min_of(along_y[0], along_y[1]) > max_of(along_x[0], along_x[1]) + DBL_MIN ||
           min_of(along_x[0], along_x[1]) > max_of(along_y[0], along_y[1]) + DBL_MIN;
}

// A long, slanted rod fills little of its own box, so its line is tried too.
static inline bool sleeve_may_touch(const Sleeve *sleeve, Box box)
{
    if (!box_overlaps(sleeve->box, box))
        return false;
    box = box_grow((Box){vec3_sub(box.low, sleeve->start), vec3_sub(box.high, sleeve->start)}, 2 * sleeve->reach);
    double x[2] = {box.low.x, box.high.x}, y[2] = {box.low.y, box.high.y}, z[2] = {box.low.z, box.high.z};
    Vec3 axis = sleeve->axis;
    return !line_misses(axis.x, axis.y, x, y) && !line_misses(axis.y, axis.z, y, z) &&
           !line_misses(axis.z, axis.x, z, x);
}

static bool ends_at(const Rod *rod, uint32_t node)
{
    return rod->nodes[0] == node || rod->nodes[1] == node;
}

void rods_find_near(const Rods *rods, uint32_t rod, double margin, bool later_only, RodShortcut shortcut,
                    RodList *found)
{
    const Tree *tree = &rods->tree;
    const Rod *own = &rods->items[rod];
    Sleeve sleeve = sleeve_of(&own->capsule, margin);

    // The boxes on the way up from the rod's own leaf all hold it, so only their siblings need a look.
    uint32_t stack[2 * TREE_MAX_DEPTH];
    stack[0] = tree->leaf_of[rod];
    int depth = 1;
    for (uint32_t index = stack[0]; index != 0; index = tree->nodes[index].parent) {
        uint32_t left = tree->nodes[tree->nodes[index].parent].left, sibling = index == left ? left + 1 : left;
        if ((index == left || !later_only) && box_overlaps(sleeve.box, tree->nodes[sibling].box))
            stack[depth++] = sibling;
    }
    while (depth > 0) {
        uint32_t index = stack[--depth];
        const TreeNode *node = &tree->nodes[index];
        found->visits++;
        if ((rods->hub_below && ends_at(own, rods->hub_below[index])) || !sleeve_may_touch(&sleeve, node->box) ||
            (shortcut.skips && shortcut.skips(shortcut.context, rod, index)))
            continue;
        if (node->left) {
            stack[depth++] = node->left + 1;
            stack[depth++] = node->left;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const Rod *other = &rods->items[tree->items[i]];
            if ((!later_only || i > rod) && other->present && !ends_at(own, other->nodes[0]) &&
                !ends_at(own, other->nodes[1]) && sleeve_may_touch(&sleeve, capsule_box(&other->capsule)))
                rod_list_add(found, tree->items[i]);
        }
    }
}

void rods_find_reaching(const Rods *rods, Vec3 point, double margin, double radii, RodList *found)
{
    uint32_t stack[TREE_MAX_DEPTH + 1] = {0};
    for (int depth = 1; depth > 0;) {
        const TreeNode *node = &rods->tree.nodes[stack[--depth]];
        Vec3 size = box_size(node->box);
        double thickest = 0.5 * min_of(size.x, min_of(size.y, size.z)) + DBL_EPSILON * vec3_max_norm(point);
        found->visits++;
        if (box_distance(node->box, point) > margin + radii * thickest)
            continue;
        if (node->left) {
            stack[depth++] = node->left + 1;
            stack[depth++] = node->left;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const Rod *rod = &rods->items[rods->tree.items[i]];
            const Capsule *capsule = &rod->capsule;
            if (rod->present &&
                distanceToSegment(point, capsule->a, capsule->b) <= margin + radii * max_of(capsule->ra, capsule->rb))
                rod_list_add(found, rods->tree.items[i]);
        }
    }
}
