// Software occlusion culling. Each capsule is projected on the host, and dropped unless it covers the centre of a pixel
// where nothing nearer is known. Where it is sure to cover one, it hides what comes after it.
#include "render/gl/software/software.h"

enum {
    POINT_PX = 8,        // the widest thing to draw as a point
    MOST_TESTED = 16384, // pixels around one capsule; a larger one is simply drawn
    FEW_PIXELS = 12,     // and no more than these are tested one by one
    AT_ONCE = CLUSTER_PARTS,
};

// A structure of arrays, so that the compiler can project several capsules at once. Depths are the depth buffer's.
typedef struct {
    float x[2][AT_ONCE], y[2][AT_ONCE], z[2][AT_ONCE], radius[2][AT_ONCE]; // in view space, and then x and y in pixels
    float outer[AT_ONCE], inner[AT_ONCE];                                  // radii in pixels that bound its outline
    float nearest[AT_ONCE], side[AT_ONCE], overhang[AT_ONCE];         // the last two are of its screen box, in pixels
    int left[AT_ONCE], bottom[AT_ONCE], right[AT_ONCE], top[AT_ONCE]; // the pixels whose centres it may cover
    uint32_t items[AT_ONCE], weights[AT_ONCE];
    int count;
} Projections;

static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline void add_capsule(Projections *all, const ShaderView *view, const Capsule *capsule, uint32_t item,
                               uint32_t weight)
{
    const Camera *camera = &view->view.camera;
    double scale = view->scale * view->depth_scale;
    for (int end = 0; end < 2; end++) {
        Vec3 p = turned_to_view(camera, vec3_scale(vec3_sub(end ? capsule->b : capsule->a, camera->eye), scale));
        all->x[end][all->count] = (float)p.x;
        all->y[end][all->count] = (float)p.y;
        all->z[end][all->count] = (float)p.z;
        all->radius[end][all->count] = (float)((end ? capsule->rb : capsule->ra) * scale);
    }
    all->items[all->count] = item;
    all->weights[all->count++] = weight;
}

// As shaders/march/footprint.glsl does it, with a little more margin.
static void project(Projections *restrict all, const ShaderView *view, float least_px)
{
    const Camera *camera = &view->view.camera;
    const float perspective = camera->orthographic ? 0.0F : 1.0F;
    const float width = (float)camera->width, height = (float)camera->height;
    const float pixel = (float)(camera->pixel_size * (camera->orthographic ? view->scale * view->depth_scale : 1));
    const float center_x = (float)view->view.center_x_px, center_y = (float)view->view.center_y_px;
    const int count = all->count;
    for (int i = 0; i < count; i++) {
        float low[2] = {1e30F, 1e30F}, high[2] = {-1e30F, -1e30F}, outer = 0, inner = 1e30F, nearest = 1e30F;
#pragma GCC unroll 2
        for (int end = 0; end < 2; end++) {
            float z = all->z[end][i], depth = greater(1 - perspective + perspective * z, 1e-15F);
            float radius = greater(all->radius[end][i], least_px * pixel * depth), per_depth = 1 / depth;
            float x = all->x[end][i] * per_depth, y = all->y[end][i] * per_depth;
            float stretch = (1 + 0.5F * perspective * (x * x + y * y)) / greater(depth - perspective * radius, 1e-15F);
            float reach = lesser(radius * stretch * (1 / pixel), 1e15F) + 0.03F;
            all->x[end][i] = x = center_x + x * (1 / pixel);
            all->y[end][i] = y = center_y + y * (1 / pixel);
            low[0] = lesser(low[0], x - reach);
            low[1] = lesser(low[1], y - reach);
            high[0] = greater(high[0], x + reach);
            high[1] = greater(high[1], y + reach);
            outer = greater(outer, reach);
            inner = lesser(inner, radius * per_depth * (1 / pixel) - 0.03F);
            nearest = lesser(nearest, z - radius);
        }
        float unbounded = nearest > 0 ? 0 : 1e30F; // It reaches behind the eye.
        all->outer[i] = outer;
        all->inner[i] = inner;
        all->nearest[i] = nearest;
        all->left[i] = (int)(lesser(greater(low[0] - unbounded, 0), width) + 0.5F);
        all->bottom[i] = (int)(lesser(greater(low[1] - unbounded, 0), height) + 0.5F);
        all->right[i] = (int)(lesser(greater(high[0] + unbounded, 0), width) + 0.5F);
        all->top[i] = (int)(lesser(greater(high[1] + unbounded, 0), height) + 0.5F);
        float overhang = greater(greater(-low[0], -low[1]), greater(high[0] - width, high[1] - height));
        all->side[i] = greater(high[0] - low[0], high[1] - low[1]) + unbounded;
        all->overhang[i] = overhang + unbounded;
    }
}

