// First, edges near the rim of any paint are halved until none can step over a spot, or over a soft rim. Then each edge
// whose ends differ is bisected, and split if the colour changes in one jump.
#include "mesh/retopo/borders.h"

#include "field/shape/part.h"
#include "mesh/asset/look.h"
#include "mesh/asset/mesh_space.h"
#include "mesh/retopo/split.h"

#define PAINT_EDGE 0.7 // of the paint's radius, or of its softness
// Of the diagonal.
#define LEAST_EDGE 4e-3
#define SHARP_WIDTH 1e-3 // a colour that changes within this has a border
#define ON_BORDER 2e-4   // a vertex this near to one is on it
enum { HALVINGS = 10, CUTS = 2, BISECTIONS = 14 };

typedef struct {
    const Mesh *mesh;
    const Shape *shape;
    double diagonal;      // in the mesh's unit
    uint32_t first_found; // the vertices from here on are on borders
} Cutter;

static double halve_near_paint(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    const Shape *shape = cutter->shape;
    const MeshReport *report = &cutter->mesh->report;
    Vec3 from = mesh_position(cutter->mesh, a), to = mesh_position(cutter->mesh, b);
    Vec3 middle = mesh_point_to_scene(report, vec3_mix(from, to, 0.5));
    double length = vec3_distance(from, to) / report->scale, diagonal = cutter->diagonal / report->scale;
    if (length < LEAST_EDGE * diagonal)
        return 0;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(middle, 0.5 * length + shape->paint_reach));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        const ShapeGroup *group = &shape->groups[part->group];
        if (!part->alive || !group->paint)
            continue;
        PartPoint near = part_sample(shape, part, middle);
        double width = group->soft > SHARP_WIDTH * diagonal ? min_of(group->soft, near.radius) : near.radius;
        if (length > PAINT_EDGE * width && fabs(near.distance) < 0.5 * (length + group->soft))
            return 0.5;
    }
    return 0;
}

static double find_border(const void *context, uint32_t a, uint32_t b)
{
    const Cutter *cutter = context;
    Vec3 from = mesh_position(cutter->mesh, a), to = mesh_position(cutter->mesh, b);
    double length = vec3_distance(from, to), margin = max_of(ON_BORDER * cutter->diagonal / length, 0.01);
    if (a >= cutter->first_found || margin >= 0.5)
        return 0;
    double shares[2] = {margin, 1 - margin};
    Look looks[2];
    for (int end = 0; end < 2; end++)
        looks[end] = look_with_color(cutter->shape, &cutter->mesh->report, vec3_mix(from, to, shares[end]));
    for (int step = 0; step < BISECTIONS && (shares[1] - shares[0]) * length > 0.25 * ON_BORDER * cutter->diagonal;
         step++) {
        if (look_color_change(looks[0], looks[1]) < 1)
            return 0;
        double share = 0.5 * (shares[0] + shares[1]);
        Look look = look_with_color(cutter->shape, &cutter->mesh->report, vec3_mix(from, to, share));
        bool is_before = look_color_change(looks[0], look) > look_color_change(look, looks[1]);
        shares[is_before] = share;
        looks[is_before] = look;
    }
    return 0.5 * (shares[0] + shares[1]);
}

bool borders_cut(Mesh *mesh, const Shape *shape, Progress progress, Error *error)
{
    Cutter cutter = {mesh, shape, vec3_length(mesh->report.size), 0};
    uint32_t known = 0;
    for (int pass = 0; pass < HALVINGS && shape->has_paint && known < mesh->report.vertices; pass++) {
        uint32_t first = known;
        known = mesh->report.vertices;
        if (!progress_check(progress, 0.3 * pass / HALVINGS, error) ||
            !(split_edges(mesh, (SplitRule){halve_near_paint, &cutter}, first) || error_out_of_memory(error)))
            return false;
    }
    cutter.first_found = mesh->report.vertices;
    for (int pass = 0; pass < CUTS; pass++) // An edge may cross two borders.
        if (!progress_check(progress, pass ? 0.9 : 0.3, error) ||
            !(split_edges(mesh, (SplitRule){find_border, &cutter}, pass ? cutter.first_found : 0) ||
              error_out_of_memory(error)))
            return false;
    return true;
}
