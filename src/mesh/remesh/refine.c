#include "mesh/remesh/refine.h"

#include "mesh/remesh/fan.h"
#include "mesh/remesh/handles.h"

#define GAIN 0.9           // what an edit must at least leave of a miss, so that edits cannot go round in circles
#define LEAST_SPLIT 2.0    // the length of an edge, in tolerances
#define SPLIT_SETBACK 1.5  // a split may make things worse, on the way to making them better
#define LONGEST_SHRUNK 3.0 // in cells
#define OPPOSED (-0.7)     // the cosine between the sides of a gap
#define GRID_MISS 0.5      // in cells: what the grid itself leaves in a gap
enum { MAX_SWEEPS = 6 };

static Vec3 corner_position(const Patch *patch, uint32_t corner, uint32_t steps)
{
    return patch_position(patch, patch_vertex_at(patch, corner, steps));
}

static bool is_open(const Patch *patch, uint32_t face, unsigned tried)
{
    return patch->faces[face].alive && patch->faces[face].own && !(patch->faces[face].face.tried & tried) &&
           !patch->failed;
}

static bool is_on_crease(const Patch *patch, uint32_t vertex)
{
    return patch->vertices[vertex].vertex.rank > 1;
}

static bool flip(Patch *patch, uint32_t corner, bool mending)
{
    Fan fan;
    if (!fan_across_edge(patch, corner, &fan))
        return false;
    uint32_t c = fan.rim[0][1], d = fan.rim[2][1];
    if (patch_find_edge(patch, c, d) != NO_INDEX || !fan_place_on_rim(patch, &fan, c))
        return false;
    double old =
        surface_error_edge(&patch->near, corner_position(patch, corner, 0), corner_position(patch, corner, 1), INFINITY)
            .miss.share;
    bool along_crease = is_on_crease(patch, fan.rim[0][0]) && is_on_crease(patch, fan.rim[2][0]);
    if (old < (along_crease ? EDIT_LIMIT : 0.2) && !mending)
        return false;
    double limit = GAIN * (mending ? fan_old_miss(patch, &fan) : old);
    if (surface_error_edge(&patch->near, patch_position(patch, c), patch_position(patch, d), GAIN * old).miss.share >=
        GAIN * old)
        return false;
    limit = max_of(limit, EDIT_LIMIT);
    return fan_miss(patch, &fan, limit) <= limit && (!mending || fan_improves(patch, &fan)) && fan_commit(patch, &fan);
}

void refine_flips(Patch *patch)
{
    for (uint32_t corner = 0; corner < 3 * patch->face_count; corner++) {
        uint32_t a = patch_vertex_at(patch, corner, 0), b = patch_vertex_at(patch, corner, 1);
        if (a > b || !is_open(patch, corner / 3, (uint32_t)TRIED_FLIP << corner % 3))
            continue;
        uint32_t twin = patch_find_edge(patch, b, a);
        if (!patch->faces[twin / 3].own || flip(patch, corner, false))
            continue;
        patch->faces[corner / 3].face.tried |= TRIED_FLIP << corner % 3;
        patch->faces[twin / 3].face.tried |= TRIED_FLIP << twin % 3;
    }
}

static bool move_to_crease(Patch *patch, uint32_t vertex, int rank)
{
    Fan fan;
    if (!fan_around_vertex(patch, vertex, &fan) || !fan_place(patch, &fan, patch_position(patch, vertex), rank))
        return false;
    double limit = max_of(fan_old_miss(patch, &fan), EDIT_LIMIT);
    return fan_miss(patch, &fan, limit) <= limit && fan_commit(patch, &fan);
}

static bool split_at(Patch *patch, Fan *fan, Vec3 start, int rank)
{
    double limit = max_of(SPLIT_SETBACK * fan_old_miss(patch, fan), EDIT_LIMIT);
    return fan_place(patch, fan, start, rank) && fan_miss(patch, fan, limit) <= limit && fan_commit(patch, fan);
}

// Where an edge passes from one sheet to another, from 0 to 1, or -1 if it does not.
static double find_crease(const SurfaceError *surface_error, Vec3 a, Vec3 b)
{
    Reading surfaces[MOST_SMOOTH_SURFACES];
    if (surface_error_read_surfaces(surface_error, vec3_mix(a, b, 0.5), surfaces) < 2)
        return -1;
    double change = vec3_dot(vec3_sub(surfaces[0].normal, surfaces[1].normal), vec3_sub(b, a));
    double gap = surfaces[0].distance - surfaces[1].distance;
    return 2 * fabs(gap) < fabs(change) ? 0.5 - gap / change : -1;
}

