#include "render/gl/march/march.h"

#include "base/os/platform.h"
#include "render/gl/device/gl_context.h"
#include "render/gl/march/batch_draw.h"
#include "render/scene/fragments.h"

enum {
    MOST_CARVED_AT_ONCE = 64, // clusters whose carving one batch works out
    CULLED_CLUSTERS = 32,     // fewer are not worth occlusion culling on the device
};
static const double PREPARING_SECONDS = 0.01; // for one batch's fillets

static int limit_of(GLenum name, int lowered, int most_useful)
{
    GLint limit = 0;
    glGetIntegerv(name, &limit);
    limit = limit > 0 && limit < most_useful ? limit : most_useful;
    return lowered > 0 && lowered < limit ? lowered : limit;
}

void marcher_init(Marcher *marcher, bool plain, RenderLimits limits)
{
    bool on_cpu = software_is_driver((const char *)glGetString(GL_RENDERER));
    if (limits.tuned_for == TUNED_FOR_AUTO) // The software path reads depths back, which OpenGL ES cannot.
        limits.tuned_for = on_cpu && !gl_is_es() ? TUNED_FOR_SOFTWARE : TUNED_FOR_HARDWARE;
    limits.uniform_block_bytes = limit_of(GL_MAX_UNIFORM_BLOCK_SIZE, limits.uniform_block_bytes, 65536);
    limits.tile_side = limit_of(GL_MAX_TEXTURE_SIZE, limits.tile_side, 4096);
    marcher->plain = plain;
    marcher->limits = limits;
    marcher->programs.software = limits.tuned_for == TUNED_FOR_SOFTWARE;
    marcher->upload.block_words = (size_t)limits.uniform_block_bytes / sizeof(uint32_t);
    marcher->programs.part_rows = (int)(marcher->upload.block_words / ROW_WORDS);
    marcher->clusters_at_once = 2;
    software_init(&marcher->software);
    pacer_init(&marcher->pacer, marcher->programs.software);
    batch_draw_init(marcher);
}

void marcher_release(Marcher *marcher)
{
    pacer_release(&marcher->pacer);
    programs_release(&marcher->programs);
    glDeleteVertexArrays(1, &marcher->vertex_array);
    glDeleteBuffers(1, &marcher->quad_indices);
    data_stream_release(&marcher->lists);
    data_stream_release(&marcher->rows);
    target_release(&marcher->sharp_depth);
    occlusion_release(&marcher->occlusion);
    software_release(&marcher->software);
    upload_release(&marcher->upload);
    clusters_release(&marcher->clusters);
    fillets_release(&marcher->fillets);
    cells_release(&marcher->cells);
    cell_walk_release(&marcher->cell_walk);
    visible_release(&marcher->visible);
    for (int kind = 0; kind < LIST_KINDS; kind++)
        free(marcher->batch.lists[kind].items);
    free(marcher->batch.rows.items);
    free(marcher->changed.items);
}

static bool follow_shape(Marcher *marcher, const Shape *shape, Viewpoint viewpoint, Error *error)
{
    JournalChanges changes = journal_since(&shape->journal, marcher->revision);
    bool anew = changes.everything || marcher->serial != shape->serial;
    bool moved = upload_follow_view(&marcher->upload, shape, viewpoint, anew);
    if (marcher->plain)
        return plain_upload(&marcher->plain_scene, &marcher->upload, shape, error);
    U32List *changed = &marcher->changed;
    changed->count = 0;
    if (!anew && !u32_list_append(changed, changes.entries, changes.count))
        return error_out_of_memory(error);
    u32_list_make_unique(changed);
    upload_parts(&marcher->upload, shape, moved ? NULL : changed);
    return clusters_update(&marcher->clusters, shape, anew ? NULL : changed, viewpoint) || error_out_of_memory(error);
}

