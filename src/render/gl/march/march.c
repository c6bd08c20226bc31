#include "render/gl/march/march.h"

#include "render/gl/march/batch_draw.h"
#include "render/scene/fragments.h"

enum {
    MOST_CARVED_AT_ONCE = 64, // clusters whose carving one batch works out
    CULLED_CLUSTERS = 32,     // fewer are not worth occlusion culling on the device
    LONG_PAINT_LIST = 30000,  // rows, which one pixel of a GPU gets through well within its watchdog's time
};

// False when out of memory.
static bool send_paint(MarchPass *pass, const Device *device, const ShapeCache *cache)
{
    pass->paint_texture = 0;
    if (pass->output != MARCH_SURFACE || cache->paint.parts.count == 0)
        return true;
    uint32_t most_rows = cache->plain || device->draws_on_cpu ? PAINT_SHORT_LIST : LONG_PAINT_LIST;
    if (!paint_tiles_fill(&pass->paint, &cache->paint, cache->shape, &pass->view, most_rows))
        return false;
    crowded_paint_start(&pass->crowded_paint, pass->paint.crowded, &pass->view.view.camera);
    if (pass->paint.rows.count > 0)
        pass->paint_texture = data_stream_send(&pass->paint_stream, ROW_WORDS, &pass->paint.rows, 1);
    return true;
}

// Runs of 4, 16 or 64, by how many parts LOD leaves in a cluster on average.
static int run_bits_for(const Visible *visible)
{
    size_t parts = 0;
    for (size_t i = 0; i < visible->count; i++)
        parts += visible->items[i].has_faces ? (size_t)CLUSTER_PARTS
                                             : (size_t)CLUSTER_PARTS >> __builtin_ctz(visible->items[i].stride);
    return parts <= 6 * visible->count ? 2 : parts <= 24 * visible->count ? 4 : RUN_BITS;
}

bool march_begin(MarchPass *pass, const Device *device, const ShapeCache *cache, const View *view, MarchOutput output,
                 Target *target, Error *error)
{
    pass->view = shader_view_make(cache->upload.space, cache->shape, view);
    pass->output = output;
    pass->target = target;
    pass->phase = cache->plain ? PHASE_PLAIN : PHASE_CAPSULES;
    pass->next_cluster = 0;
    pass->strips = pass->strips_done = 0;
    pass->has_occlusion = pass->has_sharp_depth = false;
    pass->is_software = device_is_software(device);
    pass->culls_on_host = device->limits.culls_on_host;
    device_reset_state(device);
    if (!batch_bind_target(pass, error))
        return false;
    glClearColor(0, 0, 0, 0);
    if (view->camera.width < target->width || view->camera.height < target->height)
        glEnable(GL_SCISSOR_TEST); // A clear ignores the viewport.
    glScissor(0, 0, view->camera.width, view->camera.height);
    glClear(GL_DEPTH_BUFFER_BIT | (output == MARCH_STEPS ? GL_COLOR_BUFFER_BIT : 0));
    glDisable(GL_SCISSOR_TEST);
    Visible *visible = &pass->visible;
    if (!visible_find(visible, &cache->clusters, cache->shape, &pass->view) || !send_paint(pass, device, cache) ||
        (pass->culls_on_host && !software_begin_pass(&pass->culler, &pass->view, visible, device->has_wide_lines)))
        return error_out_of_memory(error);
    bool is_deep =
        visible->count >= CULLED_CLUSTERS && visible->capsule_cost > 2.0 * view->camera.width * view->camera.height;
    pass->capsule_run_bits = pass->culls_on_host ? 0 : run_bits_for(visible);
    pass->next_occlusion = is_deep && !pass->culls_on_host ? visible->count / 8 : SIZE_MAX;
    return true;
}

void march_keep_to(MarchPass *pass, WantedSquares wanted)
{
    if (pass->culls_on_host)
        software_keep_to(&pass->culler, wanted);
}

void march_release(MarchPass *pass)
{
    visible_release(&pass->visible);
    cell_walk_release(&pass->cell_walk);
    target_release(&pass->sharp_depth);
    free(pass->culler.depths);
    occlusion_release(&pass->occlusion);
    paint_tiles_release(&pass->paint);
    data_stream_release(&pass->paint_stream);
    crowded_paint_release(&pass->crowded_paint);
    for (int kind = 0; kind < LIST_KINDS; kind++)
        free(pass->batch.lists[kind].items);
    free(pass->batch.rows.items);
}

