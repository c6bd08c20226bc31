#include "mesh/brep/edges.h"

#include "base/allocate.h"
#include "scene/scene.h"

#define USUAL_SAG 0.9    // of the most that is allowed
#define MOST_TURN 1.0    // radians, along one edge
#define SAME_CORNER 1e-5 // of the radius

static const Knot *knots_of(const Model *model, const Arc *arc)
{
    return model->faces[arc->bodies[0]].knots + arc->first_knot;
}

static const Knot *end_knot(const Model *model, const Arc *arc, int end)
{
    return &knots_of(model, arc)[end ? arc->knot_count - 1 : 0];
}

// Gives a vertex to the end of the arc between `bodies` that meets `third` there.
static bool claim_corner(Model *model, const uint32_t bodies[2], uint32_t third, int end, uint32_t vertex)
{
    const BodyFace *face = &model->faces[bodies[0]];
    const Body *body = &model->bodies[bodies[0]];
    Arc *nearest = NULL;
    double least = SAME_CORNER * max_of(body->exact.ra, body->exact.rb);
    for (size_t i = 0; i < face->arc_count; i++) {
        Arc *arc = &face->arcs[i];
        if (arc->bodies[1] != bodies[1] || arc->thirds[end] != third || arc->corners[end] != NO_INDEX)
            continue;
        double distance = vec3_distance(end_knot(model, arc, end)->position, model->vertices.items[vertex]);
        nearest = distance < least ? arc : nearest;
        least = min_of(least, distance);
    }
    if (nearest)
        nearest->corners[end] = vertex;
    return nearest != NULL;
}

// Of the three arcs at a corner, the one between the two least bodies makes the vertex. The outline of each face comes
// in along one arc and leaves along another, which says what end of the other two is there.
static bool join_corners(Model *model, Arc *arc)
{
    for (int end = 0; end < 2; end++) {
        uint32_t third = arc->thirds[end], vertex = (uint32_t)model->vertices.count;
        if (third == NO_INDEX && end == 1)
            arc->corners[1] = arc->corners[0];
        if (third < arc->bodies[1] || arc->corners[end] != NO_INDEX)
            continue;
        if (!model_allocated(model, vec3_list_append(&model->vertices, end_knot(model, arc, end)->position)))
            return false;
        arc->corners[end] = vertex;
        if (third != NO_INDEX &&
            !(claim_corner(model, (uint32_t[]){arc->bodies[0], third}, arc->bodies[1], !end, vertex) &&
              claim_corner(model, (uint32_t[]){arc->bodies[1], third}, arc->bodies[0], end, vertex)))
            return false;
    }
    return true;
}

static bool knot_at(const Model *model, const Arc *arc, double along, Knot *knot)
{
    const Knot *from = knots_of(model, arc), *last = end_knot(model, arc, 1);
    if (along <= 0 || along >= last->along) {
        *knot = along <= 0 ? *from : *last;
        return true;
    }
    while (from[1].along < along)
        from++;
    Crease crease = crease_of(&model->bodies[arc->bodies[0]], &model->bodies[arc->bodies[1]]);
    bool found = crease_between(&crease, from, from + 1, (along - from->along) / (from[1].along - from->along), knot);
    knot->along = along;
    return found;
}

static Edge edge_between(const Model *model, const Arc *arc, const Knot ends[2], const uint32_t vertices[2])
{
    Edge edge = {arc, {vertices[0], vertices[1]}, {ends[0].along, ends[1].along}, bow_sag(bow_of(ends, ends + 1))};
    for (const Knot *knot = knots_of(model, arc); knot->along < ends[1].along; knot++)
        if (knot->along > ends[0].along)
            edge.sag = max_of(edge.sag, distanceToSegment(knot->position, ends[0].position, ends[1].position));
    return edge;
}

static void make_stale(Model *model, const Arc *arc)
{
    model->faces[arc->bodies[0]].is_stale = model->faces[arc->bodies[1]].is_stale = true;
}

static bool add_edge(Model *model, Edge edge)
{
    uint32_t index = (uint32_t)model->edge_count;
    if (!model_allocated(model, ARRAY_RESERVE(model->edges, model->edge_capacity, model->edge_count + 1) &&
                                    u32_list_append(&model->faces[edge.arc->bodies[0]].edges, &index, 1) &&
                                    u32_list_append(&model->faces[edge.arc->bodies[1]].edges, &index, 1)))
        return false;
    model->edges[model->edge_count++] = edge;
    return true;
}

