// What the types of a neuron tracing's nodes mean.
#pragma once

#include "scene/scene.h"

enum { SWC_UNDEFINED, SWC_SOMA, SWC_AXON, SWC_BASAL_DENDRITE, SWC_APICAL_DENDRITE };

static inline int32_t swc_type_of(const NodeData *node)
{
    return node->style.has_type ? node->style.type : SWC_UNDEFINED;
}

static inline bool swc_is_soma(const NodeData *node)
{
    return swc_type_of(node) == SWC_SOMA;
}

typedef struct {
    char text[24];
} SwcTypeName;

// "axon", or "type 12" for one that has no name.
SwcTypeName swc_type_name(int32_t type);
