// A clip as shaders/export/clip.glsl plays it: the joints that it moves, and their moves in each of its poses.
#pragma once

#include "base/text/text.h"
#include "render/export/part_graph.h"
#include "scene/poses/rig.h"

enum { CLIP_DATA_MAX_JOINTS = 256, CLIP_DATA_MAX_KEYS = 256 };

// A node that the clip moves, or else the face that a piece rests on. Nodes that it only carries share its frame.
typedef struct {
    uint32_t slot;      // NO_INDEX for a face
    uint32_t above;     // the joint that carries a node
    const Anchor *face; // NULL for a node
} ClipJoint;

typedef struct {
    const SceneClip *clip;
    Rig rig;
    ClipJoint joints[CLIP_DATA_MAX_JOINTS + 1]; // the first stands still
    uint32_t *joint_of_slot;
    uint32_t poses[CLIP_DATA_MAX_KEYS]; // each one that a key names
    uint32_t joint_count, pose_count, face_count;
    bool has_shifts;
} ClipData;

// Also sets the paths of the graph's nodes. False past a limit or when out of memory. Release the data either way.
bool clip_data_build(ClipData *data, PartGraph *graph, uint32_t clip, Error *error);
void clip_data_release(ClipData *data);

// How many of a shader's rows of constants it takes.
size_t clip_data_rows(const ClipData *data);

void clip_data_write(const ClipData *data, const PartGraph *graph, Text *text);
