#include "mesh/brep/tiling.h"

#include "base/allocate.h"
#include "base/fixed_random.h"
#include "geom/rotation.h"
#include "mesh/brep/edges.h"
#include "mesh/brep/wrap.h"
#include "scene/scene.h"

// Of the longest chord that a ball allows.
#define SEED_SPACING 0.74 // around a ring
#define RING_SPACING 0.64
#define SEED_MARGIN 0.45 // from an edge

#define EDGE_MARGIN 1.7      // in sags: a triangle from an edge to a nearer point would stand on end
#define LEAST_TILES_EACH 1.4 // seed; a closed mesh has 2 for each vertex, but edges are longer than seeds are apart
#define SEAMLESS 0.98        // the cosine between the normals on the two sides of a crease
#define BARREL 0.25          // a straight side counts as curved by this much, so that no four points on it tie
enum { MOST_ROUNDS = 24, BODIES_PER_SAMPLE = 64 };

typedef struct {
    Model *model;
    uint32_t index;
    const Body *body;
    BodyFace *face;
    Wrap wrap;
    size_t outline_points; // the first of the wrap's
    uint32_t cover;        // the neighbour that last covered a seed
} Tiler;

static bool add_point(Tiler *tiler, Vec3 p, uint32_t vertex)
{
    const Body *body = tiler->body;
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
    const Model *model = tiler->model;
    const U32List *edges = &tiler->face->edges;
    for (size_t i = 0; i < edges->count; i++) {
        const Edge *edge = &model->edges[edges->items[i]];
        uint32_t vertex = edge->vertices[edge_first_end(edge, tiler->index)];
        if (!add_point(tiler, model->vertices.items[vertex], vertex))
            return false;
    }
    tiler->outline_points = edges->count;
    for (uint32_t i = 0; i < edges->count; i++) {
        const Edge *edge = &model->edges[edges->items[i]];
        uint32_t to = point_of(&tiler->wrap, edge->vertices[!edge_first_end(edge, tiler->index)]);
        if (!wrap_add_side(&tiler->wrap, (WrapSide){i, to}))
            return false;
    }
    return true;
}

// Whether a point is within `margin` of an edge, or so near that the arc may pass on its other side.
static inline bool is_against(const Model *model, const Edge *edge, Vec3 p, double margin)
{
    Vec3 a = model->vertices.items[edge->vertices[0]], b = model->vertices.items[edge->vertices[1]];
    double h = clamp(segment_projection(p, a, b), 0, 1),
           reach = max_of(EDGE_MARGIN * edge->sag * 4 * h * (1 - h), margin);
    Vec3 offset = segment_offset(p, a, b, h);
    return vec3_dot(offset, offset) < reach * reach;
}

// The edge that a point is against, or NO_INDEX.
static uint32_t edge_against(const Tiler *tiler, Vec3 p, double margin)
{
    const U32List *edges = &tiler->face->edges;
    for (size_t i = 0; i < edges->count; i++)
        if (is_against(tiler->model, &tiler->model->edges[edges->items[i]], p, margin))
            return edges->items[i];
    return NO_INDEX;
}

static Vec3 middle_of(const Model *model, const Edge *edge)
{
    return vec3_mix(model->vertices.items[edge->vertices[0]], model->vertices.items[edge->vertices[1]], 0.5);
}

// An edge is split opposite any point of the outline that is against it, so that narrow strips have rungs.
static void check_edge(Tiler *tiler, uint32_t side)
{
    Model *model = tiler->model;
    const Wrap *wrap = &tiler->wrap;
    uint32_t index = tiler->face->edges.items[side], next = wrap->sides[side].to;
    const Edge *edge = &model->edges[index];
    Vec3 middle = middle_of(model, edge);
    bool is_doubled = wrap->sides[next].to == side && edge->sag >= model->edges[tiler->face->edges.items[next]].sag;
    if (is_doubled || edge->sag > 1.05 * body_sag_at(tiler->body, middle)) {
        face_request_split(model, tiler->face, index, middle);
        return;
    }
    Vec3 half = vec3_sub(wrap->points[side].position, middle);
    double reach_sq = vec3_dot(half, half);
    for (uint32_t i = 0; i < tiler->outline_points; i++) {
        Vec3 p = wrap->points[i].position, offset = vec3_sub(p, middle);
        if (vec3_dot(offset, offset) < reach_sq && i != side && i != next && is_against(model, edge, p, 0)) {
            face_request_split(model, tiler->face, index, p);
            return;
        }
    }
}

static bool is_bare(Tiler *tiler, Vec3 p)
{
    const U32List *neighbours = &tiler->face->neighbours;
    for (size_t i = 0; i < neighbours->count; i++) {
        const Body *other = &tiler->model->bodies[neighbours->items[tiler->cover]];
        if (body_lead(tiler->body, other, joint_of(tiler->body, other), p).value <= 0)
            return false;
        tiler->cover = tiler->cover + 1 < neighbours->count ? tiler->cover + 1 : 0;
    }
    return true;
}

