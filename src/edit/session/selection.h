// Which nodes, segments and faces the next edit applies to. What lies only in hidden groups is never selected.
#pragma once

#include "base/containers/index_set.h"
#include "edit/session/member.h"

// Starts zeroed.
typedef struct {
    IndexSet nodes; // in the order they were picked, including those of the picked members
    // The members that were picked as such. If there are none, a member is selected when all its nodes are.
    IndexSet segments, faces;
} Selection;

void selection_release(Selection *selection);
void selection_clear(Selection *selection);

// Keeps the nodes, and forgets which members were picked.
void selection_unpick(Selection *selection);

static inline size_t selection_pick_count(const Selection *selection)
{
    return selection->segments.count + selection->faces.count;
}

// Selects only that node, or with NO_INDEX nothing.
void selection_set_node(Selection *selection, const Scene *scene, uint32_t node);

void selection_add_node(Selection *selection, const Scene *scene, uint32_t node);
void selection_add_member(Selection *selection, const Scene *scene, Member member);
void selection_add_segment(Selection *selection, const Scene *scene, uint32_t segment);
void selection_toggle_node(Selection *selection, const Scene *scene, uint32_t node);
void selection_toggle_member(Selection *selection, const Scene *scene, Member member);

void selection_add_all(Selection *selection, const Scene *scene);
// Adds every node that segments and faces lead to.
void selection_add_connected(Selection *selection, const Scene *scene);

// Drops what has been removed from the scene, or hidden.
void selection_prune(Selection *selection, const Scene *scene);

bool selection_has_member(const Selection *selection, const Scene *scene, Member member);

static inline bool selection_has_segment(const Selection *selection, const Scene *scene, uint32_t segment)
{
    return selection_has_member(selection, scene, member_of_segment(segment));
}

// Adds the selected members to a set.
void selection_gather_members(const Selection *selection, const Scene *scene, IndexSet *members);

// Whether a node is shown: alone in a shown group, or as a node of a shown member.
bool selection_can_take(const Scene *scene, uint32_t node);

// Whether a node is selected only as a node of a picked member.
bool selection_is_picked_end(const Selection *selection, const Scene *scene, uint32_t node);

// The node picked last, or NO_INDEX.
uint32_t selection_last_node(const Selection *selection);

// The segment, when the selection is one shown segment's two ends and nothing else; otherwise NO_INDEX.
uint32_t selection_only_segment(const Selection *selection, const Scene *scene);

// The same for a face's three corners.
uint32_t selection_only_face(const Selection *selection, const Scene *scene);

// Whether the selection is two nodes that a shown face's side joins, and no shown segment.
bool selection_is_side(const Selection *selection, const Scene *scene);

// The box around the nodes' positions.
Box selection_bounds(const Selection *selection, const Scene *scene);
