// DXF's entities as straight segments and points.
#pragma once

#include "io/build/assembly.h"
#include "io/dxf/dxf_tags.h"

typedef struct {
    Vec3 ends[2];
    uint32_t layer; // 0 is the layer "0"
    bool is_point;
    bool is_face_edge;  // the next face may have it too
    bool is_arc_end[2]; // computed from an angle, so it is inexact
} DxfSegment;

// Starts zeroed. Release `items` with free().
typedef struct {
    DxfSegment *items;
    size_t count, capacity;
} DxfSegments;

bool dxf_add_segment(Reader *reader, DxfSegments *segments, DxfSegment segment);

// Whether dxf_add_entity knows the type.
bool dxf_is_drawn(Span type);
// Adds the record's segments. After a POLYLINE, the record is its SEQEND.
bool dxf_add_entity(DxfRecord *record, uint32_t layer, DxfSegments *segments);

// The block reference that an INSERT record describes.
Instance dxf_instance(DxfRecord *record, uint32_t layer);

// Snaps each arc end to an end that it misses only by rounding. False when out of memory.
bool dxf_snap_arc_ends(DxfSegments *segments);
