#include "render/gl/march/shape_cache.h"

#include "base/os/platform.h"

static const double FILLET_STEP_SECONDS = 0.01;

void shape_cache_init(ShapeCache *cache, const Device *device, bool plain)
{
    *cache = (ShapeCache){.plain = plain,
                          .upload.block_words = (size_t)device->limits.uniform_block_bytes / sizeof(uint32_t),
                          .fillet_clusters_at_once = 2};
}

void shape_cache_release(ShapeCache *cache)
{
    free(cache->changed.items);
    free(cache->paint.parts.items);
    upload_release(&cache->upload);
    clusters_release(&cache->clusters);
    cells_release(&cache->cells);
    free(cache->float_clusters.items);
    free(cache->fillets.words.items);
    data_texture_release(&cache->fillet_texture);
}

static bool is_rising(const U32List *list)
{
    for (size_t i = 1; i < list->count; i++)
        if (list->items[i] <= list->items[i - 1])
            return false;
    return true;
}

static bool follow_changes(ShapeCache *cache, const Shape *shape, Viewpoint viewpoint, Error *error)
{
    JournalChanges changes = journal_since(&shape->journal, cache->revision);
    bool anew = changes.everything || cache->serial != shape->serial;
    bool moved = upload_follow_view(&cache->upload, shape, viewpoint, anew);
    U32List *changed = &cache->changed;
    changed->count = 0;
    if (!anew && !u32_list_append(changed, changes.entries, changes.count))
        return error_out_of_memory(error);
    if (!is_rising(changed)) // A large edit lists its parts in order.
        u32_list_make_unique(changed);
    if (!paint_parts_update(&cache->paint, shape, anew ? NULL : changed, viewpoint))
        return error_out_of_memory(error);
    if (cache->plain)
        return plain_upload(&cache->plain_scene, &cache->upload, shape, error);
    upload_parts(&cache->upload, shape, moved ? NULL : changed);
    return clusters_update(&cache->clusters, shape, anew ? NULL : changed, viewpoint) || error_out_of_memory(error);
}

bool shape_cache_update(ShapeCache *cache, const Shape *shape, Viewpoint viewpoint, Error *error)
{
    bool ok = follow_changes(cache, shape, viewpoint, error);
    cache->shape = shape;
    cache->serial = ok ? shape->serial : 0;
    cache->revision = shape->journal.revision;
    return ok;
}

static void upload_fillets(ShapeCache *cache, const uint32_t *clusters, size_t count)
{
    const U32List *words = &cache->fillets.words;
    if (cache->fillets.repacked) {
        data_texture_reserve(&cache->fillet_texture, 1, words->capacity);
        data_texture_write(&cache->fillet_texture, 0, words->count, words->items);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const Cluster *cluster = &cache->clusters.items[clusters[i]];
        if (cluster->fillets_known && cluster->fillet_words > 0)
            data_texture_write(&cache->fillet_texture, cluster->fillet_first, cluster->fillet_words,
                               words->items + cluster->fillet_first);
    }
}

bool shape_cache_build_fillets(ShapeCache *cache, const uint32_t *clusters, size_t count)
{
    double start = platform_seconds();
    bool ok = fillets_build(&cache->fillets, &cache->clusters, cache->shape, clusters, count);
    upload_fillets(cache, clusters, count);
    double seconds = platform_seconds() - start;
    cache->fillet_seconds += seconds;
    if (count == cache->fillet_clusters_at_once || seconds > FILLET_STEP_SECONDS)
        cache->fillet_clusters_at_once =
            (size_t)clamp((double)count * (seconds < FILLET_STEP_SECONDS ? 2 : 0.5), 2, FILLET_CLUSTERS_AT_ONCE);
    return ok;
}