Silhouette software_silhouette(const SoftwareCuller *culler, const Capsule *capsule)
{
    Projections one;
    one.count = 0;
    add_capsule(&one, culler->view, capsule, 0, 0);
    project(&one, culler->view, 0);
    bool bounded = one.nearest[0] > 0;
    return (Silhouette){{bounded ? one.x[0][0] : 0, bounded ? one.y[0][0] : 0, 0},
                        {bounded ? one.x[1][0] : 0, bounded ? one.y[1][0] : 0, 0},
                        bounded ? one.outer[0] : INFINITY,
                        one.nearest[0],
                        {one.left[0], one.bottom[0], one.right[0] - one.left[0], one.top[0] - one.bottom[0]}};
}

static float *row_of(const SoftwareCuller *culler, int row)
{
    return culler->depths + (size_t)row * (size_t)culler->view->view.camera.width;
}

// Whether a small capsule shows at any pixel. With `occludes`, it is also written into the buffer.
static inline bool small_shows(const Projections *all, int i, const SoftwareCuller *culler, bool occludes)
{
    float dx = all->x[1][i] - all->x[0][i], dy = all->y[1][i] - all->y[0][i],
          per_length_sq = 1 / (dx * dx + dy * dy + 1e-20F);
    float outer = all->outer[i], inner = occludes ? greater(all->inner[i], 0) : 0,
          furthest = greater(all->z[0][i], all->z[1][i]);
    bool seen = false;
    for (int row = all->bottom[i], column = all->left[i]; row < all->top[i];) {
        float x = (float)column + 0.5F - all->x[0][i], y = (float)row + 0.5F - all->y[0][i];
        float h = lesser(greater((x * dx + y * dy) * per_length_sq, 0), 1), none = 1;
        float off_sq = (x - h * dx) * (x - h * dx) + (y - h * dy) * (y - h * dy);
        float *depth = culler->in_use ? row_of(culler, row) + column : &none;
        seen |= (off_sq <= outer * outer) & (*depth >= all->nearest[i]);
        *depth = lesser(*depth, off_sq < inner * inner ? furthest : 1);
        bool wraps = ++column == all->right[i];
        row += wraps;
        column = wraps ? all->left[i] : column;
    }
    return seen;
}

// The columns of a row that lie between two parallel lines: first + slope * row, and that plus width.
typedef struct {
    float first, slope, width;
} Band;

// Where a * (x - x0) + b * (y - y0) runs from low to high, at pixels' centres.
static inline Band band_of(float a, float b, float x0, float y0, float low, float high)
{
    float per_a = 1 / (fabsf(a) > 1e-3F ? a : 1e-3F);
    return (Band){x0 + 0.5F + (b * (y0 - 0.5F) + (per_a > 0 ? low : high)) * per_a, -b * per_a,
                  (high - low) * fabsf(per_a)};
}

// The same for a larger one, a row at a time.
static bool large_shows(const Projections *all, int i, const SoftwareCuller *culler, bool occludes)
{
    float x0 = all->x[0][i], y0 = all->y[0][i], dx = all->x[1][i] - x0, dy = all->y[1][i] - y0;
    float length = sqrtf(dx * dx + dy * dy), left = (float)all->left[i], right = (float)all->right[i];
    float slack = 2e-3F * (length + all->outer[i]) + 0.02F; // for band_of's rounding
    dx = length > 0 ? dx / length : 1;
    dy = length > 0 ? dy / length : 0;
    Band outer = band_of(dy, -dx, x0, y0, -all->outer[i] - slack, all->outer[i] + slack);
    int seen = 0;
    for (int row = all->bottom[i]; row < all->top[i] && !seen; row++) {
        float first = outer.first + outer.slope * (float)row, nearest = all->nearest[i];
        const float *depths = row_of(culler, row);
        for (int column = (int)lesser(greater(first, left), right),
                 end = (int)greater(lesser(first + outer.width, right), left);
             column < end; column++)
            seen |= depths[column] >= nearest;
    }
    if (!seen || !occludes || all->inner[i] <= slack)
        return seen;
    // It is sure to cover a rectangle along its axis, and a little beyond each end.
    float inner = all->inner[i] - slack, furthest = greater(all->z[0][i], all->z[1][i]);
    float beyond = (length < 2 * inner ? 0.7F : 0.3F) * inner, width = (length < 2 * inner ? 0.7F : 0.95F) * inner;
    Band across = band_of(dy, -dx, x0, y0, -width, width);
    Band along = band_of(dx, dy, x0, y0, -beyond, length + beyond);
    for (int row = all->bottom[i]; row < all->top[i]; row++) {
        float a = across.first + across.slope * (float)row, b = along.first + along.slope * (float)row;
        float *depths = row_of(culler, row);
        int end = (int)greater(lesser(lesser(a + across.width, b + along.width), right), left);
        for (int column = (int)lesser(greater(greater(a, b), left), right); column < end; column++)
            depths[column] = lesser(depths[column], furthest);
    }
    return true;
}

