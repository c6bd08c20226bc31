#include "mesh/remesh/refine.h"

#include "mesh/remesh/fan.h"
#include "mesh/remesh/handles.h"

#define REQUIRED_RATIO 0.9     // of new to old deviation, at most, so that edits cannot cycle
#define MIN_SPLIT_LENGTH 2.0   // the length of an edge, in tolerances
#define SPLIT_ALLOWANCE 1.5    // a split may raise the deviation by this factor, as later edits lower it
#define SHORT_EDGE 3.0         // in cells
#define OPPOSITE_COSINE (-0.7) // between the normals on the two sides of a gap
#define GRID_DEVIATION 0.5     // in cells: the deviation that marching cubes leaves in a gap
enum { MAX_SWEEPS = 6 };

static Vec3 corner_position(const Patch *patch, uint32_t corner, uint32_t steps)
{
    return patch_position(patch, patch_vertex_at(patch, corner, steps));
}

static bool is_untried(const Patch *patch, uint32_t face, unsigned tried)
{
    return patch->faces[face].alive && patch->faces[face].own && !(patch->faces[face].face.tried & tried) &&
           !patch->failed;
}

static bool is_on_crease(const Patch *patch, uint32_t vertex)
{
    return patch->vertices[vertex].vertex.rank > 1;
}

static bool flip(Patch *patch, uint32_t corner, bool fixing)
{
    Fan fan;
    if (!fan_across_edge(patch, corner, &fan))
        return false;
    uint32_t c = fan.rim[0][1], d = fan.rim[2][1];
    if (patch_find_edge(patch, c, d) != NO_INDEX || !fan_place_on_rim(patch, &fan, c))
        return false;
    double old = surface_error_edge(&patch->local, corner_position(patch, corner, 0), corner_position(patch, corner, 1),
                                    INFINITY)
                     .deviation.relative;
    bool along_crease = is_on_crease(patch, fan.rim[0][0]) && is_on_crease(patch, fan.rim[2][0]);
    if (old < (along_crease ? EDIT_LIMIT : 0.2) && !fixing)
        return false;
    double limit = REQUIRED_RATIO * (fixing ? fan_old_deviation(patch, &fan) : old);
    if (surface_error_edge(&patch->local, patch_position(patch, c), patch_position(patch, d), REQUIRED_RATIO * old)
            .deviation.relative >= REQUIRED_RATIO * old)
        return false;
    limit = max_of(limit, EDIT_LIMIT);
    return fan_deviation(patch, &fan, limit) <= limit && (!fixing || fan_improves(patch, &fan)) &&
           fan_commit(patch, &fan);
}

