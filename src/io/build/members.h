// Builds a scene from members, as of a truss or a lattice: segments that carry their own radii and group.
#pragma once

#include "io/build/name_table.h"
#include "io/text/reader.h"

typedef struct {
    uint32_t nodes[2];
    double radii[2];
    uint16_t group;
} Member;

// Appends a node, with the next free id if its own is 0. reader_find_node will not find it. Fails past
// SCENE_MAX_VALUE.
bool members_add_node(Reader *reader, NodeData node);

// The nodes must differ, and not be joined yet.
bool members_add(Reader *reader, Member member);

// A member that repeats another, or joins a node to itself, gets copies of its nodes, so that it is kept and a search
// for contacts sees it. Those are counted in `repeats`.
bool members_add_any(Reader *reader, Member member, Tally *repeats);
void members_warn_of_repeats(Reader *reader, Tally repeats);

// Call this last. If the members agree at every joint, the nodes hold the radii. Otherwise each member has its own, and
// a node takes its thickest member's.
void members_finish_radii(Scene *scene);

// Starts zeroed. Release `names` with name_table_release.
typedef struct {
    NameTable names; // by slot
    bool overflowed;
} MemberGroups;

// The slot of the group of that name, which is made from `settings` if it is new. Groups past the limit all go into
// the last, with a warning.
bool members_find_group(Reader *reader, MemberGroups *groups, Span name, SceneGroup settings, uint16_t *slot);
