#include "mesh/asset/materials.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "field/shape/part.h"
#include "mesh/asset/mesh_space.h"
#include "scene/color.h"

#include <stdio.h>
#include <string.h>

#define SEVERAL_COLORS (NO_COLOR + 1)
enum { FINISH_COUNT = FINISH_METAL + 1, CHUNK = 512 };

static const char *const FINISH_NAMES[FINISH_COUNT] = {"satin", "matte", "glossy", "metal"};

// A triangle's key is (2 * group + has_vertex_colors) * FINISH_COUNT + finish. The group is the first place that has
// its colour, or the number of groups for the white materials.
typedef struct {
    MeshedShape meshed;
    const Shading *shading;
    uint32_t colors[SCENE_MAX_GROUPS]; // by place: the group's one colour, NO_COLOR or SEVERAL_COLORS
    uint32_t *keys;                    // by triangle
} Sorter;

static void find_group_colors(Sorter *sorter)
{
    const Shape *shape = sorter->meshed.shape;
    for (uint32_t place = 0; place < shape->group_count; place++)
        sorter->colors[place] = NO_COLOR;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        for (int end = 0; end < 2 && part->alive; end++) { // A face's third corner is an end of its sides.
            uint32_t *held = &sorter->colors[part->group], color = part->colors[end];
            if (color != NO_COLOR)
                *held = *held == NO_COLOR || *held == color ? color : SEVERAL_COLORS;
        }
    }
}

static bool is_near_several_colors(const Sorter *sorter, Vec3 p, double margin)
{
    const Shape *shape = sorter->meshed.shape;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, max_of(shape->reach, shape->paint_reach) + margin));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        if (part->alive && sorter->colors[part->group] == SEVERAL_COLORS &&
            part_distance(shape, part, p) < shape->groups[part->group].reach + margin)
            return true;
    }
    return false;
}

// The number of groups if none has one colour.
static uint32_t group_nearest_in_color(const Sorter *sorter, Vec3 color)
{
    uint32_t count = sorter->meshed.shape->group_count, nearest = count;
    double least = INFINITY;
    for (uint32_t place = 0; place < count; place++) {
        double off =
            sorter->colors[place] < NO_COLOR ? vec3_distance(color_to_linear(sorter->colors[place]), color) : INFINITY;
        nearest = off < least ? place : nearest;
        least = min_of(least, off);
    }
    return nearest;
}

static uint32_t key_of(const Sorter *sorter, uint32_t triangle)
{
    const Mesh *mesh = sorter->meshed.mesh;
    const Shape *shape = sorter->meshed.shape;
    uint32_t colors[3], white = shape->group_count;
    if (triangle >= sorter->meshed.own_triangles)
        return (2 * white + 1) * FINISH_COUNT + FINISH_SATIN;
    Vec3 center = {0, 0, 0};
    for (int i = 0; i < 3; i++) {
        center = vec3_step(center, mesh_position(mesh, mesh->triangles[triangle][i]), 1.0 / 3);
        colors[i] = sorter->shading->vertices[sorter->shading->triangles[triangle][i]].color;
    }
    center = mesh_point_to_scene(&mesh->report, center);
    Finish finish = sorter->shading->vertices[sorter->shading->triangles[triangle][0]].finish;
    for (uint32_t place = 0; colors[0] == colors[1] && colors[0] == colors[2] && place < shape->group_count; place++)
        if (sorter->colors[place] == colors[0])
            return 2 * place * FINISH_COUNT + finish;
    double margin = 2 * fabs(field_at(shape, center)) + 1e-6 * box_diagonal(shape_bounds(shape));
    uint32_t group = is_near_several_colors(sorter, center, margin)
                         ? white
                         : group_nearest_in_color(sorter, color_to_linear(colors[0]));
    return (2 * group + 1) * FINISH_COUNT + finish;
}

static void key_chunk(void *context, size_t first, size_t end)
{
    const Sorter *sorter = context;
    for (size_t triangle = first; triangle < end; triangle++)
        sorter->keys[triangle] = key_of(sorter, (uint32_t)triangle);
}

