#include "base/containers/u32_list.h"

#include "base/allocate.h"

#include <string.h>

bool u32_list_append(U32List *list, const uint32_t *items, size_t count)
{
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + count))
        return false;
    if (count > 0)
        memcpy(list->items + list->count, items, count * sizeof *items);
    list->count += count;
    return true;
}

static int compare_items(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

void u32_list_make_unique(U32List *list)
{
    if (list->count == 0)
        return;
    qsort(list->items, list->count, sizeof *list->items, compare_items);
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i] != list->items[kept - 1])
            list->items[kept++] = list->items[i];
    list->count = kept;
}
