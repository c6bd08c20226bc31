// Open addressing with linear probing, at most half full.
#include "base/containers/index_table.h"

#include "base/allocate.h"

const char index_hash_seed = 0;

uint32_t index_table_find(const IndexTable *table, uint64_t hash, bool (*matches)(const void *key, uint32_t index),
                          const void *key)
{
    if (table->count == 0)
        return UINT32_MAX;
    size_t mask = table->capacity - 1;
    for (size_t at = (uint32_t)hash & mask; table->slots[at].index_plus_one; at = (at + 1) & mask)
        if (table->slots[at].hash == (uint32_t)hash && matches(key, table->slots[at].index_plus_one - 1))
            return table->slots[at].index_plus_one - 1;
    return UINT32_MAX;
}

void index_table_prefetch(const IndexTable *table, uint64_t hash)
{
    if (table->count > 0)
        __builtin_prefetch(&table->slots[(uint32_t)hash & (table->capacity - 1)]);
}

static void place(IndexTable *table, IndexSlot slot)
{
    size_t mask = table->capacity - 1, at = slot.hash & mask;
    while (table->slots[at].index_plus_one)
        at = (at + 1) & mask;
    table->slots[at] = slot;
    table->count++;
}

bool index_table_add(IndexTable *table, uint64_t hash, uint32_t index)
{
    if (2 * table->count >= table->capacity) {
        IndexTable grown = {.capacity = table->capacity ? 2 * table->capacity : 64};
        grown.slots = allocate_zeroed(grown.capacity, sizeof *grown.slots);
        if (!grown.slots)
            return false;
        for (size_t at = 0; at < table->capacity; at++)
            if (table->slots[at].index_plus_one)
                place(&grown, table->slots[at]);
        free(table->slots);
        *table = grown;
    }
    place(table, (IndexSlot){(uint32_t)hash, index + 1});
    return true;
}

void index_table_release(IndexTable *table)
{
    free(table->slots);
    *table = (IndexTable){0};
}
