#include "io/build/members.h"

static bool is_within_limit(double value)
{
    return fabs(value) <= SCENE_MAX_VALUE;
}

bool members_add_node(Reader *reader, NodeData node)
{
    if (!is_within_limit(node.position.x) || !is_within_limit(node.position.y) || !is_within_limit(node.position.z) ||
        !is_within_limit(node.style.radius))
        return reader_fail(reader, "a coordinate or a radius is past the limit of 1e15, or is no number");
    node.id = node.id ? node.id : reader->scene->highest_id + 1;
    return scene_add_node(reader->scene, node, reader->error) != NO_INDEX ||
           reader_fail(reader, "%s", reader->error ? reader->error->text : "");
}

bool members_add(Reader *reader, Member member)
{
    Scene *scene = reader->scene;
    if (!reader_add_segment(reader, member.nodes[0], member.nodes[1], 0))
        return false;
    SegmentStyle style = {.group = member.group};
    if (member.radii[0] != scene->nodes[member.nodes[0]].data.style.radius ||
        member.radii[1] != scene->nodes[member.nodes[1]].data.style.radius)
        style = (SegmentStyle){{member.radii[0], member.radii[1]}, member.group, true};
    if (style.has_radii || style.group)
        scene_set_segment_style(scene, scene->segment_slots - 1, style);
    return true;
}

bool members_add_any(Reader *reader, Member member, Tally *repeats)
{
    if (member.nodes[0] != member.nodes[1] && !reader_are_joined(reader, member.nodes[0], member.nodes[1]))
        return members_add(reader, member);
    reader_count(reader, repeats);
    for (int end = 0; end < 2; end++) {
        Vec3 position = reader->scene->nodes[member.nodes[end]].data.position;
        member.nodes[end] = reader->scene->node_slots;
        if (!members_add_node(reader, (NodeData){.position = position, .style.radius = member.radii[end]}))
            return false;
    }
    return members_add(reader, member);
}

void members_warn_of_repeats(Reader *reader, Tally repeats)
{
    if (repeats.count == 0)
        return;
    warnings_add(
        reader->warnings,
        "%s:%zu: a segment that repeats another, or joins a point to itself, gets two nodes of its own (%zu %s)",
        reader->name, repeats.first_line, repeats.count, repeats.count == 1 ? "segment" : "segments");
    reader_leave_behind(reader, "the joints of repeated segments");
}

void members_finish_radii(Scene *scene)
{
    if (scene->segments_with_radii == 0)
        return;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        SegmentStyle style = {{scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)},
                              scene->segments[s].style.group,
                              true};
        scene_set_segment_style(scene, s, style);
    }
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            data.style.radius =
                max_of(data.style.radius, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == node));
        scene_set_node(scene, node, data);
    }
}

bool members_find_group(Reader *reader, MemberGroups *groups, Span name, SceneGroup settings, uint16_t *slot)
{
    Scene *scene = reader->scene;
    uint32_t found = name_table_find(&groups->names, name_hash(name));
    if (found == NO_INDEX && groups->names.count == SCENE_MAX_GROUPS) {
        if (!groups->overflowed)
            warnings_add(reader->warnings, "%s: the groups past the limit of 2,000 are put into the last",
                         reader->name);
        reader_leave_behind(reader, "groups past the limit");
        groups->overflowed = true;
        found = SCENE_MAX_GROUPS - 1;
    }
    *slot = (uint16_t)(found != NO_INDEX ? found : groups->names.count);
    if (found != NO_INDEX)
        return true;
    if (!scene_store_text(scene, name.bytes, name.size, &settings.name) ||
        !name_table_add(&groups->names, name_hash(name)) ||
        (*slot > 0 && scene_add_group(scene, settings, NULL) == NO_INDEX))
        return reader_out_of_memory(reader);
    scene->groups[*slot] = settings; // Every scene comes with a first group.
    return true;
}
