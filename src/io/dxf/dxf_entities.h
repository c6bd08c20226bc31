// DXF's entities as straight segments and points.
#pragma once

#include "io/build/assembly.h"
#include "io/dxf/dxf_tags.h"

typedef struct {
    Vec3 ends[2];
    uint32_t layer; // 0 is the layer "0"
    bool is_point;
    bool is_face_edge;  // the next face may have it too
    bool is_inexact[2]; // computed, so it may miss the end that it meets
    bool is_smooth[2];  // within an arc, where an extrusion has no edge
} DxfSegment;

// Starts zeroed. Release `items` with free().
typedef struct {
    DxfSegment *items;
    size_t count, capacity;
} DxfSegments;

bool dxf_add_segment(Reader *reader, DxfSegments *segments, DxfSegment segment);

typedef enum { DXF_UNKNOWN, DXF_STRAIGHT, DXF_CURVE } DxfKind;

// What dxf_add_entity makes of a type. A curve that is malformed or has no length gives no segments.
DxfKind dxf_kind(Span type);
// Adds the record's segments. After a POLYLINE, the record is its SEQEND.
bool dxf_add_entity(DxfRecord *record, uint32_t layer, DxfSegments *segments);
bool dxf_add_spline(DxfRecord *record, uint32_t layer, DxfSegments *segments);

// The block reference that an INSERT record describes. Its attachment is its extension dictionary's handle.
Instance dxf_instance(DxfRecord *record, uint32_t layer);

// Snaps each inexact end to an end that it misses only by rounding. False when out of memory.
bool dxf_snap_inexact_ends(DxfSegments *segments);
