// All that marching derives from a shape and keeps from pass to pass. After an edit, only what it touched is redone.
#pragma once

#include "render/gl/device/device.h"
#include "render/gl/march/plain.h"
#include "render/gl/software/software.h"
#include "render/scene/cells.h"
#include "render/scene/paint_tiles.h"

typedef struct {
    bool plain;                // for the textbook shader, which needs only `upload`, `paint` and `plain_scene`
    const Shape *shape;        // of the last update
    uint64_t serial, revision; // of the shape, then
    U32List changed;           // the parts that the last update redid, unless it redid them all
    Upload upload;
    PaintParts paint;
    PlainScene plain_scene;
    Clusters clusters;

    // These are filled in as passes need them.
    Cells cells;
    FloatClusters float_clusters;
    Fillets fillets;
    DataTexture fillet_texture;
    size_t fillet_clusters_at_once; // how many take a few milliseconds to build
    double fillet_seconds;          // spent on building them so far
} ShapeCache;

void shape_cache_init(ShapeCache *cache, const Device *device, bool plain);
void shape_cache_release(ShapeCache *cache);

// Call this before a pass whenever the shape or the viewpoint has changed. The shape must then stay as it is until the
// passes are over or abandoned.
bool shape_cache_update(ShapeCache *cache, const Shape *shape, Viewpoint viewpoint, Error *error);

// Builds and uploads the fillets of up to `fillet_clusters_at_once` clusters. False when out of memory.
bool shape_cache_build_fillets(ShapeCache *cache, const uint32_t *clusters, size_t count);
