#include "render/scene/visible.h"

#include "base/tasks/parallel.h"
#include "render/scene/batch.h"

enum {
    DEPTH_BUCKETS = 1024,
    FRUSTUM_PLANES = 5, // its four sides, and the plane of the eye
    SLICES = 8,         // of the clusters found, for threads to project
    THREADED_CLUSTERS = 4096,
};

// A power of two, so that there is about one part for each square of View.detail_px that the cluster spans.
static uint8_t stride_of(const Cluster *cluster, Footprint footprint, const View *view)
{
    double width_px = 2 * cluster->radius * footprint.px_per_unit;
    double area = width_px * width_px, wanted = CLUSTER_PARTS * view->detail_px * view->detail_px;
    int doublings = 0;
    for (int stride = 2; stride <= CLUSTER_PARTS; stride *= 2)
        doublings += stride * area < wanted;
    return (uint8_t)(1 << doublings);
}

inline uint64_t seen_capsules(const SeenCluster *seen, const Cluster *cluster)
{
    static const uint64_t every_nth[] = {
        UINT64_MAX, 0x5555555555555555, 0x1111111111111111, 0x0101010101010101, 0x0001000100010001, 0x0000000100000001,
        1};
    uint64_t whole = cluster_whole_parts(cluster) & ~cluster->faces;
    uint64_t chosen = whole & every_nth[__builtin_ctz(seen->stride)] << seen->stride / 2;
    return chosen ? chosen : whole & -whole;
}

inline double seen_cost(const SeenCluster *seen, const Cluster *cluster, Coverage coverage, const View *view)
{
    // Cap the scale: with the eye inside a cluster, most of its parts are still some way off.
    double scale = seen->footprint.px_per_unit, closest = camera_pixel_size_at(&view->camera, 0.25 * cluster->radius);
    scale = scale * closest > 1 ? 1 / closest : scale;
    double pixels = coverage.area * scale * scale + coverage.length * scale * (1 + 2 * view->hairline_px);
    double most = (double)seen->footprint.pixels.width * seen->footprint.pixels.height * coverage.count;
    return (min_of(most, pixels) + QUAD_COST * (double)coverage.count) / seen->stride;
}

// The clusters of one slice that cover some pixel. They are in Visible.unsorted.
typedef struct {
    SeenCluster *first, *end;
    double least, most; // of their depths
    double cost;
} Slice;

typedef struct {
    Visible *visible;
    const Clusters *clusters;
    const Shape *shape;
    const ShaderView *view;
    ScenePlane planes[FRUSTUM_PLANES]; // about the eye, facing out, and moved out by the shape's reach
    Slice slices[SLICES];
} Search;

static void find_planes(Search *search)
{
    const ShaderView *view = search->view;
    const Camera *camera = &view->view.camera;
    for (int side = 0; side < 4; side++) {
        Vec3 out = vec3_scale(side % 2 ? camera->up : camera->right, side < 2 ? -1 : 1);
        double edge = view->edges[side], reach = search->shape->reach * view->edge_slants[side];
        search->planes[side] = camera->orthographic ? (ScenePlane){out, edge + reach}
                                                    : (ScenePlane){vec3_step(out, camera->forward, -edge), reach};
    }
    search->planes[4] = (ScenePlane){vec3_scale(camera->forward, -1), search->shape->reach};
}

// False if a box is beyond one of the planes that have a bit in the mask. Clears the bits of those that it is within.
static bool clip_box(const Search *search, Box box, unsigned *planes)
{
    Vec3 center = vec3_sub(box_center(box), search->view->view.camera.eye), half = vec3_scale(box_size(box), 0.5);
    for (int i = 0; i < FRUSTUM_PLANES; i++) {
        if (!(*planes >> i & 1))
            continue;
        Vec3 normal = search->planes[i].normal;
        double beyond = plane_distance(search->planes[i], center);
        double spread = fabs(normal.x) * half.x + fabs(normal.y) * half.y + fabs(normal.z) * half.z;
        if (beyond > spread)
            return false;
        *planes &= beyond < -spread ? ~(1U << i) : ~0U;
    }
    return true;
}

// Lists the clusters whose boxes reach the frustum in Visible.found, which has room for all.
static void find_in_branch(Search *search, const TreeNode *node, unsigned planes)
{
    const Tree *tree = &search->clusters->tree;
    U32List *found = &search->visible->found;
    search->visible->visits++;
    if (box_is_empty(node->box) || !clip_box(search, node->box, &planes))
        return;
    if (planes && node->left) {
        find_in_branch(search, &tree->nodes[node->left], planes);
        find_in_branch(search, &tree->nodes[node->left + 1], planes);
        return;
    }
    search->visible->visits += node->count;
    for (uint32_t i = node->first; i < node->first + node->count; i++)
        if (!planes || clip_box(search, search->clusters->items[tree->items[i]].box, &(unsigned){planes}))
            found->items[found->count++] = tree->items[i];
}

