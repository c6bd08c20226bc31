#include "io/build/name_table.h"

#include "base/allocate.h"

uint64_t name_hash(Span name)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < name.size; i++)
        hash = index_hash(hash, (unsigned char)name.bytes[i]);
    return hash;
}

uint64_t name_hash_in_any_case(Span name)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < name.size; i++)
        hash = index_hash(hash, (unsigned char)char_to_lower(name.bytes[i]));
    return hash;
}

typedef struct {
    const NameTable *names;
    uint64_t hash;
} Key;

static bool matches(const void *key, uint32_t index)
{
    const Key *wanted = key;
    return wanted->names->hashes[index] == wanted->hash;
}

uint32_t name_table_find(const NameTable *names, uint64_t hash)
{
    return index_table_find(&names->table, hash, matches, &(Key){names, hash});
}

bool name_table_add(NameTable *names, uint64_t hash)
{
    if (!ARRAY_RESERVE(names->hashes, names->capacity, names->count + 1) ||
        !index_table_add(&names->table, hash, (uint32_t)names->count))
        return false;
    names->hashes[names->count++] = hash;
    return true;
}

void name_table_release(NameTable *names)
{
    free(names->hashes);
    index_table_release(&names->table);
}
