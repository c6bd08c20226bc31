// The `pose`, `turn`, `shift`, `clip` and `key` records of a .seg file, from reading to writing.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

// Starts zeroed. Records may name nodes and poses that come further down, so they wait for the end of the file.
typedef struct {
    enum { SEG_IN_NEITHER, SEG_IN_POSE, SEG_IN_CLIP } within;
    size_t clip_line; // of the last `clip`, or of its last key
    struct WaitingMove *moves;
    struct WaitingKey *keys;
    size_t move_count, move_capacity, key_count, key_capacity;
} SegPoses;

bool seg_poses_has_record(Span record);

// `rest` follows the record's word. It takes the comments that have no place yet.
bool seg_poses_read(SegPoses *poses, Reader *reader, Span record, Span rest, bool last_comment_is_trailing);

// Call it once the whole graph is in the scene. It marks the roots of a scene that has poses.
bool seg_poses_finish(SegPoses *poses, Reader *reader);
void seg_poses_release(SegPoses *poses);

void seg_poses_write(Writer *writer, const Scene *scene);
