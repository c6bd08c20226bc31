#include "base/containers/index_set.h"

#include "base/allocate.h"

#include <string.h>

static bool make_room(IndexSet *set, uint32_t index)
{
    size_t old_range = set->range;
    if (!ARRAY_RESERVE(set->present, set->range, (size_t)index + 1))
        return false;
    memset(set->present + old_range, 0, (set->range - old_range) * sizeof *set->present);
    return ARRAY_RESERVE(set->members, set->capacity, set->count + 1);
}

void index_set_add(IndexSet *set, uint32_t index)
{
    if (index_set_has(set, index))
        return;
    if (!make_room(set, index)) {
        set->failed = true;
        return;
    }
    set->present[index] = true;
    set->members[set->count++] = index;
    set->revision++;
}

void index_set_filter(IndexSet *set, bool (*keep)(const void *context, uint32_t index), const void *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < set->count; i++) {
        uint32_t index = set->members[i];
        set->present[index] = keep(context, index);
        if (set->present[index])
            set->members[kept++] = index;
    }
    set->revision += kept != set->count;
    set->count = kept;
}

static bool differs(const void *context, uint32_t index)
{
    return index != *(const uint32_t *)context;
}

void index_set_remove(IndexSet *set, uint32_t index)
{
    if (index_set_has(set, index))
        index_set_filter(set, differs, &index);
}

void index_set_clear(IndexSet *set)
{
    for (size_t i = 0; i < set->count; i++)
        set->present[set->members[i]] = false;
    set->count = 0;
    set->revision++;
    set->failed = false;
}

void index_set_release(IndexSet *set)
{
    free(set->members);
    free(set->present);
    *set = (IndexSet){0};
}
