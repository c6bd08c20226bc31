// The steps, in order:
//   balls.c, chains.c  find where parts are joined, and make one body of each run that is nearly straight
//   bodies.c           grows each body a little, and finds its neighbours
//   crease.c, arcs.c   follow the curves where two bodies meet, and keep what no third one covers
//   edges.c            joins those at their corners, and divides them into chords
//   seeds.c            puts points on what is bare of the balls
//   tiling.c, wrap.c   fill each body's face with triangles
//   crossings.c        finds any that cross; their edges are split and their faces filled again
//   weld.c             collapses the edges that are too short to show
//   balance.c          moves the vertices so that the volume is right, and has gauge.c measure the result
#include "mesh/brep/brep.h"

#include "base/allocate.h"
#include "mesh/brep/arcs.h"
#include "mesh/brep/balance.h"
#include "mesh/brep/bodies.h"
#include "mesh/brep/crossings.h"
#include "mesh/brep/edges.h"
#include "mesh/brep/forecast.h"
#include "mesh/brep/tiling.h"
#include "mesh/brep/weld.h"

#include <string.h>

enum { ATTEMPTS = 2, TRIES = 4, MOST_ROUNDS = 60 };

// Brings the tiles of a crossing nearer to their surfaces: by splitting the edge that sags most, among those at their
// corners, or else by a vertex in the middle of the deeper tile.
static void refine_at(Model *model, Crossing crossing)
{
    uint32_t worst = NO_INDEX;
    for (int side = 0; side < 2; side++) {
        const Tile *tile = crossing.tiles[side];
        const U32List *edges = &model->faces[tile->body].edges;
        for (size_t i = 0; i < edges->count; i++) {
            const Edge *edge = &model->edges[edges->items[i]];
            if (tile_corner_of(tile, edge->vertices[0]) >= 0 && tile_corner_of(tile, edge->vertices[1]) >= 0 &&
                (worst == NO_INDEX || edge->sag > model->edges[worst].sag))
                worst = edges->items[i];
        }
    }
    const Tile *deeper = crossing.tiles[crossing.tiles[1]->room < crossing.tiles[0]->room];
    const Body *body = &model->bodies[deeper->body];
    BodyFace *face = &model->faces[deeper->body];
    Facet facet = tile_facet(model, deeper);
    Capsule core = body_core(body, BODY_DEPTH);
    Deepest deepest = triangle_deepest(facet.corners, &core);
    if (worst != NO_INDEX && model->edges[worst].sag > 0.3 * (body_sag_at(body, deepest.position) - deepest.distance)) {
        face_request_halving(model, face, worst);
    } else if (!face->is_stale) {
        face->is_stale = model_allocated(model, vec3_list_append(&face->hints, deepest.position));
    }
}

static size_t count_stale(const Model *model)
{
    size_t count = 0;
    for (uint32_t i = 0; i < model->count; i++)
        count += model->faces[i].is_stale;
    return count;
}

static bool tile_until_clear(Model *model, Crossings *crossings)
{
    double done = 0.4;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        if (!tiling_make(model, done, mix(done, 0.75, 0.4)) || !edges_split(model))
            return false;
        done = mix(done, 0.75, 0.4);
        if (count_stale(model) > 0)
            continue;
        if (!crossings_find(model, 0, done, done, crossings))
            return false;
        if (crossings->count == 0)
            return true;
        for (size_t i = 0; i < crossings->count; i++)
            refine_at(model, crossings->items[i]);
        if (!edges_split(model))
            return false;
    }
    for (uint32_t i = 0; i < model->count; i++)
        model->faces[i].is_troubled = model->faces[i].is_stale;
    return false;
}

static size_t count_tiles(const Model *model)
{
    size_t count = 0;
    for (const BodyFace *face = model->faces; face < model->faces + model->count; face++)
        for (size_t i = 0; i < face->tile_count; i++)
            count += tile_is_alive(&face->tiles[i]);
    return count;
}

