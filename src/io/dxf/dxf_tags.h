// The tags of a DXF file, which are pairs of lines: a code, and a value. Code 0 starts a record and gives its type.
//
// Source: Autodesk's DXF Reference.
#pragma once

#include "io/text/reader.h"

enum { DXF_SUBCLASS = 100, DXF_COMMENT = 999 };

typedef struct {
    int code;
    uint32_t line; // of the value
    Span value;
} DxfTag;

// Starts zeroed but for the reader. Release `tags` with free().
typedef struct {
    Reader *reader;
    Span type; // empty at the end of the file
    size_t line;
    DxfTag *tags; // all that follow the type
    size_t count, capacity;
    size_t lines_read;
    bool broken; // a malformed value was read, and the error is set
} DxfRecord;

// Reads the next record, and points the reader's messages at it. Comments above the first become notes.
bool dxf_next_record(DxfRecord *record);

// Each returns the value of the first tag with a code, or else the fallback.
Span dxf_text(const DxfRecord *record, int code, const char *fallback);
double dxf_number(DxfRecord *record, int code, double fallback);
int dxf_integer(DxfRecord *record, int code, int fallback);
// From the codes `code`, `code` + 10 and `code` + 20.
Vec3 dxf_point(DxfRecord *record, int code, Vec3 fallback);

double dxf_number_at(DxfRecord *record, size_t index);
// From the tag with an X, and those with its Y and Z that follow it.
Vec3 dxf_point_at(DxfRecord *record, size_t index);
// The index of the first tag of a subclass, or 0 if the record does not mark it.
size_t dxf_subclass_start(const DxfRecord *record, const char *name);
