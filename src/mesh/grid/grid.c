#include "mesh/grid/grid.h"

#include "base/allocate.h"
#include "scene/color.h"

// Where the scene's centre goes. Scenes are full of round numbers and symmetries, which would put grid points exactly
// on the surface, and then rounding would decide the mesh.
static const Vec3 CENTER = {0.3183098861837907, 0.4142135623730951, 0.2360679774997897};

// On average, flat triangles lie this far inside a tube of radius 1, and less in proportion for a thicker one.
#define TUBE_SAG 0.087
#define MAX_SAG_ALLOWANCE 0.04 // so that vertices stay well within a tenth of a cell of the surface

static double blend_in_cells(double blend, double cell)
{
    const double least = 1e-30; // less moves nothing, and its weights inside a capsule would overflow
    return blend / cell < least ? 0 : blend / cell;
}

static void move_groups_onto_grid(Scene *scene, const MeshInput *input, double cell)
{
    scene->settings.blend = blend_in_cells(scene->settings.blend, cell);
    for (SceneGroup *group = scene->groups; group < scene->groups + scene->group_slots; group++) {
        group->blend = blend_in_cells(group->blend, cell);
        group->soft = blend_in_cells(group->soft, cell);
    }
    for (ScenePlane *plane = scene->settings.planes; plane < scene->settings.planes + scene->settings.plane_count;
         plane++) {
        *plane = plane_normalized(*plane);
        plane->offset = vec3_dot(plane->normal, CENTER) - plane_distance(*plane, input->center) / cell;
    }
}

static bool may_thicken(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].alive && (scene->nodes[node].degree > 0 || is_solid_lone_node(scene, node));
}

// A cut may share a node with a solid, so cuts get radii of their own, which thickening leaves alone.
static void move_onto_grid(Scene *scene, const MeshInput *input, double cell)
{
    move_groups_onto_grid(scene, input, cell);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        SegmentStyle style = scene->segments[segment].style;
        bool solid = segment_is_solid(scene, segment);
        if (!scene->segments[segment].alive || (solid && !style.has_radii))
            continue;
        for (int end = 0; end < 2; end++)
            style.radii[end] =
                max_of(scene_segment_radius(scene, segment, end), solid ? input->min_radius : input->default_radius) /
                cell;
        style.has_radii = true;
        scene_set_segment_style(scene, segment, style);
    }
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive)
            continue;
        NodeData data = scene->nodes[node].data;
        data.position = vec3_step(CENTER, vec3_sub(data.position, input->center), 1 / cell);
        data.style.radius =
            max_of(data.style.radius, may_thicken(scene, node) ? input->min_radius : input->default_radius) / cell;
        scene_set_node(scene, node, data);
    }
}

static double rounded(double value)
{
    return ldexp(rint(ldexp(value, 26)), -26);
}

// Remeshing makes millions of near-tie decisions. Rounding the input gives a scaled scene the same numbers, and so the
// same triangles.
static void round_off(Scene *scene)
{
    scene->settings.blend = rounded(scene->settings.blend);
    for (SceneGroup *group = scene->groups; group < scene->groups + scene->group_slots; group++) {
        group->blend = rounded(group->blend);
        group->soft = rounded(group->soft);
    }
    for (ScenePlane *plane = scene->settings.planes; plane < scene->settings.planes + scene->settings.plane_count;
         plane++)
        plane->offset = rounded(plane->offset);
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        SegmentStyle style = scene->segments[segment].style;
        style = (SegmentStyle){{rounded(style.radii[0]), rounded(style.radii[1])}, style.group, style.has_radii};
        if (scene->segments[segment].alive && style.has_radii)
            scene_set_segment_style(scene, segment, style);
    }
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.position = (Vec3){rounded(data.position.x), rounded(data.position.y), rounded(data.position.z)};
        data.style.radius = rounded(data.style.radius);
        if (scene->nodes[node].alive)
            scene_set_node(scene, node, data);
    }
}

static int count_thin_ends(const Scene *scene, uint32_t segment)
{
    return (scene_segment_radius(scene, segment, 0) < GRID_MIN_RADIUS) +
           (scene_segment_radius(scene, segment, 1) < GRID_MIN_RADIUS);
}

static void count_thin(Grid *grid)
{
    const Scene *scene = grid->scene;
    for (const Node *node = scene->nodes; node < scene->nodes + scene->node_slots; node++) {
        if (!node_is_lone(node) || scene->groups[node->data.style.group].hidden)
            continue;
        *(scene->groups[node->data.style.group].op == GROUP_CUT ? &grid->thin_cuts : &grid->thickened) +=
            node->data.style.radius < GRID_MIN_RADIUS;
    }
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        if (segment_is_solid(scene, segment))
            grid->thickened += count_thin_ends(scene, segment) > 0;
        else if (scene->segments[segment].alive && !scene->groups[scene->segments[segment].style.group].hidden)
            grid->thin_cuts += count_thin_ends(scene, segment) == 2;
    }
}

