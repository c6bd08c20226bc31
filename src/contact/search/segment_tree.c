#include "contact/search/segment_tree.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "geom/gap.h"

#include <float.h>
#include <stdatomic.h>

enum { CHUNK_SEGMENTS = 10000 }; // fewer are not worth another thread

SegmentProxy proxy_from_scene(const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    const Node *a = &scene->nodes[ends[0]], *b = &scene->nodes[ends[1]];
    return (SegmentProxy){.capsule = {a->data.position, b->data.position, scene_segment_radius(scene, segment, 0),
                                      scene_segment_radius(scene, segment, 1)},
                          .nodes = {ends[0], ends[1]},
                          .degrees = {a->degree, b->degree},
                          .segment = segment,
                          .group = scene->segments[segment].style.group,
                          .present = segment_is_solid(scene, segment)};
}

static Box box_of_proxy(const void *context, uint32_t item)
{
    const SegmentProxy *proxy = &((const SegmentTree *)context)->items[item];
    return proxy->present ? capsule_box(&proxy->capsule) : box_empty();
}

// The point by which the builder sorts a segment. For a segment at a hub it is very close to the hub, so those segments
// get a subtree of their own, ordered by direction.
static Box sorting_box(const void *context, uint32_t segment)
{
    SegmentProxy proxy = proxy_from_scene(context, segment);
    uint32_t hub = proxy_hub(&proxy);
    return box_of_sphere(vec3_mix(proxy.capsule.a, proxy.capsule.b,
                                  hub == NO_INDEX         ? 0.5
                                  : hub == proxy.nodes[0] ? 0x1p-20
                                                          : 1 - 0x1p-20),
                         0);
}

static bool label_hubs(SegmentTree *segments)
{
    const Tree *tree = &segments->tree;
    uint32_t *labels = allocate_resized(segments->hub_below, tree->node_count, sizeof *labels);
    if (!labels)
        return false;
    segments->hub_below = labels;
    for (uint32_t index = tree->node_count; index-- > 0;) {
        const TreeNode *node = &tree->nodes[index];
        uint32_t hub = node->left && labels[node->left] == labels[node->left + 1] ? labels[node->left] : NO_INDEX;
        for (uint32_t i = 0; !node->left && i < node->count; i++) {
            uint32_t own = proxy_hub(&segments->items[tree->items[node->first + i]]);
            hub = i == 0 || own == hub ? own : NO_INDEX;
        }
        labels[index] = hub;
    }
    return true;
}

static void label_group(SegmentTree *segments, uint32_t index)
{
    const TreeNode *node = &segments->tree.nodes[index];
    uint32_t *labels = segments->group_below;
    labels[index] = node->left && labels[node->left] == labels[node->left + 1] ? labels[node->left] : NO_INDEX;
    for (uint32_t i = 0; !node->left && i < node->count; i++) {
        uint32_t own = segments->items[segments->tree.items[node->first + i]].group;
        labels[index] = i == 0 || own == labels[index] ? own : NO_INDEX;
    }
}

bool segment_tree_keep_groups_apart(SegmentTree *segments)
{
    uint32_t *labels = allocate_resized(segments->group_below, segments->tree.node_count, sizeof *labels);
    if (!labels)
        return false;
    segments->group_below = labels;
    for (uint32_t index = segments->tree.node_count; index-- > 0;)
        label_group(segments, index);
    return true;
}

static bool reserve(SegmentTree *segments, uint32_t count)
{
    return ARRAY_RESERVE(segments->items, segments->capacity, count) &&
           ARRAY_RESERVE(segments->proxy_of_segment, segments->segment_capacity, count);
}

typedef struct {
    SegmentTree *segments;
    const Scene *scene;
    atomic_bool has_hubs;
} Filling;

// Goes in the scene's order. Scattered writes cost less than scattered reads, which would have to wait for the segment
// and then for its nodes.
static void fill_proxies(void *context, size_t first, size_t end)
{
    Filling *filling = context;
    bool has_hubs = false;
    for (uint32_t segment = (uint32_t)first; segment < end; segment++) {
        SegmentProxy proxy = proxy_from_scene(filling->scene, segment);
        filling->segments->items[filling->segments->proxy_of_segment[segment]] = proxy;
        has_hubs = has_hubs || proxy_hub(&proxy) != NO_INDEX;
    }
    if (has_hubs)
        filling->has_hubs = true;
}

