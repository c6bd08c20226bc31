#include "base/allocate.h"

#include <stdatomic.h>
#include <stdint.h>

static atomic_long successes_left = -1;

long allocate_fail_after(long count)
{
    return atomic_exchange(&successes_left, count);
}

static bool may_allocate(size_t count, size_t size)
{
    if (successes_left >= 0 && successes_left-- == 0)
        return false;
    return count <= PTRDIFF_MAX / size;
}

void *allocate_zeroed(size_t count, size_t size)
{
    return may_allocate(count, size) ? calloc(count ? count : 1, size) : NULL;
}

void *allocate_resized(void *items, size_t count, size_t size)
{
    return may_allocate(count, size) ? realloc(items, (count ? count : 1) * size) : NULL;
}

void *allocate_grown(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t roomy = *capacity + *capacity / 2 + 16;
    size_t count = needed > roomy ? needed : roomy;
    void *grown = allocate_resized(items, count, size);
    if (!grown)
        return items;
    *capacity = count;
    return grown;
}
