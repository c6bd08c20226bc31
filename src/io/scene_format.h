// What the readers and writers share with their callers: the formats, and the limits on a file.
#pragma once

#include "scene/scene.h"

#define FILE_MAX_BYTES ((size_t)1 << 30)
#define LINE_MAX_BYTES ((size_t)64 << 20)

typedef enum {
    FORMAT_UNKNOWN,
    FORMAT_SEG,
    FORMAT_SWC,
    FORMAT_OBJ,
    FORMAT_CSV,
    FORMAT_TSV,
    FORMAT_3MF,
    FORMAT_VTK,
    FORMAT_DXF
} SceneFormat;

// A table of nodes and one of edges make a scene only together.
typedef struct {
    Scene *nodes; // from a table of nodes; a table of edges takes it, and leaves NULL
    enum { PAIR_NEITHER, PAIR_NODES, PAIR_EDGES } found; // what the latest file was, even if it failed
} TablePair;
