#include "mesh/brep/bodies.h"

#include "base/allocate.h"
#include "base/fixed_random.h"
#include "field/shape/neighbours.h"
#include "geom/gap.h"
#include "mesh/brep/chains.h"

#define HAIR 0.02           // of a ball's growth
#define GROWTH_INTO_GAP 0.3 // the most, from each side
#define TOUCHING_GAPS 16    // floats could not hold a narrower gap open
#define LEAST_SHARE 5e-5    // of the radius, as a tolerance: a ball then has 50,000 seeds to try
// The work goes as the square of each body's number of neighbours.
#define MOST_WORK_EACH 1e4
#define MOST_WORK_MORE 1e7

typedef struct {
    Model *model;
    const Shape *shape;
    Balls balls;
    uint32_t *body_of_part;
    double *growths; // for each body: the most that leaves its gaps open
    atomic_uint_fast64_t work;
} Maker;

// False if any is too fine.
static bool find_tolerances(Model *model)
{
    for (uint32_t i = 0; i < model->count; i++) {
        Body *body = &model->bodies[i];
        for (int end = 0; end < 2 && model->faces[i].is_stale; end++) {
            double radius = end ? body->exact.rb : body->exact.ra;
            double tolerance = accuracy_tolerance(&model->accuracy, radius, false);
            body->tolerances[end] = tolerance - body->slack;
            if (tolerance < LEAST_SHARE * radius)
                return false;
        }
    }
    return true;
}

static double greatest_tolerance(const Body *body)
{
    return max_of(body->tolerances[0], body->tolerances[1]);
}

static bool is_crowded(const Maker *maker)
{
    return (double)maker->work > MOST_WORK_EACH * maker->model->count + MOST_WORK_MORE;
}

static bool is_inside_a_neighbour(const Model *model, const BodyFace *face, Vec3 p)
{
    for (size_t i = 0; i < face->neighbours.count; i++)
        if (capsule_distance(p, &model->bodies[face->neighbours.items[i]].exact) < 0)
            return true;
    return false;
}

// The narrowest gap between a body and any of `near` that is open to the air.
static double narrowest_gap(const Model *model, uint32_t index, const U32List *near)
{
    const Capsule *own = &model->bodies[index].exact;
    double narrowest = INFINITY;
    for (size_t i = 0; i < near->count; i++) {
        const Capsule *other = &model->bodies[near->items[i]].exact;
        Gap gap = gap_between(own, other, model->accuracy.gap);
        if (gap.gap < TOUCHING_GAPS * model->accuracy.gap || gap.gap > narrowest)
            continue;
        Vec3 from = vec3_mix(own->a, own->b, gap.at[0]), to = vec3_mix(other->a, other->b, gap.at[1]);
        Vec3 middle =
            vec3_step(from, vec3_normalize(vec3_sub(to, from)), mix(own->ra, own->rb, gap.at[0]) + gap.gap / 2);
        if (!is_inside_a_neighbour(model, &model->faces[index], middle))
            narrowest = gap.gap;
    }
    return narrowest;
}

static void find_neighbours(void *context, size_t first, size_t end)
{
    Maker *maker = context;
    Model *model = maker->model;
    U32List near = {0}; // those that may not overlap it
    for (uint32_t i = (uint32_t)first; i < end && !is_crowded(maker); i++) {
        const Body *body = &model->bodies[i];
        BodyFace *face = &model->faces[i];
        if (!face->is_stale)
            continue;
        NeighbourWalk walk;
        double tolerance = greatest_tolerance(body) + model->accuracy.gap,
               taper = fabs(body->exact.ra - body->exact.rb);
        neighbour_walk_start(&walk, maker->shape, &body->exact,
                             tolerance + accuracy_tolerance(&model->accuracy, INFINITY, false));
        near.count = 0;
        for (Neighbour found; neighbour_walk_next(&walk, &found);) {
            uint32_t index = maker->body_of_part[found.part];
            const Body *other = &model->bodies[index];
            if (index == i || found.gap > tolerance + greatest_tolerance(other) + other->slack)
                continue;
            bool may_be_apart = found.gap + taper + fabs(other->exact.ra - other->exact.rb) > 0;
            model_allocated(model, u32_list_append(&face->neighbours, &index, 1) &&
                                       (!may_be_apart || u32_list_append(&near, &index, 1)));
        }
        u32_list_make_unique(&near);
        u32_list_make_unique(&face->neighbours);
        maker->work += face->neighbours.count * face->neighbours.count;
        maker->growths[i] = is_crowded(maker) ? 0 : GROWTH_INTO_GAP * narrowest_gap(model, i, &near);
    }
    free(near.items);
}

// A body must hold all of its run, or it could let go of something that the run touches.
static void limit_growth(Maker *maker, const uint8_t *nudges)
{
    const Model *model = maker->model;
    for (uint32_t i = 0; i < model->count; i++) {
        const Body *body = &model->bodies[i];
        double most = min_of(maker->growths[i], GROWTH_INTO_GAP * model->accuracy.thinnest);
        for (int end = 0; end < 2 && model->faces[i].is_stale; end++) {
            Ball *ball = &maker->balls.items[body->balls[end]];
            ball->most_growth = min_of(ball->most_growth, min_of(most, BODY_GROWTH * body->tolerances[end]));
            ball->least_growth = max_of(ball->least_growth, body->slack / (1 - 4 * HAIR));
            ball->nudges += nudges[i];
        }
    }
}

