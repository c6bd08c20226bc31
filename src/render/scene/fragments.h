// Capsules that are drawn in pieces: what the cuts leave of carved parts, and parts too long for floats, which are cut
// up in doubles so that the pieces near the view are short.
#pragma once

#include "render/scene/batch.h"
#include "render/scene/clusters.h"
#include "render/scene/shader_view.h"

// Appends a cluster's pieces to the batch's rows. Its carving must be known.
void fragments_add(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                   const ShaderView *view);
