#include "edit/topology/excerpt.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "edit/pose/node_map.h"
#include "scene/group_names.h"
#include "scene/measure.h"

#include <string.h>

// Turns a handle of one scene's text into a handle of another's.
static bool carry_text(Scene *to, const Scene *from, uint32_t *handle)
{
    const char *text = scene_text(from, *handle);
    return *handle == 0 || scene_store_text(to, text, strlen(text), handle);
}

static bool gather_nodes(const EditSession *session, NodeMap *nodes)
{
    const Scene *scene = session->scene;
    bool ok = true;
    for (size_t i = 0; ok && i < session->selection.nodes.count; i++) {
        uint32_t node = session->selection.nodes.members[i];
        ok = node_map_add(nodes, node);
        for (uint32_t s = scene->nodes[node].first_segment; ok && s != NO_INDEX; s = scene_next_segment(scene, s, node))
            ok = !scene_is_folded(scene, scene_other_end(scene, s, node)) ||
                 node_map_add(nodes, scene_other_end(scene, s, node));
    }
    return ok;
}

static bool take_segments_from(const EditSession *session, const NodeMap *nodes, uint32_t number, Scene *excerpt)
{
    const Scene *scene = session->scene;
    uint32_t node = nodes->nodes[number];
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        Segment segment = scene->segments[s];
        uint32_t child = node_map_find(nodes, segment.nodes[1]);
        bool is_side = scene_is_folded(scene, segment.nodes[0]) || scene_is_folded(scene, segment.nodes[1]);
        if (child == number || child == NO_INDEX || !(is_side || selection_has_segment(&session->selection, scene, s)))
            continue;
        if (!carry_text(excerpt, scene, &segment.keys) ||
            scene_add_segment(excerpt, number, child, segment.keys, NULL) == NO_INDEX)
            return false;
        scene_set_segment_style(excerpt, excerpt->segment_slots - 1, segment.style);
    }
    return true;
}

// The groups keep their slots, and only those in use stay in the order.
static bool keep_used_groups(const Scene *scene, Scene *excerpt)
{
    bool *used = allocate_zeroed(scene->group_slots, sizeof *used), ok = used;
    for (uint32_t s = 0; ok && s < excerpt->segment_slots; s++)
        used[excerpt->segments[s].style.group] = true;
    for (uint32_t node = 0; ok && node < excerpt->node_slots; node++)
        used[excerpt->nodes[node].data.style.group] |= excerpt->nodes[node].degree == 0;
    excerpt->settings.group_count = 0;
    for (uint32_t place = 0; ok && place < scene->settings.group_count; place++) {
        uint16_t slot = scene->settings.group_order[place];
        if (!used[slot])
            continue;
        excerpt->settings.group_order[excerpt->settings.group_count++] = slot;
        excerpt->groups[slot] = scene->groups[slot];
        ok = carry_text(excerpt, scene, &excerpt->groups[slot].name) &&
             carry_text(excerpt, scene, &excerpt->groups[slot].keys);
    }
    free(used);
    return ok;
}

Scene *excerpt_take(const EditSession *session)
{
    const Scene *scene = session->scene;
    Scene *excerpt = scene_create();
    NodeMap nodes = {0};
    bool ok = excerpt && gather_nodes(session, &nodes) &&
              ARRAY_RESERVE(excerpt->groups, excerpt->group_capacity, scene->group_slots);
    if (ok) {
        memset(excerpt->groups, 0, scene->group_slots * sizeof *excerpt->groups);
        excerpt->group_slots = scene->group_slots;
        excerpt->settings.blend = scene->settings.blend;
        excerpt->settings.z_up = scene->settings.z_up;
    }
    for (size_t i = 0; ok && i < nodes.count; i++) {
        NodeData data = scene->nodes[nodes.nodes[i]].data;
        data.style.group = edit_session_style_at(session, nodes.nodes[i]).group;
        ok = carry_text(excerpt, scene, &data.style.keys) && scene_add_node(excerpt, data, NULL) != NO_INDEX;
    }
    for (uint32_t i = 0; ok && i < nodes.count; i++)
        ok = take_segments_from(session, &nodes, i, excerpt);
    ok = ok && keep_used_groups(scene, excerpt);
    node_map_release(&nodes);
    if (!ok)
        scene_destroy(excerpt);
    return ok ? excerpt : NULL;
}

