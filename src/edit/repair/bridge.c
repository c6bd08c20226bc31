#include "edit/repair/bridge.h"

#include "base/allocate.h"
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
