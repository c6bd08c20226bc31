#include "mesh/brep/tiling.h"

#include "base/allocate.h"
#include "mesh/brep/edges.h"
#include "mesh/brep/seeds.h"
#include "mesh/brep/wrap.h"
#include "scene/scene.h"

#define BARREL 0.25 // a straight side counts as curved by this much, so that no four points on it tie
enum { MOST_ROUNDS = 24 };

typedef struct {
    FaceSite site;
    Wrap wrap;
    size_t outline_points; // the first of the wrap's
    Vec3List seeds;
} Tiler;

static bool add_point(Tiler *tiler, Vec3 p, uint32_t vertex)
{
    const Body *body = tiler->site.body;
    double radius = body_radius_at(body, body->length / 2);
    double height =
        vec3_dot(vec3_sub(p, body->start), body->axis) * sqrt(BARREL * radius) / (body->length + 2 * radius);
    return wrap_add_point(&tiler->wrap, (WrapPoint){p, body_normal(body, p), height, .vertex = vertex});
}

static uint32_t point_of(const Wrap *wrap, uint32_t vertex)
{
    uint32_t point = 0;
    while (wrap->points[point].vertex != vertex)
        point++;
    return point;
}

// Point i is where edge i starts.
static bool add_outline(Tiler *tiler)
{
    const Model *model = tiler->site.model;
    const U32List *edges = &tiler->site.face->edges;
    for (size_t i = 0; i < edges->count; i++) {
        const Edge *edge = &model->edges[edges->items[i]];
        uint32_t vertex = edge->vertices[edge_first_end(edge, tiler->site.index)];
        if (!add_point(tiler, model->vertices.items[vertex], vertex))
            return false;
    }
    tiler->outline_points = edges->count;
    for (uint32_t i = 0; i < edges->count; i++) {
        const Edge *edge = &model->edges[edges->items[i]];
        uint32_t to = point_of(&tiler->wrap, edge->vertices[!edge_first_end(edge, tiler->site.index)]);
        if (!wrap_add_side(&tiler->wrap, (WrapSide){i, to}))
            return false;
    }
    return true;
}

// An edge is split opposite any point of the outline that is against it, so that narrow strips have rungs.
static void check_edge(Tiler *tiler, uint32_t side)
{
    Model *model = tiler->site.model;
    const Wrap *wrap = &tiler->wrap;
    uint32_t index = tiler->site.face->edges.items[side], next = wrap->sides[side].to;
    const Edge *edge = &model->edges[index];
    Vec3 middle = edge_middle(model, edge);
    bool is_doubled =
        wrap->sides[next].to == side && edge->sag >= model->edges[tiler->site.face->edges.items[next]].sag;
    if (is_doubled || edge->sag > 1.05 * body_sag_at(tiler->site.body, middle)) {
        face_request_split(model, tiler->site.face, index, middle);
        return;
    }
    Vec3 half = vec3_sub(wrap->points[side].position, middle);
    double reach_sq = vec3_dot(half, half);
    for (uint32_t i = 0; i < tiler->outline_points; i++) {
        Vec3 p = wrap->points[i].position, offset = vec3_sub(p, middle);
        if (vec3_dot(offset, offset) < reach_sq && i != side && i != next && edge_is_against(model, edge, p, 0)) {
            face_request_split(model, tiler->site.face, index, p);
            return;
        }
    }
}

static bool add_seeds(Tiler *tiler)
{
    bool ok = seeds_find(&tiler->site, &tiler->seeds);
    for (size_t i = 0; ok && i < tiler->seeds.count; i++)
        ok = add_point(tiler, tiler->seeds.items[i], NO_INDEX);
    return ok;
}

// A body that is bare all over has no outline, so it starts from a slit.
static bool add_slit(Wrap *wrap)
{
    uint32_t nearest = 1;
    for (uint32_t i = 2; i < wrap->point_count; i++)
        if (vec3_distance(wrap->points[i].position, wrap->points[0].position) <
            vec3_distance(wrap->points[nearest].position, wrap->points[0].position))
            nearest = i;
    return wrap_add_side(wrap, (WrapSide){0, nearest}) && wrap_add_side(wrap, (WrapSide){nearest, 0});
}

static void corners_of(const Wrap *wrap, const WrapTriangle *triangle, Vec3 corners[3])
{
    for (int i = 0; i < 3; i++)
        corners[i] = wrap->points[triangle->points[i]].position;
}

// Adds the point of the surface that is over `under`, and removes the triangles that it can see. If it would be against
// an edge, that is to be split instead.
static bool insert(Tiler *tiler, Vec3 under)
{
    Wrap *wrap = &tiler->wrap;
    Vec3 p = body_project(tiler->site.body, under);
    uint32_t edge = site_edge_against(&tiler->site, p, 0);
    if (edge != NO_INDEX) {
        face_request_halving(tiler->site.model, tiler->site.face, edge);
        return true;
    }
    if (!add_point(tiler, p, NO_INDEX))
        return false;
    for (size_t i = wrap->triangle_count; i-- > 0;) {
        Vec3 at[3];
        corners_of(wrap, &wrap->triangles[i], at);
        if (vec3_tetrahedron_volume(p, at[0], at[1], at[2]) < 0 && !wrap_remove(wrap, i))
            return false;
    }
    return true;
}