static void project_slice(void *context, int turn)
{
    Search *search = context;
    const ShaderView shader_view = *search->view; // A copy can stay in registers.
    const View *view = &shader_view.view;
    const U32List *found = &search->visible->found;
    const double margin_px = 1.5 * view_lod_proxy_px(view) + 0.05, swell = search->shape->swell;
    size_t first = found->count * (size_t)turn / SLICES, end = found->count * (size_t)(turn + 1) / SLICES;
    Slice slice = {search->visible->unsorted + first, search->visible->unsorted + first, .least = 1};
    for (size_t i = first; i < end; i++) {
        const Cluster *cluster = &search->clusters->items[found->items[i]];
        const Cluster *ahead = &search->clusters->items[found->items[i + 8 < end ? i + 8 : i]];
        __builtin_prefetch(ahead);
        __builtin_prefetch(&ahead->capsules);
        __builtin_prefetch(&ahead->fillets_known);
        Vec3 center = turned_to_view(&view->camera, vec3_sub(cluster->center, view->camera.eye));
        Footprint footprint =
            footprint_in_view(&shader_view, center, cluster->radius + search->shape->reach, margin_px);
        if (!cluster->solid || footprint_is_empty(footprint))
            continue;
        SeenCluster *seen = slice.end++;
        seen->index = found->items[i];
        seen->stride = stride_of(cluster, footprint, view);
        seen->carving_known = cluster->carving_known;
        seen->footprint = footprint;
        // LOD proxies have no fillets, and the minimum line width hides any that are thinner.
        seen->has_fillets = swell > 0 && seen->stride == 1 &&
                            (cluster->thickest + swell) * footprint.px_per_unit > view->hairline_px &&
                            (!cluster->carving_known || !cluster->fillets_known || cluster->fillet_count > 0);
        seen->parts = seen_capsules(seen, cluster);
        seen->cost = (float)seen_cost(seen, cluster, cluster->capsules, view);
        seen->has_faces = cluster->faces != 0;
        slice.cost +=
            seen->cost + (seen->has_faces ? seen->stride * seen_cost(seen, cluster, cluster->sides, view) : 0);
        slice.least = min_of(slice.least, footprint.nearest);
        slice.most = max_of(slice.most, footprint.nearest);
    }
    search->slices[turn] = slice;
}

// A counting sort, since the order only has to be roughly right.
static void sort_by_depth(Visible *visible, const Slice *slices)
{
    double least = 1, most = 0;
    for (const Slice *slice = slices; slice < slices + SLICES; slice++) {
        least = min_of(least, slice->least);
        most = max_of(most, slice->most);
        visible->count += (size_t)(slice->end - slice->first);
        visible->capsule_cost += slice->cost;
    }
    uint32_t starts[DEPTH_BUCKETS + 1] = {0};
    double per_depth = most > least ? (DEPTH_BUCKETS - 1) / (most - least) : 0;
    for (const Slice *slice = slices; slice < slices + SLICES; slice++)
        for (const SeenCluster *seen = slice->first; seen < slice->end; seen++)
            starts[(int)((seen->footprint.nearest - least) * per_depth) + 1]++;
    for (int bucket = 0; bucket < DEPTH_BUCKETS; bucket++)
        starts[bucket + 1] += starts[bucket];
    for (const Slice *slice = slices; slice < slices + SLICES; slice++)
        for (const SeenCluster *seen = slice->first; seen < slice->end; seen++)
            visible->items[starts[(int)((seen->footprint.nearest - least) * per_depth)]++] = *seen;
}

bool visible_find(Visible *visible, const Clusters *clusters, const Shape *shape, const ShaderView *view)
{
    visible->count = visible->visits = visible->found.count = 0;
    visible->capsule_cost = 0;
    if (clusters->count == 0)
        return true;
    if (!ARRAY_RESERVE(visible->items, visible->capacity, clusters->count) ||
        !ARRAY_RESERVE(visible->unsorted, visible->unsorted_capacity, clusters->count) ||
        !ARRAY_RESERVE(visible->found.items, visible->found.capacity, clusters->count))
        return false;
    Search search = {visible, clusters, shape, .view = view};
    find_planes(&search);
    find_in_branch(&search, clusters->tree.nodes, (1U << FRUSTUM_PLANES) - 1);
    parallel_for(SLICES, visible->found.count > THREADED_CLUSTERS, project_slice, &search);
    sort_by_depth(visible, search.slices);
    return true;
}

void visible_release(Visible *visible)
{
    free(visible->items);
    free(visible->unsorted);
    free(visible->found.items);
    *visible = (Visible){0};
}
