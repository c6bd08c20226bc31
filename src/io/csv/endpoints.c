#include "endpoints.h"

#include <string.h>

bool endpoints_equal(const NodeData *a, const NodeData *b)
{
    return vec3_equal(a->position, b->position) && a->radius == b->radius;
}

uint64_t endpoints_hash(const NodeData *node)
{
    // Adding 0 turns -0 into 0.
    double values[] = {node->position.x + 0.0, node->position.y + 0.0, node->position.z + 0.0, node->radius + 0.0};
    uint64_t words[4], hash = 0;
    memcpy(words, values, sizeof words);
    for (int i = 0; i < 4; i++)
        hash = index_hash(hash, words[i]);
    return hash;
}

typedef struct {
    const Scene *scene;
    const NodeData *node;
} Key;

static bool matches(const void *key, uint32_t node)
{
    const Key *wanted = key;
    return endpoints_equal(&wanted->scene->nodes[node].data, wanted->node);
}

uint32_t endpoints_find(const IndexTable *table, const Scene *scene, const NodeData *node, uint64_t hash)
{
    return index_table_find(table, hash, matches, &(Key){scene, node});
}
