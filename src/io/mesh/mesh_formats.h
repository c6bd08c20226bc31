// The mesh formats, most as a header and then one record for each vertex and each triangle.
#pragma once

#include "io/file_type.h"
#include "mesh/mesh.h"

#include <stdio.h>
#include <string.h>

enum { MESH_RECORD_MAX = 64 };

// A record's function writes at most MESH_RECORD_MAX bytes and returns their end.
typedef char *MeshRecord(char *out, const Mesh *mesh, uint32_t index);

typedef struct {
    FileType type;
    MeshColors colors;
    bool upright;                                   // the format says that Z is up
    bool in_millimetres;                            // the format says so, or slicers assume it
    void (*header)(FILE *stream, const Mesh *mesh); // the caller checks the stream for errors
    MeshRecord *vertex;                             // NULL when the triangles carry their own
    MeshRecord *triangle;
    bool (*write)(FILE *stream, const Mesh *mesh, Progress progress, Error *error); // in place of those three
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