static bool update_occlusion(MarchPass *pass, Device *device, Error *error)
{
    pass->has_occlusion = true;
    return occlusion_update(&pass->occlusion, device, pass->target->depth, &pass->view.view, error);
}

// The later marches stop at the sharp surface, and a shader may not read the depth buffer that it is drawing to.
static bool copy_sharp_depth(MarchPass *pass, Device *device, Error *error)
{
    int width = pass->view.view.camera.width, height = pass->view.view.camera.height;
    pass->has_sharp_depth = true;
    if (!target_bind(&pass->sharp_depth, (TargetFormat){.depth = GL_DEPTH_COMPONENT32F}, width, height, error))
        return false;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, pass->target->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    if (pass->is_software)
        return software_read_depths(&pass->culler) || error_out_of_memory(error);
    return !pass->has_occlusion || update_occlusion(pass, device, error);
}

static void list_sides(MarchPass *pass, ShapeCache *cache, SeenCluster seen)
{
    const Cluster *cluster = &cache->clusters.items[seen.index];
    uint64_t sides = cluster_whole_parts(cluster) & cluster->faces & ~cluster->slabs;
    seen.stride = 1;
    if (!pass->culls_on_host) {
        runs_add_short(&pass->batch, (Run){seen.index * CLUSTER_PARTS, 1, sides, false, seen.footprint}, 1,
                       pass->capsule_run_bits);
        pass->batch.cost += seen_cost(&seen, cluster, cluster->sides, &pass->view.view);
    } else if (sides && !software_hides(&pass->culler, seen.footprint)) {
        software_list_capsules(&pass->culler, &pass->batch, cache->shape, &cache->clusters, &cache->float_clusters,
                               &seen, sides);
    }
}

static void list_capsules(MarchPass *pass, ShapeCache *cache, double budget)
{
    Batch *batch = &pass->batch;
    size_t end = pass->next_occlusion < pass->visible.count ? pass->next_occlusion : pass->visible.count;
    for (int carved = 0; pass->next_cluster < end && batch->cost < budget && carved < MOST_CARVED_AT_ONCE;) {
        const SeenCluster *seen = &pass->visible.items[pass->next_cluster++];
        const Cluster *cluster = &cache->clusters.items[seen->index];
        uint64_t parts = seen->parts;
        if (!seen->carving_known) {
            batch->failed = !clusters_find_carving(&cache->clusters, cache->shape, seen->index) || batch->failed;
            carved += cluster->carved != cluster->cut_away;
            parts = seen_capsules(seen, cluster);
        }
        if (seen->has_faces)
            list_sides(pass, cache, *seen);
        if (!pass->culls_on_host) {
            runs_add_short(batch, (Run){seen->index * CLUSTER_PARTS, 1, parts, seen->stride > 1, seen->footprint},
                           seen->stride, pass->capsule_run_bits);
            batch->cost += seen->cost;
        } else if (parts && !software_hides(&pass->culler, seen->footprint)) {
            if (pass->next_cluster < end) {
                uint32_t next = pass->visible.items[pass->next_cluster].index;
                __builtin_prefetch(&cache->clusters.items[next]);
                software_prefetch(&cache->float_clusters, next);
            }
            software_list_capsules(&pass->culler, batch, cache->shape, &cache->clusters, &cache->float_clusters, seen,
                                   parts);
        }
    }
}

static void list_flats(MarchPass *pass, const ShapeCache *cache, double budget)
{
    Batch *batch = &pass->batch;
    while (pass->next_cluster < pass->visible.count && batch->cost < budget) {
        SeenCluster seen = pass->visible.items[pass->next_cluster++];
        const Cluster *cluster = &cache->clusters.items[seen.index];
        uint64_t slabs = seen.has_faces ? cluster_whole_parts(cluster) & cluster->slabs : 0;
        if (!slabs || software_hides(&pass->culler, seen.footprint))
            continue;
        seen.stride = 1;
        batch->cost += seen_cost(&seen, cluster, cluster->flats, &pass->view.view);
        if (!pass->is_software) {
            runs_add(batch, (Run){seen.index * CLUSTER_PARTS, 1, slabs, false, seen.footprint});
            continue;
        }
        uint32_t *item = batch_extend(batch, &batch->lists[LIST_QUADS], (size_t)__builtin_popcountll(slabs));
        for (uint64_t rest = item ? slabs : 0; rest; rest &= rest - 1)
            *item++ = first_part(seen.index, rest);
    }
}

