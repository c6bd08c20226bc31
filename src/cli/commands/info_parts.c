#include "cli/commands/info_parts.h"

#include "base/allocate.h"
#include "base/text/number.h"
#include "cli/console.h"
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

static double to_four_digits(double value)
{
    Message digits = message_format("%.3e", value);
    number_parse(span_of(digits.text), &value);
    return value;
}

// Returns whether it is precise.
static bool round_size(SolidSize *size)
{
    size->volume = to_four_digits(size->volume);
    size->area = to_four_digits(size->area);
    return size->is_precise;
}

bool info_parts_measure_volumes(InfoParts *parts, const Shape *shape, bool by_group, Error *error)
{
    parts->group_sizes = allocate_zeroed(shape->group_count, sizeof *parts->group_sizes);
    if (!parts->group_sizes)
        return error_out_of_memory(error);
    ProgressBar bar;
    Progress progress = progress_bar_start(&bar, "Measuring");
    double share = by_group && shape->group_count > 1 ? 0.5 : 1;
    ProgressStage first = {progress, 0, share}, second = {progress, share, 1};
    bool ok = solid_size_find(shape, progress_of_stage(&first), &parts->whole, error) &&
              (!by_group ||
               solid_size_find_groups(shape, parts->whole, progress_of_stage(&second), parts->group_sizes, error));
    progress_bar_finish(&bar);
    bool is_precise = round_size(&parts->whole);
    for (uint32_t place = 0; by_group && place < shape->group_count; place++)
        is_precise &= round_size(&parts->group_sizes[place]);
    if (ok && !is_precise)
        console_note("the volumes and areas may be more than 1%% out: too little of these capsules is surface");
    return ok;
}

void info_parts_release(InfoParts *parts)
{
    free(parts->group_sizes);
    lengths_release(&parts->lengths);
}

static void print_group_text(const InfoParts *parts, const Scene *scene, uint32_t place)
{
    uint32_t slot = scene->settings.group_order[place];
    GroupTotals totals = parts->lengths.groups[slot];
    const SceneGroup *group = &scene->groups[slot];
    printf("group          %s: %u segment%s", scene_group_name(scene, slot), totals.segments,
           totals.segments == 1 ? "" : "s");
    if (totals.faces > 0)
        printf(", %u face%s", totals.faces, totals.faces == 1 ? "" : "s");
    if (totals.lone_nodes > 0)
        printf(", %u lone node%s", totals.lone_nodes, totals.lone_nodes == 1 ? "" : "s");
    printf(", length %.10g%s", totals.length,
           group->op == GROUP_CUT     ? ", cut"
           : group->op == GROUP_PAINT ? ", paint"
                                      : "");
    if (parts->group_sizes && group->op == GROUP_ADD && !group->hidden)
        printf(", volume %s, area %s", number_text(parts->group_sizes[place].volume).text,
               number_text(parts->group_sizes[place].area).text);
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
    if (parts->group_sizes)
        printf("volume         %s\narea           %s\n", number_text(parts->whole.volume).text,
               number_text(parts->whole.area).text);
    if (scene->settings.unit != UNIT_UNKNOWN)
        printf("unit           %s\n", unit_name(scene->settings.unit));
    if (scene->settings.z_up)
        printf("up             z\n");
    if (scene->segment_count > 0)
        printf("furthest node  %.10g from its root\n", parts->max_root_distance);
    for (size_t i = 0; i < parts->lengths.type_count; i++)
        printf("by type        %s: length %.10g\n", swc_type_name(parts->lengths.types[i].type).text,
               parts->lengths.types[i].length);
    bool is_plain = scene->settings.group_count == 1 && group_is_plain(scene, scene->settings.group_order[0]);
    for (uint32_t place = 0; !is_plain && place < scene->settings.group_count; place++)
        print_group_text(parts, scene, place);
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

static void print_size_json(SolidSize size)
{
    print_json_field("volume", size.volume);
    print_json_field("area", size.area);
}

static void print_group_json(const InfoParts *parts, const Scene *scene, uint32_t place)
{
    uint32_t slot = scene->settings.group_order[place];
    GroupTotals totals = parts->lengths.groups[slot];
    const SceneGroup *group = &scene->groups[slot];
    printf("{\"name\": ");
    json_print_string(scene_group_name(scene, slot));
    printf(", \"segments\": %u, \"faces\": %u, \"lone_nodes\": %u", totals.segments, totals.faces, totals.lone_nodes);
    print_json_field("length", totals.length);
    if (parts->group_sizes)
        print_size_json(parts->group_sizes[place]);
    printf(", \"op\": \"%s\"", group_op_name(group->op));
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
    if (scene->settings.unit != UNIT_UNKNOWN)
        printf(", \"unit\": \"%s\"", unit_name(scene->settings.unit));
    else
        printf(", \"unit\": null");
    print_json_field("max_root_distance", parts->max_root_distance);
    if (parts->group_sizes)
        print_size_json(parts->whole);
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
        print_group_json(parts, scene, place);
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