static bool split_where_thin(Scene *scene, uint32_t segment, Error *error)
{
    Segment whole = scene->segments[segment];
    NodeData a = scene->nodes[whole.nodes[0]].data, b = scene->nodes[whole.nodes[1]].data;
    double ra = scene_segment_radius(scene, segment, 0), rb = scene_segment_radius(scene, segment, 1);
    double h = (GRID_MIN_RADIUS - ra) / (rb - ra);
    const SceneGroup *group = &scene->groups[whole.style.group];
    NodeData data = {.position = vec3_mix(a.position, b.position, h),
                     .style = node_style_derive(b.style, INHERIT_SPLIT)};
    data.style.radius = GRID_MIN_RADIUS;
    data.style.color = color_from_linear(
        vec3_mix(color_to_linear(color_in_group(&a, group)), color_to_linear(color_in_group(&b, group)), h));
    data.style.has_color = true;
    uint32_t middle = scene_add_node(scene, data, error);
    if (middle == NO_INDEX)
        return false;
    scene_set_segment_alive(scene, segment, false);
    for (int end = 0; end < 2; end++) {
        uint32_t half =
            scene_add_segment(scene, end ? middle : whole.nodes[0], end ? whole.nodes[1] : middle, 0, error);
        if (half == NO_INDEX)
            return false;
        SegmentStyle style = whole.style;
        style.radii[!end] = GRID_MIN_RADIUS;
        scene_set_segment_style(scene, half, style);
    }
    return true;
}

// Thickening the thin end of a taper would swell its whole length. Split there first, which changes nothing, and only
// the thin stretch grows.
static bool split_tapers(Scene *scene, Error *error)
{
    uint32_t slots = scene->segment_slots;
    for (uint32_t segment = 0; segment < slots; segment++) {
        if (scene->node_count == SCENE_MAX_COUNT || scene->segment_count == SCENE_MAX_COUNT)
            break;
        if (segment_is_solid(scene, segment) && count_thin_ends(scene, segment) == 1 &&
            !split_where_thin(scene, segment, error))
            return false;
    }
    return true;
}

// Adding the sag centres the triangles on the surface, rather than their corners, so thin tubes keep their volume.
static double thickened(double radius, GridUse use)
{
    radius = max_of(radius, GRID_MIN_RADIUS);
    return use == GRID_KEPT ? radius + min_of(TUBE_SAG / radius, MAX_SAG_ALLOWANCE) : radius;
}

static void thicken(Scene *scene, GridUse use)
{
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!may_thicken(scene, node))
            continue;
        NodeData data = scene->nodes[node].data;
        data.style.radius = thickened(data.style.radius, use);
        scene_set_node(scene, node, data);
    }
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        SegmentStyle style = scene->segments[segment].style;
        if (!style.has_radii || !segment_is_solid(scene, segment))
            continue;
        for (int end = 0; end < 2; end++)
            style.radii[end] = thickened(style.radii[end], use);
        scene_set_segment_style(scene, segment, style);
    }
}

// Without a blend, a second copy of a capsule changes nothing but the time. Copies are neighbours in the tree's order.
static void drop_copies(Shape *shape)
{
    const Part *kept = NULL;
    for (Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        const Capsule *a = &part->capsule, *b = kept ? &kept->capsule : NULL;
        if (b && part->group == kept->group && shape->groups[part->group].blend == 0 && vec3_equal(a->a, b->a) &&
            vec3_equal(a->b, b->b) && a->ra == b->ra && a->rb == b->rb)
            part->alive = false;
        kept = part->alive ? part : kept;
    }
}

Grid *grid_create(const MeshInput *input, double cell, GridUse use, Error *error)
{
    Grid *grid = allocate_zeroed(1, sizeof *grid);
    Scene *scene = grid ? scene_copy(input->scene) : NULL;
    if (!scene) {
        free(grid);
        error_write(error, "out of memory");
        return NULL;
    }
    move_onto_grid(scene, input, cell);
    if (use == GRID_REMESHED)
        round_off(scene);
    *grid = (Grid){.scene = scene,
                   .cell = cell,
                   .use = use,
                   .origin = vec3_step(input->center, CENTER, -cell),
                   .reach = input->reach / cell + GRID_MIN_RADIUS + 1};
    count_thin(grid);
    cube_cases_build(grid->cases);
    if (split_tapers(scene, error)) {
        thicken(scene, use);
        grid->shape = shape_create(scene, (ShapeOptions){0}, error);
    }
    if (!grid->shape) {
        grid_destroy(grid);
        return NULL;
    }
    drop_copies(grid->shape);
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
