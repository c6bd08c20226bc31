#include "edit/sculpt/relax.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "edit/faces/sides.h"
#include "edit/session/drag_set.h"
#include "edit/topology/own_radius.h"

// Taubin's pair of smoothing steps, in and then out, takes out kinks without shrinking a curve.
static const double SMOOTHING[] = {0.5, -0.5};
enum { SPACING_ROUNDS = 8 };

typedef struct {
    Vec3 position;
    double radius;
} ChainPoint;

// A node's two neighbours along a chain: its only two, or else its only two that are selected. A node with no
// segment has those along the rim of its faces.
static bool neighbours_in_chain(const EditSession *session, uint32_t node, uint32_t *neighbours)
{
    const Scene *scene = session->scene;
    if (!index_set_has(&session->selection.nodes, node) || scene->nodes[node].data.style.pinned)
        return false;
    if (scene->nodes[node].degree == 0)
        return sides_rim_neighbours(scene, node, neighbours);
    int count = 0;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t other = scene_other_end(scene, s, node);
        if (!segment_is_shown(scene, s) ||
            (scene->nodes[node].degree > 2 && !index_set_has(&session->selection.nodes, other)))
            continue;
        if (count == 2)
            return false;
        neighbours[count++] = other;
    }
    return count == 2;
}

// Lists the chain through a node, with the fixed node at each end. In a ring, `start` is both of those.
static bool list_chain(const EditSession *session, uint32_t start, U32List *chain)
{
    uint32_t neighbours[2] = {0}, end = start, inner = NO_INDEX;
    while (neighbours_in_chain(session, end, neighbours) && (end != start || inner == NO_INDEX)) {
        uint32_t next = neighbours[neighbours[0] == inner];
        if (inner != NO_INDEX && neighbours[0] != inner && neighbours[1] != inner)
            break;
        inner = end;
        end = next;
    }
    chain->count = 0;
    bool ok = u32_list_append(chain, (uint32_t[]){end, inner}, 2);
    while (ok && inner != end && neighbours_in_chain(session, inner, neighbours)) {
        uint32_t before = chain->items[chain->count - 2];
        if (neighbours[0] != before && neighbours[1] != before) // A rim has run into a chain of segments.
            break;
        inner = neighbours[neighbours[0] == before];
        ok = u32_list_append(chain, &inner, 1);
    }
    return ok;
}

static void space_evenly(ChainPoint *points, ChainPoint *spare, size_t count)
{
    double length = 0, passed = 0;
    for (size_t i = 0; i < count; i++) {
        spare[i] = points[i];
        length += i > 0 ? vec3_distance(points[i - 1].position, points[i].position) : 0;
    }
    for (size_t i = 1, at = 0; i + 1 < count; i++) {
        double wanted = length * (double)i / (double)(count - 1), span;
        for (;
             span = vec3_distance(spare[at].position, spare[at + 1].position), passed + span < wanted && at + 2 < count;
             at++)
            passed += span;
        double h = span > 0 ? clamp((wanted - passed) / span, 0, 1) : 0;
        points[i] = (ChainPoint){vec3_mix(spare[at].position, spare[at + 1].position, h),
                                 mix(spare[at].radius, spare[at + 1].radius, h)};
    }
}

static void ease_kinks(ChainPoint *points, size_t count)
{
    for (size_t step = 0; step < COUNT_OF(SMOOTHING); step++) {
        Vec3 before = points[0].position;
        for (size_t i = 1; i + 1 < count; i++) {
            Vec3 own = points[i].position;
            points[i].position = vec3_mix(own, vec3_mix(before, points[i + 1].position, 0.5), SMOOTHING[step]);
            before = own;
        }
    }
}

typedef struct {
    DragSet drag_set;
    ChainPoint *wanted; // for each held node
    size_t capacity;
} Relaxed;

static bool relax_chain(Relaxed *relaxed, EditSession *session, const U32List *chain)
{
    size_t count = chain->count;
    ChainPoint *points = allocate_zeroed(2 * count, sizeof *points);
    if (!points || !ARRAY_RESERVE(relaxed->wanted, relaxed->capacity, relaxed->drag_set.count + count)) {
        free(points);
        return false;
    }
    for (size_t i = 0; i < count; i++)
        points[i] =
            (ChainPoint){edit_session_position(session, chain->items[i]), own_radius_at(session, chain->items[i])};
    space_evenly(points, points + count, count);
    ease_kinks(points, count);
    for (int round = 0; round < SPACING_ROUNDS; round++) // Each cuts corners, and so leaves the spacing a little off.
        space_evenly(points, points + count, count);
    for (size_t i = 1; i + 1 < count; i++) {
        relaxed->wanted[relaxed->drag_set.count] = points[i];
        drag_set_take(&relaxed->drag_set, session, chain->items[i], edit_session_twin(session, chain->items[i]));
    }
    free(points);
    return true;
}

bool relax_selection(EditSession *session)
{
    Relaxed relaxed = {0};
    DragSet *drag_set = &relaxed.drag_set;
    U32List chain = {0};
    IndexSet done = {0};
    for (size_t i = 0; i < session->selection.nodes.count && !session->history.failed; i++) {
        uint32_t node = session->selection.nodes.members[i], neighbours[2];
        if (index_set_has(&done, node) || !neighbours_in_chain(session, node, neighbours))
            continue;
        if (!list_chain(session, node, &chain) || !relax_chain(&relaxed, session, &chain))
            history_out_of_memory(&session->history);
        for (size_t j = 0; j < chain.count; j++)
            index_set_add(&done, chain.items[j]);
    }
    for (size_t i = 0; relaxed.wanted && i < drag_set->count; i++) {
        if (scene_has_radii(session->scene) && own_radius_uses_node(session, drag_set->held[i].node))
            drag_set_resize(drag_set, session, i, relaxed.wanted[i].radius);
    }
    for (size_t i = 0; relaxed.wanted && i < drag_set->count; i++)
        drag_set_place(drag_set, session, i, relaxed.wanted[i].position);
    bool found = drag_set->count > 0 || session->history.failed;
    drag_set_release(drag_set);
    index_set_release(&done);
    free(relaxed.wanted);
    free(chain.items);
    return found;
}