// False if the wrap has gone wrong.
static bool refine(Tiler *tiler)
{
    Wrap *wrap = &tiler->wrap;
    Capsule core = body_core(tiler->site.body, BODY_DEPTH);
    for (size_t i = 0; i < wrap->triangle_count;) {
        WrapTriangle *triangle = &wrap->triangles[i];
        if (!isnan(triangle->room)) {
            i++;
            continue;
        }
        Vec3 corners[3];
        corners_of(wrap, triangle, corners);
        Deepest deepest = triangle_deepest(corners, &core);
        triangle->room = deepest.distance;
        size_t splits = tiler->site.face->split_count, count = wrap->triangle_count;
        if (deepest.distance >= 0)
            continue;
        if (!insert(tiler, deepest.position) ||
            (splits == tiler->site.face->split_count && count == wrap->triangle_count))
            return false;
        i = 0;
    }
    return true;
}

// The wrap can be stuck where a long edge is too rough a picture of its arc.
static bool split_where_stuck(Tiler *tiler)
{
    const Wrap *wrap = &tiler->wrap;
    const Edge *edges = tiler->site.model->edges;
    uint32_t worst = NO_INDEX;
    for (size_t i = 0; i < tiler->outline_points; i++) {
        uint32_t edge = tiler->site.face->edges.items[i];
        if (wrap->points[i].open_sides > 0 && (worst == NO_INDEX || edges[edge].sag > edges[worst].sag))
            worst = edge;
    }
    if (worst != NO_INDEX)
        face_request_halving(tiler->site.model, tiler->site.face, worst);
    return worst != NO_INDEX;
}

static bool keep_tiles(Tiler *tiler)
{
    BodyFace *face = tiler->site.face;
    Wrap *wrap = &tiler->wrap;
    Tile *tiles = allocate_resized(face->tiles, wrap->triangle_count, sizeof *tiles);
    if (!model_allocated(tiler->site.model, tiles != NULL))
        return false;
    face->tiles = tiles;
    tiler->site.model->tile_count += wrap->triangle_count - face->tile_count;
    face->tile_count = wrap->triangle_count;
    face->box = NO_BOX;
    for (WrapPoint *point = wrap->points + tiler->outline_points; point < wrap->points + wrap->point_count; point++) {
        point->vertex = NEW_VERTEX + (uint32_t)face->inner.count;
        if (point->triangles > 0 &&
            !model_allocated(tiler->site.model, vec3_list_append(&face->inner, point->position)))
            return false;
    }
    for (size_t i = 0; i < wrap->triangle_count; i++) {
        const WrapTriangle *triangle = &wrap->triangles[i];
        Vec3 corners[3];
        corners_of(wrap, triangle, corners);
        tiles[i] = (Tile){.body = tiler->site.index, .room = (float)triangle->room};
        for (int corner = 0; corner < 3; corner++)
            tiles[i].vertices[corner] = wrap->points[triangle->points[corner]].vertex;
        tile_fit_box(tiler->site.model, &tiles[i], corners);
    }
    face->is_stale = false;
    face->is_unchecked = true;
    return true;
}

// False if the face is troubled.
static bool tile_face(Tiler *tiler)
{
    BodyFace *face = tiler->site.face;
    Wrap *wrap = &tiler->wrap;
    wrap_clear(wrap);
    if (!add_outline(tiler))
        return false;
    for (uint32_t side = 0; side < tiler->outline_points; side++)
        check_edge(tiler, side);
    if (face->split_count > 0)
        return true;
    if (site_is_buried(&tiler->site)) {
        face->is_stale = false;
        return true;
    }
    if (!add_seeds(tiler) || (face->edges.count == 0 && (wrap->point_count < 4 || !add_slit(wrap))))
        return false;
    size_t hints = 0;
    for (int round = 0; round < MOST_ROUNDS && face->split_count == 0; round++) {
        if (!wrap_fill(wrap))
            return split_where_stuck(tiler);
        if (!refine(tiler))
            return false;
        while (wrap->side_count == 0 && hints < face->hints.count)
            if (!insert(tiler, face->hints.items[hints++]))
                return false;
        if (wrap->side_count == 0 && face->split_count == 0)
            return keep_tiles(tiler);
    }
    return face->split_count > 0;
}

static void tile_faces(void *context, size_t first, size_t end)
{
    Model *model = context;
    Tiler tiler = {0};
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        tiler.site = face_site(model, i);
        model->faces[i].is_troubled = model->faces[i].is_stale && !tile_face(&tiler);
    }
    model_allocated(model, !tiler.wrap.is_out_of_memory);
    wrap_release(&tiler.wrap);
    free(tiler.seeds.items);
}

static bool adopt_inner_vertices(Model *model, BodyFace *face)
{
    uint32_t first = (uint32_t)model->vertices.count;
    for (size_t i = 0; i < face->inner.count; i++)
        if (!model_allocated(model, vec3_list_append(&model->vertices, face->inner.items[i])))
            return false;
    for (Tile *tile = face->tiles; tile < face->tiles + face->tile_count; tile++)
        for (int corner = 0; corner < 3; corner++)
            tile->vertices[corner] += tile->vertices[corner] >= NEW_VERTEX ? first - NEW_VERTEX : 0;
    free(face->inner.items);
    face->inner = (Vec3List){0};
    return true;
}

bool tiling_make(Model *model, double progress_start, double progress_end)
{
    bool ok = model_run(model, progress_start, progress_end, tile_faces, model);
    for (BodyFace *face = model->faces; ok && face < model->faces + model->count; face++)
        ok = face->inner.count == 0 || adopt_inner_vertices(model, face);
    return ok;
}
