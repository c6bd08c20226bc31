// Which nodes and segments the next edit applies to. What lies only in hidden groups is never selected.
#pragma once

#include "base/containers/index_set.h"
#include "scene/scene.h"

// Starts zeroed.
typedef struct {
    IndexSet nodes;    // in the order they were picked, including the picked segments' ends
    IndexSet segments; // those picked as segments; if there are none, a segment is selected when both its ends are
} Selection;

void selection_release(Selection *selection);
void selection_clear(Selection *selection);

void selection_add_node(Selection *selection, const Scene *scene, uint32_t node);
void selection_add_segment(Selection *selection, const Scene *scene, uint32_t segment);
void selection_toggle_node(Selection *selection, const Scene *scene, uint32_t node);
void selection_toggle_segment(Selection *selection, const Scene *scene, uint32_t segment);

void selection_add_all(Selection *selection, const Scene *scene);
// Adds every node that a path of segments leads to.
void selection_add_connected(Selection *selection, const Scene *scene);

// Drops what has been removed from the scene, or hidden.
void selection_prune(Selection *selection, const Scene *scene);

bool selection_has_segment(const Selection *selection, const Scene *scene, uint32_t segment);

// Adds the selected segments to a set.
void selection_gather_segments(const Selection *selection, const Scene *scene, IndexSet *segments);

static inline bool segment_is_shown(const Scene *scene, uint32_t segment)
{
    return !scene->groups[scene->segments[segment].style.group].hidden;
}

// Whether a node is shown: alone in a shown group, or as an end of a shown segment.
bool selection_can_take(const Scene *scene, uint32_t node);

// Whether a node is selected only as the end of a picked segment.
bool selection_is_picked_end(const Selection *selection, const Scene *scene, uint32_t node);

// The node picked last, or NO_INDEX.
uint32_t selection_last_node(const Selection *selection);

// The segment, when the selection is one shown segment's two ends and nothing else; otherwise NO_INDEX.
uint32_t selection_only_segment(const Selection *selection, const Scene *scene);

// The box around the nodes' positions.
Box selection_bounds(const Selection *selection, const Scene *scene);
