// Where an end of one segment lies on the other, the other is split at that node. A new node is added only where no end
// does. An overlap needs no case of its own: splitting at its ends leaves duplicates, which are dropped.
#include "edit/repair/noding.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "edit/topology/node_along.h"
#include "geom/gap.h"

#include <float.h>

// A segment and a node that it should pass through.
typedef struct {
    uint32_t segment, node;
    double reach;
} Touch;

typedef struct {
    History *history;
    const Contact *contacts;
    NodingRules rules;
    double widest_reach;
    Touch *touches;
    size_t touch_count, touch_capacity;
    // The crossings that need a new node.
    WeldPoint *points;
    size_t *crossings; // in `contacts`
    size_t point_count, point_capacity, crossing_capacity;
} Noding;

static Vec3 position_of(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].data.position;
}

static Capsule axis_of(const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    return (Capsule){position_of(scene, ends[0]), position_of(scene, ends[1]), 0, 0};
}

static Gap gap_to_segment(const Scene *scene, Vec3 point, uint32_t segment)
{
    Capsule axis = axis_of(scene, segment);
    return gap_between(&axis, &(Capsule){point, point, 0, 0}, 0);
}

// The tolerance, and at least the error of a computed crossing.
static double reach_at(const Noding *noding, const Contact *contact)
{
    double rounding = 4 * DBL_TRUE_MIN, tolerance = noding->rules.tolerance;
    for (int side = 0; side < 2; side++) {
        Capsule axis = axis_of(noding->history->scene, contact->segments[side]);
        rounding += DBL_EPSILON * max_of(vec3_max_norm(axis.a), vec3_max_norm(axis.b)) +
                    (tolerance > 0 ? 16 * DBL_EPSILON : 2e-12) * vec3_max_norm(vec3_sub(axis.b, axis.a));
    }
    return noding->rules.growth * (tolerance + rounding);
}

static void add_touch(Noding *noding, Touch touch)
{
    if (ARRAY_RESERVE(noding->touches, noding->touch_capacity, noding->touch_count + 1))
        noding->touches[noding->touch_count++] = touch;
    else
        history_out_of_memory(noding->history);
}

static void touch_both(Noding *noding, const Contact *contact, uint32_t node, double reach)
{
    for (int side = 0; side < 2; side++)
        add_touch(noding, (Touch){contact->segments[side], node, reach});
}

// False if no end of either segment lies on the other.
static bool touch_at_ends(Noding *noding, const Contact *contact, double reach)
{
    const Scene *scene = noding->history->scene;
    bool touched = false;
    for (int i = 0; i < 4; i++) {
        uint32_t node = scene->segments[contact->segments[i / 2]].nodes[i % 2], other = contact->segments[1 - i / 2];
        if (gap_to_segment(scene, position_of(scene, node), other).gap <= reach) {
            add_touch(noding, (Touch){other, node, reach});
            touched = true;
        }
    }
    return touched;
}

static void examine_contact(Noding *noding, const Contact *contact)
{
    double reach = reach_at(noding, contact);
    noding->widest_reach = max_of(noding->widest_reach, reach);
    if (touch_at_ends(noding, contact, reach))
        return;
    Vec3 point = contact_center(contact);
    uint32_t node = noding->rules.nodes ? node_tree_nearest(noding->rules.nodes, point, reach) : NO_INDEX;
    if (node != NO_INDEX) {
        touch_both(noding, contact, node, reach);
    } else if (ARRAY_RESERVE(noding->points, noding->point_capacity, noding->point_count + 1) &&
               ARRAY_RESERVE(noding->crossings, noding->crossing_capacity, noding->point_count + 1)) {
        noding->points[noding->point_count] = (WeldPoint){point, reach};
        noding->crossings[noding->point_count++] = (size_t)(contact - noding->contacts);
    } else {
        history_out_of_memory(noding->history);
    }
}

