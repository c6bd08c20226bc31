#include "edit/repair/rewire/drift.h"

#include "base/allocate.h"
#include "geom/gap.h"

enum {
    PROJECTIONS = 200,
    // So that a thick bundle of duplicates, or a busy node, takes linear time.
    MAX_ORIGINS = 1024, // that one split visits
    MAX_ANCHORS = 256,  // of a node that can still move
};
static const double SAFETY_FACTOR = 0.99; // A node is pulled a little inside its limit, so that the projections end.
static const double ROUNDING = 1e-9;      // as a share of the limit

// Returns the new start of the list.
static uint32_t add_anchor(Drift *drift, DriftAnchor anchor)
{
    if (drift->anchor_count == NO_INDEX ||
        !ARRAY_RESERVE(drift->anchors, drift->anchor_capacity, drift->anchor_count + 1)) {
        history_out_of_memory(drift->history);
        return anchor.next;
    }
    drift->anchors[drift->anchor_count] = anchor;
    return (uint32_t)drift->anchor_count++;
}

// Gives each new node an empty list. False when the step has failed.
static bool cover_new_nodes(Drift *drift)
{
    while (drift->first_anchors.count < drift->history->scene->node_slots && !drift->history->failed)
        if (!u32_list_append(&drift->first_anchors, &(uint32_t){NO_INDEX}, 1))
            history_out_of_memory(drift->history);
    return !drift->history->failed;
}

void drift_start(Drift *drift, History *history, const RepairScope *scope, double limit)
{
    const Scene *scene = history->scene;
    *drift = (Drift){history,
                     scope,
                     (1 + ROUNDING) * limit,
                     .positions = allocate_resized(NULL, scene->node_slots, sizeof(Vec3)),
                     .node_count = scene->node_slots,
                     .segment_count = scene->segment_slots};
    if (!drift->positions)
        history_out_of_memory(history);
    for (uint32_t node = 0; drift->positions && node < scene->node_slots && cover_new_nodes(drift); node++) {
        drift->positions[node] = scene->nodes[node].data.position;
        drift->first_anchors.items[node] = add_anchor(drift, (DriftAnchor){{node, node}, NO_INDEX});
    }
}

void drift_note_segment(Drift *drift, uint32_t origin)
{
    if (drift->positions && !u32_list_append(&drift->origins, &origin, 1))
        history_out_of_memory(drift->history);
}

uint32_t drift_origin(const Drift *drift, uint32_t segment)
{
    uint32_t later = segment - drift->segment_count;
    return segment >= drift->segment_count && later < drift->origins.count ? drift->origins.items[later] : segment;
}

uint32_t drift_pair_origins(Drift *drift, uint32_t a, uint32_t b)
{
    if (!drift->positions || a == b)
        return a;
    if (!u32_list_append(&drift->pairs, (uint32_t[]){a, b}, 2))
        history_out_of_memory(drift->history);
    return drift->segment_count + (uint32_t)(drift->pairs.count / 2 - 1);
}

// From the nearest point of an anchor to a position.
static Vec3 offset_from(const Drift *drift, const DriftAnchor *anchor, Vec3 position)
{
    Capsule axis = {drift->positions[anchor->ends[0]], drift->positions[anchor->ends[1]], 0, 0};
    double h = vec3_equal(axis.a, axis.b) ? 0 : gap_between(&axis, &(Capsule){position, position, 0, 0}, 0).at[0];
    return vec3_sub(position, vec3_mix(axis.a, axis.b, h));
}

static Vec3 greatest_offset(const Drift *drift, uint32_t first, Vec3 position)
{
    Vec3 greatest = {0, 0, 0};
    double most = 0;
    for (uint32_t i = first; i != NO_INDEX; i = drift->anchors[i].next) {
        Vec3 offset = offset_from(drift, &drift->anchors[i], position);
        double distance = vec3_length_unflushed(offset);
        greatest = distance > most ? offset : greatest;
        most = max_of(most, distance);
    }
    return greatest;
}

