#include "field/shape/shape.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/blend.h"
#include "field/shape/shape_groups.h"
#include "scene/color.h"
#include "scene/measure.h"

#include <stdatomic.h>

static Box box_of_part(const void *context, uint32_t item)
{
    const Part *part = &((const Shape *)context)->parts[item];
    return part->alive ? capsule_box(&part->capsule) : box_empty();
}

static TreeSource source_of(const Shape *shape)
{
    return (TreeSource){box_of_part, shape};
}

static double drawn_radius(const Shape *shape, double radius)
{
    return max_of(max_of(radius, shape->default_radius), shape->options.min_radius);
}

double shape_node_radius(const Shape *shape, const NodeData *node)
{
    return drawn_radius(shape, node->style.radius);
}

// The thickest ends among one group's segments at a node.
typedef struct {
    uint32_t node, group;
    uint32_t count; // 0 until it is worked out
    double radius;
} Joint;

enum {
    JOINTS_KEPT = 251,
    BUSY_DEGREE = 16,
    LARGE_EDIT = 2048, // changes
    MOST_SPREAD = 3,   // Large edits that make the tree this many times worse have it rebuilt.
};

// One update's work. It caches the joints of nodes with many segments, which would cost the square of their degree.
typedef struct {
    Shape *shape;
    const Scene *scene;
    const IndexSet *without; // nodes to leave out with their segments, or NULL
    bool *stale;             // by part: in a large edit, those to store once the changes have all been read
    Joint joints[JOINTS_KEPT];
} Builder;

static bool is_left_out(const Builder *builder, uint32_t segment)
{
    const uint32_t *ends = builder->scene->segments[segment].nodes;
    return builder->without && (index_set_has(builder->without, ends[0]) || index_set_has(builder->without, ends[1]));
}

static Joint joint_at(Builder *builder, uint32_t node, uint32_t group)
{
    const Scene *scene = builder->scene;
    Joint *kept = &builder->joints[(node + 97 * group) % JOINTS_KEPT], joint = {node, group, 0, -1};
    if (kept->count > 0 && kept->node == node && kept->group == group)
        return *kept;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        double radius =
            drawn_radius(builder->shape, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node));
        if (scene->segments[s].style.group == group && radius >= joint.radius && !is_left_out(builder, s))
            joint = (Joint){node, group, radius > joint.radius ? 1 : joint.count + 1, radius};
    }
    if (scene->nodes[node].degree > BUSY_DEGREE)
        *kept = joint;
    return joint;
}

// At each node, within each group, the blend subtracts the end sphere of every segment but the thickest.
static double share_at(Builder *builder, uint32_t segment, int end)
{
    const Scene *scene = builder->scene;
    const Segment *held = &scene->segments[segment];
    if (!held->alive || (scene->settings.group_count == 1 && scene->segments_with_radii == 0 && !builder->without))
        return blend_share(scene->nodes[held->nodes[end]].degree);
    Joint joint = joint_at(builder, held->nodes[end], held->style.group);
    bool thickest = drawn_radius(builder->shape, scene_segment_radius(scene, segment, end)) == joint.radius;
    return thickest ? blend_share(joint.count) : 1;
}

static uint32_t color_in(const Shape *shape, const Scene *scene, uint16_t place, uint32_t node, uint32_t segment)
{
    const ShapeGroup *group = &shape->groups[place];
    const NodeData *data = &scene->nodes[node].data;
    ShapeColors colors = shape->options.colors;
    if (colors.color_of)
        return group->cut ? NO_COLOR : colors.color_of(colors.context, scene, node, segment);
    return !data->style.has_color && (group->cut || group->color != NO_COLOR) ? group->color : color_of_node(data);
}

static Part part_of_segment(Builder *builder, uint32_t segment)
{
    const Shape *shape = builder->shape;
    const Scene *scene = builder->scene;
    const Segment *held = &scene->segments[segment];
    const NodeData *a = &scene->nodes[held->nodes[0]].data, *b = &scene->nodes[held->nodes[1]].data;
    uint16_t place = shape->group_of_slot[held->style.group];
    return (Part){.capsule = {a->position, b->position, drawn_radius(shape, scene_segment_radius(scene, segment, 0)),
                              drawn_radius(shape, scene_segment_radius(scene, segment, 1))},
                  .shares = {share_at(builder, segment, 0), share_at(builder, segment, 1)},
                  .colors = {color_in(shape, scene, place, held->nodes[0], segment),
                             color_in(shape, scene, place, held->nodes[1], segment)},
                  .nodes = {held->nodes[0], held->nodes[1]},
                  .segment = segment,
                  .group = place,
                  .alive = held->alive && !shape->groups[place].hidden};
}

