// The clusters' fillets (field/fillet_bounds.h), in one array of words that shaders/march/fillet.vert reads as it is.
#pragma once

#include "render/scene/clusters.h"

// A cluster's words are its fillets, and then their lists of neighbours.
typedef struct {
    uint32_t part;
    uint32_t list_start, list_end; // counted from this record
    float from, to, swell, blend;  // in scene units
} Fillet;

enum { FILLET_WORDS = sizeof(Fillet) / sizeof(uint32_t), FILLET_CLUSTERS_AT_ONCE = 64 };

// Starts zeroed. Release `words.items` with free().
typedef struct {
    U32List words;
    bool repacked; // the last build moved every cluster's words, or changed the array's capacity
} Fillets;

// Finds the fillets of some clusters, whose carving must be known, on several threads. A part with too many
// neighbours gets none, and is marked as crowded. False when out of memory.
bool fillets_build(Fillets *fillets, Clusters *clusters, const Shape *shape, const uint32_t *indices, size_t count);

static inline const Fillet *fillet_at(const Fillets *fillets, uint32_t word)
{
    return (const Fillet *)&fillets->words.items[word];
}
