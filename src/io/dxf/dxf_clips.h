// Block references that XCLIP has clipped to a polygon, and perhaps between two planes.
//
// An INSERT names its extension dictionary, whose entry ACAD_FILTER is a dictionary, whose entry SPATIAL is the clip.
#pragma once

#include "io/dxf/dxf_entities.h"

typedef struct {
    Affine from_block;   // into the boundary's coordinates
    size_t first, count; // its corners
    double back, front;  // the range of Z that shows
    double rounding;     // a point this near the boundary is inside
} DxfClip;

// Starts zeroed but for the reader.
typedef struct {
    Reader *reader;
    NameTable dictionaries, filters; // by handle
    uint64_t *entries;               // for each dictionary, the handle of the next step
    DxfClip *items;                  // for each filter
    Vec3 *corners;
    double *crossings; // scratch
    size_t corner_count, entry_capacity, capacity, corner_capacity, crossing_capacity;
    uint64_t work; // sides of boundaries tested so far
    Tally inverted;
} DxfClips;

// The clips that apply to one copy of a block, each from that block's coordinates.
typedef struct {
    DxfClip items[ASSEMBLY_MAX_DEPTH];
    size_t count;
} DxfActiveClips;

// Keeps what a record outside the entities says about clips, if anything.
bool dxf_clips_read(DxfClips *clips, DxfRecord *record);

void dxf_clips_find(const DxfClips *clips, const Placement *placement, DxfActiveClips *active);

// Appends the parts of a block's segment that show. Fails once clipping has taken too long for the file's size.
bool dxf_clips_apply(DxfClips *clips, const DxfActiveClips *active, DxfSegment segment, DxfSegments *shown);

void dxf_clips_release(DxfClips *clips);
