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

// What belongs to a group.
typedef struct {
    IndexSet members, lone_nodes;
} Contents;

static void release_contents(EditSession *session, Contents *contents)
{
    edit_session_release_set(session, &contents->members);
    edit_session_release_set(session, &contents->lone_nodes);
}

static bool is_lone_in(const Scene *scene, uint32_t node, uint32_t slot)
{
    return node_is_lone(&scene->nodes[node]) && scene->nodes[node].data.style.group == slot;
}

// Every member is below this, though not every number below it is a member.
static Member member_limit(const Scene *scene)
{
    return 2 * (scene->segment_slots > scene->face_slots ? scene->segment_slots : scene->face_slots);
}

static bool is_member_of(const Scene *scene, Member member, uint32_t slot)
{
    uint32_t index = member_slot(member);
    bool alive = member_is_face(member) ? index < scene->face_slots && scene->faces[index].alive
                                        : index < scene->segment_slots && scene->segments[index].alive;
    return alive && member_style(scene, member).group == slot;
}

static void gather_at_node(const EditSession *session, uint32_t node, Contents *contents)
{
    const Scene *scene = session->scene;
    bool any_selected = false;
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        any_selected |= selection_has_member(&session->selection, scene, m);
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (member_is_shown(scene, m) && (!any_selected || selection_has_member(&session->selection, scene, m)))
            index_set_add(&contents->members, m);
    if (node_is_lone(&scene->nodes[node]))
        index_set_add(&contents->lone_nodes, node);
}

static Contents selected_contents(const EditSession *session)
{
    Contents contents = {0};
    for (size_t i = 0; i < session->selection.nodes.count; i++)
        gather_at_node(session, session->selection.nodes.members[i], &contents);
    edit_session_add_twin_members(session, &contents.members);
    for (size_t i = 0, count = contents.lone_nodes.count; i < count; i++) {
        uint32_t twin = edit_session_twin(session, contents.lone_nodes.members[i]);
        if (twin != NO_INDEX && node_is_lone(&session->scene->nodes[twin]))
            index_set_add(&contents.lone_nodes, twin);
    }
    return contents;
}

static void move_contents(EditSession *session, const Contents *contents, uint16_t slot)
{
    Scene *scene = session->scene;
    for (size_t i = 0; i < contents->members.count; i++) {
        Member member = contents->members.members[i];
        FaceStyle style = member_style(scene, member);
        style.group = slot;
        if (member_keep_style(&session->history, member))
            member_set_style(scene, member, style);
    }
    for (size_t i = 0; i < contents->lone_nodes.count; i++) {
        uint32_t node = contents->lone_nodes.members[i];
        NodeData data = scene->nodes[node].data;
        data.style.group = slot;
        if (history_keep_style(&session->history, node))
            scene_set_node(scene, node, data);
    }
}

void group_edit_assign(EditSession *session, uint32_t slot)
{
    Contents contents = selected_contents(session);
    session->group = (uint16_t)slot;
    move_contents(session, &contents, session->group);
    release_contents(session, &contents);
}

static bool are_whole_group(const Scene *scene, const Contents *contents, uint32_t slot)
{
    for (Member member = 0; member < member_limit(scene); member++)
        if (is_member_of(scene, member, slot) != index_set_has(&contents->members, member))
            return false;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone_in(scene, node, slot) != index_set_has(&contents->lone_nodes, node))
            return false;
    return true;
}

bool group_edit_is_empty(const Scene *scene, uint32_t slot)
{
    return are_whole_group(scene, &(Contents){0}, slot);
}

static bool is_solid(const Scene *scene, uint32_t node)
{
    for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
        if (scene->groups[member_style(scene, m).group].op == GROUP_ADD)
            return true;
    return false;
}

// A socket extruded from a head has the head's radius at one end, and would take all of it away.
static void narrow_attached_ends(EditSession *session, Member member)
{
    Scene *scene = session->scene;
    MemberData data = member_data(scene, member);
    double least = INFINITY;
    for (int end = 0; end < data.size; end++) {
        data.style.radii[end] = member_radius_at(scene, member, data.nodes[end]);
        least = min_of(least, data.style.radii[end]);
    }
    bool narrows = false;
    for (int end = 0; end < data.size && least > 0; end++) {
        if (data.style.radii[end] > least && is_solid(scene, data.nodes[end])) {
            data.style.radii[end] = least;
            narrows = data.style.has_radii = true;
        }
    }
    if (narrows && member_keep_style(&session->history, member))
        member_set_style(scene, member, data.style);
}

void group_edit_from_selection(EditSession *session, NewGroupKind kind)
{
    static const char *const stems[] = {
        [NEW_GROUP_ALIKE] = "group", [NEW_GROUP_CUT] = "cut", [NEW_GROUP_CRISP] = "part", [NEW_GROUP_PAINT] = "paint"};
    const Scene *scene = session->scene;
    Contents contents = selected_contents(session);
    uint16_t source = edit_session_selected_group(session);
    SceneGroup settings = scene->groups[source];
    if (kind != NEW_GROUP_ALIKE) {
        // A satin cut shows the finish of whatever it carves.
        settings.finish = kind == NEW_GROUP_CUT && settings.op != GROUP_CUT ? FINISH_SATIN : settings.finish;
        settings.op = kind == NEW_GROUP_CUT ? GROUP_CUT : kind == NEW_GROUP_PAINT ? GROUP_PAINT : GROUP_ADD;
        settings.has_blend = true;
        settings.blend = settings.soft = 0;
        settings.has_color = settings.has_color && kind != NEW_GROUP_CUT;
    }
    // The first group stays, as it is the one that takes the scene's blend.
    if (kind != NEW_GROUP_ALIKE && source != scene->settings.group_order[0] &&
        are_whole_group(scene, &contents, source)) {
        session->group = source;
        group_edit_set(session, source, settings);
        group_edit_move(session, source, scene->settings.group_count - 1);
    } else {
        settings.keys = 0;
        group_edit_add(session, stems[kind], settings);
        move_contents(session, &contents, session->group);
        if (kind == NEW_GROUP_ALIKE)
            group_edit_move(session, session->group, group_edit_place(scene, source) + 1);
    }
    for (size_t i = 0; i < contents.members.count && (kind == NEW_GROUP_CUT || kind == NEW_GROUP_PAINT); i++)
        narrow_attached_ends(session, contents.members.members[i]);
    release_contents(session, &contents);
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
    for (Member member = 0; member < member_limit(scene); member++)
        if (is_member_of(scene, member, slot))
            member_remove(&session->history, member);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone_in(scene, node, slot))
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
    for (Member member = 0; member < member_limit(scene); member++)
        if (is_member_of(scene, member, slot))
            selection_add_member(&session->selection, scene, member);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone_in(scene, node, slot))
            selection_add_node(&session->selection, scene, node);
}
