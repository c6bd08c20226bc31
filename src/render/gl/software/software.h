// The software path, for drivers that draw on the CPU, such as llvmpipe. There a vertex or a hidden fragment costs far
// more than a test on the host does, and reading depths back stalls nothing. So the host culls each capsule itself.
// A browser's software rasteriser cannot read depths back, so it takes just that culling, on the hardware path.
#pragma once

#include "render/scene/batch.h"
#include "render/scene/fillets.h"
#include "render/scene/visible.h"

enum { CULL_LANES = 8 }; // pixels tested at once; the buffer has this many to spare

// The squares of a picture that are worth drawing.
typedef struct {
    const uint8_t *marks; // row by row from the bottom, and 0 for one that is not; NULL when all are
    int row_length, side_px;
} WantedSquares;

// The host's occlusion buffer for one pass. Starts zeroed. Release `depths` with free().
typedef struct {
    float *depths; // bottom row first: the visible surface is no further than these
    size_t capacity;
    bool in_use; // false in a shallow scene, where it would cost more than it saves
    const ShaderView *view;
    bool has_wide_lines; // as in Device
    WantedSquares wanted;
} SoftwareCuller;

// Both are false when out of memory. The second reads the bound framebuffer, once the capsules are drawn.
bool software_begin_pass(SoftwareCuller *culler, const ShaderView *view, const Visible *visible, bool has_wide_lines);
bool software_read_depths(SoftwareCuller *culler);

// From now until the next pass, all that lies outside those squares counts as hidden.
void software_keep_to(SoftwareCuller *culler, WantedSquares wanted);

// Whether all of a footprint is behind what has been drawn. False for NULL, and for a culler that is not in use.
bool software_hides(const SoftwareCuller *culler, Footprint footprint);

// The clusters' capsules as floats, laid out for SIMD. Starts zeroed. Release `items` with free().
typedef struct {
    struct FloatCluster *items;
    size_t count, capacity;
} FloatClusters;

// Starts to load a cluster that is to be listed soon. Going from front to back jumps about in memory.
void software_prefetch(const FloatClusters *cache, uint32_t index);

// These list each of a cluster's parts or fillets that shows at some pixel's centre: as a point, a line or a quad.
void software_list_capsules(SoftwareCuller *culler, Batch *batch, const Shape *shape, const Clusters *clusters,
                            FloatClusters *cache, const SeenCluster *seen, uint64_t parts);
void software_list_fillets(SoftwareCuller *culler, Batch *batch, const Shape *shape, const Cluster *cluster,
                           const Fillets *fillets);

// A capsule on screen: all within `radius` of the line from a to b, in pixels.
typedef struct {
    Vec3 a, b;
    double radius, nearest;
    Tile pixels;
} Silhouette;

Silhouette software_silhouette(const SoftwareCuller *culler, const Capsule *capsule);

enum { PATCH_WORDS = 2 * ROW_WORDS };

// Lists the whole blend as patches (patches.c), given the depths read back. False, with the batch left empty, where
// fillets and cells would be faster, and for a shape with faces, planes, or later groups that are not paint.
bool software_list_patches(const SoftwareCuller *culler, Batch *batch, const Shape *shape, const Clusters *clusters,
                           const Visible *visible);