static inline bool shows(const Projections *all, int i, const SoftwareCuller *culler, bool occludes)
{
    int pixels = (all->right[i] - all->left[i]) * (all->top[i] - all->bottom[i]);
    if (all->nearest[i] <= 0 || pixels > MOST_TESTED)
        return true;
    if (pixels <= FEW_PIXELS)
        return small_shows(all, i, culler, occludes);
    return !culler->in_use || large_shows(all, i, culler, occludes);
}

static inline ListKind list_for(const Projections *all, int i, const SoftwareCuller *culler)
{
    if (all->overhang[i] > 0) // A point whose centre is off the picture is dropped, and a line is cut short.
        return LIST_QUADS;
    if (all->side[i] <= (culler->has_wide_lines ? 0.5F : 1) * POINT_PX)
        return LIST_POINTS;
    float dx = fabsf(all->x[1][i] - all->x[0][i]), dy = fabsf(all->y[1][i] - all->y[0][i]);
    float width = 2 * all->outer[i] * sqrtf(dx * dx + dy * dy) / greater(greater(dx, dy), 1e-20F) + 0.05F;
    bool fits = all->overhang[i] < -1 - 2 * fabsf(all->outer[i] - all->inner[i]);
    for (int list = LIST_LINES; culler->has_wide_lines && fits && dx + dy > 0.1F * all->outer[i] && list < LIST_KINDS;
         list++)
        if ((float)line_width_of(list) >= width)
            return (ListKind)list;
    return all->side[i] <= POINT_PX ? LIST_POINTS : LIST_QUADS;
}

static void list_visible(Projections *all, const SoftwareCuller *culler, Batch *batch, uint64_t wanted, bool occludes,
                         bool lod_proxies)
{
    const Camera *camera = &culler->view->view.camera;
    int covering[AT_ONCE], count = 0;
    for (int i = 0; i < all->count; i++) { // Counting is faster than a branch that cannot be predicted.
        covering[count] = i;
        count += (all->right[i] > all->left[i]) & (all->top[i] > all->bottom[i]) & (int)(wanted >> i & 1);
    }
    for (int turn = 0; turn < count; turn++) {
        int i = covering[turn];
        if (!shows(all, i, culler, occludes && culler->in_use))
            continue;
        double side = all->side[i];
        ListKind kind = lod_proxies ? LIST_LOD_PROXIES : list_for(all, i, culler);
        uint32_t *item = batch_extend(batch, &batch->lists[kind], 1);
        if (item)
            *item = all->items[i];
        double pixels = kind == LIST_POINTS ? (side + 3) * (side + 1) : side * (2 * all->outer[i] + 4);
        batch->cost += QUAD_COST + all->weights[i] * min_of(pixels, (double)camera->width * camera->height);
    }
    batch->cost += all->count; // The host and the rasteriser share the processor.
    all->count = 0;
}

// A cluster's capsules relative to its centre, in a third of the memory that the parts take.
typedef struct FloatCluster {
    uint32_t revision; // of the cluster
    float x[2][CLUSTER_PARTS], y[2][CLUSTER_PARTS], z[2][CLUSTER_PARTS], radius[2][CLUSTER_PARTS];
} FloatCluster;

// NULL when out of memory.
static const FloatCluster *floats_of(FloatClusters *cache, const Shape *shape, const Clusters *clusters, uint32_t index)
{
    if (!ARRAY_RESERVE(cache->items, cache->capacity, clusters->count))
        return NULL;
    while (cache->count < clusters->count)
        cache->items[cache->count++].revision = 0;
    const Cluster *cluster = &clusters->items[index];
    FloatCluster *floats = &cache->items[index];
    if (floats->revision == cluster->revision)
        return floats;
    *floats = (FloatCluster){.revision = cluster->revision};
    for (uint64_t rest = cluster->solid; rest; rest &= rest - 1) {
        uint32_t part = first_part(index, rest), slot = part % CLUSTER_PARTS;
        const Capsule *capsule = &shape->parts[part].capsule;
        for (int end = 0; end < 2; end++) {
            Vec3 offset = vec3_sub(end ? capsule->b : capsule->a, cluster->center);
            floats->x[end][slot] = (float)offset.x;
            floats->y[end][slot] = (float)offset.y;
            floats->z[end][slot] = (float)offset.z;
            floats->radius[end][slot] = (float)(end ? capsule->rb : capsule->ra);
        }
    }
    return floats;
}

