// What a drawing has that is not read. That in a block matters only if the block is placed.
#pragma once

#include "io/build/assembly.h"

typedef enum {
    LEFT_OUT_UNKNOWN,    // an entity of a type that is not read
    LEFT_OUT_DEGENERATE, // a curve that is malformed or has no length
    LEFT_OUT_UNSEEN,     // invisible, or in paper space
    LEFT_OUT_SMOOTHING,  // of a MESH
    LEFT_OUT_EXTERNAL,   // another drawing
    LEFT_OUT_REASONS
} LeftOutReason;

typedef struct {
    LeftOutReason reason;
    uint32_t definition;
    Span name; // the entity's type, or the drawing's path
    size_t line, count;
} LeftOutItem;

// Starts zeroed. Release `items` with free().
typedef struct {
    LeftOutItem *items;
    size_t count, capacity;
} LeftOut;

// Notes it for the assembly's latest definition, at the reader's line.
bool dxf_leave_out(LeftOut *left_out, const Assembly *assembly, LeftOutReason reason, Span name);

// Once the assembly is placed, gives a warning for each reason, with every name and its count.
bool dxf_warn_of_left_out(const LeftOut *left_out, const Assembly *assembly);
