#include "mesh/brep/balance.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/brep/crossings.h"

#define MOST_SHARE 0.97 // of the tolerance
#define MOST_TILT 0.25  // of the least height of the tiles at a vertex
enum { CHUNK = 1024, SPREADING_ROUNDS = 4 };

// How a vertex moves.
typedef struct {
    Vec3 origin;
    float direction[3];
    float gain; // of volume, for each unit of offset
    float offset, least, most, tolerance;
} Move;

typedef struct {
    double excess, area; // the volume that its tiles add to the capsule's, and their area
    double error;
    Vec3 furthest;
    bool has_stray; // a tile that is too far from the capsule, or too thin to round
} FaceMeasure;

typedef struct {
    Model *model;
    const Fans *fans;
    Move *moves;
    FaceMeasure *measures;
    size_t suspect_capacity;
} Balancer;

static double tolerance_at(const Body *body, double h)
{
    return mix(body->tolerances[0], body->tolerances[1], h);
}

static Vec3 area_vector(const Vec3 *vertices, const Tile *tile)
{
    const uint32_t *at = tile->vertices;
    return vec3_scale(
        vec3_cross(vec3_sub(vertices[at[1]], vertices[at[0]]), vec3_sub(vertices[at[2]], vertices[at[0]])), 0.5);
}

// By the rule of degree 3 on the corners, the middles of the sides, and the centroid.
static void measure_excess(void *context, size_t first, size_t end)
{
    const Balancer *balancer = context;
    const Model *model = balancer->model;
    const Vec3 *vertices = model->vertices.items;
    for (size_t index = first; index < end; index++) {
        const Capsule *capsule = &model->bodies[index].exact;
        const BodyFace *face = &model->faces[index];
        for (size_t i = 0; i < face->tile_count; i++) {
            const Tile *tile = &face->tiles[i];
            if (!tile_is_alive(tile))
                continue;
            Vec3 sum = {0, 0, 0}, area = area_vector(vertices, tile);
            double mean = 0;
            for (int corner = 0; corner < 3; corner++) {
                Vec3 p = vertices[tile->vertices[corner]], next = vertices[tile->vertices[(corner + 1) % 3]];
                mean += capsule_distance(p, capsule) / 20 + capsule_distance(vec3_mix(p, next, 0.5), capsule) * 2 / 15;
                sum = vec3_add(sum, p);
            }
            CapsuleSample centroid = capsule_sample(vec3_scale(sum, 1.0 / 3), capsule);
            double seen = max_of(vec3_dot(area, centroid.normal), 0);
            balancer->measures[index].excess += seen * (mean + centroid.distance * 9 / 20);
            balancer->measures[index].area += seen;
        }
    }
}

// Each vertex does its share for the faces around it, so far as the tolerance allows.
static void plan_moves(void *context, size_t first, size_t end)
{
    const Balancer *balancer = context;
    const Model *model = balancer->model;
    const Vec3 *vertices = model->vertices.items;
    for (uint32_t vertex = (uint32_t)first; vertex < end; vertex++) {
        Vec3 p = vertices[vertex], normal = {0, 0, 0};
        double excess = 0, inward = INFINITY, outward = INFINITY, tolerance = INFINITY;
        Tile *tile;
        for (FanWalk walk = fan_walk(balancer->fans, vertex); fan_walk_next(&walk, &tile);) {
            const uint32_t *at = tile->vertices;
            if (at[0] != vertex && at[1] != vertex && at[2] != vertex)
                break; // It has been welded to another.
            const Body *body = &model->bodies[tile->body];
            const FaceMeasure *measure = &balancer->measures[tile->body];
            CapsuleSample sample = capsule_sample(p, &body->exact);
            Vec3 area = area_vector(vertices, tile);
            int corner = at[0] == vertex ? 0 : at[1] == vertex ? 1 : 2;
            double size = vec3_length(area), here = tolerance_at(body, sample.h);
            double tilt =
                MOST_TILT * 2 * size / vec3_distance(vertices[at[(corner + 1) % 3]], vertices[at[(corner + 2) % 3]]);
            normal = vec3_add(normal, area);
            excess += measure->area > 0 ? size * measure->excess / measure->area : 0;
            inward = min_of(inward, min_of(tilt, tile->room + (MOST_SHARE - BODY_DEPTH) * here));
            outward = min_of(outward, min_of(tilt, max_of(MOST_SHARE * here - sample.distance, 0)));
            tolerance = min_of(tolerance, here);
        }
        double size = vec3_length(normal);
        normal = vec3_normalize(normal);
        balancer->moves[vertex] = size > 0 ? (Move){p,
                                                    {(float)normal.x, (float)normal.y, (float)normal.z},
                                                    (float)(size / 3),
                                                    (float)clamp(-excess / size, -inward, outward),
                                                    (float)-inward,
                                                    (float)outward,
                                                    (float)tolerance}
                                           : (Move){.origin = p};
    }
}