static void grow_body(Body *body, const Ball *balls)
{
    Vec3 centers[2];
    double radii[2];
    for (int end = 0; end < 2; end++) {
        const Ball *ball = &balls[body->balls[end]];
        uint64_t seed = 4 * (body->balls[end] + ((uint64_t)ball->nudges << 32));
        Vec3 shift = {fixed_random(seed) - 0.5, fixed_random(seed + 1) - 0.5, fixed_random(seed + 2) - 0.5};
        double growth = max_of(ball->most_growth, ball->least_growth);
        centers[end] = vec3_step(ball->center, shift, HAIR * growth);
        growth *= 1 - HAIR * (1 + fixed_random(seed + 3));
        radii[end] = ball->radius + growth;
        body->sags[end] = growth + BODY_DEPTH * body->tolerances[end];
    }
    double length = vec3_distance(centers[0], centers[1]), taper = radii[1] - radii[0];
    if (length - fabs(taper) < HAIR * min_of(body->tolerances[0], body->tolerances[1])) {
        int larger = taper > 0;
        centers[0] = centers[larger];
        radii[0] = radii[larger];
        body->balls[!larger] = body->balls[larger];
        body->sags[!larger] = body->sags[larger];
        length = 0;
    }
    body->start = centers[0];
    body->axis = length > 0 ? vec3_scale(vec3_sub(centers[1], centers[0]), 1 / length) : (Vec3){0, 1, 0};
    body->length = length;
    body->radius = radii[0];
    body->slope = length > 0 ? taper / length : 0;
    body->secant_sq = 1 / (1 - body->slope * body->slope);
    body->secant = sqrt(body->secant_sq);
}

static bool holds(const Body *outer, const Body *inner)
{
    Capsule capsule = body_capsule(outer);
    for (int end = 0; end < 2; end++) {
        double along = end * inner->length, radius = body_radius_at(inner, along);
        if (inner->balls[end] != outer->balls[0] && inner->balls[end] != outer->balls[1] &&
            (radius > max_of(capsule.ra, capsule.rb) ||
             capsule_distance(vec3_step(inner->start, inner->axis, along), &capsule) > -radius))
            return false;
    }
    return true;
}

static void find_held(void *context, size_t first, size_t end)
{
    const Model *model = context;
    const Body *bodies = model->bodies;
    for (size_t i = first; i < end; i++) {
        BodyFace *face = &model->faces[i];
        for (size_t j = 0; j < face->neighbours.count && face->is_stale; j++) {
            uint32_t other = face->neighbours.items[j];
            face->is_stale = !holds(&bodies[other], &bodies[i]) || (other > i && holds(&bodies[i], &bodies[other]));
        }
    }
}

static void drop_held(void *context, size_t first, size_t end)
{
    const Model *model = context;
    for (BodyFace *face = model->faces + first; face < model->faces + end; face++) {
        size_t kept = 0;
        for (size_t i = 0; face->is_stale && i < face->neighbours.count; i++)
            if (model->faces[face->neighbours.items[i]].is_stale)
                face->neighbours.items[kept++] = face->neighbours.items[i];
        face->neighbours.count = kept;
        face->box = NO_BOX;
    }
}

static bool make_with(Maker *maker, const uint8_t *nudges)
{
    Model *model = maker->model;
    if (!model_allocated(model, balls_find(&maker->balls, model, maker->shape)) ||
        !chains_straighten(model, maker->shape, &maker->balls, maker->body_of_part) || !find_tolerances(model) ||
        !model_run(model, 0, 0.05, find_neighbours, maker) || is_crowded(maker))
        return false;
    limit_growth(maker, nudges);
    for (uint32_t i = 0; i < model->count; i++)
        if (model->faces[i].is_stale)
            grow_body(&model->bodies[i], maker->balls.items);
    return model_run(model, 0.05, 0.05, find_held, model) && model_run(model, 0.05, 0.05, drop_held, model);
}

bool bodies_make(Model *model, const Shape *shape, const uint8_t *nudges)
{
    uint32_t count = shape->part_slots;
    Maker maker = {model, shape, .body_of_part = allocate_resized(NULL, count, sizeof *maker.body_of_part),
                   .growths = allocate_zeroed(count, sizeof *maker.growths)};
    model->bodies = allocate_zeroed(count, sizeof *model->bodies);
    model->faces = allocate_zeroed(count, sizeof *model->faces);
    model->count = model->faces ? count : 0;
    bool ok = model_allocated(model, maker.body_of_part && maker.growths && model->bodies && model->faces) &&
              make_with(&maker, nudges);
    free(maker.balls.items);
    free(maker.body_of_part);
    free(maker.growths);
    return ok;
}
