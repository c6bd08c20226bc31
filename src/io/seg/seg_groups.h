// The `group` record of a .seg file, from reading to writing.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

// Starts zeroed.
typedef struct {
    int64_t version;  // of the file
    uint16_t current; // the slot that records go to
    IndexTable by_name;
    // Whether the nodes above the first `group` need a group `main` is known only at the end, when some are lone.
    uint32_t nodes_above;
    size_t main_line, last_line; // of `group main`, and of the latest group; 0 for none
} SegGroups;

// `rest` follows the word "group". `after_parts` says that a segment or a face came before.
bool seg_groups_read(SegGroups *groups, Reader *reader, Span rest, bool after_parts);
// Call it once every segment and face is in the scene.
bool seg_groups_finish(SegGroups *groups, Reader *reader);
void seg_groups_release(SegGroups *groups);

// Does not end the line.
void seg_group_write(Writer *writer, const Scene *scene, uint32_t slot);