// What some vertices had no room for is spread over the rest.
static void spread_remainder(const Balancer *balancer)
{
    const Model *model = balancer->model;
    Move *moves = balancer->moves, *end = moves + model->vertices.count;
    double excess = 0;
    for (uint32_t i = 0; i < model->count; i++)
        excess += balancer->measures[i].excess;
    for (int round = 0; round < SPREADING_ROUNDS; round++) {
        double remainder = excess, can_shrink = 0, can_grow = 0;
        for (const Move *move = moves; move < end; move++) {
            remainder += (double)move->gain * move->offset;
            can_shrink += move->offset > move->least ? (double)move->gain * move->tolerance : 0;
            can_grow += move->offset < move->most ? (double)move->gain * move->tolerance : 0;
        }
        double room = remainder > 0 ? can_shrink : can_grow, share = room > 0 ? -remainder / room : 0;
        for (Move *move = moves; move < end; move++)
            move->offset = (float)clamp(move->offset + share * move->tolerance, move->least, move->most);
    }
}

static Vec3 moved(const Move *move)
{
    return vec3_step(move->origin, (Vec3){move->direction[0], move->direction[1], move->direction[2]}, move->offset);
}

// Whether a tile is within the tolerance, and wide enough to round.
static bool measure_tile(const Model *model, const Tile *tile, const Facet *facet, FaceMeasure *measure)
{
    const Body *body = &model->bodies[tile->body];
    bool is_sound = facet_height(facet) > model->accuracy.gap;
    // The least power is at the greatest depth only on a capsule that the tile just touches.
    Capsule core = body_core(body, BODY_DEPTH);
    for (int i = 0; i < 4; i++) {
        Vec3 p = i < 3 ? facet->corners[i] : triangle_deepest(facet->corners, &core).position;
        CapsuleSample sample = capsule_sample(p, &body->exact);
        is_sound = is_sound && fabs(sample.distance) <= tolerance_at(body, sample.h);
        double error = fabs(sample.distance) + body->slack;
        measure->furthest = error > measure->error ? p : measure->furthest;
        measure->error = max_of(measure->error, error);
    }
    return is_sound;
}

static void measure_faces(void *context, size_t first, size_t end)
{
    const Balancer *balancer = context;
    Model *model = balancer->model;
    for (size_t index = first; index < end; index++) {
        const BodyFace *face = &model->faces[index];
        FaceMeasure *measure = &balancer->measures[index];
        if (!face->is_unchecked)
            continue;
        *measure = (FaceMeasure){0};
        for (size_t i = 0; i < face->tile_count; i++) {
            Tile *tile = &face->tiles[i];
            if (!tile_is_alive(tile))
                continue;
            Facet facet = tile_facet(model, tile);
            tile_fit_box(model, tile, facet.corners);
            measure->has_stray |= !measure_tile(model, tile, &facet, measure);
        }
    }
}

