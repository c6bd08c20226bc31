// A member is a segment or a face. Most edits treat the two alike, as two or three nodes with a style.
#pragma once

#include "edit/history/history.h"

// Twice its slot, plus 1 for a face. So an IndexSet can hold both kinds.
typedef uint32_t Member;

static inline Member member_of_segment(uint32_t segment)
{
    return segment == NO_INDEX ? NO_INDEX : 2 * segment;
}

static inline Member member_of_face(uint32_t face)
{
    return face == NO_INDEX ? NO_INDEX : 2 * face + 1;
}

static inline bool member_is_face(Member member)
{
    return member % 2;
}

static inline uint32_t member_slot(Member member)
{
    return member / 2;
}

// How many nodes it has.
static inline int member_size(Member member)
{
    return member_is_face(member) ? 3 : 2;
}

// Valid until a member is added.
static inline const uint32_t *member_nodes(const Scene *scene, Member member)
{
    return member_is_face(member) ? scene->faces[member_slot(member)].nodes
                                  : scene->segments[member_slot(member)].nodes;
}

// Which of its nodes a node is. It must be one.
static inline int member_corner(const Scene *scene, Member member, uint32_t node)
{
    const uint32_t *nodes = member_nodes(scene, member);
    return nodes[0] == node ? 0 : nodes[1] == node ? 1 : 2;
}

// A node's segments, and then its faces:
//     for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node))
static inline Member member_first(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    return held->first_segment != NO_INDEX ? member_of_segment(held->first_segment) : member_of_face(held->first_face);
}

static inline Member member_next(const Scene *scene, Member member, uint32_t node)
{
    if (member_is_face(member))
        return member_of_face(scene_next_face(scene, member_slot(member), node));
    uint32_t segment = scene_next_segment(scene, member_slot(member), node);
    return segment != NO_INDEX ? member_of_segment(segment) : member_of_face(scene->nodes[node].first_face);
}

// A segment's third radius is 0.
static inline FaceStyle member_style(const Scene *scene, Member member)
{
    if (member_is_face(member))
        return scene->faces[member_slot(member)].style;
    SegmentStyle style = scene->segments[member_slot(member)].style;
    return (FaceStyle){{style.radii[0], style.radii[1], 0}, style.group, style.has_radii};
}

// Its own radius at one of its nodes, or else that node's.
static inline double member_radius_at(const Scene *scene, Member member, uint32_t node)
{
    FaceStyle style = member_style(scene, member);
    return style.has_radii ? style.radii[member_corner(scene, member, node)] : scene->nodes[node].data.style.radius;
}

static inline bool member_is_shown(const Scene *scene, Member member)
{
    return !scene->groups[member_style(scene, member).group].hidden;
}

static inline bool segment_is_shown(const Scene *scene, uint32_t segment)
{
    return member_is_shown(scene, member_of_segment(segment));
}

static inline bool face_is_shown(const Scene *scene, uint32_t face)
{
    return member_is_shown(scene, member_of_face(face));
}

// A member by value, which need not be in the scene.
typedef struct {
    int size; // 2 or 3
    uint32_t nodes[3];
    FaceStyle style;
    uint32_t keys;
} MemberData;

MemberData member_data(const Scene *scene, Member member);

// The same member with one node in place of another.
MemberData member_with_node(MemberData data, uint32_t old, uint32_t node);

// Whether its nodes are all different, and none is NO_INDEX.
bool member_is_valid(MemberData data);

// The scene's member with those nodes in any order, or NO_INDEX.
Member member_find(const Scene *scene, MemberData data);

// These work within the open step. Adding gives NO_INDEX for a member that is invalid, or is there already.
Member member_add(History *history, MemberData data);
void member_remove(History *history, Member member);
bool member_keep_style(History *history, Member member); // as history_keep_style
void member_set_style(Scene *scene, Member member, FaceStyle style);

// An edge is a pair of nodes that a segment or a face's side joins. These see only what is shown.

// The segment on an edge, or NO_INDEX.
uint32_t edge_segment(const Scene *scene, uint32_t a, uint32_t b);

// The next face that has the edge for a side, or NO_INDEX. Start with `after` as NO_INDEX.
uint32_t edge_next_face(const Scene *scene, uint32_t a, uint32_t b, uint32_t after);

// The face that has the edge for a side, if only one has; otherwise NO_INDEX.
uint32_t edge_rim_face(const Scene *scene, uint32_t a, uint32_t b);

bool edge_is_shown(const Scene *scene, uint32_t a, uint32_t b);

// The corner of a face that is not on one of its sides.
static inline uint32_t face_apex(const Face *face, uint32_t a, uint32_t b)
{
    return face->nodes[3 - face_corner_of(face, a) - face_corner_of(face, b)];
}
