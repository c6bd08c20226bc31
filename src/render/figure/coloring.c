// Every colour here is of middling lightness, so that a thin line shows on white paper as well as on the dark backdrop.
#include "render/figure/coloring.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "scene/color.h"
#include "scene/swc_types.h"

#include <stdio.h>
#include <string.h>

enum { GREY = 0x80858f };

// Radii that span more than this factor get a logarithmic ramp, or a soma would leave one colour for all the rest.
static const double WIDE_RANGE = 10;

static const uint32_t distinct[LEGEND_MAX_ROWS] = {0x2b7bdc, 0xe8590c, 0x2f9e44, 0xb346c9, 0xd9a400, 0x12a5b0,
                                                   0xe0457f, 0x94613a, 0x6a5ae0, 0x8aa818, 0xc22727, 0x55708c};

uint32_t coloring_ramp(double place)
{
    static const uint32_t stops[] = {0x8a63f2, 0x1f83e0, 0x12ab8f, 0x7db51c, 0xf09a0a, 0xdc2a2a};
    const size_t last = COUNT_OF(stops) - 1;
    double along = clamp(place, 0, 1) * (double)last;
    size_t stop = (size_t)min_of(along, (double)last - 1);
    return color_from_linear(
        vec3_mix(color_to_linear(stops[stop]), color_to_linear(stops[stop + 1]), along - (double)stop));
}

double legend_value_at(const Legend *legend, double place)
{
    return legend->is_logarithmic ? legend->low * pow(legend->high / legend->low, place)
                                  : mix(legend->low, legend->high, place);
}

static uint32_t color_of_value(const Legend *legend, double value)
{
    if (value <= legend->low || legend->high == legend->low)
        return coloring_ramp(0);
    return coloring_ramp(legend->is_logarithmic ? log(value / legend->low) / log(legend->high / legend->low)
                                                : (value - legend->low) / (legend->high - legend->low));
}

static uint32_t color_of_type(int32_t type)
{
    if (type == SWC_UNDEFINED || type == SWC_SOMA)
        return type == SWC_SOMA ? distinct[4] : GREY;
    return distinct[type >= SWC_AXON && type <= SWC_APICAL_DENDRITE
                        ? (type == SWC_APICAL_DENDRITE ? 3 : type - SWC_AXON)
                        : 5 + (int)(((uint32_t)type + 2) % 7)];
}

static uint32_t color_of_group(uint32_t slot)
{
    return distinct[slot % COUNT_OF(distinct)];
}

// `end` is one of a segment's, or else a lone node.
static double radius_at(const Scene *scene, uint32_t end, uint32_t segment)
{
    return segment == NO_INDEX ? scene->nodes[end].data.style.radius
                               : scene_segment_radius(scene, segment, scene->segments[segment].nodes[1] == end);
}

// A segment has one order all along it, which is that of its far end.
static uint32_t order_at(const RootPaths *paths, const Scene *scene, uint32_t end, uint32_t segment)
{
    uint32_t other = segment == NO_INDEX ? end : scene_other_end(scene, segment, end);
    return other < paths->node_slots && paths->orders[other] > paths->orders[end] ? paths->orders[other]
                                                                                  : paths->orders[end];
}

static uint32_t color_of(const void *context, const Scene *scene, uint32_t node, uint32_t segment)
{
    const Coloring *coloring = context;
    const RootPaths *paths = &coloring->paths;
    if (coloring->by == COLOR_BY_TYPE)
        return color_of_type(swc_type_of(&scene->nodes[node].data));
    if (coloring->by == COLOR_BY_GROUP)
        return color_of_group(segment == NO_INDEX ? scene->nodes[node].data.style.group
                                                  : scene->segments[segment].style.group);
    if (coloring->by == COLOR_BY_RADIUS)
        return color_of_value(&coloring->legend, radius_at(scene, node, segment));
    if (node >= paths->node_slots || paths->roots[node] == NO_INDEX)
        return GREY;
    return color_of_value(&coloring->legend, coloring->by == COLOR_BY_ORDER ? order_at(paths, scene, node, segment)
                                                                            : paths->distances[node]);
}