static void list_fragments(MarchPass *pass, const ShapeCache *cache, double budget)
{
    Batch *batch = &pass->batch;
    bool of_flats = pass->phase == PHASE_FLAT_FRAGMENTS;
    while (pass->next_cluster < pass->visible.count && batch->cost < budget)
        (of_flats ? fragments_add_flats : fragments_add)(batch, &cache->clusters, cache->shape,
                                                         pass->visible.items[pass->next_cluster++].index,
                                                         cache->upload.space, &pass->view);
    uint32_t spacing = of_flats ? 2 : 1, count = (uint32_t)(batch->rows.count / PART_WORDS) / spacing;
    if (!pass->is_software) { // A footprint at depth 0 is never culled.
        runs_add_range(batch, (Run){.spacing = spacing, .footprint.pixels = {0, 0, 1, 1}}, count);
        return;
    }
    uint32_t *items = count > 0 ? batch_extend(batch, &batch->lists[LIST_QUADS], count) : NULL;
    for (uint32_t i = 0; items && i < count; i++)
        items[i] = i * spacing;
}

static bool shows_fillets(const MarchPass *pass, const SeenCluster *seen)
{
    return seen->has_fillets && !software_hides(&pass->culler, seen->footprint);
}

// Builds the fillets of the next few clusters that need them.
static bool build_fillets(const MarchPass *pass, ShapeCache *cache)
{
    uint32_t indices[FILLET_CLUSTERS_AT_ONCE];
    size_t count = 0;
    for (size_t i = pass->next_cluster; i < pass->visible.count && count < cache->fillet_clusters_at_once; i++) {
        const SeenCluster *seen = &pass->visible.items[i];
        if (seen->has_fillets && !cache->clusters.items[seen->index].fillets_known && shows_fillets(pass, seen))
            indices[count++] = seen->index;
    }
    return shape_cache_build_fillets(cache, indices, count);
}

static void list_fillets(MarchPass *pass, ShapeCache *cache, double budget)
{
    Batch *batch = &pass->batch;
    for (; pass->next_cluster < pass->visible.count && batch->cost < budget; pass->next_cluster++) {
        const SeenCluster *seen = &pass->visible.items[pass->next_cluster];
        const Cluster *cluster = &cache->clusters.items[seen->index];
        if (pass->next_cluster + 16 < pass->visible.count && seen[16].has_fillets) // The order jumps about in memory.
            __builtin_prefetch(&cache->clusters.items[seen[16].index].fillets);
        if (!shows_fillets(pass, seen))
            continue;
        if (!cluster->fillets_known) { // Building can move all fillets, so it waits for an empty batch.
            batch->failed = batch->failed || (batch->cost == 0 && !build_fillets(pass, cache));
            return;
        }
        if (pass->culls_on_host) {
            software_list_fillets(&pass->culler, batch, cache->shape, cluster, &cache->fillets);
        } else {
            Run run = {.first = cluster->fillet_first, .spacing = FILLET_WORDS, .footprint = seen->footprint};
            runs_add_range(batch, run, cluster->fillet_count);
            batch->cost += seen_cost(seen, cluster, cluster->fillets, &pass->view.view);
        }
    }
}

// Skips the phases that have nothing to draw.
static void next_phase(MarchPass *pass, ShapeCache *cache)
{
    bool has_fragments = shape_is_carved(cache->shape) || cache->clusters.has_oversized;
    bool has_blend = cache->shape->swell > 0 && !pass->view.view.skip_blend;
    MarchPhase last = pass->paint_texture && pass->paint.crowded.width > 0 ? PHASE_CROWDED_PAINT : PHASE_OVER;
    pass->next_cluster = 0;
    if (pass->phase == PHASE_CAPSULES && has_fragments) {
        pass->phase = PHASE_FRAGMENTS;
    } else if (pass->phase < PHASE_FLATS && cache->shape->has_faces) {
        pass->phase = PHASE_FLATS;
    } else if (pass->phase == PHASE_FLATS && has_fragments && pass->view.view.hairline_px > 0) {
        pass->phase = PHASE_FLAT_FRAGMENTS;
    } else if (pass->phase < PHASE_FILLETS && has_blend) {
        pass->phase = PHASE_FILLETS;
    } else if (pass->phase < PHASE_CELLS && (has_fragments || has_blend)) {
        cells_update(&cache->cells, &cache->clusters, cache->shape);
        cell_walk_start(&pass->cell_walk, &cache->cells, &pass->view, pass->is_software ? &pass->culler : NULL);
        pass->phase = pass->cell_walk.depth > 0 ? PHASE_CELLS : last;
    } else {
        pass->phase = last;
    }
}

