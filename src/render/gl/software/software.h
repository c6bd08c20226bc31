// All that exists only for drivers that draw on the CPU, such as llvmpipe. There a vertex or a hidden fragment costs
// far more than a test on the host does, and reading depths back stalls nothing.
#pragma once

#include "render/gl/march/batch.h"
#include "render/scene/fillets.h"
#include "render/scene/visible.h"

// Whether OpenGL's name for a device is that of a software rasteriser.
bool software_is_driver(const char *device);

// An occlusion buffer, for one pass at a time. Starts zeroed.
typedef struct {
    float *depths; // bottom row first: nothing drawn is further than these
    size_t capacity;
    bool in_use; // in a shallow scene it would not pay
    const ShaderView *view;
    bool has_wide_lines;
    struct ClusterFloats *floats; // by cluster
    size_t floats_count, floats_capacity;
} Software;

void software_init(Software *software);

// Both are false when out of memory. The second reads the bound framebuffer, once the capsules are drawn.
bool software_begin_pass(Software *software, const ShaderView *view, const Visible *visible);
bool software_read_depths(Software *software);
void software_release(Software *software);

// Whether all of a footprint is behind what has been drawn. False for NULL.
bool software_hides(const Software *software, Footprint footprint);

// These list the parts or fillets of a cluster that show at some pixel's centre, one by one, and small ones as points.
void software_list_capsules(Software *software, Batch *batch, const Shape *shape, const Clusters *clusters,
                            const SeenCluster *seen, uint64_t parts);
void software_list_fillets(Software *software, Batch *batch, const Shape *shape, const Cluster *cluster,
                           const Fillets *fillets);

// A capsule's picture: all within `radius` of the line from a to b, in pixels.
typedef struct {
    Vec3 a, b;
    double radius, nearest;
    Tile pixels;
} Silhouette;

Silhouette software_silhouette(const Software *software, const Capsule *capsule);

enum { PATCH_WORDS = 2 * ROW_WORDS };

// Lists all of the blend as patches, given the depths read back. False, with the batch left empty, where fillets and
// cells would do better, and for a shape with groups or planes.
bool software_list_patches(const Software *software, Batch *batch, const Shape *shape, const Clusters *clusters,
                           const Visible *visible);