// "wings", "wings_fade" or "vertex_colors", and then the finish unless it is the usual one there.
static void name_material(Materials *materials, Material *material, const char *group, Finish usual)
{
    Message stem = message_format(
        "%.48s%s%s%s", group ? group : "vertex_colors", group && material->has_vertex_colors ? "_fade" : "",
        material->finish != usual ? "_" : "", material->finish != usual ? FINISH_NAMES[material->finish] : "");
    for (size_t i = 0; i < materials->count; i++)
        if (strcmp(materials->items[i].name, stem.text) == 0)
            stem = message_format("%.66s_%zu", stem.text, materials->count);
    (void)snprintf(material->name, sizeof material->name, "%.79s", stem.text);
}

static Vec3 lightest_color(const Sorter *sorter, const uint32_t *triangles, uint32_t count)
{
    Vec3 lightest = {0, 0, 0};
    for (uint32_t corner = 0; corner < 3 * count; corner++) {
        uint32_t vertex = sorter->shading->triangles[triangles[corner / 3]][corner % 3];
        lightest = vec3_max(lightest, color_to_linear(sorter->shading->vertices[vertex].color));
    }
    return lightest;
}

static bool add_material(Materials *materials, const Sorter *sorter, const Scene *scene, uint32_t key, uint32_t first,
                         uint32_t end)
{
    const Shape *shape = sorter->meshed.shape;
    uint32_t place = key / FINISH_COUNT / 2;
    Material material = {.finish = (Finish)(key % FINISH_COUNT),
                         .base_color = {1, 1, 1},
                         .has_vertex_colors = key / FINISH_COUNT % 2,
                         .first = first,
                         .count = end - first};
    if (place < shape->group_count) {
        material.base_color = lightest_color(sorter, materials->triangles + first, material.count);
        name_material(materials, &material, scene_group_name(scene, shape->groups[place].slot),
                      shape->groups[place].finish);
    } else {
        name_material(materials, &material, NULL, FINISH_SATIN);
    }
    if (!ARRAY_RESERVE(materials->items, materials->capacity, materials->count + 1))
        return false;
    materials->items[materials->count++] = material;
    return true;
}

bool materials_find(Materials *materials, const Scene *scene, MeshedShape meshed, const Shading *shading)
{
    uint32_t count = meshed.mesh->report.triangles, key_count = 2 * (meshed.shape->group_count + 1) * FINISH_COUNT;
    Sorter sorter = {meshed, shading, .keys = allocate_zeroed(count, sizeof *sorter.keys)};
    uint32_t *starts = allocate_zeroed((size_t)key_count + 1, sizeof *starts);
    materials->triangles = allocate_zeroed(count, sizeof *materials->triangles);
    bool ok = sorter.keys && starts && materials->triangles;
    if (ok) {
        find_group_colors(&sorter);
        parallel_for_chunks(count, CHUNK, key_chunk, &sorter);
        for (uint32_t triangle = 0; triangle < count; triangle++)
            starts[sorter.keys[triangle]]++;
        for (uint32_t key = 0; key < key_count; key++)
            starts[key + 1] += starts[key];
        for (uint32_t triangle = count; triangle-- > 0;)
            materials->triangles[--starts[sorter.keys[triangle]]] = triangle;
    }
    for (uint32_t key = 0; ok && key < key_count; key++)
        ok = starts[key] == starts[key + 1] ||
             add_material(materials, &sorter, scene, key, starts[key], starts[key + 1]);
    free(sorter.keys);
    free(starts);
    return ok;
}

void materials_release(Materials *materials)
{
    free(materials->items);
    free(materials->triangles);
    *materials = (Materials){0};
}

Vec3 material_vertex_color(const Material *material, uint32_t color)
{
    Vec3 own = color_to_linear(color), base = material->base_color;
    return (Vec3){base.x > 0 ? own.x / base.x : 1, base.y > 0 ? own.y / base.y : 1, base.z > 0 ? own.z / base.z : 1};
}