bool marcher_prepare(Marcher *marcher, const Shape *shape, Viewpoint viewpoint, Error *error)
{
    glActiveTexture(GL_TEXTURE0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_DITHER);
    if (marcher->programs.software)
        glEnable(GL_PROGRAM_POINT_SIZE);
    bool ok = follow_shape(marcher, shape, viewpoint, error);
    marcher->serial = ok ? shape->serial : 0;
    marcher->revision = shape->journal.revision;
    return ok;
}

static Software *software_of(Marcher *marcher)
{
    return marcher->programs.software ? &marcher->software : NULL;
}

bool march_begin(Marcher *marcher, const Shape *shape, const View *view, MarchOutput output, Target *target,
                 Error *error)
{
    marcher->view = shader_view_make(marcher->upload.space, shape, view);
    marcher->output = output;
    marcher->target = target;
    marcher->phase = marcher->plain ? PHASE_PLAIN : PHASE_CAPSULES;
    marcher->next_cluster = 0;
    marcher->strips = marcher->strips_done = 0;
    marcher->culls = marcher->has_sharp_depth = false;
    if (!batch_bind_target(marcher, error))
        return false;
    glClearColor(0, 0, 0, 0);
    glClear(GL_DEPTH_BUFFER_BIT | (output == MARCH_STEPS ? GL_COLOR_BUFFER_BIT : 0));
    Visible *visible = &marcher->visible;
    if (!visible_find(visible, &marcher->clusters, shape, &marcher->view) ||
        (software_of(marcher) && !software_begin_pass(&marcher->software, &marcher->view, visible)))
        return error_out_of_memory(error);
    bool is_deep =
        visible->count >= CULLED_CLUSTERS && visible->capsule_cost > 2.0 * view->camera.width * view->camera.height;
    marcher->next_occlusion = is_deep && !software_of(marcher) ? visible->count / 8 : SIZE_MAX;
    return true;
}

static bool note_depths_on_device(Marcher *marcher, Error *error)
{
    glBindVertexArray(marcher->vertex_array);
    marcher->culls = true;
    return occlusion_update(&marcher->occlusion, &marcher->programs, marcher->target->depth, &marcher->view.view,
                            error);
}

// The later marches stop at the sharp surface, and a shader may not read the depth buffer that it is drawing to.
static bool keep_sharp_depth(Marcher *marcher, Error *error)
{
    int width = marcher->view.view.camera.width, height = marcher->view.view.camera.height;
    marcher->has_sharp_depth = true;
    if (!target_bind(&marcher->sharp_depth, (TargetFormat){.depth = GL_DEPTH_COMPONENT32F}, width, height, error))
        return false;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, marcher->target->framebuffer);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    if (software_of(marcher))
        return software_read_depths(&marcher->software) || error_out_of_memory(error);
    return !marcher->culls || note_depths_on_device(marcher, error);
}

// On the hardware path a deep scene is drawn in slabs, each culled against those before it.
static bool list_capsules(Marcher *marcher, const Shape *shape, double budget, Error *error)
{
    Batch *batch = &marcher->batch;
    const View *view = &marcher->view.view;
    if (marcher->next_cluster == marcher->next_occlusion) {
        marcher->next_occlusion *= 2;
        if (!note_depths_on_device(marcher, error))
            return false;
    }
    size_t end = marcher->next_occlusion < marcher->visible.count ? marcher->next_occlusion : marcher->visible.count;
    for (int carved = 0; marcher->next_cluster < end && batch->cost < budget && carved < MOST_CARVED_AT_ONCE;) {
        const SeenCluster *seen = &marcher->visible.items[marcher->next_cluster++];
        const Cluster *cluster = &marcher->clusters.items[seen->index];
        uint64_t parts = seen->parts;
        if (!seen->carving_known) {
            batch->failed = !clusters_find_carving(&marcher->clusters, shape, seen->index) || batch->failed;
            carved += cluster->carved != cluster->gone;
            parts = seen_capsules(seen, cluster, view);
        }
        if (!software_of(marcher)) {
            runs_add(batch, (Run){seen->index * CLUSTER_PARTS, 1, parts, seen->stride > 1, seen->footprint});
            batch->cost += seen->cost;
        } else if (!software_hides(&marcher->software, seen->footprint)) {
            software_list_capsules(&marcher->software, batch, shape, &marcher->clusters, seen, parts);
        }
    }
    return true;
}

