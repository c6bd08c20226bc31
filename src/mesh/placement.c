#include "mesh/placement.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "mesh/remesh/clearance.h"

#define LEAST_UNIT 1e-30 // well clear of where floats run out of exponent
#define MOST_UNIT 1e30

static void measure(const PlainMesh *source, Mesh *mesh)
{
    Box bounds = box_empty();
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++)
        bounds = box_union(bounds, box_of_sphere(mesh_position(mesh, vertex), 0));
    mesh->report.size = box_size(bounds);
    mesh->report.volume = 0;
    Vec3 center = box_center(bounds);
    for (uint32_t triangle = 0; triangle < source->triangle_count; triangle++) {
        const uint32_t *corners = source->triangles[triangle];
        mesh->report.volume += vec3_tetrahedron_volume(
            center, mesh_position(mesh, corners[0]), mesh_position(mesh, corners[1]), mesh_position(mesh, corners[2]));
    }
}

static Box bounds_of(Placement placement, const PlainMesh *source)
{
    Box bounds = plain_mesh_bounds(source), beside = placement.options->beside;
    const WorkShape *work = placement.work;
    return !mesh_has_beside(placement.options)
               ? bounds
               : box_union(bounds, (Box){vec3_scale(vec3_sub(beside.low, work->origin), 1 / work->unit),
                                         vec3_scale(vec3_sub(beside.high, work->origin), 1 / work->unit)});
}

// Floats are so fine near 0 that they would show the rounding of doubles, and a base there would not be flat.
static float to_float(double coordinate, double noise)
{
    return fabs(coordinate) < noise ? 0 : (float)coordinate;
}

bool placement_apply(Placement placement, const PlainMesh *source, Mesh *mesh, Error *error)
{
    const WorkShape *work = placement.work;
    Box bounds = bounds_of(placement, source);
    double fit_mm = placement.options->fit_mm;
    double unit = fit_mm > 0 ? fit_mm / vec3_largest(box_size(bounds)) : work->unit * placement.scale;
    if (unit < LEAST_UNIT)
        return error_set(error, "the mesh would be too small for its floats; use --fit with a larger size");
    if (unit > MOST_UNIT)
        return error_set(error, "the mesh would be too large for its floats; use --fit");

    MeshReport *report = &mesh->report;
    Vec3 offset =
        placement.is_centered ? vec3_scale(box_center(bounds), -unit) : vec3_scale(work->origin, placement.scale);
    report->origin = placement.is_centered ? vec3_step(work->origin, box_center(bounds), work->unit) : (Vec3){0, 0, 0};
    report->turned = placement.options->upright && !work->scene->settings.z_up;
    if (report->turned) {
        offset.y = -bounds.low.y * unit;
        report->origin.y = work->origin.y + bounds.low.y * work->unit;
    } else if (placement.options->upright) {
        offset.z = -bounds.low.z * unit;
        report->origin.z = work->origin.z + bounds.low.z * work->unit;
    }
    report->scale = fit_mm > 0 ? unit / work->unit : placement.scale;

    mesh->positions = allocate_resized(NULL, source->vertex_count, sizeof *mesh->positions);
    if (!mesh->positions)
        return error_out_of_memory(error);
    double noise = 0.1 * placement.gap * unit;
    for (uint32_t vertex = 0; vertex < source->vertex_count; vertex++) {
        Vec3 p = vec3_step(offset, source->vertices[vertex], unit);
        mesh->positions[vertex][0] = to_float(p.x, noise);
        mesh->positions[vertex][1] = to_float(report->turned ? -p.z : p.y, noise);
        mesh->positions[vertex][2] = to_float(report->turned ? p.y : p.z, noise);
    }
    measure(source, mesh);
    return true;
}

static Box box_of_suspect(const void *context, uint32_t index)
{
    return ((const Box *)context)[index];
}

typedef struct {
    const PlainMesh *source;
    const Mesh *mesh;
    U32List triangles; // those near a suspect
} Nearby;

static Facet rounded_facet(const Nearby *nearby, uint32_t index)
{
    const uint32_t *at = nearby->source->triangles[nearby->triangles.items[index]];
    return facet_of(at, mesh_position(nearby->mesh, at[0]), mesh_position(nearby->mesh, at[1]),
                    mesh_position(nearby->mesh, at[2]));
}

static Box box_of_nearby(const void *context, uint32_t index)
{
    Facet facet = rounded_facet(context, index);
    return facet_box(&facet);
}

static bool find_nearby(const MadeSurface *surface, double gap, Nearby *nearby)
{
    Tree tree = {0};
    bool ok = tree_build(&tree, surface->suspect_count, (TreeSource){box_of_suspect, surface->suspects});
    for (uint32_t triangle = 0; ok && triangle < surface->mesh.triangle_count; triangle++) {
        Box box = box_grow(plain_mesh_triangle_box(&surface->mesh, triangle), gap);
        bool is_near = false;
        TreeWalk walk;
        tree_walk_start(&walk, &tree, box);
        for (uint32_t suspect; !is_near && tree_walk_next(&walk, &suspect);)
            is_near = box_overlaps(surface->suspects[suspect], box);
        ok = !is_near || u32_list_append(&nearby->triangles, &triangle, 1);
    }
    tree_release(&tree);
    return ok;
}

static bool is_harmed(const Nearby *nearby, const Tree *tree, uint32_t index)
{
    Facet facet = rounded_facet(nearby, index);
    TreeWalk walk;
    tree_walk_start(&walk, tree, facet_box(&facet));
    for (uint32_t found; tree_walk_next(&walk, &found);) {
        Facet other = rounded_facet(nearby, found);
        if (found > index && box_overlaps(facet_box(&facet), facet_box(&other)) && !facets_are_clear(&facet, &other, 0))
            return true;
    }
    return !(facet_height(&facet) > 0);
}

bool placement_check(const MadeSurface *surface, double gap, const Mesh *mesh, uint32_t *harmed)
{
    *harmed = NO_INDEX;
    if (surface->suspect_count == 0)
        return true;
    Nearby nearby = {&surface->mesh, mesh, {0}};
    Tree tree = {0};
    bool ok = find_nearby(surface, gap, &nearby) &&
              tree_build(&tree, (uint32_t)nearby.triangles.count, (TreeSource){box_of_nearby, &nearby});
    for (uint32_t i = 0; ok && i < nearby.triangles.count && *harmed == NO_INDEX; i++)
        if (is_harmed(&nearby, &tree, i))
            *harmed = nearby.triangles.items[i];
    tree_release(&tree);
    free(nearby.triangles.items);
    return ok;
}
