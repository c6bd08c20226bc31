// Rounding each vertex by itself could merge two of them or flatten a triangle. So this rounds the grid's planes, and
// keeps each vertex strictly between the two planes that end its edge. The result is a marching cubes mesh on a
// slightly uneven grid, and so is still valid: each edge has at most one vertex, and no line passes through the
// interiors of three edges of a box. Remeshed triangles are kept far enough apart for plain rounding.
#include "mesh/placement.h"

#include "base/allocate.h"

#include <float.h>

#define IN_PLACE_FLOAT_STEPS 16 // to a cell; with fewer, the rounding would show
#define REMESHED_FLOAT_STEPS 64
#define LEAST_CELL 1e-30 // well clear of where floats run out of exponent
#define MOST_CELL 1e30

// Grid point p is at offset + p * cell.
typedef struct {
    Vec3 offset;
    double cell;
} Frame;

static float place(double coordinate, double offset, double cell)
{
    double plane = floor(coordinate);
    float rounded = (float)(offset + coordinate * cell);
    if (coordinate == plane)
        return rounded;
    float low = (float)(offset + plane * cell), high = (float)(offset + (plane + 1) * cell);
    return rounded == low ? nextafterf(low, high) : rounded == high ? nextafterf(high, low) : rounded;
}

// The gap between neighbouring floats at the far end of a box of the grid.
static double float_step(Box bounds, Frame frame)
{
    Vec3 low = vec3_step(frame.offset, bounds.low, frame.cell), high = vec3_step(frame.offset, bounds.high, frame.cell);
    return ldexp(FLT_EPSILON, ilogb(vec3_largest(vec3_max(high, vec3_scale(low, -1))) + frame.cell));
}

static bool is_better_centered(Box bounds, Frame in_place, Frame centered, GridUse use)
{
    double step = float_step(bounds, in_place);
    return in_place.cell < (use == GRID_KEPT ? IN_PLACE_FLOAT_STEPS : REMESHED_FLOAT_STEPS) * step &&
           float_step(bounds, centered) < step;
}

static void measure(const GridMesh *source, Mesh *mesh)
{
    Box bounds = box_empty();
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++)
        bounds = box_union(bounds, box_of_sphere(mesh_position(mesh, vertex), 0));
    mesh->report.size = box_size(bounds);
    Vec3 center = box_center(bounds);
    for (uint32_t triangle = 0; triangle < source->triangle_count; triangle++) {
        const uint32_t *corners = source->triangles[triangle];
        mesh->report.volume += vec3_tetrahedron_volume(
            center, mesh_position(mesh, corners[0]), mesh_position(mesh, corners[1]), mesh_position(mesh, corners[2]));
    }
}

static Box bounds_of(const GridMesh *source)
{
    Box bounds = box_empty();
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++)
        bounds = box_union(bounds, box_of_sphere(source->vertices[vertex], 0));
    return bounds;
}

Placement placement_choose(const Grid *grid, const GridMesh *source, double fit_mm, bool upright)
{
    Box bounds = bounds_of(source);
    Frame in_place = {grid->origin, grid->cell}, centered = {vec3_scale(box_center(bounds), -grid->cell), grid->cell};
    Placement placement = {fit_mm,  1, fit_mm > 0 || is_better_centered(bounds, in_place, centered, grid->use),
                           upright, 0, box_diagonal(bounds)};
    Vec3 shift = vec3_scale((placement.centered ? centered : in_place).offset, 1 / grid->cell);
    double furthest = vec3_largest(vec3_max(vec3_add(bounds.high, shift), vec3_scale(vec3_add(bounds.low, shift), -1)));
    placement.float_step = FLT_EPSILON * max_of(furthest, upright ? vec3_largest(box_size(bounds)) : 0);
    return placement;
}

static void place_vertex(Vec3 p, Frame frame, bool turned, float position[3])
{
    bool on_grid_edge = (p.x == floor(p.x)) + (p.y == floor(p.y)) + (p.z == floor(p.z)) == 2;
    for (int axis = 0; axis < 3; axis++) {
        double coordinate = vec3_component(p, axis), offset = vec3_component(frame.offset, axis);
        position[axis] =
            on_grid_edge ? place(coordinate, offset, frame.cell) : (float)(offset + coordinate * frame.cell);
    }
    if (turned) {
        float up = position[1];
        position[1] = 0 - position[2];
        position[2] = up;
    }
}

bool placement_apply(const Grid *grid, const GridMesh *source, Placement placement, Mesh *mesh, Error *error)
{
    Box bounds = bounds_of(source);
    double cell =
        placement.fit_mm > 0 ? placement.fit_mm / vec3_largest(box_size(bounds)) : grid->cell * placement.scale;
    if (cell < LEAST_CELL)
        return error_set(error, "the mesh would be too small for its floats; use --fit with a larger size");
    if (cell > MOST_CELL)
        return error_set(error, "the mesh would be too large for its floats; use --fit");

    MeshReport *report = &mesh->report;
    Frame frame = {
        placement.centered ? vec3_scale(box_center(bounds), -cell) : vec3_scale(grid->origin, placement.scale), cell};
    if (placement.centered)
        report->origin = vec3_step(grid->origin, box_center(bounds), grid->cell);
    report->turned = placement.upright && !grid->scene->settings.z_up;
    if (report->turned) {
        frame.offset.y = -bounds.low.y * cell;
        report->origin.y = grid->origin.y + bounds.low.y * grid->cell;
    } else if (placement.upright) {
        frame.offset.z = -bounds.low.z * cell;
        report->origin.z = grid->origin.z + bounds.low.z * grid->cell;
    }
    report->cell = grid->cell;
    report->scale = placement.fit_mm > 0 ? cell / grid->cell : placement.scale;

    mesh->positions = allocate_resized(NULL, source->vertex_count, sizeof *mesh->positions);
    if (!mesh->positions)
        return error_out_of_memory(error);
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++)
        place_vertex(source->vertices[vertex], frame, report->turned, mesh->positions[vertex]);
    measure(source, mesh);
    return true;
}
