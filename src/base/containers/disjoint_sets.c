// A parent is never later than its child.
#include "base/containers/disjoint_sets.h"

#include "base/allocate.h"

uint32_t *disjoint_sets_create(uint32_t count)
{
    uint32_t *sets = allocate_resized(NULL, count, sizeof *sets);
    for (uint32_t item = 0; sets && item < count; item++)
        sets[item] = item;
    return sets;
}

uint32_t disjoint_sets_find(uint32_t *sets, uint32_t item)
{
    for (; sets[item] != item; item = sets[item])
        sets[item] = sets[sets[item]];
    return item;
}

bool disjoint_sets_join(uint32_t *sets, uint32_t a, uint32_t b)
{
    a = disjoint_sets_find(sets, a);
    b = disjoint_sets_find(sets, b);
    sets[a > b ? a : b] = a > b ? b : a;
    return a != b;
}

uint32_t disjoint_sets_number(uint32_t *sets, uint32_t count)
{
    uint32_t found = 0;
    for (uint32_t item = 0; item < count; item++)
        sets[item] = sets[item] == item ? found++ : sets[sets[item]];
    return found;
}
