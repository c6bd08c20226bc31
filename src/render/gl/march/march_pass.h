// The state of one pass: a shape marched from one view into one target. march.h has its functions.
#pragma once

#include "render/gl/march/cell_walk.h"
#include "render/gl/march/crowded_paint.h"
#include "render/gl/march/runs.h"
#include "render/scene/paint_tiles.h"

typedef enum {
    MARCH_DEPTH = 0,
    MARCH_SURFACE = WITH_SURFACE, // a G-buffer: depth, with normals and colours in the target's colour texture
    MARCH_STEPS = WITH_STEPS,     // the steps taken, and the marches that gave up, in its colour texture
} MarchOutput;

// The tuned passes go through the first six in order. On the software path, patches may replace the last two. Any
// pass ends with the crowded paint, if it has some.
typedef enum {
    PHASE_CAPSULES,
    PHASE_FRAGMENTS,
    PHASE_FLATS,
    PHASE_FLAT_FRAGMENTS,
    PHASE_FILLETS,
    PHASE_CELLS,
    PHASE_PATCHES,
    PHASE_PLAIN,
    PHASE_CROWDED_PAINT,
    PHASE_OVER
} MarchPhase;

// Starts zeroed. The next pass reuses its memory and textures, and nothing else.
typedef struct {
    ShaderView view;
    MarchOutput output;
    Target *target;

    // How far it has come.
    MarchPhase phase;
    Visible visible;
    size_t next_cluster; // of the visible ones
    CellWalk cell_walk;

    // The depths drawn so far, for culling and for ending marches early.
    Target sharp_depth; // a copy of the target's depths, from before the blend is drawn
    bool has_sharp_depth;
    bool is_software;
    bool culls_on_host;    // with `culler`, and otherwise with `occlusion`
    SoftwareCuller culler; // on the host
    Occlusion occlusion;   // on the device
    bool has_occlusion;
    size_t next_occlusion; // the visible cluster before which `occlusion` is next updated

    // The paint that may show in each tile of the picture. There is no texture when none does.
    PaintTiles paint;
    DataStream paint_stream;
    GLuint paint_texture;
    CrowdedPaint crowded_paint;

    // The batch that is being drawn. One that costs too much is drawn a strip at a time.
    Batch batch;
    int capsule_run_bits; // for runs_add_short
    int run_bits;         // of this batch's runs
    GLuint list_texture, row_texture;
    int strips, strips_done;
} MarchPass;
