#include "cli/commands/info_parts.h"

#include "cli/json.h"
#include "scene/graph/root_paths.h"
#include "scene/group_names.h"
#include "scene/swc_types.h"

#include <stdio.h>

bool info_parts_measure(InfoParts *parts, const Scene *scene)
{
    RootPaths paths = {0};
    bool ok = lengths_find(&parts->lengths, scene) && root_paths_find(&paths, scene);
    for (uint32_t node = 0; ok && node < scene->node_slots; node++)
        if (scene->nodes[node].alive)
            parts->max_root_distance = max_of(parts->max_root_distance, paths.distances[node]);
    root_paths_release(&paths);
    return ok;
}

void info_parts_release(InfoParts *parts)
{
    lengths_release(&parts->lengths);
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
    if (scene->settings.z_up)
        printf("up             z\n");
    if (scene->segment_count > 0)
        printf("furthest node  %.10g from its root\n", parts->max_root_distance);
    for (size_t i = 0; i < parts->lengths.type_count; i++)
        printf("by type        %s: length %.10g\n", swc_type_name(parts->lengths.types[i].type).text,
               parts->lengths.types[i].length);
    bool is_plain = scene->settings.group_count == 1 && group_is_plain(scene, scene->settings.group_order[0]);
    for (uint32_t place = 0; !is_plain && place < scene->settings.group_count; place++)
        print_group_text(scene, scene->settings.group_order[place],
                         parts->lengths.groups[scene->settings.group_order[place]]);
    for (const ScenePlane *plane = scene->settings.planes; plane < scene->settings.planes + scene->settings.plane_count;
         plane++)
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
    printf(",\n \"up\": \"%c\"", scene->settings.z_up ? 'z' : 'y');
    print_json_field("max_root_distance", parts->max_root_distance);
    printf(",\n \"types\": [");
    for (size_t i = 0; i < parts->lengths.type_count; i++) {
        printf("%s\n  {\"type\": %d, \"name\": \"%s\"", i > 0 ? "," : "", parts->lengths.types[i].type,
               swc_type_name(parts->lengths.types[i].type).text);
        print_json_field("length", parts->lengths.types[i].length);
        printf("}");
    }
    printf("],\n \"groups\": [");
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        printf(place > 0 ? ",\n  " : "\n  ");
        print_group_json(scene, scene->settings.group_order[place],
                         parts->lengths.groups[scene->settings.group_order[place]]);
    }
    printf("],\n \"planes\": [");
    for (uint32_t i = 0; i < scene->settings.plane_count; i++) {
        printf("%s\n  {\"normal\": ", i > 0 ? "," : "");
        json_print_point(scene->settings.planes[i].normal);
        print_json_field("distance", scene->settings.planes[i].offset);
        printf("}");
    }
    printf("]");
}