// The node inherits from the segment that is thicker there, or on a tie from the one with a colour or a type.
static NodeData node_at_crossing(const Scene *scene, const Contact *contact, Vec3 point)
{
    NodeData sides[2];
    for (int side = 0; side < 2; side++) {
        uint32_t segment = contact->segments[side];
        double h = gap_to_segment(scene, point, segment).at[0];
        sides[side] = node_along_segment(scene, segment, h);
        sides[side].style.radius =
            mix(scene_segment_radius(scene, segment, 0), scene_segment_radius(scene, segment, 1), h);
    }
    bool second =
        sides[1].style.radius != sides[0].style.radius
            ? sides[1].style.radius > sides[0].style.radius
            : sides[1].style.has_color + sides[1].style.has_type > sides[0].style.has_color + sides[0].style.has_type;
    sides[second].position = point;
    return sides[second];
}

static void add_crossing_nodes(Noding *noding)
{
    History *history = noding->history;
    uint32_t count = (uint32_t)noding->point_count, *into = disjoint_sets_create(count);
    if (!into || !weld_points(noding->points, count, into))
        history_out_of_memory(history);
    for (uint32_t i = 0; into && i < count && !history->failed; i++) {
        // A point is only ever welded to an earlier one, whose entry is its node by then.
        const Contact *crossing = &noding->contacts[noding->crossings[i]];
        into[i] =
            into[i] != i
                ? into[into[i]]
                : history_add_node(history, node_at_crossing(history->scene, crossing, noding->points[i].position));
        touch_both(noding, crossing, into[i], noding->points[i].reach);
    }
    free(into);
}

// A split must leave two shorter segments, or the sides of a small triangle could be split at each other's corners for
// ever. Otherwise the node is close to an end, and is welded to that.
static void route_through(Rewiring *rewiring, Touch touch)
{
    const Scene *scene = rewiring->repair->scope.scene;
    const uint32_t *ends = scene->segments[touch.segment].nodes;
    Capsule axis = axis_of(scene, touch.segment);
    Vec3 point = position_of(scene, touch.node);
    double to_a = vec3_length_unflushed(vec3_sub(point, axis.a)), to_b = vec3_length_unflushed(vec3_sub(point, axis.b));
    if (min_of(to_a, to_b) <= touch.reach || max_of(to_a, to_b) >= vec3_length_unflushed(vec3_sub(axis.b, axis.a)))
        rewiring_weld(rewiring, touch.node, ends[touch.node == ends[1] || (touch.node != ends[0] && to_b < to_a)]);
    else
        rewiring_split(rewiring,
                       (SegmentSplit){touch.segment, touch.node, gap_to_segment(scene, point, touch.segment).at[0]});
}

static int compare_touches(const void *first, const void *second)
{
    const Touch *a = first, *b = second;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return a->segment != b->segment ? (a->segment < b->segment ? -1 : 1)
                                    : (a->reach < b->reach) - (a->reach > b->reach);
}

// Each pair of segments at a joint has listed its own, and a repeat would be one more anchor.
static void drop_repeated_touches(Noding *noding)
{
    Touch *touches = noding->touches;
    qsort(touches, noding->touch_count, sizeof *touches, compare_touches);
    size_t kept = 1;
    for (size_t i = 1; i < noding->touch_count; i++)
        if (touches[i].node != touches[kept - 1].node || touches[i].segment != touches[kept - 1].segment)
            touches[kept++] = touches[i];
    noding->touch_count = kept;
}

void noding_join(Repair *repair, const ContactList *contacts, NodingRules rules)
{
    History *history = repair->history;
    Noding noding = {.history = history, .contacts = contacts->items, .rules = rules};
    for (size_t i = 0; i < contacts->count && !history->failed; i++)
        examine_contact(&noding, &contacts->items[i]);
    uint32_t first_new = history->scene->node_slots;
    add_crossing_nodes(&noding);
    free(noding.points);
    free(noding.crossings);
    if (repair->drift.positions && noding.touch_count > 1)
        drop_repeated_touches(&noding);

    Rewiring rewiring;
    rewiring_start(&rewiring, repair, noding.widest_reach);
    rewiring.first_new = first_new;
    for (size_t i = 0; i < noding.touch_count && !history->failed; i++)
        route_through(&rewiring, noding.touches[i]);
    free(noding.touches);
    rewiring_finish(&rewiring);
}