static bool sharpen(Patch *patch, uint32_t corner)
{
    uint32_t ends[2] = {patch_vertex_at(patch, corner, 0), patch_vertex_at(patch, corner, 1)};
    Vec3 a = patch_position(patch, ends[0]), b = patch_position(patch, ends[1]);
    if (is_on_crease(patch, ends[0]) || is_on_crease(patch, ends[1]))
        return false;
    double at = find_crease(&patch->near, a, b);
    if (at < 0)
        return false;
    Fan fan;
    bool done = (fabs(at - 0.5) > 0.15 && move_to_crease(patch, ends[at > 0.5], 2)) ||
                (fan_across_edge(patch, corner, &fan) && split_at(patch, &fan, vec3_mix(a, b, at), 2)) ||
                move_to_crease(patch, ends[at > 0.5], 2) || move_to_crease(patch, ends[at <= 0.5], 2);
    return done || !patch_focus(patch, patch->faces[corner / 3].box);
}

// Whether a face can be edited in every way, so that a failure is not the seam's fault.
static bool is_free(const Patch *patch, uint32_t face)
{
    const uint32_t *vertices = patch->faces[face].face.vertices;
    return !patch->vertices[vertices[0]].fixed && !patch->vertices[vertices[1]].fixed &&
           !patch->vertices[vertices[2]].fixed;
}

void refine_creases(Patch *patch)
{
    for (int sweep = 0; sweep < 2; sweep++) {
        for (uint32_t face = 0; face < patch->face_count; face++) {
            if (!is_open(patch, face, TRIED_CREASES) || !is_free(patch, face) ||
                !patch_focus(patch, patch->faces[face].box))
                continue;
            if (!sharpen(patch, 3 * face) && !sharpen(patch, 3 * face + 1) && !sharpen(patch, 3 * face + 2))
                patch->faces[face].face.tried |= TRIED_CREASES;
        }
    }
}

void refine_fit(Patch *patch)
{
    for (uint32_t index = 0; index < patch->vertex_count; index++) {
        Fan fan;
        Vertex old = patch->vertices[index].vertex;
        if (old.fitted || !fan_around_vertex(patch, index, &fan))
            continue;
        patch->vertices[index].vertex.fitted = true;
        if (fan_place(patch, &fan, old.position, old.rank) && fan_miss(patch, &fan, 2) <= 2)
            fan_commit(patch, &fan);
    }
}

// Tries the vertex where it is, a little toward `goal`, and on one more sheet.
static bool move_toward(Patch *patch, uint32_t vertex, Vec3 goal)
{
    Fan fan;
    if (!fan_around_vertex(patch, vertex, &fan))
        return false;
    Vertex old = patch->vertices[vertex].vertex;
    double limit = max_of(GAIN * fan_old_miss(patch, &fan), EDIT_LIMIT);
    const struct {
        double step;
        int rank;
    } tries[] = {{0, old.rank + 1}, {0, old.rank}, {0.25, old.rank}};
    for (size_t i = old.rank == MOST_SMOOTH_SURFACES; i < sizeof tries / sizeof *tries; i++)
        if (fan_place(patch, &fan, vec3_mix(old.position, goal, tries[i].step), tries[i].rank) &&
            fan_miss(patch, &fan, limit) <= limit && fan_improves(patch, &fan) && fan_commit(patch, &fan))
            return true;
    return false;
}

// The new vertex goes on a corner or a crease, if there is one close by.
static bool split(Patch *patch, uint32_t corner, double at)
{
    Fan fan;
    Vec3 a = corner_position(patch, corner, 0), b = corner_position(patch, corner, 1), start = vec3_mix(a, b, at);
    double length = vec3_distance(a, b);
    if (!fan_across_edge(patch, corner, &fan))
        return false;
    Reading here = surface_error_read(&patch->near, start), surfaces[MOST_SMOOTH_SURFACES];
    if (length < LEAST_SPLIT * here.tolerance)
        return false;
    double reach = 0.3 * min_of(length, here.radius) + 2 * fabs(here.distance);
    for (int rank = MOST_SMOOTH_SURFACES; rank > 0; rank--) {
        Vec3 p = start;
        if (surface_error_settle(&patch->near, &p, rank, surfaces) && vec3_distance(p, start) < reach &&
            split_at(patch, &fan, p, rank))
            return true;
    }
    return false;
}

// A share of the tolerance is no guide here, as the faces could wander to where the tolerance is greater.
static bool strays_no_further(Patch *patch, const Fan *fan)
{
    double old = 0;
    for (uint32_t i = 0; i < fan->swap.old_count; i++)
        old = max_of(old, patch_miss(patch, fan->swap.old[i]).distance);
    for (uint32_t i = 0; i < fan->swap.made_count; i++)
        if (surface_error_triangle(&patch->near, fan->swap.made[i].corners).distance > max_of(old, GRID_MISS))
            return false;
    return true;
}

