// The fields that several .seg records have, and the rules that the reader and the writer both apply.
#pragma once

#include "io/text/reader.h"
#include "io/text/writer.h"

typedef struct {
    Span field, name, value; // the whole of `name=value`, and its two sides
} SegKey;

bool seg_read_key(const Reader *reader, Span field, SegKey *key);
// Adds it to the reader's scratch text, for reader_keep_scratch.
void seg_keep_unknown_key(Reader *reader, SegKey key);

// Keeps all of `rest`, which must be keys, as unknown keys.
bool seg_read_unknown_keys(Reader *reader, Span rest, uint32_t *keys);

// Fails if anything is left of a record's line.
bool seg_expect_end(const Reader *reader, Span rest, const char *record);

// The shared number parser takes a decimal comma, but here 1,000 must not pass for 1. A key may hold commas.
bool seg_check_no_commas(const Reader *reader, Span rest);

// For a key that has two values.
bool seg_read_either(const Reader *reader, SegKey key, const char *no, const char *yes, bool *value);
bool seg_read_color(const Reader *reader, Span value, uint32_t *color);
void seg_write_color(Writer *writer, uint32_t color); // "=rrggbb", to follow a key's name

// A blank and the text, unless it is empty.
void seg_write_rest(Writer *writer, const char *text);

// Both give NULL for a good one.
const char *seg_camera_fault(const Viewpoint *view);
const char *seg_plane_fault(const ScenePlane *plane);
