// DXF's entities as straight pieces.
#pragma once

#include "io/build/assembly.h"
#include "io/dxf/dxf_tags.h"

typedef struct {
    Vec3 ends[2];
    uint32_t layer; // 0 is the layer "0"
    bool is_point;
    bool once;        // an edge of a face, which the next face may have too
    bool computed[2]; // the end of an arc, which the file gives only as an angle
} DxfPiece;

// Starts zeroed. Release `items` with free().
typedef struct {
    DxfPiece *items;
    size_t count, capacity;
} DxfPieces;

bool dxf_add_piece(Reader *reader, DxfPieces *pieces, DxfPiece piece);

// Whether dxf_add_entity knows the type.
bool dxf_is_drawn(Span type);
// Adds the record's pieces. After a POLYLINE, the record is its SEQEND.
bool dxf_add_entity(DxfRecord *record, uint32_t layer, DxfPieces *pieces);

// From an INSERT.
Instance dxf_instance(DxfRecord *record, uint32_t layer);

// Moves the computed ends onto the ends that they miss only by rounding. False when out of memory.
bool dxf_snap_arc_ends(DxfPieces *pieces);
