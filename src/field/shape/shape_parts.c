#include "field/shape/shape.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "base/tasks/parallel.h"
#include "field/shape/part.h"
#include "field/shape/part_maker.h"
#include "field/shape/shape_groups.h"
#include "scene/measure.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LARGE_EDIT = 2048, // changes
    MOST_SPREAD = 3,   // Large edits that make the tree this many times worse have it rebuilt.
};

// One update's work.
typedef struct {
    Shape *shape;
    const Scene *scene;
    bool *stale;      // by part: in a large edit, those to store once the changes have all been read
    U32List rejoined; // nodes that are not in the journal, but where a side has come or gone
    PartMaker maker;
} Builder;

static Box box_of_part(const void *context, uint32_t item)
{
    const Part *part = &((const Shape *)context)->parts[item];
    return part->alive ? part_box(context, part) : box_empty();
}

TreeSource shape_tree_source(const Shape *shape)
{
    return (TreeSource){box_of_part, shape};
}

static int side_of(const Scene *scene, const Part *part)
{
    return face_corner_of(&scene->faces[part->face], part->nodes[0]);
}

// Where the shape remembers this part's index.
static uint32_t *index_of(const Builder *builder, const Part *part)
{
    const Shape *shape = builder->shape;
    if (part->kind == PART_SEGMENT)
        return &shape->part_of_segment[part->segment];
    if (part->kind == PART_NODE)
        return &shape->part_of_node[part->nodes[0]];
    return shape_face_part(shape, part->face, part->kind == PART_SLAB ? FACE_SLAB : side_of(builder->scene, part));
}

// Making a slab stores its ShapeFace.
static Part part_of_face(Builder *builder, uint32_t face, int which)
{
    return which == FACE_SLAB ? part_of_slab(&builder->maker, face, &builder->shape->faces[face])
                              : part_of_side(&builder->maker, face, which);
}

static Part made_again(Builder *builder, const Part *old)
{
    if (old->kind == PART_SEGMENT)
        return part_of_segment(&builder->maker, old->segment);
    if (old->kind == PART_NODE)
        return part_of_node(&builder->maker, old->nodes[0]);
    return part_of_face(builder, old->face, old->kind == PART_SLAB ? FACE_SLAB : side_of(builder->scene, old));
}

static void put_in_slot(Shape *shape, uint32_t index, Part part)
{
    const ShapeGroup *group = &shape->groups[part.group];
    shape->parts[index] = part;
    if (part.alive && !group_adds(group)) {
        Box *bounds = group->cut ? &shape->cut_bounds : &shape->paint_bounds;
        *bounds = box_union(*bounds, part_box(shape, &part));
    }
}

// Stores a part in its slot, giving it one if it is new.
static bool store(Builder *builder, Part part)
{
    Shape *shape = builder->shape;
    uint32_t *index = index_of(builder, &part);
    if (*index == NO_INDEX) {
        if (!part.alive)
            return true;
        if (!ARRAY_RESERVE(shape->parts, shape->part_capacity, shape->part_slots + 1))
            return false;
        *index = shape->part_slots++;
        shape->has_faces = shape->has_faces || part.kind == PART_SLAB;
    }
    put_in_slot(shape, *index, part);
    if (shape->tree.nodes) // A rebuild has no tree yet, and lists everything.
        journal_add(&shape->journal, *index);
    if (*index < shape->tree.item_count)
        tree_refit_item(&shape->tree, *index, shape_tree_source(shape));
    return true;
}

static void forget_indices(uint32_t *indices, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        indices[i] = NO_INDEX;
}

static bool extend_all_indices(Shape *shape, const Scene *scene)
{
    size_t old_nodes = shape->known_nodes, old_segments = shape->known_segments, old_faces = shape->known_face_parts;
    bool ok = ARRAY_RESERVE(shape->part_of_node, shape->known_nodes, scene->node_slots) &&
              ARRAY_RESERVE(shape->part_of_segment, shape->known_segments, scene->segment_slots) &&
              ARRAY_RESERVE(shape->parts_of_face, shape->known_face_parts, (size_t)FACE_PARTS * scene->face_slots) &&
              ARRAY_RESERVE(shape->faces, shape->face_capacity, scene->face_slots);
    forget_indices(shape->parts_of_face, old_faces, shape->known_face_parts);
    forget_indices(shape->part_of_node, old_nodes, shape->known_nodes);
    forget_indices(shape->part_of_segment, old_segments, shape->known_segments);
    return ok;
}

typedef struct {
    const Builder *builder;
    Part *sorted;
} Reordering;