static void list_fragments(Marcher *marcher, const Shape *shape, double budget)
{
    Batch *batch = &marcher->batch;
    while (marcher->next_cluster < marcher->visible.count && batch->cost < budget)
        fragments_add(batch, &marcher->clusters, shape, marcher->visible.items[marcher->next_cluster++].index,
                      marcher->upload.space, &marcher->view);
    uint32_t count = (uint32_t)(batch->rows.count / PART_WORDS);
    if (!software_of(marcher)) { // At depth 0, nothing hides them.
        runs_add_range(batch, (Run){.spacing = 1, .footprint.pixels = {0, 0, 1, 1}}, count);
        return;
    }
    uint32_t *items = count > 0 ? batch_extend(batch, &batch->lists[LIST_QUADS], count) : NULL;
    for (uint32_t i = 0; items && i < count; i++)
        items[i] = i;
}

static bool shows_fillets(Marcher *marcher, const SeenCluster *seen)
{
    return seen->has_fillets && !software_hides(software_of(marcher), seen->footprint);
}

// Builds the fillets of the next clusters that need them, as many as take a few milliseconds.
static bool prepare_fillets(Marcher *marcher, const Shape *shape)
{
    uint32_t indices[FILLET_CLUSTERS_AT_ONCE];
    size_t count = 0;
    double start = platform_seconds();
    for (size_t i = marcher->next_cluster; i < marcher->visible.count && count < marcher->clusters_at_once; i++) {
        const SeenCluster *seen = &marcher->visible.items[i];
        if (seen->has_fillets && !marcher->clusters.items[seen->index].fillets_known && shows_fillets(marcher, seen))
            indices[count++] = seen->index;
    }
    bool ok = fillets_build(&marcher->fillets, &marcher->clusters, shape, indices, count);
    double seconds = platform_seconds() - start;
    marcher->preparing_seconds += seconds;
    if (count == marcher->clusters_at_once || seconds > PREPARING_SECONDS)
        marcher->clusters_at_once =
            (size_t)clamp((double)count * (seconds < PREPARING_SECONDS ? 2 : 0.5), 2, FILLET_CLUSTERS_AT_ONCE);
    return ok;
}

static void list_fillets(Marcher *marcher, const Shape *shape, double budget)
{
    Batch *batch = &marcher->batch;
    for (; marcher->next_cluster < marcher->visible.count && batch->cost < budget; marcher->next_cluster++) {
        const SeenCluster *seen = &marcher->visible.items[marcher->next_cluster];
        const Cluster *cluster = &marcher->clusters.items[seen->index];
        if (!shows_fillets(marcher, seen))
            continue;
        if (!cluster->fillets_known) { // Building may move the fillets, so none may be listed yet.
            batch->failed = batch->failed || (batch->cost == 0 && !prepare_fillets(marcher, shape));
            return;
        }
        if (software_of(marcher)) {
            software_list_fillets(&marcher->software, batch, shape, cluster, &marcher->fillets);
        } else {
            Run run = {.first = cluster->fillet_first, .spacing = FILLET_WORDS, .footprint = seen->footprint};
            runs_add_range(batch, run, cluster->fillet_count);
            batch->cost += seen_cost(seen, cluster, cluster->fillets, &marcher->view.view);
        }
    }
}

