#include "mesh/brep/weld.h"

#include "base/allocate.h"
#include "mesh/brep/crossings.h"

#define SHORT 1.0        // of the tolerance
#define MOST_HEIGHT 0.9  // of the tolerance, for a vertex above the capsule of a tile that it joins
#define LEAST_FACING 0.5 // the cosine between a tile's normal and the surface's
enum { MOST_FAN = 64, PASSES = 3 };

typedef struct {
    double length;
    uint32_t vertices[2];
} ShortEdge;

typedef struct {
    Model *model;
    Fans *fans;
    ShortEdge *edges;
    size_t count, capacity;
} Welder;

typedef struct {
    Tile *tiles[MOST_FAN];
    uint32_t ring[MOST_FAN]; // the vertex after the middle one, in each
    int count;
} Fan;

// False if it is too large, or the vertex is gone.
static bool gather(const Fans *fans, uint32_t vertex, Fan *fan)
{
    Tile *tile;
    fan->count = 0;
    for (FanWalk walk = fan_walk(fans, vertex); fan_walk_next(&walk, &tile); fan->count++) {
        int corner = tile_corner_of(tile, vertex);
        if (corner < 0 || fan->count == MOST_FAN)
            return false;
        fan->tiles[fan->count] = tile;
        fan->ring[fan->count] = tile->vertices[(corner + 1) % 3];
    }
    return true;
}

// The link condition: with any more than two neighbours in common, the collapse would pinch the surface.
static bool keeps_topology(const Fan *a, const Fan *b)
{
    int common = 0;
    for (int i = 0; i < a->count; i++)
        for (int j = 0; j < b->count; j++)
            common += a->ring[i] == b->ring[j];
    return common == 2;
}

static double facing_of(const Body *body, const Facet *facet)
{
    const Vec3 *at = facet->corners;
    return vec3_dot(facet->normal, body_normal(body, vec3_scale(vec3_add(at[0], vec3_add(at[1], at[2])), 1.0 / 3)));
}

// Puts a vertex at one corner of a tile. False if the tile would then stray from its body.
static bool move_corner(Model *model, Tile *tile, int corner, uint32_t vertex)
{
    const Body *body = &model->bodies[tile->body];
    Facet before = tile_facet(model, tile);
    tile->vertices[corner] = vertex;
    Facet facet = tile_facet(model, tile);
    Capsule core = body_core(body, BODY_DEPTH), skin = body_core(body, -MOST_HEIGHT);
    double facing = facing_of(body, &facet);
    if ((facing < LEAST_FACING && facing < facing_of(body, &before)) ||
        capsule_distance(facet.corners[corner], &skin) > 0)
        return false;
    tile->room = (float)triangle_deepest(facet.corners, &core).distance;
    tile_fit_box(model, tile, facet.corners);
    return tile->room >= 0;
}

// Merges the middle of a fan into another vertex, or else changes nothing.
static bool collapse(Model *model, const Fan *fan, uint32_t from, uint32_t to)
{
    Tile saved[MOST_FAN];
    int changed = 0;
    bool ok = true;
    for (; ok && changed < fan->count; changed++) {
        Tile *tile = fan->tiles[changed];
        saved[changed] = *tile;
        if (tile_corner_of(tile, to) >= 0)
            tile->vertices[0] = UINT32_MAX;
        else
            ok = move_corner(model, tile, tile_corner_of(tile, from), to);
    }
    for (int i = 0; ok && i < fan->count; i++)
        ok = !tile_is_alive(fan->tiles[i]) || tile_is_clear(model, fan->tiles[i]);
    for (int i = 0; !ok && i < changed; i++)
        *fan->tiles[i] = saved[i];
    return ok;
}

static bool weld(Welder *welder, const uint32_t vertices[2])
{
    Fan fans[2];
    if (!gather(welder->fans, vertices[0], &fans[0]) || !gather(welder->fans, vertices[1], &fans[1]))
        return false;
    bool is_edge = false;
    for (int i = 0; i < fans[0].count; i++)
        is_edge |= fans[0].ring[i] == vertices[1];
    if (!is_edge || !keeps_topology(&fans[0], &fans[1]))
        return false;
    int first = fans[1].count < fans[0].count;
    if (!collapse(welder->model, &fans[first], vertices[first], vertices[!first]) &&
        !collapse(welder->model, &fans[!first], vertices[!first], vertices[first]))
        return false;
    fans_merge(welder->fans, vertices[0], vertices[1]);
    return true;
}

static bool list_short_edges(Welder *welder, const Tile *tile)
{
    const Model *model = welder->model;
    const Body *body = &model->bodies[tile->body];
    double limit = SHORT * min_of(body->tolerances[0], body->tolerances[1]);
    for (int i = 0; i < 3 && tile_is_alive(tile); i++) {
        uint32_t from = tile->vertices[i], to = tile->vertices[(i + 1) % 3];
        double length = from < to ? vec3_distance(model->vertices.items[from], model->vertices.items[to]) : INFINITY;
        if (length >= limit)
            continue;
        if (!ARRAY_RESERVE(welder->edges, welder->capacity, welder->count + 1))
            return false;
        welder->edges[welder->count++] = (ShortEdge){length, {from, to}};
    }
    return true;
}

bool weld_short_edges(Model *model, Fans *fans)
{
    Welder welder = {.model = model, .fans = fans};
    size_t welded = 1;
    for (int pass = 0; pass < PASSES && welded > 0 && !model_has_failed(model); pass++) {
        welded = 0;
        for (const BodyFace *face = model->faces; face < model->faces + model->count; face++) {
            welder.count = 0;
            for (size_t i = 0; i < face->tile_count; i++)
                model_allocated(model, list_short_edges(&welder, &face->tiles[i]));
            for (size_t i = 0; i < welder.count; i++)
                welded += weld(&welder, welder.edges[i].vertices);
        }
        model_report(model, 0.8);
    }
    free(welder.edges);
    return !model_has_failed(model);
}