bool segment_tree_build(SegmentTree *segments, const Scene *scene)
{
    segment_tree_release(segments);
    uint32_t count = scene->segment_slots;
    if (!tree_arrange(&segments->tree, count, (TreeSource){sorting_box, scene}) || !reserve(segments, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        segments->proxy_of_segment[segments->tree.items[i]] = i;
    Filling filling = {segments, scene, false};
    parallel_for_chunks(count, CHUNK_SEGMENTS, fill_proxies, &filling);
    segments->count = count;
    tree_renumber(&segments->tree);
    tree_refit(&segments->tree, (TreeSource){box_of_proxy, segments});
    return !filling.has_hubs || label_hubs(segments);
}

bool segment_tree_grow(SegmentTree *segments, const Scene *scene)
{
    if (segments->count == scene->segment_slots)
        return true;
    if (!reserve(segments, scene->segment_slots))
        return false;
    for (; segments->count < scene->segment_slots; segments->count++) {
        segments->items[segments->count] = proxy_from_scene(scene, segments->count);
        segments->proxy_of_segment[segments->count] = segments->count;
    }
    return tree_grow(&segments->tree, segments->count, (TreeSource){box_of_proxy, segments}) &&
           (!segments->hub_below || label_hubs(segments)) &&
           (!segments->group_below || segment_tree_keep_groups_apart(segments));
}

void segment_tree_drop_radii(SegmentTree *segments)
{
    for (SegmentProxy *proxy = segments->items; proxy < segments->items + segments->count; proxy++)
        proxy->capsule.ra = proxy->capsule.rb = 0;
    segments->axes_only = true;
    tree_refit(&segments->tree, (TreeSource){box_of_proxy, segments});
}

void segment_tree_store(SegmentTree *segments, const SegmentProxy *proxy)
{
    uint32_t index = segments->proxy_of_segment[proxy->segment];
    segments->items[index] = *proxy; // A segment keeps its nodes, so hub_below stays true.
    tree_refit_item(&segments->tree, index, (TreeSource){box_of_proxy, segments});
    for (uint32_t node = segments->tree.leaf_of[index]; segments->group_below;
         node = segments->tree.nodes[node].parent) {
        label_group(segments, node);
        if (node == 0)
            break;
    }
}

void segment_tree_release(SegmentTree *segments)
{
    tree_release(&segments->tree);
    free(segments->items);
    free(segments->proxy_of_segment);
    free(segments->hub_below);
    free(segments->group_below);
    *segments = (SegmentTree){0};
}

void proxy_list_add(ProxyList *list, uint32_t proxy)
{
    if (ARRAY_RESERVE(list->items, list->capacity, list->count + 1))
        list->items[list->count++] = proxy;
    else
        list->failed = true;
}

// The space near one proxy.
typedef struct {
    Box box;
    Vec3 start, axis;
    double reach; // from the axis
} QueryVolume;

static QueryVolume query_around(const Capsule *capsule, double margin)
{
    Box box = capsule_box(capsule);
    margin += 8 * DBL_EPSILON * (max_of(vec3_max_norm(box.low), vec3_max_norm(box.high)) + margin);
    return (QueryVolume){box_grow(box, margin), capsule->a, vec3_sub(capsule->b, capsule->a),
                         max_of(capsule->ra, capsule->rb) + margin};
}

// In one coordinate plane, whether a line through the origin misses a rectangle.
static bool line_misses(double axis_x, double axis_y, const double x[2], const double y[2])
{
    double along_y[2] = {axis_x * y[0], axis_x * y[1]}, along_x[2] = {axis_y * x[0], axis_y * x[1]};
    return min_of(along_y[0], along_y[1]) > max_of(along_x[0], along_x[1]) + DBL_MIN ||
           min_of(along_x[0], along_x[1]) > max_of(along_y[0], along_y[1]) + DBL_MIN;
}

// A long diagonal segment fills little of its box, so its line is tested too.
static inline bool query_may_touch(const QueryVolume *query, Box box)
{
    if (!box_overlaps(query->box, box))
        return false;
    box = box_grow((Box){vec3_sub(box.low, query->start), vec3_sub(box.high, query->start)}, 2 * query->reach);
    double x[2] = {box.low.x, box.high.x}, y[2] = {box.low.y, box.high.y}, z[2] = {box.low.z, box.high.z};
    Vec3 axis = query->axis;
    return !line_misses(axis.x, axis.y, x, y) && !line_misses(axis.y, axis.z, y, z) &&
           !line_misses(axis.z, axis.x, z, x);
}

void segment_tree_find_near(const SegmentTree *segments, uint32_t proxy, double margin, bool later_only,
                            SubtreeFilter filter, ProxyList *found)
{
    const Tree *tree = &segments->tree;
    const SegmentProxy *own = &segments->items[proxy];
    QueryVolume query = query_around(&own->capsule, margin);

    // Start from the proxy's own leaf. Its ancestors all contain it, so only their siblings need testing.
    uint32_t stack[2 * TREE_MAX_DEPTH];
    stack[0] = tree->leaf_of[proxy];
    int depth = 1;
    for (uint32_t index = stack[0]; index != 0; index = tree->nodes[index].parent) {
        uint32_t left = tree->nodes[tree->nodes[index].parent].left, sibling = index == left ? left + 1 : left;
        if ((index == left || !later_only) && box_overlaps(query.box, tree->nodes[sibling].box))
            stack[depth++] = sibling;
    }
    while (depth > 0) {
        uint32_t index = stack[--depth];
        const TreeNode *node = &tree->nodes[index];
        found->visits++;
        if (segments->group_below && segments->group_below[index] == own->group)
            continue;
        if ((segments->hub_below && proxy_ends_at(own, segments->hub_below[index])) ||
            !query_may_touch(&query, node->box) || (filter.skips && filter.skips(filter.context, proxy, index)))
            continue;
        if (node->left) {
            stack[depth++] = node->left + 1;
            stack[depth++] = node->left;
            continue;
        }
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const SegmentProxy *other = &segments->items[tree->items[i]];
            if ((!later_only || i > proxy) && other->present && !proxy_ends_at(own, other->nodes[0]) &&
                !proxy_ends_at(own, other->nodes[1]) && query_may_touch(&query, capsule_box(&other->capsule)))
                proxy_list_add(found, tree->items[i]);
        }
    }
}

void segment_tree_find_reaching(const SegmentTree *segments, Vec3 point, double margin, double radii, ProxyList *found)
{
    uint32_t stack[TREE_MAX_DEPTH + 1] = {0};
    for (int depth = 1; depth > 0;) {
        const TreeNode *node = &segments->tree.nodes[stack[--depth]];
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
            const SegmentProxy *proxy = &segments->items[segments->tree.items[i]];
            const Capsule *capsule = &proxy->capsule;
            if (proxy->present &&
                distanceToSegment(point, capsule->a, capsule->b) <= margin + radii * max_of(capsule->ra, capsule->rb))
                proxy_list_add(found, segments->tree.items[i]);
        }
    }
}