// When all else fails, takes the face away. That also narrows a false bridge, until it can be cut.
static bool shrink(Patch *patch, uint32_t face)
{
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        Fan fan;
        Vertex a = patch->vertices[patch_vertex_at(patch, corner, 0)].vertex;
        Vertex b = patch->vertices[patch_vertex_at(patch, corner, 1)].vertex;
        if (vec3_distance(a.position, b.position) > LONGEST_SHRUNK || !fan_around_edge(patch, corner, &fan) ||
            !patch_focus(patch, fan.box))
            continue;
        double limit = fan_old_miss(patch, &fan);
        fan.may_face_away = true;
        for (int i = 0; i < 3; i++) {
            Vertex hub = i == 2 ? b : a;
            hub.position = i == 0 ? position_rounded(vec3_mix(a.position, b.position, 0.5)) : hub.position;
            hub.rank = i == 0 ? 1 : hub.rank;
            if (fan_place_at(patch, &fan, hub) && fan_miss(patch, &fan, limit) <= limit &&
                strays_no_further(patch, &fan) && fan_commit(patch, &fan))
                return true;
        }
    }
    return false;
}

// A sliver would fold if its new vertex went all the way to the surface at once.
static bool split_in_place(Patch *patch, uint32_t corner, double at)
{
    Fan fan;
    Vec3 a = corner_position(patch, corner, 0), b = corner_position(patch, corner, 1), start = vec3_mix(a, b, at);
    if (vec3_distance(a, b) < LONGEST_SHRUNK || !fan_across_edge(patch, corner, &fan))
        return false;
    Reading here = surface_error_read(&patch->near, start);
    for (int parts = 2; parts <= 8; parts *= 2) {
        Vec3 p = position_rounded(vec3_step(start, here.normal, -here.distance / parts));
        Vertex hub = {p, here.normal, (float)here.tolerance, (float)here.radius, 1, true};
        if (box_contains(patch->room, box_of_sphere(p, 0)) && fan_place_at(patch, &fan, hub) &&
            fan_improves(patch, &fan) && fan_commit(patch, &fan))
            return true;
    }
    return false;
}

// A face that stands across a gap is on a false bridge or a web, and splitting it would only make that harder to undo.
static bool spans_a_gap(const Patch *patch, uint32_t face)
{
    Vec3 normals[3];
    for (uint32_t i = 0; i < 3; i++)
        normals[i] = surface_error_read(&patch->near, corner_position(patch, 3 * face, i)).normal;
    return min_of(min_of(vec3_dot(normals[0], normals[1]), vec3_dot(normals[1], normals[2])),
                  vec3_dot(normals[2], normals[0])) < OPPOSED;
}

static bool mend(Patch *patch, uint32_t face)
{
    if (spans_a_gap(patch, face) && (handles_cut_at(patch, face) || shrink(patch, face)))
        return true;
    if (!patch_focus(patch, patch->faces[face].box))
        return false;
    EdgeMiss edges[3];
    uint32_t worst = 0;
    for (uint32_t i = 0; i < 3; i++) {
        edges[i] = surface_error_edge(&patch->near, corner_position(patch, 3 * face, i),
                                      corner_position(patch, 3 * face, i + 1), INFINITY);
        worst = edges[i].miss.share > edges[worst].miss.share ? i : worst;
    }
    uint32_t corner = 3 * face + worst;
    Vec3 goal = vec3_mix(corner_position(patch, corner, 0), corner_position(patch, corner, 1), edges[worst].at);
    uint32_t stray = NO_INDEX;
    for (uint32_t i = 0; i < 3; i++)
        if (miss_of(surface_error_read(&patch->near, corner_position(patch, corner, i))).share > FACE_LIMIT)
            stray = patch_vertex_at(patch, corner, i);
    if (stray != NO_INDEX && move_toward(patch, stray, goal))
        return true;
    if ((edges[worst].miss.share > EDIT_LIMIT && flip(patch, corner, true)) || split(patch, corner, edges[worst].at))
        return true;
    for (uint32_t i = 0; i < 3; i++)
        if (move_toward(patch, patch_vertex_at(patch, corner, i), goal))
            return true;
    for (uint32_t i = 1; i < 3; i++)
        if (edges[(worst + i) % 3].miss.share > 0.5 &&
            split(patch, 3 * face + (worst + i) % 3, edges[(worst + i) % 3].at))
            return true;
    return shrink(patch, face) || split_in_place(patch, corner, edges[worst].at);
}

void refine_misses(Patch *patch)
{
    for (int sweep = 0; sweep <= MAX_SWEEPS; sweep++) {
        for (uint32_t face = 0, end = patch->face_count; face < end; face++) {
            double known = patch->faces[face].face.miss.share;
            if (!is_open(patch, face, TRIED_MENDING) || (known >= 0 && known <= FACE_LIMIT) ||
                !patch_focus(patch, patch->faces[face].box))
                continue;
            if (patch_miss(patch, face).share > FACE_LIMIT && sweep < MAX_SWEEPS && is_free(patch, face) &&
                !mend(patch, face))
                patch->faces[face].face.tried |= TRIED_MENDING;
        }
    }
}
