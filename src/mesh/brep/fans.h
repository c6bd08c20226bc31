// The tiles around each vertex.
#pragma once

#include "mesh/brep/model.h"

typedef struct {
    Tile **tiles;     // vertex after vertex
    uint32_t *starts; // with one more for the end
    uint32_t *next;   // a ring of the vertices that have been merged into one
} Fans;

// False when out of memory; release them either way.
bool fans_build(Fans *fans, const Model *model);
void fans_release(Fans *fans);

// Makes the tiles of each count as the other's too.
static inline void fans_merge(Fans *fans, uint32_t a, uint32_t b)
{
    uint32_t after_a = fans->next[a];
    fans->next[a] = fans->next[b];
    fans->next[b] = after_a;
}

// for (FanWalk walk = fan_walk(fans, vertex); fan_walk_next(&walk, &tile);)
typedef struct {
    const Fans *fans;
    uint32_t first, vertex, at;
} FanWalk;

static inline FanWalk fan_walk(const Fans *fans, uint32_t vertex)
{
    return (FanWalk){fans, vertex, vertex, fans->starts[vertex]};
}

static inline bool fan_walk_next(FanWalk *walk, Tile **tile)
{
    const Fans *fans = walk->fans;
    for (;;) {
        while (walk->at < fans->starts[walk->vertex + 1])
            if (tile_is_alive(*tile = fans->tiles[walk->at++]))
                return true;
        walk->vertex = fans->next[walk->vertex];
        walk->at = fans->starts[walk->vertex];
        if (walk->vertex == walk->first)
            return false;
    }
}
