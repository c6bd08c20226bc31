#include "scene/lengths.h"

#include "base/allocate.h"
#include "scene/swc_types.h"
#include "scene/three_point_soma.h"

// Adds to the last entry if that is of this type.
static bool add_type_length(Lengths *lengths, TypeLength entry)
{
    if (lengths->type_count > 0 && lengths->types[lengths->type_count - 1].type == entry.type) {
        lengths->types[lengths->type_count - 1].length += entry.length;
        return true;
    }
    if (!ARRAY_RESERVE(lengths->types, lengths->type_capacity, lengths->type_count + 1))
        return false;
    lengths->types[lengths->type_count++] = entry;
    return true;
}

static int compare_types(const void *first, const void *second)
{
    const TypeLength *a = first, *b = second;
    return a->type != b->type ? (a->type > b->type) - (a->type < b->type)
                              : (a->length > b->length) - (a->length < b->length);
}

static void sum_by_type(Lengths *lengths)
{
    size_t runs = lengths->type_count;
    if (runs > 1)
        qsort(lengths->types, runs, sizeof *lengths->types, compare_types);
    lengths->type_count = 0;
    for (size_t i = 0; i < runs; i++)
        add_type_length(lengths, lengths->types[i]);
}

static bool measure(Lengths *lengths, const Scene *scene)
{
    lengths->groups = allocate_zeroed(scene->group_slots, sizeof *lengths->groups);
    bool ok = lengths->groups != NULL, has_types = false;
    for (uint32_t i = 0; ok && i < scene->node_slots; i++) {
        const Node *node = &scene->nodes[i];
        if (!node->alive)
            continue;
        has_types = has_types || node->data.style.has_type;
        lengths->groups[node->data.style.group].lone_nodes += node_is_lone(node);
    }
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (!segment->alive)
            continue;
        const NodeData *child = &scene->nodes[segment->nodes[1]].data;
        double length = vec3_distance(scene->nodes[segment->nodes[0]].data.position, child->position);
        lengths->total += length;
        lengths->groups[segment->style.group].segments++;
        lengths->groups[segment->style.group].length += length;
        ok = !has_types || add_type_length(lengths, (TypeLength){swc_type_of(child), length});
    }
    for (uint32_t f = 0; ok && f < scene->face_slots; f++)
        lengths->groups[scene->faces[f].style.group].faces += scene->faces[f].alive;
    sum_by_type(lengths);
    return ok;
}

bool lengths_find(Lengths *lengths, const Scene *scene)
{
    Scene *copy;
    const Scene *whole = soma_unfolded(scene, &copy);
    bool ok = whole && measure(lengths, whole);
    scene_destroy(copy);
    return ok;
}

void lengths_release(Lengths *lengths)
{
    free(lengths->groups);
    free(lengths->types);
    *lengths = (Lengths){0};
}
