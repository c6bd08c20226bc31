// Capsules that are drawn in fragments: the uncut spans of carved parts, and parts too long for floats. The latter are
// split in doubles, so that the fragments near the view are short.
#pragma once

#include "render/scene/batch.h"
#include "render/scene/clusters.h"
#include "render/scene/shader_view.h"

// Appends a cluster's fragments to the batch's rows. Its carving must be known.
void fragments_add(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                   const ShaderView *view);
