// What marching keeps from pass to pass, and knows of the pass in progress. march.h has its functions.
#pragma once

#include "render/gl/device/pacer.h"
#include "render/gl/frame/plain.h"
#include "render/gl/march/cell_draw.h"
#include "render/gl/march/runs.h"
#include "render/render_options.h"

typedef enum {
    MARCH_DEPTH = 0,
    MARCH_SURFACE = WITH_SURFACE, // depth, with normals and colours in the target's colour texture: a G-buffer
    MARCH_STEPS = WITH_STEPS,     // the steps taken, and the marches that gave up, in its colour texture
} MarchOutput;

// The tuned passes go through the first four in order. On the software path, patches may stand for the last two.
typedef enum {
    PHASE_CAPSULES,
    PHASE_FRAGMENTS,
    PHASE_FILLETS,
    PHASE_CELLS,
    PHASE_PATCHES,
    PHASE_PLAIN,
    PHASE_OVER
} MarchPhase;

typedef struct {
    bool plain;          // the textbook shader rather than the tuned ones
    RenderLimits limits; // with nothing left to the driver
    Programs programs;
    Pacer pacer;
    GLuint vertex_array, quad_indices;
    DataStream lists, rows;
    Target sharp_depth;
    Occlusion occlusion; // for the hardware path
    Software software;   // for the other

    // The shape, as of these.
    uint64_t serial, revision;
    U32List changed;
    Upload upload;
    PlainScene plain_scene;
    Clusters clusters;
    Fillets fillets;
    Cells cells;
    double preparing_seconds; // spent on fillets so far, which a coarser picture would not have saved
    size_t clusters_at_once;

    // The pass in progress.
    ShaderView view;
    MarchOutput output;
    Target *target;
    MarchPhase phase;
    Visible visible;
    size_t next_cluster, next_occlusion; // of the visible ones: to be drawn, and before which to note the depths
    bool culls, has_sharp_depth;
    CellWalk cell_walk;
    Batch batch;
    GLuint sent_lists, sent_rows; // the batch on the device
    int strips, strips_done;      // a batch that costs too much is drawn a strip of the picture at a time
} Marcher;
