#include "mesh/plan.h"

#include "field/shape/blend_budget.h"
#include "field/volume/solid_box.h"

#include <float.h>

#define LEAST_SIDE 1e-100 // so that lengths can be squared and divided by

// Of the diagonal.
#define DEFAULT_ERROR 3e-4
#define LEAST_ERROR 2e-6 // a ball would need a million triangles
#define THINNEST 1e-3    // wall or gap that is promised
#define LARGEST_CELL 0.125

// Of the radius. Holes must fit what goes through them, so cuts get less.
#define DEFAULT_SOLID_SHARE 0.04
#define DEFAULT_CUT_SHARE 0.004
#define MOST_SHARE 0.1 // whatever error is asked for, so that tubes stay round

#define NEARLY_USUAL 0.93 // of the usual radius
#define LEAST_RADIUS_GAPS 32
#define TRIANGLES_PER_CELL 3 // for each square cell of area, where the mesh is not simplified
#define UNSIMPLIFIED_TRIANGLES 500000

// Thickening makes the scene longer, which changes the scale of the fit and so the radius. Iterate to a fixed point.
static double fitted_min_radius(const Scene *scene, const MeshOptions *options)
{
    double share = options->min_radius / options->fit_mm, radius = 0;
    for (int round = 0; round < 64; round++) {
        double next = share * mesh_input_of(scene, radius).longest_side;
        if (next - radius <= 1e-6 * next)
            return next;
        radius = next;
    }
    return radius;
}

static bool prepare_input(const Scene *scene, const MeshOptions *options, MeshInput *input, Error *error)
{
    if (scene->node_count == 0)
        return error_set(error, "the scene is empty, so there is nothing to mesh");
    if (options->min_radius_is_mm && !(2 * options->min_radius < options->fit_mm))
        return error_set(error, "a least radius of %g mm needs --fit, with more than twice that", options->min_radius);
    *input = mesh_input_of(scene, options->min_radius_is_mm ? fitted_min_radius(scene, options) : options->min_radius);
    if (box_is_empty(input->solids))
        return error_set(error, "every group is a cut or is hidden, so there is nothing to mesh");
    if (input->longest_side < LEAST_SIDE)
        return error_set(error, "the scene is too small to mesh: it is %g across", input->longest_side);
    if (scene->settings.blend == 0 && scene->settings.group_count == 1 &&
        !scene->groups[scene->settings.group_order[0]].has_blend)
        return true;
    Shape *shape = shape_create(scene, (ShapeOptions){0}, error);
    bool ok = shape && blend_budget_check_to_open(shape, error);
    shape_destroy(shape);
    return ok;
}

static bool has_cuts(const Scene *scene)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (scene->groups[scene->settings.group_order[place]].op == GROUP_CUT)
            return true;
    return scene->settings.plane_count > 0;
}

static Vec3 rounded_in(Vec3 p, double unit)
{
    return (Vec3){work_rounded(p.x / unit), work_rounded(p.y / unit), work_rounded(p.z / unit)};
}

static bool find_bounds(MeshPlan *plan, Error *error)
{
    const MeshInput *input = &plan->input;
    plan->bounds = box_grow(input->solids, input->swell);
    plan->diagonal = box_diagonal(input->solids);
    plan->longest_side = input->longest_side;
    if (!has_cuts(input->scene) && input->swell < 0.25 * input->longest_side)
        return true;
    double unit = input->longest_side / 16;
    Box box = box_grow((Box){rounded_in(plan->bounds.low, unit), rounded_in(plan->bounds.high, unit)}, 1e-6);
    WorkShape work;
    bool ok = work_shape_build(&work, input, (WorkFrame){.unit = unit}, error) &&
              (solid_box_tighten(work.shape, &box) || error_out_of_memory(error));
    work_shape_release(&work);
    plan->bounds = (Box){vec3_scale(box.low, unit), vec3_scale(box.high, unit)};
    plan->diagonal = 0.95 * box_diagonal(plan->bounds); // The box is a little too large.
    plan->longest_side = 0.95 * vec3_largest(box_size(plan->bounds));
    return ok && (!box_is_empty(box) || error_set(error, "the cuts and planes leave nothing to mesh"));
}

static bool choose_error(MeshPlan *plan, const MeshOptions *options, Error *error)
{
    double unit = options->error_is_mm ? plan->longest_side / options->fit_mm : 1;
    bool is_given = options->error > 0 || options->cell > 0;
    plan->is_simplified = !options->unsimplified && (options->cell == 0 || options->error > 0);
    plan->error = options->error > 0 ? options->error * unit
                  : is_given         ? max_of(0.1 * options->cell, LEAST_ERROR * plan->diagonal)
                                     : DEFAULT_ERROR * plan->diagonal;
    plan->solid_share = is_given ? MOST_SHARE : DEFAULT_SOLID_SHARE;
    plan->cut_share = is_given ? MOST_SHARE : DEFAULT_CUT_SHARE;
    plan->is_coarse = plan->error > DEFAULT_ERROR * plan->diagonal;
    return plan->error >= LEAST_ERROR * plan->diagonal ||
           error_set(error, "an error of %g%s would take too many triangles; the least for this scene is %.2g",
                     options->error, options->error_is_mm ? " mm" : "", 1.05 * LEAST_ERROR * plan->diagonal / unit);
}

// Rounding moves each of two vertices by less than a step of their floats.
static double gap_for(Box box, bool upright)
{
    double furthest = vec3_largest(vec3_max(box.high, vec3_scale(box.low, -1)));
    return 2 * FLT_EPSILON * max_of(furthest, upright ? vec3_largest(box_size(box)) : 0);
}

