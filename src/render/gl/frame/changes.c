#include "render/gl/frame/changes.h"

#include "base/allocate.h"

#include <float.h>
#include <string.h>

enum { MOST_REGIONS = 1 << 17 };

static void add_region(ShapeChanges *changes, Regions *regions, Capsule region)
{
    if (!changes->everything && regions->count < MOST_REGIONS &&
        ARRAY_RESERVE(regions->items, regions->capacity, regions->count + 1))
        regions->items[regions->count++] = region;
    else
        changes->everything = true;
}

static uint64_t hash_values(uint64_t hash, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

static uint32_t hash_of(const Shape *shape, const Part *part, const ShapeGroup *group)
{
    const Capsule *c = &part->capsule;
    const double values[] = {
        c->a.x,          c->a.y,          c->a.z,          c->b.x,
        c->b.y,          c->b.z,          c->ra,           c->rb,
        part->shares[0], part->shares[1], part->colors[0], part->colors[1],
        part->group,     group->blend,    group->soft,     4.0 * (int)group->finish + 2 * group->paint + group->cut};
    uint64_t hash = hash_values(0, values, COUNT_OF(values));
    for (int i = 0; part->kind == PART_SLAB && i < 3; i++) {
        const ShapeFace *face = &shape->faces[part->face];
        Vec3 p = face->slab.corners[i];
        const double corner[] = {p.x, p.y, p.z, face->slab.radii[i], face->colors[i]};
        hash = hash_values(hash, corner, COUNT_OF(corner));
    }
    return (uint32_t)hash | 1;
}

static PartRecord record_of(const ShapeChanges *changes, const Shape *shape, uint32_t index)
{
    if (index == NO_INDEX || !shape->parts[index].alive)
        return (PartRecord){0};
    const Capsule *capsule = &shape->parts[index].capsule;
    const ShapeGroup *group = shape_group_of(shape, index);
    Vec3 a = vec3_sub(capsule->a, changes->origin), b = vec3_sub(capsule->b, changes->origin);
    double own = group->soft > 0 ? group->reach : group->blend;
    return (PartRecord){{{(float)a.x, (float)a.y, (float)a.z, (float)(capsule->ra + own)},
                         {(float)b.x, (float)b.y, (float)b.z, (float)(capsule->rb + own)}},
                        (float)(group->reach - own),
                        hash_of(shape, &shape->parts[index], group) & INT32_MAX,
                        group->paint};
}

static void add_record(ShapeChanges *changes, const PartRecord *record)
{
    if (record->hash == 0)
        return;
    const float *from = record->ends[0], *to = record->ends[1];
    Vec3 a = {from[0], from[1], from[2]}, b = {to[0], to[1], to[2]};
    double rounding = FLT_EPSILON * (from[3] + to[3] + vec3_length(a) + vec3_length(b));
    Capsule region = {vec3_add(changes->origin, a), vec3_add(changes->origin, b), from[3] + rounding, to[3] + rounding};
    Capsule with_band = capsule_grown(&region, record->band);
    add_region(changes, record->is_paint ? &changes->repainted : &changes->reshaped,
               box_overlaps(capsule_box(&with_band), changes->soft_zone) ? with_band : region);
}

static void follow_part(ShapeChanges *changes, const Shape *shape, PartRecord *record, uint32_t part)
{
    PartRecord latest = record_of(changes, shape, part);
    if (latest.hash != record->hash && !changes->everything) {
        add_record(changes, record);
        add_record(changes, &latest);
    }
    *record = latest;
}

static bool make_room(PartRecords *records, size_t count)
{
    if (!ARRAY_RESERVE(records->items, records->capacity, count))
        return false;
    while (records->count < count)
        records->items[records->count++].hash = 0;
    return true;
}

// A part does not say which of its face's sides it is, so all four are followed.
static void follow_face(ShapeChanges *changes, const Shape *shape, size_t face)
{
    for (size_t i = 4 * face; i < 4 * face + 4 && i < changes->face_parts.count; i++)
        follow_part(changes, shape, &changes->face_parts.items[i],
                    i < shape->known_face_parts ? shape->parts_of_face[i] : NO_INDEX);
}

static void follow_parts(ShapeChanges *changes, const Shape *shape)
{
    PartRecords *segments = &changes->segments, *nodes = &changes->nodes;
    JournalChanges listed = journal_since(&shape->journal, changes->revision);
    if (listed.everything || changes->everything || changes->group_revision != shape->group_revision) {
        for (size_t i = 0; i < segments->count; i++)
            follow_part(changes, shape, &segments->items[i],
                        i < shape->known_segments ? shape->part_of_segment[i] : NO_INDEX);
        for (size_t i = 0; i < nodes->count; i++)
            follow_part(changes, shape, &nodes->items[i], i < shape->known_nodes ? shape->part_of_node[i] : NO_INDEX);
        for (size_t face = 0; 4 * face < changes->face_parts.count; face++)
            follow_face(changes, shape, face);
        return;
    }
    for (size_t i = 0; i < listed.count; i++) {
        const Part *part = &shape->parts[listed.entries[i]];
        if (part->kind == PART_SIDE || part->kind == PART_SLAB)
            follow_face(changes, shape, part->face);
        else
            follow_part(changes, shape,
                        part->kind == PART_SEGMENT ? &segments->items[part->segment] : &nodes->items[part->nodes[0]],
                        listed.entries[i]);
    }
}

// 1 if the plane takes all of a box, -1 if it takes none or is NULL, and otherwise 0.
static int side_of(const ScenePlane *plane, Box box)
{
    if (!plane)
        return -1;
    Vec3 half = vec3_times(plane->normal, vec3_scale(box_size(box), 0.5));
    double distance = plane_distance(*plane, box_center(box)), extent = fabs(half.x) + fabs(half.y) + fabs(half.z);
    return (distance > extent) - (distance < -extent);
}

// Adds the branches of the tree that lie between two places of a plane, or on either.
static void add_swept(ShapeChanges *changes, const Shape *shape, const TreeNode *node, const ScenePlane *before,
                      const ScenePlane *after)
{
    Box box = box_grow(node->box, shape->swell);
    if (box_is_empty(node->box) || side_of(before, box) * side_of(after, box) > 0)
        return;
    double radius = 0.5 * box_diagonal(node->box) + shape->swell;
    if (box_diagonal(node->box) < box_diagonal(shape->bounds) / 32) {
        add_region(changes, &changes->reshaped, (Capsule){box_center(box), box_center(box), radius, radius});
    } else if (node->left) {
        add_swept(changes, shape, &shape->tree.nodes[node->left], before, after);
        add_swept(changes, shape, &shape->tree.nodes[node->left + 1], before, after);
    } else {
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            const Part *part = &shape->parts[shape->tree.items[i]];
            Capsule region = capsule_grown(&part->capsule, shape->swell);
            if (part->alive && !shape->groups[part->group].paint &&
                side_of(before, capsule_box(&region)) * side_of(after, capsule_box(&region)) <= 0)
                add_region(changes, &changes->reshaped, region);
        }
    }
}

