#include "edit/pose/node_map.h"

#include "base/allocate.h"

typedef struct {
    const NodeMap *map;
    uint32_t node;
} Key;

static bool matches(const void *context, uint32_t number)
{
    const Key *key = context;
    return key->map->nodes[number] == key->node;
}

uint32_t node_map_find(const NodeMap *map, uint32_t node)
{
    return index_table_find(&map->table, index_hash(0, node), matches, &(Key){map, node});
}

bool node_map_add(NodeMap *map, uint32_t node)
{
    if (!ARRAY_RESERVE(map->nodes, map->capacity, map->count + 1) ||
        !index_table_add(&map->table, index_hash(0, node), (uint32_t)map->count))
        return false;
    map->nodes[map->count++] = node;
    return true;
}

void node_map_release(NodeMap *map)
{
    free(map->nodes);
    index_table_release(&map->table);
    *map = (NodeMap){0};
}
