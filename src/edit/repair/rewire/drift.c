#include "edit/repair/rewire/drift.h"

#include "base/allocate.h"
#include "geom/gap.h"

enum {
    PROJECTIONS = 200,
    MAX_ORIGINS = 256, // that one split visits, so that a thick bundle of duplicates takes linear time
};
static const double SAFETY_FACTOR = 0.99; // A node is pulled a little inside its limit, so that the projections end.

static void add_anchor(Drift *drift, History *history, DriftAnchor anchor)
{
    if (ARRAY_RESERVE(drift->anchors, drift->anchor_capacity, drift->anchor_count + 1))
        drift->anchors[drift->anchor_count++] = anchor;
    else
        history_out_of_memory(history);
}

void drift_start(Drift *drift, History *history)
{
    const Scene *scene = history->scene;
    *drift = (Drift){allocate_resized(NULL, scene->node_slots, sizeof(Vec3)), .segment_count = scene->segment_slots};
    if (!drift->positions)
        history_out_of_memory(history);
    for (uint32_t node = 0; drift->positions && node < scene->node_slots; node++) {
        drift->positions[node] = scene->nodes[node].data.position;
        if (scene->nodes[node].degree + scene->nodes[node].face_degree > 0)
            add_anchor(drift, history, (DriftAnchor){node, {node, node}});
    }
}

void drift_note_segment(Drift *drift, History *history, uint32_t origin)
{
    if (drift->positions && !u32_list_append(&drift->origins, &origin, 1))
        history_out_of_memory(history);
}

uint32_t drift_origin(const Drift *drift, uint32_t segment)
{
    uint32_t later = segment - drift->segment_count;
    return segment >= drift->segment_count && later < drift->origins.count ? drift->origins.items[later] : segment;
}

uint32_t drift_pair_origins(Drift *drift, History *history, uint32_t a, uint32_t b)
{
    if (!drift->positions || a == b)
        return a;
    if (!u32_list_append(&drift->pairs, (uint32_t[]){a, b}, 2))
        history_out_of_memory(history);
    return drift->segment_count + (uint32_t)(drift->pairs.count / 2 - 1);
}

void drift_note_split(Drift *drift, History *history, uint32_t segment, uint32_t node)
{
    U32List waiting = {0};
    uint32_t origin = drift_origin(drift, segment);
    for (int seen = 0; drift->positions && seen < MAX_ORIGINS && !history->failed; seen++) {
        if (origin < drift->segment_count) {
            const uint32_t *ends = history->scene->segments[origin].nodes; // A removed segment keeps them.
            add_anchor(drift, history, (DriftAnchor){node, {ends[0], ends[1]}});
        } else if (!u32_list_append(&waiting, &drift->pairs.items[2 * (size_t)(origin - drift->segment_count)], 2)) {
            history_out_of_memory(history);
        }
        if (waiting.count == 0)
            break;
        origin = waiting.items[--waiting.count];
    }
    free(waiting.items);
}

void drift_note_welds(Drift *drift, const uint32_t *into)
{
    for (size_t i = 0; i < drift->anchor_count; i++)
        drift->anchors[i].node = into[drift->anchors[i].node];
}

// From the nearest point of an anchor to a position.
static Vec3 offset_from(const Drift *drift, const DriftAnchor *anchor, Vec3 position)
{
    Capsule axis = {drift->positions[anchor->ends[0]], drift->positions[anchor->ends[1]], 0, 0};
    double h = vec3_equal(axis.a, axis.b) ? 0 : gap_between(&axis, &(Capsule){position, position, 0, 0}, 0).at[0];
    return vec3_sub(position, vec3_mix(axis.a, axis.b, h));
}

static Vec3 greatest_offset(const Drift *drift, const DriftAnchor *anchors, size_t count, Vec3 position)
{
    Vec3 greatest = {0, 0, 0};
    for (size_t i = 0; i < count; i++) {
        Vec3 offset = offset_from(drift, &anchors[i], position);
        greatest = vec3_length_unflushed(offset) > vec3_length_unflushed(greatest) ? offset : greatest;
    }
    return greatest;
}

// The method of projections onto convex sets, always onto the furthest. Where no point is within the limit of all the
// anchors, the steps shrink, as in Badoiu and Clarkson's smallest enclosing ball. Returns the best point that it meets.
static Vec3 pulled_back(const Drift *drift, const DriftAnchor *anchors, size_t count, Vec3 position, double limit)
{
    Vec3 best = position;
    double least = INFINITY;
    for (int step = 0; step < PROJECTIONS && least > limit; step++) {
        Vec3 offset = greatest_offset(drift, anchors, count, position);
        double distance = vec3_length_unflushed(offset);
        best = distance < least ? position : best;
        least = min_of(least, distance);
        if (distance > limit)
            position = vec3_step(position, offset, -min_of(1 - SAFETY_FACTOR * limit / distance, 2.0 / (step + 3)));
    }
    return best;
}

static int compare_anchors(const void *first, const void *second)
{
    const DriftAnchor *a = first, *b = second;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    int end = a->ends[0] == b->ends[0];
    return (a->ends[end] > b->ends[end]) - (a->ends[end] < b->ends[end]);
}

bool drift_pull_back(Drift *drift, History *history, const RepairScope *scope, double limit)
{
    Scene *scene = history->scene;
    if (history->failed || drift_greatest(drift, scene) <= limit)
        return false;
    qsort(drift->anchors, drift->anchor_count, sizeof *drift->anchors, compare_anchors);
    bool moved = false;
    for (size_t first = 0, end = 0; first < drift->anchor_count; first = end) {
        uint32_t node = drift->anchors[first].node;
        while (end < drift->anchor_count && drift->anchors[end].node == node)
            end++;
        if (!scene->nodes[node].alive || scope_node_has_part(scope, node, false))
            continue;
        Vec3 position = scene->nodes[node].data.position;
        Vec3 better = pulled_back(drift, &drift->anchors[first], end - first, position, limit);
        if (!vec3_equal(better, position) && history_keep_position(history, node)) {
            scene_move_node(scene, node, better);
            moved = true;
        }
    }
    return moved;
}

double drift_greatest(const Drift *drift, const Scene *scene)
{
    double greatest = 0;
    for (size_t i = 0; i < drift->anchor_count; i++) {
        const Node *node = &scene->nodes[drift->anchors[i].node];
        if (node->alive)
            greatest =
                max_of(greatest, vec3_length_unflushed(offset_from(drift, &drift->anchors[i], node->data.position)));
    }
    return greatest;
}

void drift_release(Drift *drift)
{
    free(drift->positions);
    free(drift->origins.items);
    free(drift->pairs.items);
    free(drift->anchors);
    *drift = (Drift){0};
}