// Saves the depths drawn so far, if the next batch needs them.
static bool save_depths(MarchPass *pass, Device *device, const ShapeCache *cache, Error *error)
{
    if (pass->phase == PHASE_CAPSULES && pass->next_cluster == pass->next_occlusion) {
        pass->next_occlusion *= 2; // A deep scene is drawn in slabs, each culled against those before it.
        return update_occlusion(pass, device, error);
    }
    if ((pass->phase != PHASE_FILLETS && pass->phase != PHASE_CELLS) || pass->has_sharp_depth)
        return true;
    if (!copy_sharp_depth(pass, device, error))
        return false;
    if (pass->is_software &&
        software_list_patches(&pass->culler, &pass->batch, cache->shape, &cache->clusters, &pass->visible))
        pass->phase = PHASE_PATCHES;
    return true;
}

static bool fill_batch(MarchPass *pass, Device *device, ShapeCache *cache, Error *error)
{
    Batch *batch = &pass->batch;
    const Camera *camera = &pass->view.view.camera;
    // Each entry of a tile's list of paint costs a hit about what a capsule does. Other marches have fewer hits.
    double paint_factor =
        1 + (pass->paint_texture ? pass->paint.mean_entries : 0) * (pass->phase < PHASE_FILLETS ? 0.5 : 0.05);
    double budget = pacer_budget(&device->pacer) / paint_factor;
    batch_clear(batch);
    if (!save_depths(pass, device, cache, error))
        return false;
    if (pass->phase == PHASE_CAPSULES)
        list_capsules(pass, cache, budget);
    else if (pass->phase == PHASE_FRAGMENTS || pass->phase == PHASE_FLAT_FRAGMENTS)
        list_fragments(pass, cache, budget);
    else if (pass->phase == PHASE_FLATS)
        list_flats(pass, cache, budget);
    else if (pass->phase == PHASE_FILLETS)
        list_fillets(pass, cache, budget);
    else if (pass->phase == PHASE_CELLS)
        cell_walk_continue(&pass->cell_walk, batch);
    else if (pass->phase == PHASE_PLAIN)
        batch->cost = cache->plain_scene.cost_per_px * camera->width * camera->height;
    bool has_items = pass->culls_on_host && (pass->phase == PHASE_CAPSULES || pass->phase == PHASE_FILLETS);
    if (has_items && !pass->is_software)
        runs_from_items(batch);
    pass->run_bits = has_items ? 0 : pass->phase == PHASE_CAPSULES ? pass->capsule_run_bits : RUN_BITS;
    pass->strips =
        (int)clamp(batch->cost / (2 * budget), 1, batch_is_in_squares(pass) ? 1e5 : ceil(camera->height / 4.0));
    pass->strips_done = 0;
    batch->cost *= paint_factor;
    return !batch->failed || error_out_of_memory(error);
}

static double phase_progress(const MarchPass *pass)
{
    if (pass->phase > PHASE_CELLS)
        return 1;
    if (pass->phase == PHASE_CELLS)
        return cell_walk_progress(&pass->cell_walk);
    return pass->next_cluster < pass->visible.count ? (double)pass->next_cluster / (double)pass->visible.count : 1;
}

bool march_continue(MarchPass *pass, Device *device, ShapeCache *cache, Error *error)
{
    if (pass->phase == PHASE_CROWDED_PAINT) {
        pacer_submit(&device->pacer);
        if (!crowded_paint_continue(&pass->crowded_paint, cache->shape, &pass->view, pass->target))
            return error_out_of_memory(error);
        pass->phase = crowded_paint_is_over(&pass->crowded_paint) ? PHASE_OVER : pass->phase;
        return true;
    }
    pacer_begin(&device->pacer);
    bool ok = pass->strips_done < pass->strips || fill_batch(pass, device, cache, error);
    if (ok && (pass->phase == PHASE_PLAIN || !batch_is_empty(&pass->batch)))
        ok = batch_draw(pass, device, cache, error);
    else
        pass->strips_done = pass->strips;
    pacer_end(&device->pacer, ok ? pass->batch.cost / pass->strips : 0);
    if (ok && pass->strips_done == pass->strips && phase_progress(pass) == 1)
        next_phase(pass, cache);
    return ok;
}

double march_progress(const MarchPass *pass)
{
    static const double starts[] = {0, 0.1, 0.1, 0.1, 0.1, 0.7, 1}; // of the first six phases
    if (pass->phase > PHASE_CELLS)
        return pass->phase > PHASE_PLAIN ? 1 : pass->strips_done / max_of(pass->strips, 1);
    return mix(starts[pass->phase], starts[pass->phase + 1], phase_progress(pass));
}
