// Capsules that are drawn in pieces: what the cuts leave of carved parts, and parts too long for floats, which are cut
// up in doubles so that the pieces near the view are short.
#pragma once

#include "batch.h"
#include "clusters.h"
#include "shader_view.h"

// Appends a cluster's pieces to the batch's rows. Its carving must be known.
void pieces_add(Batch *batch, const Clusters *clusters, const Shape *shape, uint32_t index, ShaderSpace space,
                const ShaderView *view);