static bool is_lone(const Node *node)
{
    return node->alive && node->degree == 0;
}

static Part part_of_node(const Shape *shape, const Scene *scene, uint32_t node)
{
    const NodeData *data = &scene->nodes[node].data;
    double radius = shape_node_radius(shape, data);
    uint16_t place = shape->group_of_slot[data->style.group];
    uint32_t color = color_in(shape, scene, place, node, NO_INDEX);
    return (Part){.capsule = {data->position, data->position, radius, radius},
                  .colors = {color, color},
                  .nodes = {node, node},
                  .segment = NO_INDEX,
                  .group = place,
                  .alive = is_lone(&scene->nodes[node]) && !shape->groups[place].hidden};
}

// Where the shape remembers this part's index.
static uint32_t *index_of(const Shape *shape, const Part *part)
{
    return part->segment != NO_INDEX ? &shape->part_of_segment[part->segment] : &shape->part_of_node[part->nodes[0]];
}

static void put_in_slot(Shape *shape, uint32_t index, Part part)
{
    shape->parts[index] = part;
    if (part.alive && shape->groups[part.group].cut)
        shape->cut_bounds = box_union(shape->cut_bounds, capsule_box(&part.capsule));
}

// Stores a part in its slot, giving it one if it is new.
static bool store(Shape *shape, Part part)
{
    uint32_t *index = index_of(shape, &part);
    if (*index == NO_INDEX) {
        if (!part.alive)
            return true;
        if (!ARRAY_RESERVE(shape->parts, shape->part_capacity, shape->part_slots + 1))
            return false;
        *index = shape->part_slots++;
    }
    put_in_slot(shape, *index, part);
    if (shape->tree.nodes) // A rebuild has no tree yet, and lists everything.
        journal_add(&shape->journal, *index);
    if (*index < shape->tree.item_count)
        tree_refit_item(&shape->tree, *index, source_of(shape));
    return true;
}

static void forget_indices(uint32_t *indices, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        indices[i] = NO_INDEX;
}

static bool extend_all_indices(Shape *shape, const Scene *scene)
{
    size_t old_nodes = shape->known_nodes, old_segments = shape->known_segments;
    bool ok = ARRAY_RESERVE(shape->part_of_node, shape->known_nodes, scene->node_slots) &&
              ARRAY_RESERVE(shape->part_of_segment, shape->known_segments, scene->segment_slots);
    forget_indices(shape->part_of_node, old_nodes, shape->known_nodes);
    forget_indices(shape->part_of_segment, old_segments, shape->known_segments);
    return ok;
}

typedef struct {
    const Shape *shape;
    Part *sorted;
} Reordering;

static void reorder_parts(void *context, size_t first, size_t end)
{
    const Reordering *work = context;
    for (size_t i = first; i < end; i++) {
        work->sorted[i] = work->shape->parts[work->shape->tree.items[i]];
        *index_of(work->shape, &work->sorted[i]) = (uint32_t)i;
    }
}

static bool put_in_tree_order(Shape *shape)
{
    Part *sorted = allocate_resized(NULL, shape->part_slots, sizeof *sorted);
    if (!sorted)
        return false;
    parallel_for_chunks(shape->part_slots, 16384, reorder_parts, &(Reordering){shape, sorted});
    free(shape->parts);
    shape->parts = sorted;
    shape->part_capacity = shape->part_slots;
    tree_renumber(&shape->tree);
    shape->built_spread = 0;
    return true;
}

static bool wants_default_radius(const Shape *shape, const Scene *scene)
{
    return !scene_has_radii(scene) && !shape->options.no_default_radius;
}

static bool rebuild(Builder *builder)
{
    Shape *shape = builder->shape;
    const Scene *scene = builder->scene;
    shape->cut_bounds = box_empty();
    tree_release(&shape->tree);
    shape->known_nodes = shape->known_segments = shape->part_slots = 0;
    shape->default_radius = wants_default_radius(shape, scene) ? scene_default_radius(scene) : 0;
    bool ok =
        extend_all_indices(shape, scene) && ARRAY_RESERVE(shape->parts, shape->part_capacity, scene->segment_count);
    for (uint32_t segment = 0; ok && segment < scene->segment_slots; segment++)
        ok = store(shape, part_of_segment(builder, segment));
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        ok = !is_lone(&scene->nodes[node]) || store(shape, part_of_node(shape, scene, node));
    journal_add_everything(&shape->journal);
    return ok && tree_build(&shape->tree, shape->part_slots, source_of(shape)) && put_in_tree_order(shape);
}

