#include "shape.h"

#include "allocate.h"
#include "color.h"
#include "measure.h"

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

double shape_node_radius(const Shape *shape, const NodeData *node)
{
    return max_of(max_of(node->radius, shape->stand_in_radius), shape->options.min_radius);
}

static Part part_of_segment(const Shape *shape, const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    const NodeData *a = &scene->nodes[ends[scene_is_folded(scene, ends[0])]].data;
    const NodeData *b = &scene->nodes[ends[!scene_is_folded(scene, ends[1])]].data;
    return (Part){.capsule = {a->position, b->position, shape_node_radius(shape, a), shape_node_radius(shape, b)},
                  .degrees = {scene->nodes[ends[0]].degree, scene->nodes[ends[1]].degree},
                  .colors = {color_of_node(a), color_of_node(b)},
                  .nodes = {ends[0], ends[1]},
                  .segment = segment,
                  .alive = scene->segments[segment].alive};
}

static bool is_lone(const Node *node)
{
    return node->alive && node->degree == 0;
}

static Part part_of_node(const Shape *shape, const Scene *scene, uint32_t node)
{
    const NodeData *data = &scene->nodes[node].data;
    double radius = shape_node_radius(shape, data);
    return (Part){.capsule = {data->position, data->position, radius, radius},
                  .degrees = {1, 1},
                  .colors = {color_of_node(data), color_of_node(data)},
                  .nodes = {node, node},
                  .segment = NO_INDEX,
                  .alive = is_lone(&scene->nodes[node])};
}

// Where the shape remembers this part's index.
static uint32_t *index_of(const Shape *shape, const Part *part)
{
    return part->segment != NO_INDEX ? &shape->part_of_segment[part->segment] : &shape->part_of_node[part->nodes[0]];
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
    shape->parts[*index] = part;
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

static bool put_in_tree_order(Shape *shape)
{
    Part *sorted = allocate_resized(NULL, shape->part_slots, sizeof *sorted);
    if (!sorted)
        return false;
#pragma omp parallel for if (shape->part_slots > 10000)
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        sorted[i] = shape->parts[shape->tree.items[i]];
        *index_of(shape, &sorted[i]) = i;
    }
    free(shape->parts);
    shape->parts = sorted;
    shape->part_capacity = shape->part_slots;
    tree_renumber(&shape->tree);
    return true;
}

static bool wants_stand_in(const Shape *shape, const Scene *scene)
{
    return scene->nodes_with_radius == 0 && !shape->options.no_stand_in;
}

static bool rebuild(Shape *shape, const Scene *scene)
{
    tree_release(&shape->tree);
    shape->known_nodes = shape->known_segments = shape->part_slots = 0;
    shape->stand_in_radius = wants_stand_in(shape, scene) ? scene_stand_in_radius(scene) : 0;
    bool ok =
        extend_all_indices(shape, scene) && ARRAY_RESERVE(shape->parts, shape->part_capacity, scene->segment_count);
    for (uint32_t segment = 0; ok && segment < scene->segment_slots; segment++)
        ok = store(shape, part_of_segment(shape, scene, segment));
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        ok = !is_lone(&scene->nodes[node]) || store(shape, part_of_node(shape, scene, node));
    journal_add_everything(&shape->journal);
    return ok && tree_build(&shape->tree, shape->part_slots, source_of(shape)) && put_in_tree_order(shape);
}

static bool follow_change(Shape *shape, const Scene *scene, uint32_t entry)
{
    if (entry >= SCENE_CHANGED_SEGMENT)
        return store(shape, part_of_segment(shape, scene, entry - SCENE_CHANGED_SEGMENT));
    for (uint32_t s = scene->nodes[entry].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, entry))
        if (!store(shape, part_of_segment(shape, scene, s)))
            return false;
    return store(shape, part_of_node(shape, scene, entry));
}

// Whether following the changes one by one beats starting again. A busy node may be listed many times.
static bool is_small(JournalChanges changes, const Scene *scene)
{
    uint64_t work = changes.count;
    for (size_t i = 0; i < changes.count; i++)
        work += changes.entries[i] < SCENE_CHANGED_SEGMENT ? scene->nodes[changes.entries[i]].degree : 0;
    return !changes.everything && work <= 256 + scene->segment_count / 2;
}

bool shape_update(Shape *shape, const Scene *scene, Error *error)
{
    JournalChanges changes = journal_since(&scene->journal, shape->scene_revision);
    bool ok;
    if (shape->tree.nodes && is_small(changes, scene) && wants_stand_in(shape, scene) == (shape->stand_in_radius > 0)) {
        ok = extend_all_indices(shape, scene);
        for (size_t i = 0; ok && i < changes.count; i++)
            ok = follow_change(shape, scene, changes.entries[i]);
        ok = ok && tree_grow(&shape->tree, shape->part_slots, source_of(shape));
    } else {
        ok = rebuild(shape, scene);
    }
    shape->blend = scene->blend;
    shape->scene_revision = scene->journal.revision;
    if (!ok)
        tree_release(&shape->tree); // So the next update starts again.
    return ok || error_out_of_memory(error);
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
    free(shape->parts);
    free(shape->part_of_node);
    free(shape->part_of_segment);
    free(shape);
}
