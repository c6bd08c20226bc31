#include "edit/repair/bridge.h"

#include "base/allocate.h"
#include "base/containers/disjoint_sets.h"
#include "edit/repair/rewire/balls.h"
#include "edit/topology/node_along.h"
#include "geom/gap.h"

// One end of a bridge: the node that is at a point of a segment, or is put there.
typedef struct {
    SegmentSplit split;
    double radius;
    uint16_t group;
    bool is_new;
} BridgeEnd;

static BridgeEnd bridge_end(History *history, uint32_t entry, Vec3 point, BridgeRules rules)
{
    ContactSide side = contact_side(history->scene, entry);
    Capsule capsule = side.capsule;
    double h = gap_between(&(Capsule){capsule.a, capsule.b, 0, 0}, &(Capsule){point, point, 0, 0}, 0).at[0];
    double radius = mix(capsule.ra, capsule.rb, h);
    if (contact_side_is_soma(entry) || h <= 0 || h >= 1 ||
        vec3_distance(point, h < 0.5 ? capsule.a : capsule.b) <= max_of(rules.tolerance, rules.radius_share * radius))
        return (BridgeEnd){{entry, side.nodes[h >= 0.5], h}, h < 0.5 ? capsule.ra : capsule.rb, side.group, false};
    uint32_t node = history_add_node(history, node_along_segment(history->scene, entry, h));
    return (BridgeEnd){{entry, node, h}, radius, side.group, true};
}

static void add_bridge(History *history, const BridgeEnd ends[2], BridgeRules rules)
{
    const Scene *scene = history->scene;
    uint32_t a = ends[0].split.node, b = ends[1].split.node;
    if (history->failed || a == b || scene_find_segment(scene, a, b) != NO_INDEX)
        return;
    int thinner = ends[1].radius < ends[0].radius, owner = rules.in_thicker_group ? !thinner : thinner;
    for (int end = 0; end < 2; end++) // A lone node's sphere is drawn by its bridge from here on.
        owner = node_is_lone(&scene->nodes[ends[end].split.node]) ? end : owner;
    SegmentStyle style = {.group = ends[owner].group};
    if (radii_differ(ends[0].radius, scene->nodes[a].data.style.radius) ||
        radii_differ(ends[1].radius, scene->nodes[b].data.style.radius))
        style = (SegmentStyle){{ends[0].radius, ends[1].radius}, style.group, true};
    history_add_segment(history, a, b, 0, style);
}

void bridge_contacts(Repair *repair, const Contact *contacts, size_t count, BridgeRules rules)
{
    History *history = repair->history;
    BridgeEnd *ends = allocate_zeroed(2 * count, sizeof *ends);
    if (!ends) {
        history_out_of_memory(history);
        return;
    }
    for (size_t i = 0; i < 2 * count; i++) {
        const Contact *contact = &contacts[i / 2];
        Vec3 point = contact->points[contact->kind == CONTACT_OVERLAP ? 0 : i % 2];
        ends[i] = bridge_end(history, contact->segments[i % 2], point, rules);
    }
    Rewiring rewiring;
    rewiring_start(&rewiring, repair, 0);
    for (size_t i = 0; i < 2 * count; i++)
        if (ends[i].is_new)
            rewiring_split(&rewiring, ends[i].split);
    rewiring_finish(&rewiring);
    for (size_t i = 0; i < count; i++)
        add_bridge(history, &ends[2 * i], rules);
    free(ends);
}

static double width_of(const Contact *contact)
{
    return vec3_distance(contact->points[0], contact->points[1]);
}

// An overlap has the ends of its stretch in place of closest points.
static Contact as_crossing(const Scene *scene, Contact contact)
{
    Capsule axes[2];
    for (int side = 0; side < 2; side++) {
        axes[side] = contact_side(scene, contact.segments[side]).capsule;
        axes[side].ra = axes[side].rb = 0;
    }
    Gap gap = gap_between(&axes[0], &axes[1], 0);
    for (int side = 0; side < 2; side++)
        contact.points[side] = vec3_mix(axes[side].a, axes[side].b, gap.at[side]);
    contact.kind = CONTACT_CROSS;
    return contact;
}

static int compare_widths(const void *first, const void *second)
{
    const Contact *a = first, *b = second;
    if (width_of(a) != width_of(b))
        return width_of(a) < width_of(b) ? -1 : 1;
    int side = a->segments[0] == b->segments[0];
    return (a->segments[side] > b->segments[side]) - (a->segments[side] < b->segments[side]);
}

// The end of one side of a contact that is within `reach` of it, or NO_INDEX.
static uint32_t end_near(const Scene *scene, const Contact *contact, int side, double reach)
{
    ContactSide own = contact_side(scene, contact->segments[side]);
    double to_a = vec3_distance(contact->points[side], own.capsule.a);
    double to_b = vec3_distance(contact->points[side], own.capsule.b);
    return min_of(to_a, to_b) <= reach ? own.nodes[to_b < to_a] : NO_INDEX;
}

// Kruskal's algorithm, over the nodes that the contacts are near. Short segments have joined some already.
size_t bridge_near_misses(Repair *repair, ContactList *contacts, double reach, double rounding)
{
    const Scene *scene = repair->history->scene;
    const double nearby = 3 * reach;
    uint32_t *joints = disjoint_sets_create(scene->node_slots);
    if (!joints) {
        history_out_of_memory(repair->history);
        return 0;
    }
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const uint32_t *ends = scene->segments[s].nodes;
        if (segment_is_solid(scene, s) &&
            vec3_distance(scene->nodes[ends[0]].data.position, scene->nodes[ends[1]].data.position) <= nearby)
            joints[disjoint_sets_find(joints, ends[0])] = disjoint_sets_find(joints, ends[1]);
    }
    for (size_t i = 0; i < contacts->count; i++)
        contacts->items[i] = as_crossing(scene, contacts->items[i]);
    if (contacts->count > 1)
        qsort(contacts->items, contacts->count, sizeof(Contact), compare_widths);
    size_t count = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        Contact contact = contacts->items[i];
        uint32_t a = end_near(scene, &contact, 0, nearby), b = end_near(scene, &contact, 1, nearby);
        bool is_at_ends = a != NO_INDEX && b != NO_INDEX;
        if (is_at_ends && disjoint_sets_find(joints, a) == disjoint_sets_find(joints, b))
            continue;
        if (is_at_ends)
            joints[disjoint_sets_find(joints, a)] = disjoint_sets_find(joints, b);
        if (width_of(&contact) > rounding)
            contacts->items[count++] = contact;
    }
    free(joints);
    if (count > 0)
        bridge_contacts(repair, contacts->items, count, (BridgeRules){rounding, 0, true});
    return count;
}