// Skips the phases that have nothing to draw.
static void next_phase(Marcher *marcher, const Shape *shape)
{
    marcher->next_cluster = 0;
    marcher->phase = marcher->phase < PHASE_CELLS ? marcher->phase + 1 : PHASE_OVER;
    bool needs_field_march = shape_is_carved(shape) || marcher->clusters.has_oversized;
    bool has_blend = shape->swell > 0 && !marcher->view.view.skip_blend;
    if (marcher->phase == PHASE_FRAGMENTS && !needs_field_march)
        marcher->phase++;
    if (marcher->phase == PHASE_FILLETS && !has_blend)
        marcher->phase++;
    if (marcher->phase == PHASE_CELLS && (needs_field_march || has_blend)) {
        cells_update(&marcher->cells, &marcher->clusters, shape);
        cell_walk_start(&marcher->cell_walk, &marcher->cells, &marcher->view, software_of(marcher));
    }
    if (marcher->phase == PHASE_CELLS && (!(needs_field_march || has_blend) || marcher->cell_walk.depth == 0))
        marcher->phase = PHASE_OVER;
}

static bool fill_batch(Marcher *marcher, const Shape *shape, Error *error)
{
    Batch *batch = &marcher->batch;
    const Camera *camera = &marcher->view.view.camera;
    double budget = pacer_budget(&marcher->pacer);
    for (int kind = 0; kind < LIST_KINDS; kind++)
        batch->lists[kind].count = 0;
    batch->rows.count = 0;
    batch->cost = marcher->plain ? marcher->plain_scene.cost_per_px * camera->width * camera->height : 0;
    batch->failed = false;
    if (marcher->phase >= PHASE_FILLETS && marcher->phase <= PHASE_CELLS && !marcher->has_sharp_depth) {
        if (!keep_sharp_depth(marcher, error))
            return false;
        if (software_of(marcher) &&
            software_list_patches(&marcher->software, batch, shape, &marcher->clusters, &marcher->visible))
            marcher->phase = PHASE_PATCHES;
    }
    if (marcher->phase == PHASE_CAPSULES && !list_capsules(marcher, shape, budget, error))
        return false;
    if (marcher->phase == PHASE_FRAGMENTS)
        list_fragments(marcher, shape, budget);
    else if (marcher->phase == PHASE_FILLETS)
        list_fillets(marcher, shape, budget);
    else if (marcher->phase == PHASE_CELLS)
        cell_walk_continue(&marcher->cell_walk, batch);
    marcher->strips =
        (int)clamp(batch->cost / (2 * budget), 1, batch_is_in_squares(marcher) ? 1e5 : ceil(camera->height / 4.0));
    marcher->strips_done = 0;
    return !batch->failed || error_out_of_memory(error);
}

static double phase_progress(const Marcher *marcher)
{
    if (marcher->phase > PHASE_CELLS)
        return 1;
    if (marcher->phase == PHASE_CELLS)
        return cell_walk_progress(&marcher->cell_walk);
    return marcher->next_cluster < marcher->visible.count
               ? (double)marcher->next_cluster / (double)marcher->visible.count
               : 1;
}

bool march_continue(Marcher *marcher, const Shape *shape, Error *error)
{
    const Batch *batch = &marcher->batch;
    pacer_begin(&marcher->pacer);
    bool ok = marcher->strips_done < marcher->strips || fill_batch(marcher, shape, error);
    if (ok && (marcher->plain || !batch_is_empty(batch)))
        ok = batch_draw(marcher, shape, error);
    else
        marcher->strips_done = marcher->strips;
    pacer_end(&marcher->pacer, ok ? batch->cost / marcher->strips : 0);
    if (ok && marcher->strips_done == marcher->strips && phase_progress(marcher) == 1)
        next_phase(marcher, shape);
    return ok;
}

double march_progress(const Marcher *marcher)
{
    static const double starts[] = {0, 0.1, 0.1, 0.7, 1};
    if (marcher->phase > PHASE_CELLS)
        return march_is_over(marcher) ? 1 : marcher->strips_done / max_of(marcher->strips, 1);
    return mix(starts[marcher->phase], starts[marcher->phase + 1], phase_progress(marcher));
}
