#include "render/scene/visible.h"

#include "base/simd.h"
#include "base/tasks/parallel.h"
#include "render/scene/batch.h"

enum {
    DEPTH_BUCKETS = 1024,
    FRUSTUM_PLANES = 5, // its four sides, and the plane of the eye
    SLICES = 8,         // of the clusters found, for threads to project
    THREADED_CLUSTERS = 4096,
    AT_ONCE = 64,
};

// A power of two, so that there is about one part for each square of View.detail_px that the cluster spans.
static inline float stride_of(float radius, Footprint footprint, const View *view)
{
    float width_px = 2 * radius * footprint.px_per_unit, area = width_px * width_px, stride = 1;
    float wanted = (float)(CLUSTER_PARTS * view->detail_px * view->detail_px);
#pragma GCC unroll 6
    for (int bits = 1; bits <= __builtin_ctz(CLUSTER_PARTS); bits++)
        stride = (float)(1 << bits) * area < wanted ? (float)(1 << bits) : stride;
    return stride;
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

static inline double cost_of(Footprint footprint, double radius, Coverage coverage, const View *view)
{
    // Cap the scale: with the eye inside a cluster, most of its parts are still some way off.
    double flat = view->camera.orthographic, closest = flat + (1 - flat) * 0.25 * radius + 1e-100;
    double scale = min_of(footprint.px_per_unit, 1 / (view->camera.pixel_size * closest));
    double pixels = coverage.area * scale * scale + coverage.length * scale * (1 + 2 * view->hairline_px);
    double most = (double)footprint.pixels.width * footprint.pixels.height * coverage.count;
    return min_of(pixels, most) + QUAD_COST * (double)coverage.count;
}

double seen_cost(const SeenCluster *seen, const Cluster *cluster, Coverage coverage, const View *view)
{
    return cost_of(seen->footprint, cluster->radius, coverage, view) / seen->stride;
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

// A structure of arrays, so that the compiler can project several clusters at once.
typedef struct {
    double x[AT_ONCE], y[AT_ONCE], z[AT_ONCE], radius[AT_ONCE];
    float area[AT_ONCE], length[AT_ONCE], count[AT_ONCE]; // of their capsules

    int left[AT_ONCE], bottom[AT_ONCE], width[AT_ONCE], height[AT_ONCE], stride[AT_ONCE];
    float nearest[AT_ONCE], px_per_unit[AT_ONCE], cost[AT_ONCE];
} Projections;

static void gather(Projections *all, const Cluster *clusters, const uint32_t *indices, int count)
{
    for (int i = 0; i < count; i++) {
        const Cluster *cluster = &clusters[indices[i]];
        all->x[i] = cluster->center.x;
        all->y[i] = cluster->center.y;
        all->z[i] = cluster->center.z;
        all->radius[i] = cluster->radius;
        all->area[i] = cluster->capsules.area;
        all->length[i] = cluster->capsules.length;
        all->count[i] = cluster->capsules.count;
    }
}

ALSO_FOR_AVX2 static void project(Projections *restrict all, int count, const ShaderView *given, double reach)
{
    const ShaderView shader_view = *given; // A copy can stay in registers.
    const View *view = &shader_view.view;
    double margin_px = 1.5 * view_lod_proxy_px(view) + 0.05;
    for (int i = 0; i < count; i++) {
        Vec3 center =
            turned_to_view(&view->camera, vec3_sub((Vec3){all->x[i], all->y[i], all->z[i]}, view->camera.eye));
        Footprint footprint = footprint_in_view(&shader_view, center, all->radius[i] + reach, margin_px);
        Coverage capsules = {all->area[i], all->length[i], all->count[i]};
        float stride = stride_of((float)all->radius[i], footprint, view);
        all->left[i] = footprint.pixels.x;
        all->bottom[i] = footprint.pixels.y;
        all->width[i] = footprint.pixels.width;
        all->height[i] = footprint.pixels.height;
        all->nearest[i] = footprint.nearest;
        all->px_per_unit[i] = footprint.px_per_unit;
        all->stride[i] = (int)stride;
        all->cost[i] = (float)cost_of(footprint, all->radius[i], capsules, view) / stride;
    }
}

// Meanwhile it starts to load the clusters that are `ahead` places further on.
static void add_projected(Slice *whole, const Search *search, const Projections *all, const uint32_t *indices,
                          int count, int ahead)
{
    Slice slice = *whole; // A copy can stay in registers.
    const View *view = &search->view->view;
    const Cluster *clusters = search->clusters->items;
    const double swell = search->shape->swell, hairline_px = view->hairline_px;
    for (int i = 0; i < count; i++) {
        const Cluster *cluster = &clusters[indices[i]], *later = &clusters[indices[i + ahead]];
        __builtin_prefetch(later);
        __builtin_prefetch(&later->capsules);
        __builtin_prefetch(&later->fillets_known);
        Footprint footprint = {
            {all->left[i], all->bottom[i], all->width[i], all->height[i]}, all->nearest[i], all->px_per_unit[i]};
        if (!cluster->solid || footprint_is_empty(footprint))
            continue;
        SeenCluster *seen = slice.end++;
        seen->index = indices[i];
        seen->stride = (uint8_t)all->stride[i];
        seen->carving_known = cluster->carving_known;
        seen->footprint = footprint;
        // LOD proxies have no fillets, and the minimum line width hides any that are thinner.
        seen->has_fillets = swell > 0 && seen->stride == 1 &&
                            (cluster->thickest + swell) * footprint.px_per_unit > hairline_px &&
                            (!cluster->carving_known || !cluster->fillets_known || cluster->fillet_count > 0);
        seen->parts = seen_capsules(seen, cluster);
        seen->cost = all->cost[i];
        seen->has_faces = cluster->faces != 0;
        slice.cost += seen->cost + (seen->has_faces ? cost_of(footprint, cluster->radius, cluster->sides, view) : 0);
        slice.least = min_of(slice.least, footprint.nearest);
        slice.most = max_of(slice.most, footprint.nearest);
    }
    *whole = slice;
}

static void project_slice(void *context, int turn)
{
    Search *search = context;
    const U32List *found = &search->visible->found;
    size_t first = found->count * (size_t)turn / SLICES, end = found->count * (size_t)(turn + 1) / SLICES;
    Slice slice = {search->visible->unsorted + first, search->visible->unsorted + first, .least = 1};
    Projections all;
    for (; first < end; first += AT_ONCE) {
        int count = end - first < AT_ONCE ? (int)(end - first) : AT_ONCE;
        gather(&all, search->clusters->items, found->items + first, count);
        project(&all, count, search->view, search->shape->reach);
        add_projected(&slice, search, &all, found->items + first, count,
                      first + AT_ONCE + AT_ONCE <= end ? AT_ONCE : 0);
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