// Puts a tile's vertices back, and marks the faces that this changes. False if they were all in place.
static bool put_back(const Balancer *balancer, const Tile *tile)
{
    Model *model = balancer->model;
    bool has_moved = false;
    for (int corner = 0; corner < 3; corner++) {
        uint32_t vertex = tile->vertices[corner];
        Move *move = &balancer->moves[vertex];
        if (move->offset == 0)
            continue;
        has_moved = true;
        move->offset = 0;
        model->vertices.items[vertex] = move->origin;
        Tile *around;
        for (FanWalk walk = fan_walk(balancer->fans, vertex); fan_walk_next(&walk, &around);)
            model->faces[around->body].is_unchecked = true;
    }
    return has_moved;
}

static void suspect(Balancer *balancer, const Tile *tile, MadeSurface *surface)
{
    Facet facet = tile_facet(balancer->model, tile);
    if (model_allocated(balancer->model,
                        ARRAY_RESERVE(surface->suspects, balancer->suspect_capacity, surface->suspect_count + 1)))
        surface->suspects[surface->suspect_count++] = facet_box(&facet);
}

// Returns whether anything was put back.
static bool undo_harm(Balancer *balancer, const Crossings *crossings, MadeSurface *surface)
{
    const Model *model = balancer->model;
    bool has_changed = false;
    for (size_t i = 0; i < crossings->count; i++) {
        Tile *const *tiles = crossings->items[i].tiles;
        bool has_moved = put_back(balancer, tiles[0]);
        has_moved |= put_back(balancer, tiles[1]);
        has_changed |= has_moved;
        if (!has_moved)
            suspect(balancer, tiles[0], surface);
    }
    for (uint32_t index = 0; index < model->count; index++) {
        const BodyFace *face = &model->faces[index];
        for (size_t i = 0; balancer->measures[index].has_stray && i < face->tile_count; i++) {
            const Tile *tile = &face->tiles[i];
            Facet facet = tile_is_alive(tile) ? tile_facet(model, tile) : (Facet){0};
            if (!tile_is_alive(tile) || measure_tile(model, tile, &facet, &(FaceMeasure){0}))
                continue;
            if (put_back(balancer, tile))
                has_changed = true;
            else
                suspect(balancer, tile, surface);
        }
        balancer->measures[index].has_stray = false;
    }
    return has_changed;
}

static bool balance_with(Balancer *balancer, Crossings *crossings, MadeSurface *surface)
{
    Model *model = balancer->model;
    if (!model_run(model, 0.8, 0.85, measure_excess, balancer))
        return false;
    parallel_for_chunks(model->vertices.count, CHUNK, plan_moves, balancer);
    spread_remainder(balancer);
    for (size_t i = 0; i < model->vertices.count; i++)
        model->vertices.items[i] = moved(&balancer->moves[i]);
    for (uint32_t i = 0; i < model->count; i++)
        model->faces[i].is_unchecked = true;
    double start = 0.85;
    do {
        if (!model_run(model, start, start, measure_faces, balancer) ||
            !crossings_find(model, model->accuracy.gap, start, 1, crossings))
            return false;
        start = 1;
    } while (undo_harm(balancer, crossings, surface));
    for (const FaceMeasure *measure = balancer->measures; measure < balancer->measures + model->count; measure++) {
        surface->furthest = measure->error > surface->error ? measure->furthest : surface->furthest;
        surface->error = max_of(surface->error, measure->error);
    }
    return !model_has_failed(model);
}

bool balance_volume(Model *model, const Fans *fans, MadeSurface *surface)
{
    Balancer balancer = {model, fans, allocate_resized(NULL, model->vertices.count, sizeof *balancer.moves),
                         allocate_zeroed(model->count, sizeof *balancer.measures), 0};
    Crossings crossings = {0};
    bool ok =
        model_allocated(model, balancer.moves && balancer.measures) && balance_with(&balancer, &crossings, surface);
    free(balancer.moves);
    free(balancer.measures);
    free(crossings.items);
    return ok;
}
