#include "mesh/remesh/fan.h"

#define MIN_FACING 0.6  // the cosine between a face's normal and the surface's
#define MAX_OFFSET 0.75 // of the tolerance

static void start(Fan *fan, uint32_t apex)
{
    fan->swap.removed_count = fan->swap.added_count = fan->rim_count = 0;
    fan->apex = apex;
    fan->may_face_away = false;
    fan->box = box_empty();
}

static void take_face(const Patch *patch, Fan *fan, uint32_t face)
{
    fan->swap.removed[fan->swap.removed_count++] = face;
    fan->box = box_union(fan->box, patch->faces[face].box);
}

static void add_rim(const Patch *patch, Fan *fan, uint32_t corner, uint32_t steps)
{
    fan->rim[fan->rim_count][0] = patch_vertex_at(patch, corner, steps);
    fan->rim[fan->rim_count++][1] = patch_vertex_at(patch, corner, steps + 1);
}

// Takes the faces around `vertex`. Of the two that it shares with `other`, it takes one; the call for `other` takes the
// second.
static bool take_ring(const Patch *patch, Fan *fan, uint32_t vertex, uint32_t other)
{
    if (patch->vertices[vertex].fixed)
        return false;
    for (uint32_t c = patch->vertices[vertex].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c)) {
        if (patch_vertex_at(patch, c, 2) == other)
            continue;
        if (fan->rim_count == MOST_RIM)
            return false;
        take_face(patch, fan, c / 3);
        if (patch_vertex_at(patch, c, 1) != other)
            add_rim(patch, fan, c, 1);
    }
    return true;
}

bool fan_around_vertex(Patch *patch, uint32_t vertex, Fan *fan)
{
    start(fan, vertex);
    return take_ring(patch, fan, vertex, NO_INDEX) && fan->rim_count > 0 && patch_focus(patch, fan->box);
}

// The mesh stays a manifold if the rim passes no vertex twice, and has at least three (the link condition).
bool fan_around_edge(Patch *patch, uint32_t corner, Fan *fan)
{
    uint32_t a = patch_vertex_at(patch, corner, 0), b = patch_vertex_at(patch, corner, 1);
    start(fan, a);
    if (!take_ring(patch, fan, a, b) || !take_ring(patch, fan, b, a) || fan->rim_count < 3)
        return false;
    for (uint32_t i = 0; i < fan->rim_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (fan->rim[i][0] == fan->rim[j][0])
                return false;
    return true;
}

bool fan_across_edge(Patch *patch, uint32_t corner, Fan *fan)
{
    uint32_t sides[2] = {corner,
                         patch_find_edge(patch, patch_vertex_at(patch, corner, 1), patch_vertex_at(patch, corner, 0))};
    start(fan, patch->vertex_count);
    for (int i = 0; i < 2; i++) {
        if (sides[i] == NO_INDEX || !patch->faces[sides[i] / 3].own)
            return false;
        take_face(patch, fan, sides[i] / 3);
        add_rim(patch, fan, sides[i], 1);
        add_rim(patch, fan, sides[i], 2);
    }
    return patch_focus(patch, fan->box);
}

// A mesh whose vertices lie on a curved surface is all on one side of it, and loses volume. So the apex is offset from
// each of its surfaces to minimise the squared distance over its faces. For a quadric, one sample a third of the way
// across each face gives that integral.
static bool offset_to_keep_volume(const Patch *patch, const Fan *fan, const SurfaceSample *surfaces, int rank,
                                  Vec3 *apex)
{
    double sums[MOST_SMOOTH_SURFACES] = {0}, areas[MOST_SMOOTH_SURFACES] = {0}, offsets[MOST_SMOOTH_SURFACES];
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        Vec3 a = patch_position(patch, fan->rim[i][0]), b = patch_position(patch, fan->rim[i][1]);
        SurfaceSample sample = surface_error_sample(&patch->local, vec3_mix(*apex, vec3_mix(a, b, 0.5), 1.0 / 3));
        if (!(fabs(sample.distance) < 4 * sample.tolerance))
            return true; // The edit will be rejected anyway.
        int surface = 0;
        for (int other = 1; other < rank; other++)
            if (vec3_dot(sample.normal, surfaces[other].normal) > vec3_dot(sample.normal, surfaces[surface].normal))
                surface = other;
        double area = vec3_length(vec3_cross(vec3_sub(a, *apex), vec3_sub(b, *apex)));
        sums[surface] += area * sample.distance;
        areas[surface] += area;
    }
    for (int i = 0; i < rank; i++) {
        double most = surfaces[i].is_flat ? 0 : MAX_OFFSET * surfaces[i].tolerance;
        offsets[i] = areas[i] > 0 ? clamp(-1.5 * sums[i] / areas[i], -most, most) : 0;
    }
    Vec3 step;
    if (!surface_error_step(surfaces, offsets, rank, &step))
        return false;
    *apex = vec3_add(*apex, step);
    return true;
}