// Puts off the update of a part, if the edit is a large one and the part is in the tree.
static bool put_off(Builder *builder, uint32_t part)
{
    if (!builder->stale || part >= builder->shape->tree.item_count)
        return false;
    builder->stale[part] = true;
    return true;
}

static bool follow_segment(Builder *builder, uint32_t segment)
{
    return put_off(builder, builder->shape->part_of_segment[segment]) ||
           store(builder->shape, part_of_segment(builder, segment));
}

static bool follow_change(Builder *builder, uint32_t entry)
{
    Shape *shape = builder->shape;
    const Scene *scene = builder->scene;
    if (entry >= SCENE_CHANGED_FACE)
        return true;
    if (entry >= SCENE_CHANGED_SEGMENT)
        return follow_segment(builder, entry - SCENE_CHANGED_SEGMENT);
    for (uint32_t s = scene->nodes[entry].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, entry))
        if (!follow_segment(builder, s))
            return false;
    if (!is_lone(&scene->nodes[entry]) && shape->part_of_node[entry] == NO_INDEX)
        return true;
    return put_off(builder, shape->part_of_node[entry]) || store(shape, part_of_node(shape, scene, entry));
}

// Stores each stale part once and in order, and then refits each node of the tree once.
static bool store_stale(Builder *builder)
{
    Shape *shape = builder->shape;
    for (uint32_t i = 0; i < shape->tree.item_count; i++) {
        if (!builder->stale[i])
            continue;
        const Part *old = &shape->parts[i];
        put_in_slot(shape, i,
                    old->segment != NO_INDEX ? part_of_segment(builder, old->segment)
                                             : part_of_node(shape, builder->scene, old->nodes[0]));
        journal_add(&shape->journal, i);
    }
    if (shape->built_spread == 0)
        shape->built_spread = shape->spread = tree_spread(&shape->tree);
    return tree_refit_marked(&shape->tree, builder->stale, source_of(shape), &shape->spread);
}

// Whether following the changes is better than a rebuild, which also drops the dead parts. A hub may be listed many
// times.
static bool is_worth_following(JournalChanges changes, const Scene *scene)
{
    uint64_t work = changes.count, segments = scene->segment_count;
    bool only_nodes = true;
    for (size_t i = 0; i < changes.count; i++) {
        bool is_node = changes.entries[i] < SCENE_CHANGED_SEGMENT;
        work += is_node ? scene->nodes[changes.entries[i]].degree : 0;
        only_nodes = only_nodes && is_node && scene->nodes[changes.entries[i]].alive;
    }
    bool is_large_move = only_nodes && changes.count >= LARGE_EDIT;
    return !changes.everything && work <= 256 + (is_large_move ? 8 * (segments + scene->node_count) : segments / 2);
}

static bool follow_changes(Builder *builder, JournalChanges changes)
{
    Shape *shape = builder->shape;
    bool ok = extend_all_indices(shape, builder->scene);
    if (changes.count >= LARGE_EDIT) {
        builder->stale = allocate_zeroed(shape->tree.item_count, sizeof *builder->stale);
        ok = ok && builder->stale;
    }
    for (size_t i = 0; ok && i < changes.count; i++)
        ok = follow_change(builder, changes.entries[i]);
    ok = ok && (!builder->stale || store_stale(builder));
    free(builder->stale);
    builder->stale = NULL;
    if (ok && shape->built_spread > 0 && shape->spread > MOST_SPREAD * shape->built_spread)
        return rebuild(builder);
    uint32_t settled = shape->tree.settled_items;
    ok = ok && tree_grow(&shape->tree, shape->part_slots, source_of(shape));
    if (!ok || shape->tree.settled_items == settled)
        return ok;
    journal_add_everything(&shape->journal);
    return put_in_tree_order(shape);
}