static void choose_place(MeshPlan *plan, const MeshOptions *options)
{
    const MeshInput *input = &plan->input;
    Box all = plan->bounds;
    if (mesh_has_beside(options))
        all = box_union(
            all, (Box){vec3_sub(options->beside.low, input->center), vec3_sub(options->beside.high, input->center)});
    Vec3 half = vec3_scale(box_size(all), 0.5);
    double in_place =
        gap_for((Box){vec3_add(all.low, input->center), vec3_add(all.high, input->center)}, options->upright);
    double centered = gap_for((Box){vec3_scale(half, -1), half}, options->upright);
    double radius = min_of(input->least_radius, input->has_zero_radius ? THINNEST * plan->diagonal : INFINITY);
    plan->is_centered = options->fit_mm > 0 || ((LEAST_RADIUS_GAPS * in_place > radius || 4 * in_place > plan->error) &&
                                                4 * centered < in_place);
    plan->gap = plan->is_centered ? centered : in_place;
    double least = plan->frame.least_radius = LEAST_RADIUS_GAPS * plan->gap;
    double usual = input->usual_radius >= least ? input->usual_radius : INFINITY;
    plan->frame.hairline_radius = max_of(min_of(0.5 * THINNEST * plan->diagonal, usual), least);
    plan->bounds = box_grow(plan->bounds, input->has_zero_radius || radius < least ? plan->frame.hairline_radius : 0);
}

static Accuracy accuracy_in(const MeshPlan *plan, double unit, double tightening)
{
    double error = plan->error / tightening / unit, diagonal = plan->diagonal / unit;
    return (Accuracy){.error = error,
                      .solid_share = plan->solid_share / tightening,
                      .cut_share = plan->cut_share / tightening,
                      .gap = plan->gap / unit,
                      .thinnest = THINNEST * diagonal / tightening,
                      .cell = LARGEST_CELL * diagonal,
                      .search_error = min_of(error, DEFAULT_ERROR * diagonal / tightening),
                      .longest_edge = INFINITY};
}

// Cells are powers of two, so the unit is just under the size that most of them may have. A cell that is cut into
// tetrahedra has edges of about half its size.
static void choose_unit(MeshPlan *plan, const MeshOptions *options)
{
    Accuracy accuracy = accuracy_in(plan, 1, 1);
    double radius = max_of(plan->input.usual_radius, plan->frame.hairline_radius);
    // A part that is only a little thinner than usual would halve every cell that it touches.
    double least = plan->input.least_radius > NEARLY_USUAL * radius ? min_of(plan->input.least_radius, radius) : radius;
    double usual = min_of(accuracy_cell(&accuracy, least, false), accuracy.cell);
    plan->cell = options->cell > 0     ? options->cell
                 : plan->is_simplified ? usual
                                       : min_of(radius, plan->diagonal / 8) / 8;
    plan->frame.unit = 0.99 * (2 * plan->cell < usual ? ldexp(plan->cell, ilogb(usual * 1.001 / plan->cell)) : usual);
}

bool plan_make(MeshPlan *plan, const Scene *scene, const MeshOptions *options, Error *error)
{
    *plan = (MeshPlan){0};
    if (!prepare_input(scene, options, &plan->input, error) || !find_bounds(plan, error) ||
        !choose_error(plan, options, error))
        return false;
    choose_place(plan, options);
    choose_unit(plan, options);
    return true;
}

bool plan_settle_cell(MeshPlan *plan, const MeshOptions *options, double area, Error *error)
{
    if (options->cell == 0 && !plan->is_simplified)
        while (TRIANGLES_PER_CELL * area > UNSIMPLIFIED_TRIANGLES * plan->cell * plan->cell)
            plan->cell *= 2;
    double least = sqrt(TRIANGLES_PER_CELL * area / MESH_MAX_TRIANGLES);
    return options->cell == 0 || options->cell >= least ||
           error_set(error, "a cell of %g makes more than 30,000,000 triangles; --cell %.2g would do", options->cell,
                     1.2 * least);
}

// Scenes are full of round numbers and symmetries, which would put grid points exactly on the surface.
WorkFrame plan_frame(const MeshPlan *plan, int attempt)
{
    static const Vec3 OFFSET = {0.3183098861837907, 0.4142135623730951, 0.2360679774997897};
    WorkFrame frame = plan->frame;
    frame.shift = vec3_step(box_center(plan->bounds), OFFSET, -(attempt + 1) * frame.unit);
    return frame;
}

Accuracy plan_accuracy(const MeshPlan *plan, const MeshOptions *options, double tightening)
{
    Accuracy accuracy = accuracy_in(plan, plan->frame.unit, tightening);
    double cell = plan->cell / plan->frame.unit;
    if (options->cell > 0 || !plan->is_simplified)
        accuracy.cell = min_of(accuracy.cell, 2 * cell);
    if (!plan->is_simplified)
        accuracy.longest_edge = 1.5 * cell;
    double *lengths[] = {&accuracy.error, &accuracy.gap,          &accuracy.thinnest,
                         &accuracy.cell,  &accuracy.search_error, &accuracy.longest_edge};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        *lengths[i] = (float)*lengths[i]; // See work_rounded.
    return accuracy;
}

double plan_reach(const MeshPlan *plan)
{
    return 0.5 * vec3_largest(box_size(plan->bounds)) / plan->frame.unit + 2;
}
