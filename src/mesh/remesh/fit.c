#include "mesh/remesh/fit.h"

#include "mesh/remesh/fan.h"
#include "mesh/remesh/sag.h"

// Of the tolerance.
#define MOST_OFFSET 0.9
#define LEAST_MOVE 0.01

// The midpoints of the edges give the mean of a quadratic exactly.
static void find_sag(Patch *patch, uint32_t index)
{
    PatchFace *face = &patch->faces[index];
    double sum = 0;
    for (uint32_t i = 0; i < 3; i++) {
        Chord chord = chord_of(patch_vertex(patch, patch_vertex_at(patch, 3 * index, i)),
                               patch_vertex(patch, patch_vertex_at(patch, 3 * index, i + 1)), face->normal);
        Tangent tangent = {
            {(float)face->normal.x, (float)face->normal.y, (float)face->normal.z}, chord.tangents[0]->id, 0};
        double distance =
            probe_distances(&patch->cursor, vec3_mix(chord.ends[0]->position, chord.ends[1]->position, 0.5), &tangent)
                .to_alike;
        double sag = distance - 0.5 * (chord.tangents[0]->offset + chord.tangents[1]->offset);
        sum += fabs(sag) < 4 * max_of(chord.ends[0]->tolerance, chord.ends[1]->tolerance) ? sag : 0;
    }
    face->triangle.sag = (float)(sum / 3);
    face->triangle.flags |= HAS_SAG;
}

// A surface that only touches a plane must not come to stand proud of a flat base.
static void keep_within_planes(const Shape *shape, Vertex *vertex)
{
    for (const ScenePlane *plane = shape->planes; plane < shape->planes + shape->plane_count; plane++) {
        double beyond = max_of(plane_distance(*plane, vertex->position), 0);
        vertex->position = vec3_step(vertex->position, plane->normal, -beyond);
        for (Tangent *tangent = vertex->tangents; tangent < vertex->tangents + vertex->rank; tangent++)
            tangent->offset -= (float)(beyond * vec3_dot(plane->normal, tangent_normal(tangent)));
    }
}

void vertex_move(const Shape *shape, Vertex *vertex, Vec3 step)
{
    vertex->position = vec3_add(vertex->position, step);
    for (Tangent *tangent = vertex->tangents; tangent < vertex->tangents + vertex->rank; tangent++)
        tangent->offset += (float)vec3_dot(step, tangent_normal(tangent));
    keep_within_planes(shape, vertex);
}

static bool move_by(Patch *patch, Fan *fan, Vertex vertex, const double *changes, double share)
{
    Vec3 normals[MOST_SMOOTH_SURFACES], step;
    for (int i = 0; i < vertex.rank; i++)
        normals[i] = tangent_normal(&vertex.tangents[i]);
    if (!step_along_normals(normals, changes, vertex.rank, LEAST_SINE, &step))
        return false;
    // On a knife edge a small offset is a long way.
    if (share * vec3_length(step) > 3 * vertex.tolerance)
        return false;
    vertex_move(patch->cursor.octree->shape, &vertex, vec3_scale(step, share));
    Triangle before[MOST_SWAPPED];
    uint32_t count = fan->rim_count;
    for (uint32_t i = 0; i < count; i++)
        before[i] = patch->faces[fan->swap.removed[i]].triangle;
    if (!fan_fill_around(patch, fan, &vertex) || !(fan->facing > 0.2 || fan_faces_outward(patch, fan)) ||
        !fan_commit(patch, fan, CHECK_WHERE_THIN))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        Triangle *after = &patch->faces[fan->swap.removed[i]].triangle;
        after->sag = before[i].sag;
        after->flags |= before[i].flags & (HAS_SAG | IS_FITTED);
    }
    return true;
}

// The offsets do not depend on the neighbours' own, so the order makes no difference.
static void fit_vertex(Patch *patch, uint32_t index)
{
    Fan fan;
    if (!fan_around_vertex(patch, index, &fan))
        return;
    const Vertex *vertex = patch_vertex(patch, index);
    double sums[MOST_SMOOTH_SURFACES] = {0}, areas[MOST_SMOOTH_SURFACES] = {0}, changes[MOST_SMOOTH_SURFACES], most = 0;
    for (uint32_t i = 0; i < fan.rim_count; i++) {
        const PatchFace *face = &patch->faces[fan.swap.removed[i]];
        if (!(face->triangle.flags & HAS_SAG))
            find_sag(patch, fan.swap.removed[i]);
        double area = vec3_dot(vec3_cross(vec3_sub(patch_position(patch, fan.rim[i][0]), vertex->position),
                                          vec3_sub(patch_position(patch, fan.rim[i][1]), vertex->position)),
                               face->normal);
        ptrdiff_t surface = vertex_tangent_for(vertex, face->normal) - vertex->tangents;
        sums[surface] += area * face->triangle.sag;
        areas[surface] += area;
    }
    for (int i = 0; i < vertex->rank; i++) {
        double limit = vertex->flats >> i & 1 ? 0 : MOST_OFFSET * vertex->tolerance;
        changes[i] = (areas[i] > 0 ? clamp(-sums[i] / areas[i], -limit, limit) : 0) - vertex->tangents[i].offset;
        most = max_of(most, fabs(changes[i]));
    }
    if (most > LEAST_MOVE * vertex->tolerance && !move_by(patch, &fan, *vertex, changes, 1))
        move_by(patch, &fan, *vertex, changes, 0.4);
}

void fit_vertices(Patch *patch)
{
    for (uint32_t face = 0; face < patch->face_count; face++)
        if (!(patch->tried[face] & TRIED_FIT) && !(patch->faces[face].triangle.flags & IS_FITTED))
            for (int i = 0; i < 3; i++)
                patch->vertices[patch->faces[face].triangle.vertices[i]].is_unfitted = true;
    for (uint32_t index = 0; index < patch->vertex_count && !patch->failed; index++) {
        if (patch->vertices[index].is_unfitted)
            fit_vertex(patch, index);
        patch->vertices[index].is_unfitted = false;
    }
    for (uint32_t face = 0; face < patch->face_count; face++) {
        if (!(patch->tried[face] & TRIED_FIT) && patch_surrounds(patch, face))
            patch->faces[face].triangle.flags |= IS_FITTED;
        patch->tried[face] |= TRIED_FIT;
    }
}

void fit_measure(Cursor *cursor, DeviationMemo *memo, const Vertex *const corners[3], Effort effort, Triangle *triangle)
{
    Deviation deviation =
        deviation_of(cursor, memo, (Vec3[]){corners[0]->position, corners[1]->position, corners[2]->position},
                     min_of(corners[0]->cell, min_of(corners[1]->cell, corners[2]->cell)), effort);
    triangle->distance = (float)deviation.distance;
    triangle->flags |= IS_MEASURED | (deviation.relative > TOO_FAR ? IS_TOO_FAR : 0);
}
