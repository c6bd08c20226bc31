// Brings an edit that was made on a copy of the scene, perhaps on another thread, into the scene itself.
#pragma once

#include "edit/history/history.h"

// How many slots the scene had when it was copied.
typedef struct {
    uint32_t nodes, segments, faces;
} SlotCounts;

// Works within the open step. The scene must be as it was when copied, though it may have gained dead slots. The copy
// may have gained and lost nodes, segments and faces, and have had nodes restyled and segments reversed, but no more.
void adopt_copy(History *history, const Scene *copy, SlotCounts shared);
