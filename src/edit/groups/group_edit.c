#include "edit/groups/group_edit.h"

#include <stdio.h>
#include <string.h>

uint32_t group_edit_place(const Scene *scene, uint32_t slot)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (scene->settings.group_order[place] == slot)
            return place;
    return NO_INDEX;
}

static bool name_is_taken(const Scene *scene, const char *name)
{
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (strcmp(scene_group_name(scene, scene->settings.group_order[place]), name) == 0)
            return true;
    return false;
}

static uint32_t store_name(EditSession *session, const char *name)
{
    uint32_t handle = 0;
    if (!scene_store_text(session->scene, name, strlen(name), &handle))
        history_out_of_memory(&session->history);
    return handle;
}

void group_edit_add(EditSession *session, const char *stem, SceneGroup settings)
{
    Message name = message_format("%s", stem);
    for (int number = 2; name_is_taken(session->scene, name.text); number++)
        name = message_format("%s %d", stem, number);
    settings.name = store_name(session, name.text);
    uint32_t slot = history_add_group(&session->history, settings);
    if (slot != NO_INDEX)
        session->group = (uint16_t)slot;
}

// What belongs to a group: segments, and nodes that have none.
typedef struct {
    IndexSet segments, lone_nodes;
} Members;

static void release_members(EditSession *session, Members *members)
{
    edit_session_release_set(session, &members->segments);
    edit_session_release_set(session, &members->lone_nodes);
}

static bool is_lone_member(const Scene *scene, uint32_t node, uint32_t slot)
{
    return node_is_lone(&scene->nodes[node]) && scene->nodes[node].data.style.group == slot;
}

static bool is_member(const Scene *scene, uint32_t segment, uint32_t slot)
{
    return scene->segments[segment].alive && scene->segments[segment].style.group == slot;
}

static void gather_at_node(const EditSession *session, uint32_t node, Members *members)
{
    const Scene *scene = session->scene;
    bool any_selected = false;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        any_selected |= selection_has_segment(&session->selection, scene, s);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (segment_is_shown(scene, s) && (!any_selected || selection_has_segment(&session->selection, scene, s)))
            index_set_add(&members->segments, s);
    if (node_is_lone(&scene->nodes[node]))
        index_set_add(&members->lone_nodes, node);
}

static Members selected_members(const EditSession *session)
{
    Members members = {0};
    for (size_t i = 0; i < session->selection.nodes.count; i++)
        gather_at_node(session, session->selection.nodes.members[i], &members);
    edit_session_add_twin_segments(session, &members.segments);
    for (size_t i = 0, count = members.lone_nodes.count; i < count; i++) {
        uint32_t twin = edit_session_twin(session, members.lone_nodes.members[i]);
        if (twin != NO_INDEX && node_is_lone(&session->scene->nodes[twin]))
            index_set_add(&members.lone_nodes, twin);
    }
    return members;
}

static void move_members(EditSession *session, const Members *members, uint16_t slot)
{
    Scene *scene = session->scene;
    for (size_t i = 0; i < members->segments.count; i++) {
        uint32_t segment = members->segments.members[i];
        SegmentStyle style = scene->segments[segment].style;
        style.group = slot;
        if (history_keep_segment_style(&session->history, segment))
            scene_set_segment_style(scene, segment, style);
    }
    for (size_t i = 0; i < members->lone_nodes.count; i++) {
        uint32_t node = members->lone_nodes.members[i];
        NodeData data = scene->nodes[node].data;
        data.style.group = slot;
        if (history_keep_style(&session->history, node))
            scene_set_node(scene, node, data);
    }
}

void group_edit_assign(EditSession *session, uint32_t slot)
{
    Members members = selected_members(session);
    session->group = (uint16_t)slot;
    move_members(session, &members, session->group);
    release_members(session, &members);
}

static bool are_whole_group(const Scene *scene, const Members *members, uint32_t slot)
{
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (is_member(scene, segment, slot) != index_set_has(&members->segments, segment))
            return false;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone_member(scene, node, slot) != index_set_has(&members->lone_nodes, node))
            return false;
    return true;
}

static bool is_solid(const Scene *scene, uint32_t node)
{
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        if (scene->groups[scene->segments[s].style.group].op == GROUP_ADD)
            return true;
    return false;
}