static void follow_planes(ShapeChanges *changes, const Shape *shape)
{
    for (uint32_t i = 0; !changes->everything && (i < changes->plane_count || i < shape->plane_count); i++) {
        const ScenePlane *before = i < changes->plane_count ? &changes->planes[i] : NULL;
        const ScenePlane *after = i < shape->plane_count ? &shape->planes[i] : NULL;
        if (!before || !after || !vec3_equal(before->normal, after->normal) || before->offset != after->offset)
            add_swept(changes, shape, shape->tree.nodes, before, after);
    }
    memcpy(changes->planes, shape->planes, sizeof changes->planes);
    changes->plane_count = shape->plane_count;
}

void shape_changes_find(ShapeChanges *changes, const Shape *shape)
{
    changes->reshaped.count = changes->repainted.count = 0;
    changes->everything = changes->serial != shape->serial;
    if (changes->everything)
        changes->origin = box_center(shape_bounds(shape));
    if (!make_room(&changes->segments, shape->known_segments) || !make_room(&changes->nodes, shape->known_nodes) ||
        !make_room(&changes->face_parts, shape->known_face_parts)) {
        changes->everything = true;
        changes->serial = 0;
        return;
    }
    Box soft_zone = box_grow(shape->has_soft ? shape->tree.nodes[0].box : shape->cut_bounds, 2 * shape->reach);
    changes->soft_zone = box_union(changes->soft_zone, soft_zone);
    follow_parts(changes, shape);
    changes->soft_zone = soft_zone;
    follow_planes(changes, shape);
    changes->serial = shape->serial;
    changes->revision = shape->journal.revision;
    changes->group_revision = shape->group_revision;
}

void shape_changes_release(ShapeChanges *changes)
{
    free(changes->reshaped.items);
    free(changes->repainted.items);
    free(changes->segments.items);
    free(changes->nodes.items);
    free(changes->face_parts.items);
    *changes = (ShapeChanges){0};
}