// Rings of points on the ball at one end, from its pole to where the side starts.
static bool add_seeds(Tiler *tiler, int end)
{
    const Body *body = tiler->body;
    double radius = body_radius_at(body, end * body->length), step = 2 * acos(1 - body->sags[end] / radius);
    double rim = acos(end ? -body->slope : body->slope), margin = SEED_MARGIN * step * radius;
    Vec3 center = vec3_step(body->start, body->axis, end * body->length), pole = vec3_scale(body->axis, end ? 1 : -1);
    Vec3 across[2] = {vec3_square_to(pole, (Vec3){1, 0, 0})};
    across[1] = vec3_cross(pole, across[0]);
    int rings = 1 + (int)(rim / (RING_SPACING * step));
    bool has_rim = end == (body->slope > 0) || body->length / body->secant > 0.5 * margin;
    for (int ring = 0; ring < rings + has_rim; ring++) {
        double width = sin(rim * ring / rings), height = cos(rim * ring / rings);
        int count = 1 + (int)(2 * PI * width / (SEED_SPACING * step));
        double phase = 2 * PI * fixed_random((uint64_t)ring * 2 + (uint64_t)end);
        double turn[2] = {cos(2 * PI / count), sin(2 * PI / count)}, x = width * cos(phase), y = width * sin(phase);
        for (int i = 0; i < count; i++) {
            Vec3 p =
                vec3_step(center, vec3_step(vec3_step(vec3_scale(pole, height), across[0], x), across[1], y), radius);
            if (is_bare(tiler, p) && edge_against(tiler, p, margin) == NO_INDEX && !add_point(tiler, p, NO_INDEX))
                return false;
            double turned = x * turn[0] - y * turn[1];
            y = x * turn[1] + y * turn[0];
            x = turned;
        }
    }
    return true;
}

static bool is_seamless(const Tiler *tiler, const Arc *arc, Vec3 p)
{
    const Body *own = tiler->body, *other = &tiler->model->bodies[arc->bodies[arc->bodies[0] == tiler->index]];
    Joint joint = joint_of(own, other);
    return joint.exists && own->colors[joint.ends[0]] == other->colors[joint.ends[1]] &&
           vec3_dot(body_normal(own, p), body_normal(other, p)) > SEAMLESS;
}

static bool is_near_a_seed(const Tiler *tiler, Vec3 p, double margin)
{
    for (size_t i = tiler->outline_points; i < tiler->wrap.point_count; i++)
        if (vec3_distance(tiler->wrap.points[i].position, p) < margin)
            return true;
    return false;
}

// Points on the side, a chord away from those of the outline.
static bool add_collars(Tiler *tiler)
{
    const Body *body = tiler->body;
    for (size_t i = 0; i < 2 * tiler->outline_points; i++) {
        Vec3 from = tiler->wrap.points[i / 2].position;
        double chord = sqrt(8 * body_sag_at(body, from) * body_radius_at(body, body_foot(body, from)));
        Vec3 p = body_project(body, vec3_step(from, body->axis, i % 2 ? chord : -chord));
        double foot = body_foot(body, p), margin = SEED_MARGIN * chord;
        if (foot > 0 && foot < body->length &&
            !is_seamless(tiler, tiler->model->edges[tiler->face->edges.items[i / 2]].arc, from) && is_bare(tiler, p) &&
            edge_against(tiler, p, margin) == NO_INDEX && !is_near_a_seed(tiler, p, margin) &&
            !add_point(tiler, p, NO_INDEX))
            return false;
    }
    return true;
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
    Vec3 p = body_project(tiler->body, under);
    uint32_t edge = edge_against(tiler, p, 0);
    if (edge != NO_INDEX) {
        face_request_split(tiler->model, tiler->face, edge, middle_of(tiler->model, &tiler->model->edges[edge]));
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
    Capsule core = body_core(tiler->body, BODY_DEPTH);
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
        size_t splits = tiler->face->split_count, count = wrap->triangle_count;
        if (deepest.distance >= 0)
            continue;
        if (!insert(tiler, deepest.position) || (splits == tiler->face->split_count && count == wrap->triangle_count))
            return false;
        i = 0;
    }
    return true;
}

// The wrap can be stuck where a long edge is too rough a picture of its arc.
static bool split_where_stuck(Tiler *tiler)
{
    const Wrap *wrap = &tiler->wrap;
    const Edge *edges = tiler->model->edges;
    uint32_t worst = NO_INDEX;
    for (size_t i = 0; i < tiler->outline_points; i++) {
        uint32_t edge = tiler->face->edges.items[i];
        if (wrap->points[i].open_sides > 0 && (worst == NO_INDEX || edges[edge].sag > edges[worst].sag))
            worst = edge;
    }
    if (worst != NO_INDEX)
        face_request_split(tiler->model, tiler->face, worst, middle_of(tiler->model, &edges[worst]));
    return worst != NO_INDEX;
}