// A socket extruded from a head has the head's radius at one end, and would take all of it away.
static void narrow_attached_ends(EditSession *session, const IndexSet *cuts)
{
    Scene *scene = session->scene;
    for (size_t i = 0; i < cuts->count; i++) {
        uint32_t segment = cuts->members[i];
        int thick = scene_segment_radius(scene, segment, 1) > scene_segment_radius(scene, segment, 0);
        double radius = scene_segment_radius(scene, segment, !thick);
        if (radius > 0 && radius < scene_segment_radius(scene, segment, thick) &&
            is_solid(scene, scene->segments[segment].nodes[thick]) &&
            history_keep_segment_style(&session->history, segment))
            scene_set_segment_style(scene, segment, (SegmentStyle){{radius, radius}, session->group, true});
    }
}

void group_edit_from_selection(EditSession *session, NewGroupKind kind)
{
    static const char *const stems[] = {
        [NEW_GROUP_ALIKE] = "group", [NEW_GROUP_CUT] = "cut", [NEW_GROUP_CRISP] = "part"};
    const Scene *scene = session->scene;
    Members members = selected_members(session);
    uint16_t source = edit_session_selected_group(session);
    SceneGroup settings = scene->groups[source];
    if (kind != NEW_GROUP_ALIKE) {
        settings.op = kind == NEW_GROUP_CUT ? GROUP_CUT : GROUP_ADD;
        settings.has_blend = true;
        settings.blend = settings.soft = 0;
        settings.has_color = settings.has_color && settings.op != GROUP_CUT;
    }
    // The first group stays, as it is the one that takes the scene's blend.
    if (kind != NEW_GROUP_ALIKE && source != scene->settings.group_order[0] &&
        are_whole_group(scene, &members, source)) {
        session->group = source;
        group_edit_set(session, source, settings);
        group_edit_move(session, source, scene->settings.group_count - 1);
    } else {
        settings.keys = 0;
        group_edit_add(session, stems[kind], settings);
        move_members(session, &members, session->group);
        if (kind == NEW_GROUP_ALIKE)
            group_edit_move(session, session->group, group_edit_place(scene, source) + 1);
    }
    if (kind == NEW_GROUP_CUT)
        narrow_attached_ends(session, &members.segments);
    release_members(session, &members);
}

bool group_edit_rename(EditSession *session, uint32_t slot, const char *name)
{
    if (strcmp(name, scene_group_name(session->scene, slot)) == 0)
        return true;
    if (!name[0] || name_is_taken(session->scene, name))
        return false;
    SceneGroup settings = session->scene->groups[slot];
    settings.name = store_name(session, name);
    group_edit_set(session, slot, settings);
    return true;
}

void group_edit_set(EditSession *session, uint32_t slot, SceneGroup settings)
{
    if (history_keep_settings(&session->history))
        session->scene->groups[slot] = settings;
}

void group_edit_move(EditSession *session, uint32_t slot, uint32_t place)
{
    if (!history_keep_settings(&session->history))
        return;
    uint16_t *order = session->scene->settings.group_order;
    uint32_t at = group_edit_place(session->scene, slot);
    for (; at < place; at++)
        order[at] = order[at + 1];
    for (; at > place; at--)
        order[at] = order[at - 1];
    order[at] = (uint16_t)slot;
}

void group_edit_delete(EditSession *session, uint32_t slot)
{
    Scene *scene = session->scene;
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (is_member(scene, segment, slot))
            history_remove_segment(&session->history, segment);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone_member(scene, node, slot))
            history_remove_node(&session->history, node);
    group_edit_move(session, slot, scene->settings.group_count - 1);
    if (!session->history.failed && scene->settings.group_count > 1)
        scene->settings.group_count--;
    selection_clear(&session->selection);
}

void group_edit_select(EditSession *session, uint32_t slot)
{
    const Scene *scene = session->scene;
    session->group = (uint16_t)slot;
    selection_clear(&session->selection);
    if (scene->groups[slot].hidden)
        return;
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (is_member(scene, segment, slot))
            selection_add_segment(&session->selection, scene, segment);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone_member(scene, node, slot))
            selection_add_node(&session->selection, scene, node);
}