bool shape_update(Shape *shape, const Scene *scene, Error *error)
{
    Builder builder = {.shape = shape, .scene = scene};
    JournalChanges changes = journal_since(&scene->journal, shape->scene_revision);
    bool stale_parts = false, ok = shape_follow_groups(shape, scene, &stale_parts);
    bool in_place = shape->tree.nodes && !stale_parts && is_worth_following(changes, scene) &&
                    wants_default_radius(shape, scene) == (shape->default_radius > 0);
    ok = ok && (in_place ? follow_changes(&builder, changes) : rebuild(&builder));
    shape_follow_planes(shape, scene);
    shape->scene_revision = scene->journal.revision;
    if (ok)
        shape_find_bounds(shape);
    else
        tree_release(&shape->tree); // So the next update starts again.
    return ok || error_out_of_memory(error);
}

// Whether leaving out a segment leaves its end alone. Only the node's first segment says so, to count the node once.
static bool leaves_alone(const Builder *builder, uint32_t segment, uint32_t node)
{
    const Scene *scene = builder->scene;
    if (index_set_has(builder->without, node) || scene->nodes[node].first_segment != segment)
        return false;
    for (uint32_t s = segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!is_left_out(builder, s))
            return false;
    return true;
}

// What is left of a part without the builder's left-out nodes: all of it, the sphere at one end, or a dead part.
static Part remainder_of(Builder *builder, const Part *old)
{
    const Scene *scene = builder->scene;
    if (old->segment != NO_INDEX && !is_left_out(builder, old->segment))
        return part_of_segment(builder, old->segment);
    for (int end = 0; end < 2; end++) {
        uint32_t node = old->nodes[end];
        if (old->segment == NO_INDEX ? index_set_has(builder->without, node)
                                     : !leaves_alone(builder, old->segment, node))
            continue;
        Part sphere = part_of_node(builder->shape, scene, node);
        sphere.capsule.ra = sphere.capsule.rb = end ? old->capsule.rb : old->capsule.ra;
        sphere.colors[0] = sphere.colors[1] = color_in(builder->shape, scene, old->group, node, NO_INDEX);
        sphere.group = old->group;
        sphere.alive = scene->nodes[node].alive;
        return sphere;
    }
    return (Part){0};
}

Shape *shape_create_subset(const Shape *whole, const Scene *scene, const uint32_t *parts, size_t count,
                           const IndexSet *without)
{
    Shape *shape = allocate_zeroed(1, sizeof *shape);
    if (!shape)
        return NULL;
    shape->options = whole->options;
    shape->options.colors = (ShapeColors){0};
    shape->default_radius = whole->default_radius;
    shape->cut_bounds = whole->cut_bounds;
    shape->parts = allocate_resized(NULL, count, sizeof *shape->parts);
    bool stale_parts, ok = shape->parts && shape_follow_groups(shape, scene, &stale_parts);
    Builder builder = {.shape = shape, .scene = scene, .without = without};
    for (size_t i = 0; ok && i < count; i++) {
        shape->parts[shape->part_slots] = remainder_of(&builder, &whole->parts[parts[i]]);
        shape->part_slots += shape->parts[shape->part_slots].alive;
    }
    if (!ok || !tree_build(&shape->tree, shape->part_slots, source_of(shape))) {
        shape_destroy(shape);
        return NULL;
    }
    shape_follow_planes(shape, scene);
    shape_find_bounds(shape);
    return shape;
}

void shape_set_colors(Shape *shape, const Scene *scene, ShapeColors colors)
{
    Builder builder = {.shape = shape, .scene = scene};
    shape->options.colors = colors;
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        Part *part = &shape->parts[i];
        if (!part->alive)
            continue;
        Part painted = part->segment != NO_INDEX ? part_of_segment(&builder, part->segment)
                                                 : part_of_node(shape, scene, part->nodes[0]);
        if (painted.colors[0] != part->colors[0] || painted.colors[1] != part->colors[1]) {
            *part = painted;
            journal_add(&shape->journal, i);
        }
    }
}

Shape *shape_create(const Scene *scene, ShapeOptions options, Error *error)
{
    static atomic_ullong shapes_made;
    Shape *shape = allocate_zeroed(1, sizeof *shape);
    if (!shape) {
        error_write(error, "out of memory");
        return NULL;
    }
    shape->options = options;
    shape->serial = ++shapes_made;
    if (!shape_update(shape, scene, error)) {
        shape_destroy(shape);
        return NULL;
    }
    return shape;
}

void shape_destroy(Shape *shape)
{
    if (!shape)
        return;
    tree_release(&shape->tree);
    journal_release(&shape->journal);
    free(shape->parts);
    free(shape->groups);
    free(shape->group_of_slot);
    free(shape->part_of_node);
    free(shape->part_of_segment);
    free(shape);
}
