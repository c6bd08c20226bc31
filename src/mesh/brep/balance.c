#include "mesh/brep/balance.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "mesh/brep/crossings.h"
#include "mesh/brep/gauge.h"

#define MOST_SHARE 0.97   // of the tolerance
#define MOST_TILT 0.25    // of the least height of the tiles at a vertex
#define WORTH_MOVING 0.01 // of the tolerance, on average
enum { CHUNK = 1024, SPREADING_ROUNDS = 4, BALANCES = 3 };

// How a vertex moves.
typedef struct {
    Vec3 origin;
    float direction[3];
    float gain; // of volume, for each unit of offset
    float offset, least, most, tolerance;
} Move;

typedef struct {
    double excess, area; // the volume that its tiles add to the capsule's, and their area
    Gauge gauge;
    bool has_stray; // a tile that is too far from the capsule, or too thin to round
} FaceMeasure;

typedef struct {
    Model *model;
    const Fans *fans;
    Move *moves;
    FaceMeasure *measures;
    size_t suspect_capacity;
} Balancer;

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
            int corner = tile_corner_of(tile, vertex);
            if (corner < 0)
                break; // It has been welded to another.
            const Body *body = &model->bodies[tile->body];
            const FaceMeasure *measure = &balancer->measures[tile->body];
            CapsuleSample sample = capsule_sample(p, &body->exact);
            Vec3 area = area_vector(vertices, tile);
            double size = vec3_length(area), here = body_tolerance_at(body, sample.h);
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

// What some vertices had no room for is spread over the rest. Returns whether that moved them enough to matter.
static bool spread_remainder(const Balancer *balancer)
{
    const Model *model = balancer->model;
    Move *moves = balancer->moves, *end = moves + model->vertices.count;
    double excess = 0, moved = 0, scale = 0;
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
        for (Move *move = moves; move < end; move++) {
            float offset = (float)clamp(move->offset + share * move->tolerance, move->least, move->most);
            moved += (double)move->gain * fabsf(offset - move->offset);
            scale += round == 0 ? (double)move->gain * move->tolerance : 0;
            move->offset = offset;
        }
    }
    return moved > WORTH_MOVING * scale;
}

static Vec3 position_of(const Move *move)
{
    return vec3_step(move->origin, (Vec3){move->direction[0], move->direction[1], move->direction[2]}, move->offset);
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
        measure->gauge = (Gauge){0};
        for (size_t i = 0; i < face->tile_count; i++) {
            Tile *tile = &face->tiles[i];
            if (!tile_is_alive(tile))
                continue;
            Facet facet = tile_facet(model, tile);
            tile_fit_box(model, tile, facet.corners);
            measure->has_stray |= !gauge_tile(&measure->gauge, model, balancer->fans, tile, &facet);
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
        move->offset = move->least = move->most = 0;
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
            if (!tile_is_alive(tile) || gauge_tile(&(Gauge){0}, model, balancer->fans, tile, &facet))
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

static bool move_and_check(Balancer *balancer, Crossings *crossings, MadeSurface *surface)
{
    Model *model = balancer->model;
    for (size_t i = 0; i < model->vertices.count; i++)
        model->vertices.items[i] = position_of(&balancer->moves[i]);
    for (uint32_t i = 0; i < model->count; i++)
        model->faces[i].is_unchecked = true;
    surface->suspect_count = 0;
    do {
        if (!model_run(model, model->done, model->done, measure_faces, balancer) ||
            !crossings_find(model, model->accuracy.gap, model->done, 1, crossings))
            return false;
    } while (undo_harm(balancer, crossings, surface));
    return true;
}

static bool balance_with(Balancer *balancer, Crossings *crossings, MadeSurface *surface)
{
    Model *model = balancer->model;
    if (!model_run(model, 0.8, 0.85, measure_excess, balancer))
        return false;
    parallel_for_chunks(model->vertices.count, CHUNK, plan_moves, balancer);
    for (int i = 0; i < BALANCES && (spread_remainder(balancer) || i == 0); i++)
        if (!move_and_check(balancer, crossings, surface))
            return false;
    for (const FaceMeasure *measure = balancer->measures; measure < balancer->measures + model->count; measure++) {
        surface->furthest = measure->gauge.error > surface->error ? measure->gauge.furthest : surface->furthest;
        surface->error = max_of(surface->error, measure->gauge.error);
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
