#include "edit/session/member.h"

MemberData member_data(const Scene *scene, Member member)
{
    const uint32_t *nodes = member_nodes(scene, member);
    bool is_face = member_is_face(member);
    return (MemberData){member_size(member),
                        {nodes[0], nodes[1], is_face ? nodes[2] : NO_INDEX},
                        member_style(scene, member),
                        is_face ? scene->faces[member_slot(member)].keys : scene->segments[member_slot(member)].keys};
}

MemberData member_with_node(MemberData data, uint32_t old, uint32_t node)
{
    for (int i = 0; i < data.size; i++)
        data.nodes[i] = data.nodes[i] == old ? node : data.nodes[i];
    return data;
}

bool member_is_valid(MemberData data)
{
    for (int i = 0; i < data.size; i++)
        if (data.nodes[i] == NO_INDEX || data.nodes[i] == data.nodes[(i + 1) % data.size])
            return false;
    return true;
}

Member member_find(const Scene *scene, MemberData data)
{
    if (!member_is_valid(data))
        return NO_INDEX;
    return data.size == 3 ? member_of_face(scene_find_face(scene, data.nodes))
                          : member_of_segment(scene_find_segment(scene, data.nodes[0], data.nodes[1]));
}

static SegmentStyle as_segment_style(FaceStyle style)
{
    return (SegmentStyle){{style.radii[0], style.radii[1]}, style.group, style.has_radii};
}

Member member_add(History *history, MemberData data)
{
    if (history->failed || !member_is_valid(data) || member_find(history->scene, data) != NO_INDEX)
        return NO_INDEX;
    if (data.size == 3)
        return member_of_face(history_add_face(history, data.nodes, data.keys, data.style));
    return member_of_segment(
        history_add_segment(history, data.nodes[0], data.nodes[1], data.keys, as_segment_style(data.style)));
}

void member_remove(History *history, Member member)
{
    (member_is_face(member) ? history_remove_face : history_remove_segment)(history, member_slot(member));
}

bool member_keep_style(History *history, Member member)
{
    return (member_is_face(member) ? history_keep_face_style : history_keep_segment_style)(history,
                                                                                           member_slot(member));
}

void member_set_style(Scene *scene, Member member, FaceStyle style)
{
    if (member_is_face(member))
        scene_set_face_style(scene, member_slot(member), style);
    else
        scene_set_segment_style(scene, member_slot(member), as_segment_style(style));
}

uint32_t edge_segment(const Scene *scene, uint32_t a, uint32_t b)
{
    uint32_t segment = member_is_valid((MemberData){2, .nodes = {a, b}}) ? scene_find_segment(scene, a, b) : NO_INDEX;
    return segment != NO_INDEX && segment_is_shown(scene, segment) ? segment : NO_INDEX;
}

uint32_t edge_next_face(const Scene *scene, uint32_t a, uint32_t b, uint32_t after)
{
    if (!member_is_valid((MemberData){2, .nodes = {a, b}}))
        return NO_INDEX;
    uint32_t node = scene->nodes[a].face_degree <= scene->nodes[b].face_degree ? a : b, other = node == a ? b : a;
    uint32_t face = after == NO_INDEX ? scene->nodes[node].first_face : scene_next_face(scene, after, node);
    while (face != NO_INDEX && !(face_has_node(&scene->faces[face], other) && face_is_shown(scene, face)))
        face = scene_next_face(scene, face, node);
    return face;
}

uint32_t edge_rim_face(const Scene *scene, uint32_t a, uint32_t b)
{
    uint32_t face = edge_next_face(scene, a, b, NO_INDEX);
    return face != NO_INDEX && edge_next_face(scene, a, b, face) == NO_INDEX ? face : NO_INDEX;
}

bool edge_is_shown(const Scene *scene, uint32_t a, uint32_t b)
{
    return edge_segment(scene, a, b) != NO_INDEX || edge_next_face(scene, a, b, NO_INDEX) != NO_INDEX;
}