static bool is_beyond_a_plane(const LocalField *field, Vec3 p)
{
    for (uint32_t i = 0; i < field->shape->plane_count; i++)
        if (plane_distance(field->shape->planes[i], p) > POSITION_STEP)
            return true;
    return false;
}

static bool join_rim(const Patch *patch, Fan *fan)
{
    fan->swap.added_count = 0;
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        uint32_t a = fan->rim[i][0], b = fan->rim[i][1];
        Vec3 corners[3] = {fan->vertex.position, patch_position(patch, a), patch_position(patch, b)};
        if (a != fan->apex && b != fan->apex &&
            !swap_add(&fan->swap, (uint32_t[]){fan->apex, a, b}, corners, patch->gap))
            return false;
    }
    return true;
}

bool fan_place(const Patch *patch, Fan *fan, Vec3 start, int rank)
{
    SurfaceSample surfaces[MOST_SMOOTH_SURFACES];
    Vec3 apex = start;
    if (!surface_error_project(&patch->local, &apex, rank, surfaces) ||
        !offset_to_keep_volume(patch, fan, surfaces, rank, &apex))
        return false;
    fan->vertex = (Vertex){position_rounded(apex),    surfaces[0].normal, (float)surfaces[0].tolerance,
                           (float)surfaces[0].radius, (uint8_t)rank,      true};
    Box at = box_of_sphere(fan->vertex.position, 0);
    return box_contains(patch->bounds, at) && box_contains(patch->local.box, at) &&
           !is_beyond_a_plane(&patch->local.field, fan->vertex.position) && join_rim(patch, fan);
}

bool fan_place_at(const Patch *patch, Fan *fan, Vertex apex)
{
    fan->vertex = apex;
    return join_rim(patch, fan);
}

bool fan_place_on_rim(const Patch *patch, Fan *fan, uint32_t vertex)
{
    fan->apex = vertex;
    return fan_place_at(patch, fan, patch->vertices[vertex].vertex);
}

static SurfaceSample sample_centroid(const Patch *patch, const Facet *facet)
{
    const Vec3 *corners = facet->corners;
    return surface_error_sample(&patch->local, vec3_mix(vec3_mix(corners[0], corners[1], 0.5), corners[2], 1.0 / 3));
}

static double old_facing(const Patch *patch, const Fan *fan)
{
    double facing = 1;
    for (uint32_t i = 0; i < fan->swap.removed_count; i++) {
        Facet facet = patch_facet(patch, fan->swap.removed[i]);
        facing = min_of(facing, vec3_dot(facet.normal, sample_centroid(patch, &facet).normal));
    }
    return facing;
}

double fan_deviation(const Patch *patch, const Fan *fan, double limit)
{
    const Facet *added = fan->swap.added, *end = added + fan->swap.added_count;
    bool is_flip = fan->swap.added_count < fan->rim_count;
    double deviation = 0, facing = 1;
    for (const Facet *facet = added; facet < end && deviation <= limit; facet++) {
        SurfaceSample middle = sample_centroid(patch, facet);
        deviation = max_of(deviation, deviation_of(middle).relative);
        facing = min_of(facing, vec3_dot(facet->normal, middle.normal));
    }
    if (deviation > limit || (facing < MIN_FACING && !fan->may_face_away && facing < old_facing(patch, fan) - 1e-6))
        return INFINITY;
    for (const Facet *facet = added; facet < end && deviation <= limit; facet++)
        if (!is_flip || facet->vertices[1] == added[facet == added].vertices[2])
            deviation = max_of(
                deviation,
                surface_error_edge(&patch->local, facet->corners[0], facet->corners[1], limit).deviation.relative);
    if (deviation <= limit && !is_flip)
        deviation = max_of(deviation, deviation_of(surface_error_sample(&patch->local, fan->vertex.position)).relative);
    return deviation <= limit ? deviation : INFINITY;
}

double fan_old_deviation(Patch *patch, const Fan *fan)
{
    double deviation = 0;
    for (uint32_t i = 0; i < fan->swap.removed_count; i++)
        deviation = max_of(deviation, patch_deviation(patch, fan->swap.removed[i]).relative);
    return deviation;
}

static double excess_of(Deviation deviation)
{
    double excess = max_of(deviation.relative - EDIT_LIMIT, 0);
    return excess * excess;
}

bool fan_improves(Patch *patch, const Fan *fan)
{
    double left = 0;
    for (uint32_t i = 0; i < fan->swap.removed_count; i++)
        left += 0.75 * excess_of(patch_deviation(patch, fan->swap.removed[i]));
    for (uint32_t i = 0; i < fan->swap.added_count && left > 0; i++)
        left -= excess_of(surface_error_triangle(&patch->local, fan->swap.added[i].corners));
    return left > 0;
}

bool fan_commit(Patch *patch, const Fan *fan)
{
    if ((patch->checks_edits && !patch_allows(patch, &fan->swap)) || !patch_reserve(patch, 1))
        return false;
    if (fan->swap.added_count == fan->rim_count)
        patch_set_vertex(patch, fan->apex, fan->vertex);
    patch_apply(patch, &fan->swap);
    return true;
}
