#include "base/containers/heap.h"

#include "base/allocate.h"

static bool comes_first(HeapItem a, HeapItem b)
{
    return a.distance != b.distance ? a.distance < b.distance : a.node > b.node;
}

bool heap_push(Heap *heap, HeapItem item)
{
    if (!ARRAY_RESERVE(heap->items, heap->capacity, heap->count + 1))
        return false;
    size_t at = heap->count++;
    for (; at > 0 && comes_first(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
    return true;
}

HeapItem heap_pop(Heap *heap)
{
    HeapItem *items = heap->items, nearest = items[0], moved = items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && comes_first(items[child + 1], items[child]);
        if (!comes_first(items[child], moved))
            break;
        items[at] = items[child];
    }
    items[at] = moved;
    return nearest;
}