// How many edges the crease needs from a knot to the next. A chord sags by its length times its turn, over 8.
static double edges_needed(const Model *model, const Arc *arc, const Knot *from)
{
    Bow bow = bow_of(from, from + 1);
    Vec3 middle = vec3_mix(from->position, from[1].position, 0.5);
    double sag = min_of(body_sag_at(&model->bodies[arc->bodies[0]], middle),
                        body_sag_at(&model->bodies[arc->bodies[1]], middle));
    double turn = vec3_distance(from->tangent, from[1].tangent);
    return max_of(sqrt(bow_sag(bow) / (USUAL_SAG * sag)), turn / MOST_TURN);
}

static bool divide_arc(Model *model, const Arc *arc)
{
    const Knot *knot = knots_of(model, arc), *last = end_knot(model, arc, 1);
    double total = 0, before = 0;
    for (const Knot *from = knot; from < last; from++)
        total += edges_needed(model, arc, from);
    int count = 1 + (int)total;
    Knot ends[2] = {*knot, *last};
    uint32_t vertices[2] = {arc->corners[0]};
    double needed = count > 1 ? edges_needed(model, arc, knot) : 0;
    for (int i = 1; i < count; i++) {
        double wanted = total * i / count;
        while (before + needed < wanted && knot + 1 < last) {
            before += needed;
            needed = edges_needed(model, arc, ++knot);
        }
        vertices[1] = (uint32_t)model->vertices.count;
        if (!knot_at(model, arc, mix(knot->along, knot[1].along, (wanted - before) / needed), &ends[1]) ||
            !model_allocated(model, vec3_list_append(&model->vertices, ends[1].position)) ||
            !add_edge(model, edge_between(model, arc, ends, vertices)))
            return false;
        ends[0] = ends[1];
        vertices[0] = vertices[1];
    }
    ends[1] = *last;
    vertices[1] = arc->corners[1];
    return add_edge(model, edge_between(model, arc, ends, vertices));
}

bool edges_make(Model *model)
{
    for (BodyFace *face = model->faces; face < model->faces + model->count && !model_has_failed(model); face++) {
        for (size_t i = 0; i < face->arc_count; i++)
            face->is_troubled |= !join_corners(model, &face->arcs[i]);
        for (size_t i = 0; i < face->arc_count && !face->is_troubled; i++) {
            const Arc *arc = &face->arcs[i];
            face->is_troubled = arc->corners[0] == NO_INDEX || arc->corners[1] == NO_INDEX || !divide_arc(model, arc);
        }
    }
    return !model_has_failed(model) && !model_is_troubled(model);
}

static bool split_edge(Model *model, Split split)
{
    Edge edge = model->edges[split.edge];
    const Vec3 *at = model->vertices.items;
    double share = clamp(segment_projection(split.near, at[edge.vertices[0]], at[edge.vertices[1]]), 1e-4, 1 - 1e-4);
    double along = mix(edge.along[0], edge.along[1], share);
    Knot knots[3];
    if (!knot_at(model, edge.arc, edge.along[0], &knots[0]) || !knot_at(model, edge.arc, along, &knots[1]) ||
        !knot_at(model, edge.arc, edge.along[1], &knots[2]))
        return false;
    for (int i = 0; i < 2; i++) {
        double ahead = vec3_dot(vec3_sub(split.near, knots[1].position), knots[1].tangent);
        along = clamp(along + ahead, mix(edge.along[0], along, 0.5), mix(along, edge.along[1], 0.5));
        if (!knot_at(model, edge.arc, along, &knots[1]))
            return false;
    }
    uint32_t vertices[3] = {edge.vertices[0], (uint32_t)model->vertices.count, edge.vertices[1]};
    model->edges[split.edge] = edge_between(model, edge.arc, knots, vertices);
    make_stale(model, edge.arc);
    return model_allocated(model, vec3_list_append(&model->vertices, knots[1].position)) &&
           add_edge(model, edge_between(model, edge.arc, knots + 1, vertices + 1));
}

bool edges_split(Model *model)
{
    uint32_t first_new = (uint32_t)model->vertices.count;
    for (BodyFace *face = model->faces; face < model->faces + model->count && !model_has_failed(model); face++) {
        for (size_t i = 0; i < face->split_count && !face->is_troubled; i++)
            if (model->edges[face->splits[i].edge].vertices[1] < first_new)
                face->is_troubled = !split_edge(model, face->splits[i]);
        face->split_count = 0;
    }
    return !model_has_failed(model) && !model_is_troubled(model);
}