static void add_cluster(Projections *restrict all, const ShaderView *view, const FloatCluster *restrict floats,
                        Vec3 center, uint32_t index)
{
    const Camera *camera = &view->view.camera;
    double scale = view->scale * view->depth_scale;
    const vec3s middle = to_floats(turned_to_view(camera, vec3_scale(vec3_sub(center, camera->eye), scale)));
    const vec3s right = to_floats(vec3_scale(camera->right, scale)), up = to_floats(vec3_scale(camera->up, scale));
    const vec3s forward = to_floats(vec3_scale(camera->forward, scale));
    for (int end = 0; end < 2; end++) {
        for (int i = 0; i < CLUSTER_PARTS; i++) {
            float x = floats->x[end][i], y = floats->y[end][i], z = floats->z[end][i];
            all->x[end][i] = middle.x + x * right.x + y * right.y + z * right.z;
            all->y[end][i] = middle.y + x * up.x + y * up.y + z * up.z;
            all->z[end][i] = middle.z + x * forward.x + y * forward.y + z * forward.z;
            all->radius[end][i] = floats->radius[end][i] * (float)scale;
        }
    }
    for (uint32_t i = 0; i < CLUSTER_PARTS; i++) {
        all->items[i] = index * CLUSTER_PARTS + i;
        all->weights[i] = 1;
    }
    all->count = CLUSTER_PARTS;
}

void software_list_capsules(SoftwareCuller *culler, Batch *batch, const Shape *shape, const Clusters *clusters,
                            FloatClusters *cache, const SeenCluster *seen, uint64_t parts)
{
    const View *view = &culler->view->view;
    const Cluster *cluster = &clusters->items[seen->index];
    bool whole = seen->stride < 4 && cluster->radius < OVERSIZED_VIEWS * clusters->distance;
    const FloatCluster *floats = whole ? floats_of(cache, shape, clusters, seen->index) : NULL;
    Projections all;
    all.count = 0;
    if (floats)
        add_cluster(&all, culler->view, floats, cluster->center, seen->index);
    for (uint64_t rest = floats ? 0 : parts; rest; rest &= rest - 1)
        add_capsule(&all, culler->view, &shape->parts[first_part(seen->index, rest)].capsule,
                    first_part(seen->index, rest), 1);
    project(&all, culler->view, (float)(seen->stride > 1 ? view_lod_proxy_px(view) : view->hairline_px));
    list_visible(&all, culler, batch, floats ? parts : UINT64_MAX, true,
                 seen->stride > 1 && view_lod_proxy_px(view) > view->hairline_px);
}

void software_list_fillets(SoftwareCuller *culler, Batch *batch, const Shape *shape, const Cluster *cluster,
                           const Fillets *fillets)
{
    Projections all;
    all.count = 0;
    for (uint32_t i = 0; i < cluster->fillet_count; i++) {
        uint32_t word = cluster->fillet_first + i * FILLET_WORDS;
        const Fillet *fillet = fillet_at(fillets, word);
        const Capsule *capsule = &shape->parts[fillet->part].capsule;
        double length = vec3_distance(capsule->a, capsule->b), per_length = length > 0 ? 1 / length : 0;
        Capsule shell =
            capsule_fragment(capsule, clamp(fillet->from * per_length, 0, 1), clamp(fillet->to * per_length, 0, 1));
        shell.ra = shell.rb = max_of(capsule->ra, capsule->rb) + fillet->swell;
        add_capsule(&all, culler->view, &shell, word, fillet->list_end - fillet->list_start + 1);
        if (all.count < AT_ONCE && i + 1 < cluster->fillet_count)
            continue;
        project(&all, culler->view, 0);
        for (int j = 0; j < all.count; j++) // The minimum line width hides thinner fillets.
            all.right[j] = all.outer[j] > culler->view->view.hairline_px ? all.right[j] : 0;
        list_visible(&all, culler, batch, UINT64_MAX, false, false);
    }
}
