#include "grid.h"

#include "allocate.h"
#include "color.h"
#include "measure.h"

// Where the scene's centre goes. Scenes are full of round numbers and symmetries, which would put grid points exactly
// on the surface, and then rounding would decide the mesh.
static const Vec3 CENTER = {0.3183098861837907, 0.4142135623730951, 0.2360679774997897};

// On average, flat triangles lie this far inside a tube of radius 1, and less in proportion for a thicker one.
#define TUBE_SAG 0.087
#define MAX_SAG_ALLOWANCE 0.04 // so that vertices stay well within a tenth of a cell of the surface

Subject subject_of(const Scene *scene, double min_radius)
{
    if (scene->nodes_with_radius == 0)
        min_radius = max_of(min_radius, scene_stand_in_radius(scene));
    Vec3 middle = box_center(scene_bounds(scene)); // Far from the origin, a radius added to a position would be lost.
    Box box = box_empty();
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        const NodeData *data = &scene->nodes[node].data;
        if (scene->nodes[node].alive && !scene_is_folded(scene, node))
            box = box_union(box, box_of_sphere(vec3_sub(data->position, middle), max_of(data->radius, min_radius)));
    }
    return (Subject){.scene = scene,
                     .min_radius = min_radius,
                     .center = middle,
                     .longest_side = vec3_largest(box_size(box)),
                     .reach = vec3_largest(vec3_max(box.high, vec3_scale(box.low, -1))) + scene->blend};
}

static void move_onto_grid(Scene *scene, const Subject *subject, double cell)
{
    const double least_blend = 1e-30; // in cells; less moves nothing, and its weights inside a capsule would overflow
    scene->blend = scene->blend / cell < least_blend ? 0 : scene->blend / cell;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive)
            continue;
        NodeData data = scene->nodes[node].data;
        data.position = vec3_step(CENTER, vec3_sub(data.position, subject->center), 1 / cell);
        data.radius = max_of(data.radius, subject->min_radius) / cell;
        scene_set_node(scene, node, data);
    }
}

static bool is_thin(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].alive && scene->nodes[node].data.radius < GRID_MIN_RADIUS;
}

static bool is_drawn(const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    return scene->segments[segment].alive && !scene_is_folded(scene, ends[0]) && !scene_is_folded(scene, ends[1]);
}

static uint32_t count_thin(const Scene *scene)
{
    uint32_t count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        count += is_thin(scene, node) && scene->nodes[node].degree == 0;
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        const uint32_t *ends = scene->segments[segment].nodes;
        count += scene->segments[segment].alive && (is_thin(scene, ends[0]) || is_thin(scene, ends[1]));
    }
    return count;
}

static bool split_where_thin(Scene *scene, uint32_t segment, Error *error)
{
    uint32_t from = scene->segments[segment].nodes[0], to = scene->segments[segment].nodes[1];
    NodeData a = scene->nodes[from].data, b = scene->nodes[to].data;
    double h = (GRID_MIN_RADIUS - a.radius) / (b.radius - a.radius);
    Vec3 color = vec3_mix(color_to_linear(color_of_node(&a)), color_to_linear(color_of_node(&b)), h);
    NodeData data = {.position = vec3_mix(a.position, b.position, h),
                     .radius = GRID_MIN_RADIUS,
                     .color = color_from_linear(color),
                     .has_color = true};
    uint32_t middle = scene_add_node(scene, data, error);
    scene_set_segment_alive(scene, segment, false);
    return middle != NO_INDEX && scene_add_segment(scene, from, middle, 0, error) != NO_INDEX &&
           scene_add_segment(scene, middle, to, 0, error) != NO_INDEX;
}

// Thickening the thin end of a taper would swell its whole length. Split there first, which changes nothing, and only
// the thin stretch grows.
static bool split_tapers(Scene *scene, Error *error)
{
    uint32_t slots = scene->segment_slots;
    for (uint32_t segment = 0; segment < slots; segment++) {
        if (scene->node_count == SCENE_MAX_COUNT || scene->segment_count == SCENE_MAX_COUNT)
            break;
        const uint32_t *ends = scene->segments[segment].nodes;
        if (is_drawn(scene, segment) && is_thin(scene, ends[0]) != is_thin(scene, ends[1]) &&
            !split_where_thin(scene, segment, error))
            return false;
    }
    return true;
}

// Allowing for the sag puts the triangles on the surface, and not just their corners, so thin tubes keep their volume.
static void thicken(Scene *scene)
{
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive)
            continue;
        NodeData data = scene->nodes[node].data;
        data.radius = max_of(data.radius, GRID_MIN_RADIUS);
        data.radius += min_of(TUBE_SAG / data.radius, MAX_SAG_ALLOWANCE);
        scene_set_node(scene, node, data);
    }
}

Grid *grid_create(const Subject *subject, double cell, Error *error)
{
    Grid *grid = allocate_zeroed(1, sizeof *grid);
    Scene *scene = grid ? scene_copy(subject->scene) : NULL;
    if (!scene) {
        free(grid);
        error_write(error, "out of memory");
        return NULL;
    }
    move_onto_grid(scene, subject, cell);
    *grid = (Grid){.scene = scene,
                   .cell = cell,
                   .origin = vec3_step(subject->center, CENTER, -cell),
                   .reach = subject->reach / cell + GRID_MIN_RADIUS + 1,
                   .thickened = count_thin(scene)};
    cube_cases_build(grid->cases);
    if (split_tapers(scene, error)) {
        thicken(scene);
        grid->shape = shape_create(scene, (ShapeOptions){0}, error);
    }
    if (!grid->shape) {
        grid_destroy(grid);
        return NULL;
    }
    return grid;
}

void grid_destroy(Grid *grid)
{
    if (!grid)
        return;
    shape_destroy(grid->shape);
    scene_destroy(grid->scene);
    free(grid);
}