static void carry_or_fail(EditSession *session, const Scene *excerpt, uint32_t *handle)
{
    if (!carry_text(session->scene, excerpt, handle))
        history_out_of_memory(&session->history);
}

static uint16_t adopt_group(EditSession *session, const Scene *excerpt, uint32_t slot)
{
    SceneGroup group = excerpt->groups[slot];
    uint32_t namesake = group_find(session->scene, scene_group_name(excerpt, slot));
    if (namesake != NO_INDEX && session->scene->groups[namesake].cut == group.cut)
        return (uint16_t)namesake;
    group.blend = scene_group_blend(excerpt, slot);
    group.has_blend |= group.blend != session->scene->settings.blend;
    carry_or_fail(session, excerpt, &group.keys);
    group_edit_add(session, scene_group_name(excerpt, slot), group);
    return session->group;
}

typedef struct {
    const Scene *excerpt;
    uint16_t *group_of; // by the excerpt's slot
    uint32_t *node_of;
    Vec3 shift;
    double default_radius;
} Insertion;

// The mirror image comes second, and shares the nodes that lie on the plane.
static void insert(EditSession *session, const Insertion *insertion, bool mirrored)
{
    const Scene *excerpt = insertion->excerpt;
    uint32_t *node_of = insertion->node_of;
    for (uint32_t node = 0; node < excerpt->node_slots; node++) {
        NodeData data = excerpt->nodes[node].data;
        data.position = scene_within_limits(vec3_add(data.position, insertion->shift));
        if (mirrored && data.position.x == 0)
            continue;
        data.position = mirrored ? mirror_point(data.position) : data.position;
        data.style.group = insertion->group_of[data.style.group];
        data.style.radius += insertion->default_radius;
        carry_or_fail(session, excerpt, &data.style.keys);
        node_of[node] = history_add_node(&session->history, data);
    }
    for (uint32_t s = 0; s < excerpt->segment_slots && !session->history.failed; s++) {
        Segment segment = excerpt->segments[s];
        uint32_t parent = node_of[segment.nodes[0]], child = node_of[segment.nodes[1]];
        if (mirrored && scene_find_segment(session->scene, parent, child) != NO_INDEX)
            continue;
        segment.style.group = insertion->group_of[segment.style.group];
        carry_or_fail(session, excerpt, &segment.keys);
        history_add_segment(&session->history, parent, child, segment.keys, segment.style);
    }
}

void excerpt_insert(EditSession *session, const Scene *excerpt, Vec3 shift)
{
    Scene *scene = session->scene;
    Insertion insertion = {excerpt, allocate_zeroed(excerpt->group_slots, sizeof(uint16_t)),
                           allocate_zeroed(excerpt->node_slots, sizeof(uint32_t)), shift, 0};
    if (insertion.group_of && insertion.node_of) {
        // Whichever of the two has no radii would otherwise vanish beside the other.
        if (scene_has_radii(excerpt))
            edit_session_adopt_default_radius(session);
        else if (scene_has_radii(scene))
            insertion.default_radius = scene_typical_radius(scene);
        if (scene->node_count == 0 && history_keep_settings(&session->history))
            scene->settings.blend = excerpt->settings.blend;
        for (const uint16_t *slot = excerpt->settings.group_order;
             slot < excerpt->settings.group_order + excerpt->settings.group_count; slot++)
            insertion.group_of[*slot] = adopt_group(session, excerpt, *slot);
        insert(session, &insertion, false);
        selection_clear(&session->selection);
        for (uint32_t node = 0; node < excerpt->node_slots && !session->history.failed; node++)
            selection_add_node(&session->selection, scene, insertion.node_of[node]);
        Box bounds = scene_bounds(excerpt);
        if (session->mirror && (bounds.low.x + shift.x >= 0 || bounds.high.x + shift.x <= 0))
            insert(session, &insertion, true);
    } else {
        history_out_of_memory(&session->history);
    }
    free(insertion.group_of);
    free(insertion.node_of);
}
