// The binary part of a GLB file, with the JSON that describes it: each accessor has buffer views of its own.
//
// Source: the Khronos Group's glTF 2.0 specification, "Binary Data Storage" and "GLB File Format Specification".
#pragma once

#include "base/text/text.h"

#include <stdint.h>
#include <stdio.h>

typedef enum { GLB_UINT16 = 5123, GLB_UINT32 = 5125, GLB_FLOAT = 5126 } GlbComponent;
typedef enum { GLB_OTHER_DATA = 0, GLB_VERTEX_DATA = 34962, GLB_INDEX_DATA = 34963 } GlbTarget;

typedef struct {
    GlbComponent component;
    int width; // components to an element: 1, 3, 4 or 16
    GlbTarget target;
    bool normalized; // whole numbers stand for 0 to 1
    bool has_bounds; // for a width of at most 3
} GlbLayout;

// Starts zeroed.
typedef struct {
    Text bytes, views, accessors;
    uint32_t accessor_count, view_count;

    GlbLayout layout; // of the open accessor
    size_t start, count;
    double least[3], most[3];
} GlbBuffer;

// Give an accessor's components one at a time, between these two. The second returns its index.
void glb_accessor_begin(GlbBuffer *buffer, GlbLayout layout);
void glb_put(GlbBuffer *buffer, double component);
uint32_t glb_accessor_end(GlbBuffer *buffer);

// A sparse accessor has `length` elements, which are zero but for one or more. Give their rising indices as for an
// accessor, but end that with glb_view_end. Then give the elements, and end with glb_sparse_accessor_end.
uint32_t glb_view_end(GlbBuffer *buffer);
uint32_t glb_sparse_accessor_end(GlbBuffer *buffer, size_t length, uint32_t index_view, GlbComponent index_component);

// `json` is an object that is not yet closed. This adds the buffer's own members to it, and writes the file.
bool glb_write(FILE *stream, Text *json, const GlbBuffer *buffer, Error *error);
void glb_buffer_release(GlbBuffer *buffer);

// Appends a JSON string. Bytes that are not UTF-8 and control characters are made harmless.
void glb_json_string(Text *json, const char *string);