// Leaves out the vertices that no tile has.
static bool copy_mesh(Model *model, PlainMesh *mesh)
{
    uint32_t *numbers = allocate_zeroed(model->vertices.count, sizeof *numbers); // plus one
    mesh->vertices = allocate_resized(NULL, model->vertices.count, sizeof *mesh->vertices);
    mesh->triangles = allocate_resized(NULL, count_tiles(model), sizeof *mesh->triangles);
    bool ok = model_allocated(model, numbers && mesh->vertices && mesh->triangles);
    for (const BodyFace *face = model->faces; ok && face < model->faces + model->count; face++) {
        for (size_t i = 0; i < face->tile_count; i++) {
            if (!tile_is_alive(&face->tiles[i]))
                continue;
            for (int corner = 0; corner < 3; corner++) {
                uint32_t vertex = face->tiles[i].vertices[corner];
                if (numbers[vertex] == 0) {
                    mesh->vertices[mesh->vertex_count] = model->vertices.items[vertex];
                    numbers[vertex] = ++mesh->vertex_count;
                }
                mesh->triangles[mesh->triangle_count][corner] = numbers[vertex] - 1;
            }
            mesh->triangle_count++;
        }
    }
    free(numbers);
    return ok;
}

static Vec3 most_crowded_place(const Model *model)
{
    uint32_t most = 0;
    for (uint32_t i = 0; i < model->count; i++)
        most = model->faces[i].neighbours.count > model->faces[most].neighbours.count ? i : most;
    return model->bodies[most].exact.a;
}

static bool make_with(Model *model, const Shape *shape, const uint8_t *nudges, MadeSurface *surface)
{
    Crossings crossings = {0};
    Fans fans = {0};
    bool ok = bodies_make(model, shape, nudges) && forecast_fits(model) && arcs_find(model) && edges_make(model) &&
              forecast_is_quick(model) && tile_until_clear(model, &crossings);
    model_release_edges(model);
    ok = ok && model_allocated(model, fans_build(&fans, model)) && weld_short_edges(model, &fans) &&
         balance_volume(model, &fans, surface);
    free(crossings.items);
    fans_release(&fans);
    return ok && copy_mesh(model, &surface->mesh);
}

static bool is_plain_union(const Shape *shape)
{
    return shape->swell == 0 && !shape->has_soft && !shape->has_faces && !shape_is_carved(shape);
}

SurfaceOutcome brep_make(SurfaceRequest request, ProgressStage *stage, MadeSurface *surface, Error *error)
{
    *surface = (MadeSurface){0};
    if (!is_plain_union(request.shape) || request.accuracy.longest_edge < INFINITY || request.attempt >= ATTEMPTS)
        return SURFACE_TORN;
    uint8_t *nudges = allocate_zeroed(request.shape->part_slots, sizeof *nudges);
    SurfaceOutcome outcome = nudges || error_out_of_memory(error) ? SURFACE_TORN : SURFACE_FAILED;
    if (nudges)
        memset(nudges, request.attempt * TRIES, request.shape->part_slots);
    bool is_troubled = true;
    for (int try = 0; try < TRIES && outcome == SURFACE_TORN && is_troubled; try++) {
        Model model = {request.accuracy, request.is_shaded_by_vertex, .progress = progress_of_stage(stage)};
        if (make_with(&model, request.shape, nudges, surface)) {
            outcome = SURFACE_MADE;
        } else if (model_is_too_large(&model)) {
            surface->trouble = most_crowded_place(&model);
            outcome = SURFACE_TOO_LARGE;
        } else if (model_has_failed(&model)) {
            error_write(error, model.is_cancelled ? "cancelled" : "out of memory");
            outcome = SURFACE_FAILED;
        } else {
            is_troubled = model_is_troubled(&model);
            stage->start = mix(stage->start, stage->end, model.done);
            for (uint32_t i = 0; i < model.count; i++)
                nudges[i] += model.faces[i].is_troubled;
        }
        model_release(&model);
    }
    free(nudges);
    return outcome;
}
