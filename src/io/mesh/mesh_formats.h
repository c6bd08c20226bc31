// The mesh formats, most as a header and then one record for each vertex and each triangle.
#pragma once

#include "io/file_type.h"
#include "mesh/asset/asset.h"

#include <stdio.h>
#include <string.h>

enum { MESH_RECORD_MAX = 96 };

// A record's function writes at most MESH_RECORD_MAX bytes and returns their end.
typedef char *MeshRecord(char *out, const Asset *asset, uint32_t index);

typedef struct {
    FileType type;
    MeshColors colors;
    ShadingKind shading;
    bool for_games;                                   // as in AssetOptions
    bool upright;                                     // the format says that Z is up
    bool in_millimetres;                              // the format says so, or slicers assume it
    void (*header)(FILE *stream, const Asset *asset); // the caller checks the stream for errors
    MeshRecord *vertex;                               // NULL when the triangles carry their own
    MeshRecord *normal;                               // one for each shaded vertex, or NULL
    MeshRecord *triangle;
    bool (*write)(FILE *stream, const Asset *asset, Progress progress, Error *error); // in place of those four
} MeshFormat;

// Little-endian on every machine.
static inline char *mesh_put_uint32(char *out, uint32_t value)
{
    for (int shift = 0; shift < 32; shift += 8)
        *out++ = (char)(value >> shift);
    return out;
}

static inline char *mesh_put_floats(char *out, const float values[3])
{
    uint32_t bits[3];
    memcpy(bits, values, sizeof bits);
    for (int axis = 0; axis < 3; axis++)
        out = mesh_put_uint32(out, bits[axis]);
    return out;
}
