#include "mesh/brep/balls.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"

typedef struct {
    const Balls *balls;
    Vec3 center;
    double radius;
} BallKey;

static bool is_ball(const void *context, uint32_t index)
{
    const BallKey *key = context;
    const Ball *ball = &key->balls->items[index];
    return vec3_equal(ball->center, key->center) && ball->radius == key->radius;
}

// NO_INDEX when out of memory.
static uint32_t find_ball(Balls *balls, IndexTable *table, Vec3 center, double radius)
{
    uint64_t hash = index_hash_doubles(0, (double[]){center.x, center.y, center.z, radius}, 4);
    uint32_t found = index_table_find(table, hash, is_ball, &(BallKey){balls, center, radius});
    if (found != NO_INDEX || !index_table_add(table, hash, balls->count))
        return found;
    balls->items[balls->count] = (Ball){center, radius, .most_growth = INFINITY};
    return balls->count++;
}

static bool start_body(Balls *balls, IndexTable *table, const Part *part, uint32_t index, Body *body)
{
    body->exact = part->capsule;
    for (uint32_t end = 0; end < 2; end++) {
        const Capsule *capsule = &part->capsule;
        body->colors[end] = part->colors[end];
        body->balls[end] = find_ball(balls, table, end ? capsule->b : capsule->a, end ? capsule->rb : capsule->ra);
        if (body->balls[end] == NO_INDEX)
            return false;
        Ball *ball = &balls->items[body->balls[end]];
        if (ball->end_count < 2)
            ball->ends[ball->end_count] = 2 * index + end;
        ball->end_count++;
    }
    return true;
}

bool balls_find(Balls *balls, Model *model, const Shape *shape)
{
    *balls = (Balls){allocate_resized(NULL, 2 * (size_t)model->count, sizeof *balls->items), 0};
    IndexTable table = {0};
    bool ok = balls->items != NULL;
    for (uint32_t i = 0; ok && i < model->count; i++) {
        model->faces[i].is_stale = part_is_solid(shape, &shape->parts[i]);
        ok = !model->faces[i].is_stale || start_body(balls, &table, &shape->parts[i], i, &model->bodies[i]);
    }
    index_table_release(&table);
    return ok;
}
