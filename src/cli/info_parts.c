#include "info_parts.h"

#include "allocate.h"
#include "group_names.h"
#include "json.h"
#include "root_paths.h"
#include "swc_types.h"

#include <stdio.h>

// Adds to the last entry if that is of this type.
static bool add_type_length(InfoParts *parts, TypeLength entry)
{
    if (parts->type_count > 0 && parts->types[parts->type_count - 1].type == entry.type) {
        parts->types[parts->type_count - 1].length += entry.length;
        return true;
    }
    if (!ARRAY_RESERVE(parts->types, parts->type_capacity, parts->type_count + 1))
        return false;
    parts->types[parts->type_count++] = entry;
    return true;
}

static int compare_types(const void *first, const void *second)
{
    const TypeLength *a = first, *b = second;
    return a->type != b->type ? (a->type > b->type) - (a->type < b->type)
                              : (a->length > b->length) - (a->length < b->length);
}

static void sum_by_type(InfoParts *parts)
{
    size_t runs = parts->type_count;
    if (runs > 1)
        qsort(parts->types, runs, sizeof *parts->types, compare_types);
    parts->type_count = 0;
    for (size_t i = 0; i < runs; i++)
        add_type_length(parts, parts->types[i]);
}

bool info_parts_measure(InfoParts *parts, const Scene *scene)
{
    RootPaths paths = {0};
    parts->groups = allocate_zeroed(scene->group_slots, sizeof *parts->groups);
    bool ok = parts->groups && root_paths_find(&paths, scene), has_types = false;
    for (uint32_t i = 0; ok && i < scene->node_slots; i++) {
        const Node *node = &scene->nodes[i];
        if (!node->alive)
            continue;
        has_types = has_types || node->data.has_type;
        parts->groups[node->data.group].lone_nodes += node->degree == 0;
        parts->max_root_distance = max_of(parts->max_root_distance, paths.distances[i]);
    }
    root_paths_release(&paths);
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (!segment->alive)
            continue;
        const NodeData *child = &scene->nodes[segment->nodes[1]].data;
        double length = vec3_distance(scene->nodes[segment->nodes[0]].data.position, child->position);
        parts->groups[segment->style.group].segments++;
        parts->groups[segment->style.group].length += length;
        ok = !has_types || add_type_length(parts, (TypeLength){swc_type_of(child), length});
    }
    sum_by_type(parts);
    return ok;
}

void info_parts_release(InfoParts *parts)
{
    free(parts->groups);
    free(parts->types);
    *parts = (InfoParts){0};
}

static void print_group_text(const Scene *scene, uint32_t slot, GroupTotals totals)
{
    const SceneGroup *group = &scene->groups[slot];
    printf("group          %s: %u segment%s", scene_group_name(scene, slot), totals.segments,
           totals.segments == 1 ? "" : "s");
    if (totals.lone_nodes > 0)
        printf(", %u lone node%s", totals.lone_nodes, totals.lone_nodes == 1 ? "" : "s");
    printf(", length %.10g%s", totals.length, group->cut ? ", cut" : "");
    if (group->has_blend)
        printf(", blend %.10g", group->blend);
    if (group->soft > 0)
        printf(", soft %.10g", group->soft);
    if (group->finish != FINISH_SATIN)
        printf(", %s", group_finish_name(group->finish));
    if (group->has_color)
        printf(", color %06x", group->color);
    printf("%s\n", group->hidden ? ", hidden" : "");
}

void info_parts_print_text(const InfoParts *parts, const Scene *scene)
{
    if (scene->z_up)
        printf("up             z\n");
    if (scene->segment_count > 0)
        printf("furthest node  %.10g from its root\n", parts->max_root_distance);
    for (size_t i = 0; i < parts->type_count; i++)
        printf("by type        %s: length %.10g\n", swc_type_name(parts->types[i].type).text, parts->types[i].length);
    bool is_plain = scene->group_count == 1 && group_is_plain(scene, scene->group_order[0]);
    for (uint32_t place = 0; !is_plain && place < scene->group_count; place++)
        print_group_text(scene, scene->group_order[place], parts->groups[scene->group_order[place]]);
    for (const ScenePlane *plane = scene->planes; plane < scene->planes + scene->plane_count; plane++)
        printf("plane          normal (%.10g, %.10g, %.10g), distance %.10g\n", plane->normal.x, plane->normal.y,
               plane->normal.z, plane->offset);
}

static void print_json_field(const char *name, double value)
{
    printf(", \"%s\": ", name);
    json_print_number(value);
}

static void print_group_json(const Scene *scene, uint32_t slot, GroupTotals totals)
{
    const SceneGroup *group = &scene->groups[slot];
    printf("{\"name\": ");
    json_print_string(scene_group_name(scene, slot));
    printf(", \"segments\": %u, \"lone_nodes\": %u", totals.segments, totals.lone_nodes);
    print_json_field("length", totals.length);
    printf(", \"op\": \"%s\"", group->cut ? "cut" : "add");
    print_json_field("blend", scene_group_blend(scene, slot));
    print_json_field("soft", group->soft);
    printf(", \"finish\": \"%s\", \"color\": ", group_finish_name(group->finish));
    if (group->has_color)
        printf("\"%06x\"", group->color);
    else
        printf("null");
    printf(", \"hidden\": %s}", group->hidden ? "true" : "false");
}

void info_parts_print_json(const InfoParts *parts, const Scene *scene)
{
    printf(",\n \"up\": \"%c\"", scene->z_up ? 'z' : 'y');
    print_json_field("max_root_distance", parts->max_root_distance);
    printf(",\n \"types\": [");
    for (size_t i = 0; i < parts->type_count; i++) {
        printf("%s\n  {\"type\": %d, \"name\": \"%s\"", i > 0 ? "," : "", parts->types[i].type,
               swc_type_name(parts->types[i].type).text);
        print_json_field("length", parts->types[i].length);
        printf("}");
    }
    printf("],\n \"groups\": [");
    for (uint32_t place = 0; place < scene->group_count; place++) {
        printf(place > 0 ? ",\n  " : "\n  ");
        print_group_json(scene, scene->group_order[place], parts->groups[scene->group_order[place]]);
    }
    printf("],\n \"planes\": [");
    for (uint32_t i = 0; i < scene->plane_count; i++) {
        printf("%s\n  {\"normal\": ", i > 0 ? "," : "");
        json_print_point(scene->planes[i].normal);
        print_json_field("distance", scene->planes[i].offset);
        printf("}");
    }
    printf("]");
}
