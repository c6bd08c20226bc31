#include "mesh/grid/plan.h"

#include "scene/measure.h"

#include <float.h>

// At 8 cells to its radius a tube looks smooth, and at 4 it still looks round.
#define CELLS_PER_TYPICAL_RADIUS 8
#define CELLS_PER_LEAST_RADIUS 4

// Remeshing takes its accuracy from the field, and needs the grid only to find every branch, hole and wall. It costs
// far more for each triangle.
#define REMESHED_CELLS_PER_LEAST_RADIUS 0.95
#define REMESHED_CELLS_PER_LEAST_CUT 2
#define REMESHED_CELLS_PER_CARVED_SIDE 128 // as cuts can leave walls that are thinner than any radius
#define REMESHED_TRIANGLES 650000          // unless the least radius needs more
#define REMESHED_ERRORS_PER_CELL 100
#define REMESHED_WORK_SHARE 0.12

// The least size of a cell, in float steps at the far end of the scene. The first hides the rounding, and the second
// keeps vertices distinct.
#define IDEAL_FLOAT_STEPS 16
#define LEAST_FLOAT_STEPS 4

#define WORK_BUDGET 1e9    // seconds to tens of seconds on one core
#define WORK_PER_PART 2000 // on top of that, as even the coarsest grid has to look at every part
#define MAX_WORK 1e11
#define ESTIMATE_MARGIN 0.9
#define ADVICE_MARGIN 0.6

static double float_step(const MeshInput *input)
{
    return input->reach * FLT_EPSILON;
}

// The cell that shows the radii well, whatever that costs.
static double ideal_cell(const MeshInput *input)
{
    double typical = max_of(scene_typical_radius(input->scene), input->min_radius);
    double least = min_of(min_of(input->least_radius, input->least_cut), typical);
    double cell = min_of(typical / CELLS_PER_TYPICAL_RADIUS, least / CELLS_PER_LEAST_RADIUS);
    return max_of(cell, IDEAL_FLOAT_STEPS * float_step(input));
}

typedef struct {
    Plan plan;
    double load; // above 1 when over a limit
} Trial;

static Trial try_cell(PlanRequest request, double cell, Cost limit, Error *error)
{
    Grid *grid = grid_create(request.input, cell, request.use, error);
    Cost cost;
    if (!grid || !estimate_cost(grid, request.progress, &cost, error)) {
        grid_destroy(grid);
        return (Trial){0};
    }
    double work_limit = limit.work + (double)WORK_PER_PART * grid->shape->part_slots;
    return (Trial){{grid, max_of(cost.triangles, 1)}, max_of(cost.triangles / limit.triangles, cost.work / work_limit)};
}

// Grows the cell until the estimate is within the limit. The cost falls as a power of the cell: 2 while the cell
// resolves the surface, less once branches are thickened, and more when they merge. Each step estimates that power from
// the previous one, and is capped near what a power of 2 would need.
static Plan coarsen(PlanRequest request, double cell, Cost limit, Error *error)
{
    Trial trial = try_cell(request, cell, limit, error);
    for (double power = 2; trial.load > 1;) {
        double load = trial.load, step = clamp(pow(load, 1 / power), 1, max_of(sqrt(load), 2)) * 1.02;
        grid_destroy(trial.plan.grid);
        cell *= step;
        trial = try_cell(request, cell, limit, error);
        power = clamp(log(load / trial.load) / log(step), step < 1.2 ? 1 : 0.25, 2);
    }
    return trial.plan;
}

Plan plan_within_budget(PlanRequest request, double cell, Error *error)
{
    double work = WORK_BUDGET * (request.use == GRID_KEPT ? 1 : REMESHED_WORK_SHARE);
    return coarsen(request, cell, (Cost){ESTIMATE_MARGIN * request.triangle_budget, work}, error);
}

static Plan choose_for_remeshing(PlanRequest request, Error *error)
{
    const MeshInput *input = request.input;
    double floor = IDEAL_FLOAT_STEPS * float_step(input);
    double fine = min_of(ideal_cell(input), REMESHED_ERRORS_PER_CELL * request.error);
    if (input->is_carved)
        fine = min_of(fine, input->longest_side / REMESHED_CELLS_PER_CARVED_SIDE);
    double coarse =
        min_of(input->least_radius / REMESHED_CELLS_PER_LEAST_RADIUS, input->least_cut / REMESHED_CELLS_PER_LEAST_CUT);
    coarse = max_of(min_of(coarse, CELLS_PER_TYPICAL_RADIUS * ideal_cell(input)), floor);
    Plan plan = plan_within_budget(request, coarse, error);
    request.triangle_budget = min_of(request.triangle_budget, REMESHED_TRIANGLES);
    double affordable = coarse * sqrt(plan.expected_triangles / (ESTIMATE_MARGIN * request.triangle_budget));
    if (!plan.grid || plan.grid->cell > coarse || affordable > 0.9 * coarse)
        return plan;
    Plan finer = plan_within_budget(request, max_of(max_of(fine, affordable), floor), error);
    bool is_better = !finer.grid || finer.grid->cell < coarse;
    grid_destroy(is_better ? plan.grid : finer.grid);
    return is_better ? finer : plan;
}

Plan plan_choose(PlanRequest request, Error *error)
{
    return request.use == GRID_KEPT ? plan_within_budget(request, ideal_cell(request.input), error)
                                    : choose_for_remeshing(request, error);
}

static double round_up_to_two_digits(double value)
{
    double unit = pow(10, floor(log10(value)) - 1);
    return ceil(value / unit) * unit;
}

Plan plan_with_cell(PlanRequest request, double cell, Error *error)
{
    double finest = LEAST_FLOAT_STEPS * float_step(request.input);
    Message reason = {"is finer than a mesh's floats can hold across this scene"};
    if (cell >= finest) {
        Trial trial = try_cell(request, cell, (Cost){MESH_MAX_TRIANGLES, MAX_WORK}, error);
        if (trial.load <= 1)
            return trial.plan;
        grid_destroy(trial.plan.grid);
        if (trial.plan.expected_triangles > MESH_MAX_TRIANGLES)
            reason = message_format("would make about %.0f million triangles, past the limit of %d million",
                                    ceil(trial.plan.expected_triangles / 1e6), MESH_MAX_TRIANGLES / 1000000);
        else
            reason = message_format("would take too long, as so many segments reach each point");
    }
    Cost comfortable = {ADVICE_MARGIN * MESH_MAX_TRIANGLES, ADVICE_MARGIN * MAX_WORK};
    Plan advice = coarsen(request, max_of(cell, finest), comfortable, error);
    if (advice.grid)
        error_write(error, "a cell of %g %s; --cell %g would do", cell, reason.text,
                    round_up_to_two_digits(advice.grid->cell));
    grid_destroy(advice.grid);
    return (Plan){0};
}