static void add_row(Legend *legend, uint32_t color, const char *label)
{
    if (legend->row_count == LEGEND_MAX_ROWS) {
        legend->rows_left_out++;
        return;
    }
    LegendRow *row = &legend->rows[legend->row_count++];
    row->color = color;
    size_t size = strlen(label), room = sizeof row->label - sizeof "...";
    bool is_cut = size > room;
    for (size = is_cut ? room : size; is_cut && size > 0 && (label[size] & 0xc0) == 0x80;)
        size--; // Back to the start of a UTF-8 character.
    (void)snprintf(row->label, sizeof row->label, "%.*s%s", (int)size, label, is_cut ? "..." : "");
    text_make_printable(row->label);
}

// A slab's corners are all ends of capsules.
static bool is_shown(const Shape *shape, const Part *part)
{
    return part_is_solid(shape, part) && part->kind != PART_SLAB;
}

static bool list_types(Legend *legend, const Scene *scene, const Shape *shape)
{
    U32List types = {0};
    bool ok = true;
    for (const Part *part = shape->parts; ok && part < shape->parts + shape->part_slots; part++) {
        for (int end = 0; ok && end < 2 && is_shown(shape, part); end++) {
            uint32_t type = (uint32_t)swc_type_of(&scene->nodes[part->nodes[end]].data);
            ok = (types.count > 0 && types.items[types.count - 1] == type) || u32_list_append(&types, &type, 1);
        }
    }
    u32_list_make_unique(&types);
    for (size_t i = 0; i < types.count; i++)
        add_row(legend, color_of_type((int32_t)types.items[i]), swc_type_name((int32_t)types.items[i]).text);
    free(types.items);
    return ok;
}

static void list_groups(Legend *legend, const Scene *scene, const Shape *shape)
{
    bool shown[SCENE_MAX_GROUPS] = {false};
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++)
        if (is_shown(shape, part))
            shown[part->group] = true;
    for (uint32_t place = 0; place < shape->group_count; place++)
        if (shown[place])
            add_row(legend, color_of_group(shape->groups[place].slot),
                    scene_group_name(scene, shape->groups[place].slot));
}

static void find_range(Coloring *coloring, const Scene *scene, const Shape *shape)
{
    Legend *legend = &coloring->legend;
    double least = INFINITY, most = 0;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        for (int end = 0; end < 2 && is_shown(shape, part); end++) {
            uint32_t node = part->nodes[end];
            double value = coloring->by == COLOR_BY_RADIUS  ? radius_at(scene, node, part_segment(part))
                           : coloring->by == COLOR_BY_ORDER ? coloring->paths.orders[node]
                                                            : coloring->paths.distances[node];
            least = value > 0 ? min_of(least, value) : least;
            most = max_of(most, value);
        }
    }
    legend->is_ramp = true;
    legend->is_length = coloring->by != COLOR_BY_ORDER;
    legend->is_logarithmic = coloring->by == COLOR_BY_RADIUS && most > WIDE_RANGE * least;
    legend->low = coloring->by == COLOR_BY_DISTANCE ? 0 : min_of(least, most);
    legend->high = most;
}

static bool measure(Coloring *coloring, const Scene *scene, const Shape *shape)
{
    static const char *const titles[] = {NULL, "Type", "Group", "Branch order", "Distance to the root", "Radius"};
    ColorBy by = coloring->by;
    coloring->legend.title = titles[by];
    if ((by == COLOR_BY_ORDER || by == COLOR_BY_DISTANCE) && !root_paths_find(&coloring->paths, scene))
        return false;
    if (by == COLOR_BY_GROUP)
        list_groups(&coloring->legend, scene, shape);
    else if (by > COLOR_BY_GROUP)
        find_range(coloring, scene, shape);
    return by != COLOR_BY_TYPE || list_types(&coloring->legend, scene, shape);
}

bool coloring_apply(Coloring *coloring, ColorBy by, const Scene *scene, Shape *shape)
{
    coloring_release(coloring);
    coloring->by = by;
    bool ok = measure(coloring, scene, shape);
    if (!ok)
        coloring_release(coloring);
    if (coloring->by != COLOR_BY_OWN || shape->options.colors.color_of)
        shape_set_colors(shape, scene, (ShapeColors){coloring->by == COLOR_BY_OWN ? NULL : color_of, coloring});
    return ok;
}

void coloring_release(Coloring *coloring)
{
    root_paths_release(&coloring->paths);
    *coloring = (Coloring){0};
}