static void reorder_parts(void *context, size_t first, size_t end)
{
    const Reordering *work = context;
    const Shape *shape = work->builder->shape;
    for (size_t i = first; i < end; i++) {
        work->sorted[i] = shape->parts[shape->tree.items[i]];
        *index_of(work->builder, &work->sorted[i]) = (uint32_t)i;
    }
}

static bool put_in_tree_order(const Builder *builder)
{
    Shape *shape = builder->shape;
    Part *sorted = allocate_resized(NULL, shape->part_slots, sizeof *sorted);
    if (!sorted)
        return false;
    parallel_for_chunks(shape->part_slots, 16384, reorder_parts, &(Reordering){builder, sorted});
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
    shape->cut_bounds = shape->paint_bounds = box_empty();
    shape->has_faces = builder->maker.same_joints = false;
    tree_release(&shape->tree);
    shape->known_nodes = shape->known_segments = shape->known_face_parts = shape->part_slots = 0;
    shape->default_radius = wants_default_radius(shape, scene) ? scene_default_radius(scene) : 0;
    bool ok =
        extend_all_indices(shape, scene) && ARRAY_RESERVE(shape->parts, shape->part_capacity, scene->segment_count);
    for (uint32_t segment = 0; ok && segment < scene->segment_slots; segment++)
        ok = store(builder, part_of_segment(&builder->maker, segment));
    for (uint32_t face = 0; face < scene->face_slots; face++)
        for (int which = 0; ok && which < FACE_PARTS && scene->faces[face].alive; which++)
            ok = store(builder, part_of_face(builder, face, which));
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        ok = !node_is_lone(&scene->nodes[node]) || store(builder, part_of_node(&builder->maker, node));
    journal_add_everything(&shape->journal);
    return ok && tree_build(&shape->tree, shape->part_slots, shape_tree_source(shape)) && put_in_tree_order(builder);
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
           store(builder, part_of_segment(&builder->maker, segment));
}

// `node` is the corner that changed, or NO_INDEX. Its radius can make a side the same as another, or no longer, and
// that changes the joint at the side's far end.
static bool follow_face(Builder *builder, uint32_t face, uint32_t node)
{
    const Shape *shape = builder->shape;
    const uint32_t *corners = builder->scene->faces[face].nodes;
    for (int which = 0; which < FACE_PARTS; which++) {
        uint32_t index = *shape_face_part(shape, face, which);
        if (which != FACE_SLAB) {
            bool was_alive = index != NO_INDEX && shape->parts[index].alive;
            bool is_alive = side_has_part(&builder->maker, face, which);
            uint32_t ends[2] = {corners[which], corners[(which + 1) % 3]};
            if (!was_alive && !is_alive)
                continue;
            for (int end = 0; end < 2 && was_alive != is_alive && node != NO_INDEX; end++)
                if (ends[end] != node && !u32_list_append(&builder->rejoined, &ends[end], 1))
                    return false;
        }
        if (!put_off(builder, index) && !store(builder, part_of_face(builder, face, which)))
            return false;
    }
    return true;
}

static bool follow_node(Builder *builder, uint32_t node, bool has_changed)
{
    const Shape *shape = builder->shape;
    const Scene *scene = builder->scene;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (!follow_segment(builder, s))
            return false;
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node))
        if (!follow_face(builder, f, has_changed ? node : NO_INDEX))
            return false;
    if (!node_is_lone(&scene->nodes[node]) && shape->part_of_node[node] == NO_INDEX)
        return true;
    return put_off(builder, shape->part_of_node[node]) || store(builder, part_of_node(&builder->maker, node));
}

static bool follow_change(Builder *builder, uint32_t entry)
{
    return entry >= SCENE_CHANGED_FACE      ? follow_face(builder, entry - SCENE_CHANGED_FACE, NO_INDEX)
           : entry >= SCENE_CHANGED_SEGMENT ? follow_segment(builder, entry - SCENE_CHANGED_SEGMENT)
                                            : follow_node(builder, entry, true);
}

// Whether every part at a node already has the radius that it should there.
static bool has_same_radii(const Shape *shape, const Scene *scene, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        int end = scene->segments[s].nodes[1] == node;
        const Part *part = shape->part_of_segment[s] != NO_INDEX ? &shape->parts[shape->part_of_segment[s]] : NULL;
        if (part &&
            (end ? part->capsule.rb : part->capsule.ra) != drawn_radius(shape, scene_segment_radius(scene, s, end)))
            return false;
    }
    for (uint32_t f = scene->nodes[node].first_face; f != NO_INDEX; f = scene_next_face(scene, f, node)) {
        int corner = face_corner_of(&scene->faces[f], node);
        if (shape->faces[f].slab.radii[corner] != drawn_radius(shape, scene_face_radius(scene, f, corner)))
            return false;
    }
    return true;
}

