// Where the blend can add anything to the sharp capsules, and which parts it depends on there.
//
// Most of a segment is usually out of every neighbour's reach, and needs no more than its capsule. A fillet is one
// stretch that is not.
#pragma once

#include "shape.h"
#include "u32_list.h"

// Fillets are records in an array of words, which shaders/march/fillets.glsl reads as it is.
typedef struct {
    uint32_t count;
    float from, to;   // along the part's axis from its first end, in scene units
    float swell;      // where this part is the nearest, the surface is no further from it than this
    uint32_t parts[]; // the part itself, then its neighbours
} Fillet;

enum { FILLET_HEADER_WORDS = sizeof(Fillet) / sizeof(uint32_t) };

typedef struct {
    uint32_t first, size, room; // in words: where a part's records are, their length, and what they may grow to
    float swell;                // the greatest of theirs
    Capsule capsule;            // as it was when they were made
} FilletPlace;

// Starts zeroed.
typedef struct {
    U32List words;
    FilletPlace *places; // by part
    size_t place_count, place_capacity, words_when_built;
    double blend;
    bool rebuilt; // by the last update; otherwise `changed` lists the parts whose records it rewrote
    U32List changed;
} Fillets;

// Follows changes from the shape's journal, or starts again if the blend is new. With no blend there are no places.
// Fails past the blend budget or when out of memory, leaving it as if zeroed.
bool fillets_update(Fillets *fillets, const Shape *shape, JournalChanges changes, Error *error);
void fillets_release(Fillets *fillets);

static inline const Fillet *fillet_at(const Fillets *fillets, uint32_t word)
{
    return (const Fillet *)&fillets->words.items[word];
}
