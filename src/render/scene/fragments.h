// Capsules that are drawn in fragments: the uncut spans of carved parts, and parts too long for floats. The latter are
// split in doubles, so that the fragments near the view are short.
#pragma once

#include "render/scene/batch.h"
#include "render/scene/clusters.h"
#include "render/scene/shader_view.h"

// Appends a cluster's fragments to the batch's rows. Its carving must be known.
void fragments_add(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                   const ShaderView *view);

// The same for the flats of its carved slabs, at two parts' worth of rows each. Cells draw such a slab, but at its true
// thickness. So only those that need the minimum line width get fragments, or their sides would stand out as ridges.
void fragments_add_flats(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                         const ShaderView *view);
