// A graph as GLSL constants: readable arrays for a small scene, and packed bits with a tree for a large one.
#pragma once

#include "render/export/clip_data.h"

// Direct3D and Mesa hold 4,096 rows of four words for a shader's constants and uniforms. This leaves some to the user.
enum { SHADER_DATA_ROWS = 4032 };

// What shaders/export/listed.glsl reads. Here and below, `clip` is NULL for a still scene.
void listed_data_write(const PartGraph *graph, const ClipData *clip, Text *text);
size_t listed_data_rows(const PartGraph *graph);

typedef struct {
    double rounding;       // the furthest that packing has moved a sphere's surface, in the scene's units
    double thinnest;       // the least radius above 0, or infinity
    uint32_t most_visited; // the most parts that the walk visits at any one node
} PackedData;

// What packed.glsl and tree.glsl read. It reorders each group's parts. False if that takes more than `rows`, or when
// out of memory.
bool packed_data_write(PartGraph *graph, const ClipData *clip, size_t rows, Text *text, PackedData *result,
                       Error *error);

// The groups and the planes, which both kinds need.
void group_data_write(const PartGraph *graph, Text *text);
size_t group_data_rows(const PartGraph *graph);