static bool keep_tiles(Tiler *tiler)
{
    BodyFace *face = tiler->face;
    Wrap *wrap = &tiler->wrap;
    Tile *tiles = allocate_resized(face->tiles, wrap->triangle_count, sizeof *tiles);
    if (!model_allocated(tiler->model, tiles != NULL))
        return false;
    face->tiles = tiles;
    tiler->model->tile_count += wrap->triangle_count - face->tile_count;
    face->tile_count = wrap->triangle_count;
    face->box = box_empty();
    for (WrapPoint *point = wrap->points + tiler->outline_points; point < wrap->points + wrap->point_count; point++) {
        point->vertex = NEW_VERTEX + (uint32_t)face->inner.count;
        if (point->triangles > 0 && !model_allocated(tiler->model, vec3_list_append(&face->inner, point->position)))
            return false;
    }
    for (size_t i = 0; i < wrap->triangle_count; i++) {
        const WrapTriangle *triangle = &wrap->triangles[i];
        Vec3 corners[3];
        corners_of(wrap, triangle, corners);
        tiles[i] = (Tile){.body = tiler->index, .room = (float)triangle->room};
        for (int corner = 0; corner < 3; corner++)
            tiles[i].vertices[corner] = wrap->points[triangle->points[corner]].vertex;
        tile_fit_box(tiler->model, &tiles[i], corners);
    }
    face->is_stale = false;
    face->is_unchecked = true;
    return true;
}

// False if the face is troubled.
static bool tile_face(Tiler *tiler)
{
    BodyFace *face = tiler->face;
    Wrap *wrap = &tiler->wrap;
    wrap_clear(wrap);
    if (!add_outline(tiler))
        return false;
    for (uint32_t side = 0; side < tiler->outline_points; side++)
        check_edge(tiler, side);
    if (face->split_count > 0)
        return true;
    if (face->edges.count == 0 &&
        !is_bare(tiler, body_project(tiler->body, vec3_sub(tiler->body->start, tiler->body->axis)))) {
        face->is_stale = false;
        return true;
    }
    if (!add_seeds(tiler, 0) || !add_seeds(tiler, 1) || (tiler->model->has_collars && !add_collars(tiler)) ||
        (face->edges.count == 0 && (wrap->point_count < 4 || !add_slit(wrap))))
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
    Wrap wrap = {0};
    for (uint32_t i = (uint32_t)first; i < end; i++) {
        if (!model->faces[i].is_stale)
            continue;
        Tiler tiler = {model, i, &model->bodies[i], &model->faces[i], wrap, 0, 0};
        tiler.face->is_troubled = !tile_face(&tiler);
        wrap = tiler.wrap;
    }
    model_allocated(model, !wrap.is_out_of_memory);
    wrap_release(&wrap);
}

// Of the seeds that a ring round the middle would have.
static size_t count_bare_at_waist(Tiler *tiler)
{
    const Body *body = tiler->body;
    Vec3 center = vec3_step(body->start, body->axis, body->length / 2), u = vec3_square_to(body->axis, (Vec3){1, 0, 0});
    double radius = body_radius_at(body, body->length / 2);
    size_t count = (size_t)(PI / (SEED_SPACING * acos(1 - body_sag_at(body, center) / radius))), bare = 0;
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * PI * (double)i / (double)count;
        Vec3 spoke = vec3_step(vec3_scale(u, cos(angle)), vec3_cross(body->axis, u), sin(angle));
        bare += is_bare(tiler, body_project(body, vec3_step(center, spoke, radius)));
    }
    return bare;
}

bool tiling_may_fit(Model *model)
{
    Wrap wrap = {0};
    size_t points = 0;
    for (uint64_t sample = 0; sample < model->count / BODIES_PER_SAMPLE; sample++) {
        uint32_t i = (uint32_t)(fixed_random(sample) * model->count);
        Tiler tiler = {model, i, &model->bodies[i], &model->faces[i], wrap, 0, 0};
        wrap_clear(&tiler.wrap);
        if (tiler.face->is_stale && model_allocated(model, add_seeds(&tiler, 0) && add_seeds(&tiler, 1))) {
            size_t waist = count_bare_at_waist(&tiler);
            points += waist > tiler.wrap.point_count ? waist : tiler.wrap.point_count;
        }
        wrap = tiler.wrap;
    }
    wrap_release(&wrap);
    model->foreseen_tiles = LEAST_TILES_EACH * (double)points * BODIES_PER_SAMPLE;
    return !model_has_failed(model);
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
