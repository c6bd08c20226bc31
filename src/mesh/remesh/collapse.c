#include "mesh/remesh/collapse.h"

#include "base/allocate.h"
#include "mesh/remesh/fan.h"

#define LENGTH_COST 1e-3 // so that short edges go first where the surface is flat
#define MAX_SAG 1.3      // of the tolerance
enum { MOST_RIM_AFTER = 14, MAX_PASSES = 60, COST_CLASSES = 64 };

// The curvature along an edge times its length squared. That is 0 along a tube, so tubes get long triangles. Rounding
// it to a power of two keeps neighbouring edges together in the queue.
static int cost_class(const Vertex *a, const Vertex *b)
{
    Vec3 along = vec3_sub(b->position, a->position);
    Vec3 turn = a->rank == b->rank ? vec3_sub(b->normal, a->normal) : vec3_scale((a->rank == 1 ? a : b)->normal, 2);
    double sag = a->rank > 1 && b->rank > 1 ? 0.1 * vec3_length(along) : fabs(vec3_dot(turn, along));
    int exponent;
    (void)frexp(sag + LENGTH_COST * vec3_dot(along, along), &exponent);
    return (int)clamp(exponent + 12, 0, COST_CLASSES - 1);
}

static double known_deviation(const Patch *patch, const Fan *fan)
{
    double deviation = 0;
    for (uint32_t i = 0; i < fan->swap.removed_count; i++)
        deviation = max_of(deviation, patch->faces[fan->swap.removed[i]].face.deviation.relative);
    return deviation;
}

// Estimates the sag from the normals alone, which rejects most failing collapses without sampling the field.
static bool is_sure_to_fail(const Patch *patch, const Fan *fan, const Vertex *apex)
{
    for (uint32_t i = 0; i < fan->rim_count; i++) {
        const Vertex *rim = &patch->vertices[fan->rim[i][0]].vertex;
        Vec3 along = vec3_sub(rim->position, apex->position);
        if (rim->rank == 1 && apex->rank == 1 &&
            fabs(vec3_dot(vec3_sub(rim->normal, apex->normal), along)) >
                8 * MAX_SAG * max_of(apex->tolerance, rim->tolerance))
            return true;
    }
    return false;
}

// A vertex on a crease stays on it. Faces that exceed the tolerance may be replaced by any that are much closer.
static bool collapse(Patch *patch, uint32_t corner)
{
    Fan fan;
    if (!fan_around_edge(patch, corner, &fan) || fan.rim_count > MOST_RIM_AFTER)
        return false;
    Vertex a = patch->vertices[patch_vertex_at(patch, corner, 0)].vertex, middle = a;
    Vertex b = patch->vertices[patch_vertex_at(patch, corner, 1)].vertex;
    middle.position = vec3_mix(a.position, b.position, 0.5);
    middle.normal = vec3_normalize(vec3_add(a.normal, b.normal));
    bool is_short = vec3_distance(a.position, b.position) < a.radius;
    const Vertex *apexes[] = {a.rank == b.rank ? &middle : a.rank > b.rank ? &a : &b, &a, &b};
    double old = known_deviation(patch, &fan), limit = max_of(0.7 * old, EDIT_LIMIT);
    bool focused = false;
    for (int i = 0; i < (a.rank != b.rank || (is_short && a.rank == 1) ? 1 : 3); i++) {
        if (old <= FACE_LIMIT && is_sure_to_fail(patch, &fan, apexes[i]))
            continue;
        focused = focused || patch_focus(patch, fan.box);
        if (focused && fan_place(patch, &fan, apexes[i]->position, apexes[i]->rank) &&
            fan_deviation(patch, &fan, limit) <= limit && fan_commit(patch, &fan))
            return true;
    }
    return false;
}

typedef struct {
    uint32_t ends[2];
    uint32_t next; // in its class
} Candidate;

typedef struct {
    Candidate *candidates;
    size_t count, capacity;
    uint32_t first[COST_CLASSES];
} Queue;

static bool fill_queue(const Patch *patch, Queue *queue)
{
    queue->count = 0;
    for (int i = 0; i < COST_CLASSES; i++)
        queue->first[i] = NO_INDEX;
    if (!ARRAY_RESERVE(queue->candidates, queue->capacity, 3 * (size_t)patch->face_count))
        return false;
    for (uint32_t index = 0; index < patch->face_count; index++) {
        const PatchFace *face = &patch->faces[index];
        for (uint32_t i = 0; i < 3 && face->alive; i++) {
            uint32_t a = face->face.vertices[i], b = face->face.vertices[(i + 1) % 3];
            if (a > b || face->face.tried & TRIED_COLLAPSE << i || patch->vertices[a].fixed || patch->vertices[b].fixed)
                continue;
            uint32_t *first = &queue->first[cost_class(&patch->vertices[a].vertex, &patch->vertices[b].vertex)];
            queue->candidates[queue->count] = (Candidate){{a, b}, *first};
            *first = (uint32_t)queue->count++;
        }
    }
    return true;
}

// The edge's other face is marked too, as the next patch may number its ends the other way round.
static void mark_tried(Patch *patch, uint32_t corner)
{
    uint32_t twin = patch_find_edge(patch, patch_vertex_at(patch, corner, 1), patch_vertex_at(patch, corner, 0));
    patch->faces[corner / 3].face.tried |= TRIED_COLLAPSE << corner % 3;
    patch->faces[twin / 3].face.tried |= TRIED_COLLAPSE << twin % 3;
}

// Collapses the cheapest edges that share no vertex, and stops once a quarter of the queue is out of date.
static void run_pass(Patch *patch, const Queue *queue)
{
    uint32_t edits_before = patch->edits;
    size_t stale = 0;
    for (int cost = 0; cost < COST_CLASSES && 4 * stale <= queue->count; cost++) {
        for (uint32_t i = queue->first[cost]; i != NO_INDEX; i = queue->candidates[i].next) {
            const uint32_t *ends = queue->candidates[i].ends;
            const PatchVertex *a = &patch->vertices[ends[0]], *b = &patch->vertices[ends[1]];
            uint32_t corner = a->edited > edits_before || b->edited > edits_before
                                  ? NO_INDEX
                                  : patch_find_edge(patch, ends[0], ends[1]);
            if (corner == NO_INDEX || collapse(patch, corner))
                stale++;
            else
                mark_tried(patch, corner);
        }
    }
}

void collapse_edges(Patch *patch)
{
    Queue queue = {0};
    for (int pass = 0; pass < MAX_PASSES && !patch->failed; pass++) {
        patch->failed = !fill_queue(patch, &queue);
        if (queue.count == 0)
            break;
        run_pass(patch, &queue);
    }
    free(queue.candidates);
}
