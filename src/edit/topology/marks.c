#include "edit/topology/marks.h"

#include "base/allocate.h"
#include "base/containers/index_table.h"
#include "base/text/span.h"

#include <string.h>

// The fields that have been kept so far.
typedef struct {
    Span *items, wanted;
    size_t count, capacity;
    IndexTable table;
} FieldSet;

static bool is_wanted(const void *key, uint32_t index)
{
    const FieldSet *set = key;
    return set->items[index].size == set->wanted.size &&
           memcmp(set->items[index].bytes, set->wanted.bytes, set->wanted.size) == 0;
}

static void append_once(FieldSet *set, Span field, Text *merged)
{
    static const char extra[] = "extra=";
    set->wanted = strncmp(field.bytes, extra, strlen(extra)) == 0 ? (Span){extra, strlen(extra)} : field;
    uint64_t hash = 0;
    for (size_t i = 0; i < set->wanted.size; i++)
        hash = index_hash(hash, (unsigned char)set->wanted.bytes[i]);
    if (merged->failed || index_table_find(&set->table, hash, is_wanted, set) != UINT32_MAX)
        return;
    if (!ARRAY_RESERVE(set->items, set->capacity, set->count + 1) ||
        !index_table_add(&set->table, hash, (uint32_t)set->count)) {
        merged->failed = true;
        return;
    }
    set->items[set->count++] = set->wanted;
    text_append(merged, merged->size > 0 ? " " : "");
    text_append_bytes(merged, field.bytes, field.size);
}

uint32_t marks_merge_keys(History *history, const uint32_t *keys, size_t count)
{
    Scene *scene = history->scene;
    uint32_t handle = 0;
    bool differ = false;
    for (size_t i = 0; i < count; i++) {
        handle = handle ? handle : keys[i];
        differ |= keys[i] && strcmp(scene_text(scene, keys[i]), scene_text(scene, handle)) != 0;
    }
    if (!differ)
        return handle;
    FieldSet set = {0};
    Text merged = {0};
    for (size_t i = 0; i < count; i++) {
        Span rest = {scene_text(scene, keys[i]), strlen(scene_text(scene, keys[i]))};
        for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest))
            append_once(&set, field, &merged);
    }
    if (merged.failed || !scene_store_text(scene, merged.bytes, merged.size, &handle))
        history_out_of_memory(history);
    text_release(&merged);
    index_table_release(&set.table);
    free(set.items);
    return history->failed ? 0 : handle;
}

void marks_inherit(History *history, uint32_t heir, const uint32_t *nodes, size_t count)
{
    Scene *scene = history->scene;
    NodeData data = scene->nodes[heir].data;
    uint32_t *keys = allocate_resized(NULL, count + 1, sizeof *keys);
    if (!keys) {
        history_out_of_memory(history);
        return;
    }
    keys[0] = data.style.keys;
    for (size_t i = 0; i < count; i++) {
        NodeStyle lost = scene->nodes[nodes[i]].data.style;
        data.style = node_style_inherit(data.style, lost, INHERIT_WELD);
        data.style.is_root |= lost.is_root;
        data.style.pinned |= lost.pinned;
        keys[i + 1] = lost.keys;
    }
    data.style.keys = marks_merge_keys(history, keys, count + 1);
    free(keys);
    if (!node_style_equal(&data.style, &scene->nodes[heir].data.style) && history_keep_style(history, heir))
        scene_set_node(scene, heir, data);
}

void marks_inherit_all(History *history, const uint32_t *into, uint32_t count)
{
    // A counting sort by heir.
    uint32_t *ends = allocate_zeroed((size_t)count + 1, sizeof *ends);
    for (uint32_t node = 0; ends && node < count; node++)
        ends[into[node] + 1] += into[node] != node;
    for (uint32_t node = 0; ends && node < count; node++)
        ends[node + 1] += ends[node];
    uint32_t *sorted = ends ? allocate_zeroed(ends[count], sizeof *sorted) : NULL;
    if (!sorted)
        history_out_of_memory(history);
    for (uint32_t node = 0; sorted && node < count; node++)
        if (into[node] != node)
            sorted[ends[into[node]]++] = node;
    for (uint32_t heir = 0, first = 0; sorted && heir < count && !history->failed; first = ends[heir++])
        if (ends[heir] > first)
            marks_inherit(history, heir, sorted + first, ends[heir] - first);
    free(sorted);
    free(ends);
}
