#include "render/scene/visible.h"

#include "render/scene/batch.h"

enum { DEPTH_BUCKETS = 1024 };

// A power of two, so that there is about one part for each square of View.detail_px that the cluster spans.
static uint8_t stride_of(const Cluster *cluster, Footprint footprint, const View *view)
{
    double width_px = 2 * cluster->radius * footprint.px_per_unit;
    uint8_t stride = 1;
    while (stride < CLUSTER_PARTS &&
           2 * stride * width_px * width_px < CLUSTER_PARTS * view->detail_px * view->detail_px)
        stride = (uint8_t)(2 * stride);
    return stride;
}

uint64_t seen_capsules(const SeenCluster *seen, const Cluster *cluster, const View *view)
{
    uint64_t whole = cluster->solid & ~(cluster->carved | cluster->oversized), pattern = 1;
    if (seen->stride == 1)
        return whole;
    for (uint32_t filled = seen->stride; filled < CLUSTER_PARTS; filled *= 2)
        pattern |= pattern << filled;
    uint64_t chosen = whole & pattern << (view->seed + seen->stride / 2) % seen->stride;
    return chosen ? chosen : whole & -whole;
}

double seen_cost(const SeenCluster *seen, const Cluster *cluster, Coverage coverage, const View *view)
{
    // Cap the scale: with the eye inside a cluster, most of its parts are still some way off.
    double scale = seen->footprint.px_per_unit, closest = camera_pixel_size_at(&view->camera, 0.25 * cluster->radius);
    scale = scale * closest > 1 ? 1 / closest : scale;
    double pixels = coverage.area * scale * scale + coverage.length * scale * (1 + 2 * view->hairline_px);
    double most = (double)seen->footprint.pixels.width * seen->footprint.pixels.height * coverage.count;
    return (min_of(most, pixels) + QUAD_COST * (double)coverage.count) / seen->stride;
}

// A counting sort, since the order only has to be roughly right.
static void sort_by_depth(Visible *visible, double least, double most)
{
    uint32_t starts[DEPTH_BUCKETS + 1] = {0};
    double per_depth = most > least ? (DEPTH_BUCKETS - 1) / (most - least) : 0;
    for (size_t i = 0; i < visible->count; i++)
        starts[(int)((visible->unsorted[i].footprint.nearest - least) * per_depth) + 1]++;
    for (int bucket = 0; bucket < DEPTH_BUCKETS; bucket++)
        starts[bucket + 1] += starts[bucket];
    for (size_t i = 0; i < visible->count; i++)
        visible->items[starts[(int)((visible->unsorted[i].footprint.nearest - least) * per_depth)]++] =
            visible->unsorted[i];
}

bool visible_find(Visible *visible, const Clusters *clusters, const Shape *shape, const ShaderView *view)
{
    if (!ARRAY_RESERVE(visible->items, visible->capacity, clusters->count) ||
        !ARRAY_RESERVE(visible->unsorted, visible->unsorted_capacity, clusters->count))
        return false;
    visible->count = 0;
    visible->capsule_cost = 0;
    double least = 1, most = 0, margin_px = 1.5 * view_lod_proxy_px(&view->view) + 0.05;
    for (uint32_t index = 0; index < clusters->count; index++) {
        const Cluster *cluster = &clusters->items[index];
        Footprint footprint = footprint_of_sphere(view, cluster->center, cluster->radius + shape->reach, margin_px);
        if (!cluster->solid || footprint_is_empty(footprint))
            continue;
        SeenCluster *seen = &visible->unsorted[visible->count++];
        *seen = (SeenCluster){index, stride_of(cluster, footprint, &view->view), cluster->carving_known,
                              .footprint = footprint};
        // LOD proxies have no fillets, and the minimum line width hides any that are thinner.
        seen->has_fillets = seen->stride == 1 &&
                            (!cluster->carving_known || !cluster->fillets_known || cluster->fillet_count > 0) &&
                            (cluster->thickest + shape->swell) * footprint.px_per_unit > view->view.hairline_px;
        seen->parts = seen_capsules(seen, cluster, &view->view);
        seen->cost = (float)seen_cost(seen, cluster, cluster->capsules, &view->view);
        visible->capsule_cost += seen->cost;
        least = min_of(least, footprint.nearest);
        most = max_of(most, footprint.nearest);
    }
    sort_by_depth(visible, least, most);
    return true;
}

void visible_release(Visible *visible)
{
    free(visible->items);
    free(visible->unsorted);
    *visible = (Visible){0};
}