void refine_flips(Patch *patch)
{
    for (uint32_t corner = 0; corner < 3 * patch->face_count; corner++) {
        uint32_t a = patch_vertex_at(patch, corner, 0), b = patch_vertex_at(patch, corner, 1);
        if (a > b || !is_untried(patch, corner / 3, (uint32_t)TRIED_FLIP << corner % 3))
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
    double limit = max_of(fan_old_deviation(patch, &fan), EDIT_LIMIT);
    return fan_deviation(patch, &fan, limit) <= limit && fan_commit(patch, &fan);
}

static bool split_at(Patch *patch, Fan *fan, Vec3 start, int rank)
{
    double limit = max_of(SPLIT_ALLOWANCE * fan_old_deviation(patch, fan), EDIT_LIMIT);
    return fan_place(patch, fan, start, rank) && fan_deviation(patch, fan, limit) <= limit && fan_commit(patch, fan);
}

// Where an edge crosses a crease, from 0 to 1, or -1 if it does not.
static double find_crease(const SurfaceError *surface_error, Vec3 a, Vec3 b)
{
    SurfaceSample surfaces[MOST_SMOOTH_SURFACES];
    if (surface_error_sample_surfaces(surface_error, vec3_mix(a, b, 0.5), surfaces) < 2)
        return -1;
    double change = vec3_dot(vec3_sub(surfaces[0].normal, surfaces[1].normal), vec3_sub(b, a));
    double gap = surfaces[0].distance - surfaces[1].distance;
    return 2 * fabs(gap) < fabs(change) ? 0.5 - gap / change : -1;
}

static bool snap_to_crease(Patch *patch, uint32_t corner)
{
    uint32_t ends[2] = {patch_vertex_at(patch, corner, 0), patch_vertex_at(patch, corner, 1)};
    Vec3 a = patch_position(patch, ends[0]), b = patch_position(patch, ends[1]);
    if (is_on_crease(patch, ends[0]) || is_on_crease(patch, ends[1]))
        return false;
    double at = find_crease(&patch->local, a, b);
    if (at < 0)
        return false;
    Fan fan;
    bool done = (fabs(at - 0.5) > 0.15 && move_to_crease(patch, ends[at > 0.5], 2)) ||
                (fan_across_edge(patch, corner, &fan) && split_at(patch, &fan, vec3_mix(a, b, at), 2)) ||
                move_to_crease(patch, ends[at > 0.5], 2) || move_to_crease(patch, ends[at <= 0.5], 2);
    return done || !patch_focus(patch, patch->faces[corner / 3].box);
}

// Away from seams every edit is possible, so one that fails need not be tried again in the next round.
static bool is_clear_of_seams(const Patch *patch, uint32_t face)
{
    const uint32_t *vertices = patch->faces[face].face.vertices;
    return !patch->vertices[vertices[0]].fixed && !patch->vertices[vertices[1]].fixed &&
           !patch->vertices[vertices[2]].fixed;
}

void refine_creases(Patch *patch)
{
    for (int sweep = 0; sweep < 2; sweep++) {
        for (uint32_t face = 0; face < patch->face_count; face++) {
            if (!is_untried(patch, face, TRIED_CREASES) || !is_clear_of_seams(patch, face) ||
                !patch_focus(patch, patch->faces[face].box))
                continue;
            if (!snap_to_crease(patch, 3 * face) && !snap_to_crease(patch, 3 * face + 1) &&
                !snap_to_crease(patch, 3 * face + 2))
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
        if (fan_place(patch, &fan, old.position, old.rank) && fan_deviation(patch, &fan, 2) <= 2)
            fan_commit(patch, &fan);
    }
}

// Tries three positions: on one more surface, fitted again where it is, and a quarter of the way to `goal`.
static bool move_toward(Patch *patch, uint32_t vertex, Vec3 goal)
{
    Fan fan;
    if (!fan_around_vertex(patch, vertex, &fan))
        return false;
    Vertex old = patch->vertices[vertex].vertex;
    double limit = max_of(REQUIRED_RATIO * fan_old_deviation(patch, &fan), EDIT_LIMIT);
    const struct {
        double step;
        int rank;
    } tries[] = {{0, old.rank + 1}, {0, old.rank}, {0.25, old.rank}};
    for (size_t i = old.rank == MOST_SMOOTH_SURFACES; i < sizeof tries / sizeof *tries; i++)
        if (fan_place(patch, &fan, vec3_mix(old.position, goal, tries[i].step), tries[i].rank) &&
            fan_deviation(patch, &fan, limit) <= limit && fan_improves(patch, &fan) && fan_commit(patch, &fan))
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
    SurfaceSample here = surface_error_sample(&patch->local, start), surfaces[MOST_SMOOTH_SURFACES];
    if (length < MIN_SPLIT_LENGTH * here.tolerance)
        return false;
    double reach = 0.3 * min_of(length, here.radius) + 2 * fabs(here.distance);
    for (int rank = MOST_SMOOTH_SURFACES; rank > 0; rank--) {
        Vec3 p = start;
        if (surface_error_project(&patch->local, &p, rank, surfaces) && vec3_distance(p, start) < reach &&
            split_at(patch, &fan, p, rank))
            return true;
    }
    return false;
}

// Compares absolute distances. With relative ones, faces could drift to where the tolerance is greater.
static bool keeps_its_distance(Patch *patch, const Fan *fan)
{
    double old = 0;
    for (uint32_t i = 0; i < fan->swap.removed_count; i++)
        old = max_of(old, patch_deviation(patch, fan->swap.removed[i]).distance);
    for (uint32_t i = 0; i < fan->swap.added_count; i++)
        if (surface_error_triangle(&patch->local, fan->swap.added[i].corners).distance > max_of(old, GRID_DEVIATION))
            return false;
    return true;
}

// A last resort: collapses a short edge of the face. That also narrows a false bridge until it can be cut.
static bool collapse_face(Patch *patch, uint32_t face)
{
    for (uint32_t corner = 3 * face; corner < 3 * face + 3; corner++) {
        Fan fan;
        Vertex a = patch->vertices[patch_vertex_at(patch, corner, 0)].vertex;
        Vertex b = patch->vertices[patch_vertex_at(patch, corner, 1)].vertex;
        if (vec3_distance(a.position, b.position) > SHORT_EDGE || !fan_around_edge(patch, corner, &fan) ||
            !patch_focus(patch, fan.box))
            continue;
        double limit = fan_old_deviation(patch, &fan);
        fan.may_face_away = true;
        for (int i = 0; i < 3; i++) {
            Vertex apex = i == 2 ? b : a;
            apex.position = i == 0 ? position_rounded(vec3_mix(a.position, b.position, 0.5)) : apex.position;
            apex.rank = i == 0 ? 1 : apex.rank;
            if (fan_place_at(patch, &fan, apex) && fan_deviation(patch, &fan, limit) <= limit &&
                keeps_its_distance(patch, &fan) && fan_commit(patch, &fan))
                return true;
        }
    }
    return false;
}

// Moves the new vertex only part of the way to the surface, as a thin triangle would otherwise fold over.
static bool split_partway(Patch *patch, uint32_t corner, double at)
{
    Fan fan;
    Vec3 a = corner_position(patch, corner, 0), b = corner_position(patch, corner, 1), start = vec3_mix(a, b, at);
    if (vec3_distance(a, b) < SHORT_EDGE || !fan_across_edge(patch, corner, &fan))
        return false;
    SurfaceSample here = surface_error_sample(&patch->local, start);
    for (int parts = 2; parts <= 8; parts *= 2) {
        Vec3 p = position_rounded(vec3_step(start, here.normal, -here.distance / parts));
        Vertex apex = {p, here.normal, (float)here.tolerance, (float)here.radius, 1, true};
        if (box_contains(patch->bounds, box_of_sphere(p, 0)) && fan_place_at(patch, &fan, apex) &&
            fan_improves(patch, &fan) && fan_commit(patch, &fan))
            return true;
    }
    return false;
}

// A face that spans a gap belongs to a false bridge (see handles.h). Splitting it would make that harder to remove.
static bool spans_a_gap(const Patch *patch, uint32_t face)
{
    Vec3 normals[3];
    for (uint32_t i = 0; i < 3; i++)
        normals[i] = surface_error_sample(&patch->local, corner_position(patch, 3 * face, i)).normal;
    return min_of(min_of(vec3_dot(normals[0], normals[1]), vec3_dot(normals[1], normals[2])),
                  vec3_dot(normals[2], normals[0])) < OPPOSITE_COSINE;
}

static bool fix_face(Patch *patch, uint32_t face)
{
    if (spans_a_gap(patch, face) && (handles_cut_at(patch, face) || collapse_face(patch, face)))
        return true;
    if (!patch_focus(patch, patch->faces[face].box))
        return false;
    EdgeDeviation edges[3];
    uint32_t worst = 0;
    for (uint32_t i = 0; i < 3; i++) {
        edges[i] = surface_error_edge(&patch->local, corner_position(patch, 3 * face, i),
                                      corner_position(patch, 3 * face, i + 1), INFINITY);
        worst = edges[i].deviation.relative > edges[worst].deviation.relative ? i : worst;
    }
    uint32_t corner = 3 * face + worst;
    Vec3 goal = vec3_mix(corner_position(patch, corner, 0), corner_position(patch, corner, 1), edges[worst].at);
    uint32_t worst_vertex = NO_INDEX;
    for (uint32_t i = 0; i < 3; i++)
        if (deviation_of(surface_error_sample(&patch->local, corner_position(patch, corner, i))).relative > FACE_LIMIT)
            worst_vertex = patch_vertex_at(patch, corner, i);
    if (worst_vertex != NO_INDEX && move_toward(patch, worst_vertex, goal))
        return true;
    if ((edges[worst].deviation.relative > EDIT_LIMIT && flip(patch, corner, true)) ||
        split(patch, corner, edges[worst].at))
        return true;
    for (uint32_t i = 0; i < 3; i++)
        if (move_toward(patch, patch_vertex_at(patch, corner, i), goal))
            return true;
    for (uint32_t i = 1; i < 3; i++)
        if (edges[(worst + i) % 3].deviation.relative > 0.5 &&
            split(patch, 3 * face + (worst + i) % 3, edges[(worst + i) % 3].at))
            return true;
    return collapse_face(patch, face) || split_partway(patch, corner, edges[worst].at);
}

void refine_bad_faces(Patch *patch)
{
    for (int sweep = 0; sweep <= MAX_SWEEPS; sweep++) {
        for (uint32_t face = 0, end = patch->face_count; face < end; face++) {
            double known = patch->faces[face].face.deviation.relative;
            if (!is_untried(patch, face, TRIED_FIX) || (known >= 0 && known <= FACE_LIMIT) ||
                !patch_focus(patch, patch->faces[face].box))
                continue;
            if (patch_deviation(patch, face).relative > FACE_LIMIT && sweep < MAX_SWEEPS &&
                is_clear_of_seams(patch, face) && !fix_face(patch, face))
                patch->faces[face].face.tried |= TRIED_FIX;
        }
    }
}