// Looks for a point within the limit of all the anchors, by projections onto convex sets, always onto the furthest. The
// steps shrink, as in Badoiu and Clarkson's smallest enclosing ball, and so does the most that further steps can gain.
static bool pull_back(const Drift *drift, uint32_t first, Vec3 *position)
{
    double least = INFINITY;
    for (int step = 0; step < PROJECTIONS; step++) {
        Vec3 offset = greatest_offset(drift, first, *position);
        double distance = vec3_length_unflushed(offset);
        if (distance <= drift->limit)
            return true;
        least = min_of(least, distance);
        if (step * (least - drift->limit) > 2 * drift->limit)
            return false;
        *position =
            vec3_step(*position, offset, -min_of(1 - SAFETY_FACTOR * drift->limit / distance, 2.0 / (step + 3)));
    }
    return false;
}

static bool move_within_limit(Drift *drift, uint32_t node, uint32_t first)
{
    size_t count = 0;
    for (uint32_t i = first; i != NO_INDEX && count <= MAX_ANCHORS; i = drift->anchors[i].next)
        count++;
    Scene *scene = drift->history->scene;
    Vec3 position = scene->nodes[node].data.position;
    if (count > MAX_ANCHORS || scope_node_has_part(drift->scope, node, false) || !pull_back(drift, first, &position) ||
        !history_keep_position(drift->history, node))
        return false;
    scene_move_node(scene, node, position);
    drift->moves++;
    return true;
}

// Adds a list of anchors to a node's own, or refuses and leaves both as they were.
static bool take_anchors(Drift *drift, uint32_t node, uint32_t first)
{
    if (first == NO_INDEX)
        return true;
    Vec3 position = drift->history->scene->nodes[node].data.position;
    bool fits = vec3_length_unflushed(greatest_offset(drift, first, position)) <= drift->limit;
    DriftAnchor *last = &drift->anchors[first];
    while (last->next != NO_INDEX)
        last = &drift->anchors[last->next];
    last->next = drift->first_anchors.items[node];
    if (fits || move_within_limit(drift, node, first)) {
        drift->first_anchors.items[node] = first;
        return true;
    }
    last->next = NO_INDEX;
    drift->refusals++;
    return false;
}

bool drift_allows_weld(Drift *drift, uint32_t goes, uint32_t stays)
{
    if (!drift->positions || goes == stays)
        return true;
    if (!cover_new_nodes(drift) || !take_anchors(drift, stays, drift->first_anchors.items[goes]))
        return false;
    // A face may keep the node, which then answers for its own place.
    drift->first_anchors.items[goes] = goes < drift->node_count && drift->history->scene->nodes[goes].face_degree > 0
                                           ? add_anchor(drift, (DriftAnchor){{goes, goes}, NO_INDEX})
                                           : NO_INDEX;
    return true;
}

bool drift_allows_split(Drift *drift, uint32_t origin, uint32_t node)
{
    if (!drift->positions)
        return true;
    size_t anchors_before = drift->anchor_count;
    uint32_t first = NO_INDEX, waiting[MAX_ORIGINS + 1], count = 1;
    waiting[0] = origin;
    for (int seen = 0; count > 0 && seen < MAX_ORIGINS && !drift->history->failed; seen++) {
        origin = waiting[--count];
        if (origin < drift->segment_count) {
            const uint32_t *ends = drift->history->scene->segments[origin].nodes; // A removed segment keeps them.
            first = add_anchor(drift, (DriftAnchor){{ends[0], ends[1]}, first});
        } else {
            for (size_t i = 0; i < 2; i++)
                waiting[count++] = drift->pairs.items[2 * (size_t)(origin - drift->segment_count) + i];
        }
    }
    drift->refusals += count > 0;
    if (count == 0 && cover_new_nodes(drift) && take_anchors(drift, node, first))
        return true;
    drift->anchor_count = anchors_before;
    return false;
}

void drift_release(Drift *drift)
{
    free(drift->positions);
    free(drift->origins.items);
    free(drift->pairs.items);
    free(drift->first_anchors.items);
    free(drift->anchors);
    *drift = (Drift){0};
}