// Finding the joints of faces is most of the work of making their parts, and a drag changes none.
static bool keeps_joints(const Shape *shape, const Scene *scene, JournalChanges changes)
{
    for (size_t i = 0; i < changes.count; i++)
        if (changes.entries[i] >= SCENE_CHANGED_SEGMENT)
            return false;
    for (size_t i = 0; i < changes.count; i++)
        if (!has_same_radii(shape, scene, changes.entries[i]))
            return false;
    return true;
}

// Stores each stale part once and in order, and then refits each node of the tree once.
static bool store_stale(Builder *builder)
{
    Shape *shape = builder->shape;
    for (uint32_t i = 0; i < shape->tree.item_count; i++) {
        if (!builder->stale[i])
            continue;
        put_in_slot(shape, i, made_again(builder, &shape->parts[i]));
        journal_add(&shape->journal, i);
    }
    if (shape->built_spread == 0)
        shape->built_spread = shape->spread = tree_spread(&shape->tree);
    return tree_refit_marked(&shape->tree, builder->stale, shape_tree_source(shape), &shape->spread);
}

// Whether following the changes is better than a rebuild, which also drops the dead parts. A hub may be listed many
// times.
static bool is_worth_following(JournalChanges changes, const Scene *scene)
{
    uint64_t work = changes.count, parts = scene->segment_count + (uint64_t)FACE_PARTS * scene->face_count;
    bool only_nodes = true;
    for (size_t i = 0; i < changes.count; i++) {
        bool is_node = changes.entries[i] < SCENE_CHANGED_SEGMENT;
        const Node *node = is_node ? &scene->nodes[changes.entries[i]] : NULL;
        work += node ? node->degree + (uint64_t)FACE_PARTS * node->face_degree : 0;
        only_nodes = only_nodes && node && node->alive;
    }
    bool is_large_move = only_nodes && changes.count >= LARGE_EDIT;
    return !changes.everything && work <= 256 + (is_large_move ? 8 * (parts + scene->node_count) : parts / 2);
}

static bool follow_changes(Builder *builder, JournalChanges changes)
{
    Shape *shape = builder->shape;
    bool ok = extend_all_indices(shape, builder->scene);
    builder->maker.same_joints = ok && shape->has_faces && keeps_joints(shape, builder->scene, changes);
    if (changes.count >= LARGE_EDIT) {
        builder->stale = allocate_zeroed(shape->tree.item_count, sizeof *builder->stale);
        ok = ok && builder->stale;
    }
    for (size_t i = 0; ok && i < changes.count; i++)
        ok = follow_change(builder, changes.entries[i]);
    if (builder->rejoined.count > 0)
        u32_list_make_unique(&builder->rejoined);
    for (size_t i = 0; ok && i < builder->rejoined.count; i++)
        ok = follow_node(builder, builder->rejoined.items[i], false);
    free(builder->rejoined.items);
    ok = ok && (!builder->stale || store_stale(builder));
    free(builder->stale);
    builder->stale = NULL;
    if (ok && shape->built_spread > 0 && shape->spread > MOST_SPREAD * shape->built_spread)
        return rebuild(builder);
    uint32_t settled = shape->tree.settled_items;
    ok = ok && tree_grow(&shape->tree, shape->part_slots, shape_tree_source(shape));
    if (!ok || shape->tree.settled_items == settled)
        return ok;
    journal_add_everything(&shape->journal);
    return put_in_tree_order(builder);
}

bool shape_update(Shape *shape, const Scene *scene, Error *error)
{
    Builder builder = {shape, scene, .maker = {.shape = shape, .scene = scene}};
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

void shape_set_colors(Shape *shape, const Scene *scene, ShapeColors colors)
{
    Builder builder = {shape, scene, .maker = {.shape = shape, .scene = scene}};
    builder.maker.same_joints = true;
    shape->options.colors = colors;
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        Part *part = &shape->parts[i];
        if (!part->alive)
            continue;
        const uint32_t *shown = part->kind == PART_SLAB ? shape->faces[part->face].colors : part->colors;
        uint32_t old[3];
        size_t size = (part->kind == PART_SLAB ? 3 : 2) * sizeof *old;
        memcpy(old, shown, size);
        *part = made_again(&builder, part);
        if (memcmp(old, shown, size) != 0)
            journal_add(&shape->journal, i);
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
    free(shape->faces);
    free(shape->parts_of_face);
    free(shape->groups);
    free(shape->group_of_slot);
    free(shape->part_of_node);
    free(shape->part_of_segment);
    free(shape);
}
