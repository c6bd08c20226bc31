#include "words.h"

#include "allocate.h"

#include <string.h>

bool words_append(Words *words, const uint32_t *items, size_t count)
{
    if (!ARRAY_RESERVE(words->items, words->capacity, words->count + count))
        return false;
    if (count > 0)
        memcpy(words->items + words->count, items, count * sizeof *items);
    words->count += count;
    return true;
}

static int compare_words(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

void words_make_unique(Words *words)
{
    if (words->count == 0)
        return;
    qsort(words->items, words->count, sizeof *words->items, compare_words);
    size_t kept = 1;
    for (size_t i = 1; i < words->count; i++)
        if (words->items[i] != words->items[kept - 1])
            words->items[kept++] = words->items[i];
    words->count = kept;
}
