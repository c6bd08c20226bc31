#include "mesh/asset/materials.h"

#include "base/allocate.h"
#include "mesh/asset/shades.h"
#include "scene/color.h"

#include <stdio.h>
#include <string.h>

#define SEVERAL_COLORS (NO_COLOR + 1)

static const char *const FINISH_NAMES[FINISH_COUNT] = {"satin", "matte", "glossy", "metal"};

// A triangle's key is its shade, or else MOST_SHADES + group * FINISH_COUNT + finish, where the group is the first
// place that has its colour.
typedef struct {
    MeshedShape meshed;
    const Shading *shading;
    uint32_t colors[SCENE_MAX_GROUPS]; // by place: the group's one colour or its default, or NO_COLOR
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
    for (uint32_t place = 0; place < shape->group_count; place++)
        if (sorter->colors[place] == SEVERAL_COLORS)
            sorter->colors[place] = shape->groups[place].color;
}

static const ShadedVertex *corner_of(const Sorter *sorter, uint32_t triangle, uint32_t corner)
{
    return &sorter->shading->vertices[sorter->shading->triangles[triangle][corner]];
}

// Of the groups of its colour, one that has its finish too comes first.
static uint32_t key_of(const Sorter *sorter, uint32_t triangle)
{
    const Shape *shape = sorter->meshed.shape;
    const ShadedVertex *first = corner_of(sorter, triangle, 0);
    uint32_t key = first->finish;
    if (corner_of(sorter, triangle, 1)->color != first->color || corner_of(sorter, triangle, 2)->color != first->color)
        return key;
    for (uint32_t place = 0; place < shape->group_count; place++) {
        bool has_finish = shape->groups[place].finish == first->finish;
        if (sorter->colors[place] == first->color && (key < MOST_SHADES || has_finish)) {
            key = MOST_SHADES + place * FINISH_COUNT + first->finish;
            if (has_finish)
                break;
        }
    }
    return key;
}

// "wings" or "color_ffb53a", and then the finish unless it is the usual one there.
static void name_material(Materials *materials, Material *material, const char *start, Finish usual)
{
    Message stem = message_format("%.48s%s%s", start, material->finish != usual ? "_" : "",
                                  material->finish != usual ? FINISH_NAMES[material->finish] : "");
    for (size_t i = 0; i < materials->count; i++)
        if (strcmp(materials->items[i].name, stem.text) == 0)
            stem = message_format("%.66s_%zu", stem.text, materials->count);
    (void)snprintf(material->name, sizeof material->name, "%.79s", stem.text);
}

static bool add_material(Materials *materials, const Sorter *sorter, const Scene *scene, uint32_t key, uint32_t first,
                         uint32_t end)
{
    const ShadedVertex *sample = corner_of(sorter, materials->triangles[first], 0);
    Material material = {.finish = sample->finish, .first = first, .count = end - first};
    for (uint32_t corner = 3 * first; corner < 3 * end; corner++) {
        uint32_t color = corner_of(sorter, materials->triangles[corner / 3], corner % 3)->color;
        material.base_color = vec3_max(material.base_color, color_to_linear(color));
        material.has_vertex_colors |= color != sample->color;
    }
    if (key >= MOST_SHADES) {
        const ShapeGroup *group = &sorter->meshed.shape->groups[(key - MOST_SHADES) / FINISH_COUNT];
        name_material(materials, &material, scene_group_name(scene, group->slot), group->finish);
    } else {
        name_material(materials, &material, message_format("color_%06x", color_from_linear(material.base_color)).text,
                      FINISH_SATIN);
    }
    if (!ARRAY_RESERVE(materials->items, materials->capacity, materials->count + 1))
        return false;
    materials->items[materials->count++] = material;
    return true;
}

bool materials_find(Materials *materials, const Scene *scene, MeshedShape meshed, const Shading *shading)
{
    uint32_t count = meshed.mesh->report.triangles, key_count = MOST_SHADES + meshed.shape->group_count * FINISH_COUNT;
    Sorter sorter = {meshed, shading, .keys = allocate_zeroed(count, sizeof *sorter.keys)};
    uint32_t *starts = allocate_zeroed((size_t)key_count + 1, sizeof *starts);
    materials->triangles = allocate_zeroed(count, sizeof *materials->triangles);
    bool ok = sorter.keys && starts && materials->triangles;
    find_group_colors(&sorter);
    for (uint32_t triangle = 0; ok && triangle < count; triangle++)
        sorter.keys[triangle] = key_of(&sorter, triangle);
    ok = ok && shades_divide(meshed.mesh, shading, sorter.keys);
    if (ok) {
        for (uint32_t triangle = 0; triangle < count; triangle++)
            starts[sorter.keys[triangle]]++;
        for (uint32_t key = 0; key < key_count; key++)
            starts[key + 1] += starts[key];
        for (uint32_t triangle = count; triangle-- > 0;)
            materials->triangles[--starts[sorter.keys[triangle]]] = triangle;
    }
    for (uint32_t i = 0; ok && i < key_count; i++) {
        uint32_t key = (MOST_SHADES + i) % key_count; // The groups' come first.
        ok = starts[key] == starts[key + 1] ||
             add_material(materials, &sorter, scene, key, starts[key], starts[key + 1]);
    }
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
