// Software occlusion culling. Each capsule is projected on the host, and dropped unless it covers the centre of a pixel
// where nothing nearer is known. Where it is sure to cover one, it hides what comes after it.
#include "render/gl/software/software.h"

#include "base/simd.h"

enum {
    POINT_PX = 8,        // the widest thing to draw as a point
    MOST_TESTED = 16384, // pixels around one capsule; a larger one is simply drawn
    FEW_PIXELS = 12,     // the same with no occlusion buffer, when a test can only find that it misses them all
    AT_ONCE = CLUSTER_PARTS,
};

static const float WIDEST_MARGIN_PX = 0.03F; // between where the host and a shader put an outline

// A structure of arrays, so that the compiler can project several capsules at once. Depths are the depth buffer's.
typedef struct {
    float x[2][AT_ONCE], y[2][AT_ONCE], z[2][AT_ONCE], radius[2][AT_ONCE]; // in view space, and then x and y in pixels
    float outer[AT_ONCE], inner[AT_ONCE];                                  // radii in pixels that bound its outline
    float nearest[AT_ONCE], side[AT_ONCE], overhang[AT_ONCE];         // the last two are of its screen box, in pixels
    int left[AT_ONCE], bottom[AT_ONCE], right[AT_ONCE], top[AT_ONCE]; // the pixels whose centres it may cover
    float per_length_sq[AT_ONCE];
    float depth_slack[AT_ONCE]; // how much nearer than its axis, at the closest point on screen, a pixel's hit can be
    int covers[AT_ONCE];        // 0 if it is sure to cover none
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
static void project(Projections *restrict all, const ShaderView *view, float least_px, float margin_px)
{
    const Camera *camera = &view->view.camera;
    const float perspective = camera->orthographic ? 0.0F : 1.0F;
    const float width = (float)camera->width, height = (float)camera->height;
    const float pixel = (float)(camera->pixel_size * (camera->orthographic ? view->scale * view->depth_scale : 1));
    const float center_x = (float)view->view.center_x_px, center_y = (float)view->view.center_y_px;
    const int count = all->count;
    for (int i = 0; i < count; i++) {
        float low[2] = {1e30F, 1e30F}, high[2] = {-1e30F, -1e30F}, outer = 0, inner = 1e30F, nearest = 1e30F,
              thickest = 0;
#pragma GCC unroll 2
        for (int end = 0; end < 2; end++) {
            float z = all->z[end][i], depth = greater(1 - perspective + perspective * z, 1e-15F);
            float radius = greater(all->radius[end][i], least_px * pixel * depth), per_depth = 1 / depth;
            float x = all->x[end][i] * per_depth, y = all->y[end][i] * per_depth;
            float stretch = (1 + 0.5F * perspective * (x * x + y * y)) / greater(depth - perspective * radius, 1e-15F);
            float reach = lesser(radius * stretch * (1 / pixel), 1e15F) + margin_px;
            all->x[end][i] = x = center_x + x * (1 / pixel);
            all->y[end][i] = y = center_y + y * (1 / pixel);
            low[0] = lesser(low[0], x - reach);
            low[1] = lesser(low[1], y - reach);
            high[0] = greater(high[0], x + reach);
            high[1] = greater(high[1], y + reach);
            outer = greater(outer, reach);
            inner = lesser(inner, radius * per_depth * (1 / pixel) - margin_px);
            thickest = greater(thickest, radius);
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

        float dx = all->x[1][i] - all->x[0][i], dy = all->y[1][i] - all->y[0][i];
        float per_length_sq = all->per_length_sq[i] = 1 / (dx * dx + dy * dy + 1e-20F);
        float rise = fabsf(all->z[1][i] - all->z[0][i]);
        // The second term is for perspective, in which depth is not linear across the picture.
        all->depth_slack[i] =
            thickest + 1e-6F +
            rise * (outer * sqrtf(per_length_sq) + 0.25F * perspective * rise / greater(nearest, 1e-15F));
        // Most capsules that are smaller than a pixel miss the one centre that is in their box.
        float x = (float)all->left[i] + 0.5F - all->x[0][i], y = (float)all->bottom[i] + 0.5F - all->y[0][i];
        float h = lesser(greater((x * dx + y * dy) * per_length_sq, 0), 1);
        int columns = all->right[i] - all->left[i], rows = all->top[i] - all->bottom[i];
        all->covers[i] = (columns > 0) & (rows > 0) &
                         ((columns + rows > 2) | (nearest <= 0) |
                          ((x - h * dx) * (x - h * dx) + (y - h * dy) * (y - h * dy) <= outer * outer));
    }
}

Silhouette software_silhouette(const SoftwareCuller *culler, const Capsule *capsule)
{
    Projections one;
    one.count = 0;
    add_capsule(&one, culler->view, capsule, 0, 0);
    project(&one, culler->view, 0, WIDEST_MARGIN_PX);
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

// The first and the last of the pixels' centres at which a capsule shows, along the picture's axis that is nearer to
// its own, and from its first end. There are none if the first is the greater.
typedef struct {
    float first, last;
} Showing;

// With `occludes`, the capsule is also written into the buffer.
static inline Showing showing(const Projections *all, int i, const SoftwareCuller *culler, bool occludes)
{
    const int left = all->left[i], right = all->right[i], bottom = all->bottom[i], top = all->top[i];
    if (all->nearest[i] <= 0 || (right - left) * (top - bottom) > (culler->in_use ? MOST_TESTED : FEW_PIXELS))
        return (Showing){-1e30F, 1e30F};
    const float x0 = all->x[0][i], y0 = all->y[0][i], dx = all->x[1][i] - x0, dy = all->y[1][i] - y0;
    const float along_x = dx * all->per_length_sq[i], along_y = dy * all->per_length_sq[i];
    const float outer = all->outer[i], inner = occludes ? greater(all->inner[i], 0) : 0;
    const float z0 = all->z[0][i], dz = all->z[1][i] - z0, slack = all->depth_slack[i], nearest = all->nearest[i];
    // In each row, only a band about a slanted axis is tested.
    const bool is_slanted = right - left > CULL_LANES && fabsf(dy) > 1;
    const float slope = is_slanted ? dx / dy : 0, half = is_slanted ? outer * sqrtf(1 + slope * slope) + 0.1F : 1e9F;
    const int width = (int)lesser(2 * half + 1, (float)(right - left));
    float nothing[CULL_LANES] = {1, 1, 1, 1, 1, 1, 1, 1};
    const float is_level = fabsf(dx) > fabsf(dy) ? 1.0F : 0.0F;
    float firsts[CULL_LANES], lasts[CULL_LANES];
    for (int lane = 0; lane < CULL_LANES; lane++)
        lasts[lane] = -(firsts[lane] = 1e30F);
    for (int row = bottom; row < top; row++) {
        float y = (float)row + 0.5F - y0;
        int first = (int)lesser(greater(x0 + slope * y - half + 0.5F, (float)left), (float)(right - width));
        for (int column = first; column < first + width; column += CULL_LANES) {
            float *depths = culler->in_use ? row_of(culler, row) + column : nothing;
#pragma GCC unroll 1 // so that it is vectorised instead
            for (int lane = 0; lane < CULL_LANES; lane++) {
                float x = (float)(column + lane) + (0.5F - x0), h = lesser(greater(x * along_x + y * along_y, 0), 1);
                float off_sq = (x - h * dx) * (x - h * dx) + (y - h * dy) * (y - h * dy), z = z0 + h * dz;
                int inside = column + lane < right;
                int is_seen = inside & (off_sq <= outer * outer) & (depths[lane] >= greater(z - slack, nearest));
                float place = is_level * x + (1 - is_level) * y, unseen = is_seen ? 0 : 1e30F;
                firsts[lane] = lesser(firsts[lane], place + unseen);
                lasts[lane] = greater(lasts[lane], place - unseen);
                depths[lane] = lesser(depths[lane], (inside & (off_sq < inner * inner)) ? z : 1);
            }
        }
    }
    Showing found = {1e30F, -1e30F};
    for (int lane = 0; lane < CULL_LANES; lane++)
        found = (Showing){lesser(found.first, firsts[lane]), greater(found.last, lasts[lane])};
    return found;
}

// The top byte of a line's item, as shaders/march/draw_list.glsl reads it: how much of each end is hidden.
static inline uint32_t hidden_ends(const Projections *all, int i, Showing shown)
{
    float dx = all->x[1][i] - all->x[0][i], dy = all->y[1][i] - all->y[0][i];
    float run = fabsf(dx) > fabsf(dy) ? dx : dy, per_px = 15 / run;
    if (fabsf(run) < 1.1F * lesser(fabsf(dx), fabsf(dy))) // The rasteriser may cut its ends along the other axis.
        return 0;
    float a = (shown.first - 0.6F) * per_px, b = (shown.last + 0.6F) * per_px;
    float start = 1 + lesser(a, b), end = 16 - greater(a, b);
    return (uint32_t)lesser(greater(start, 0), 15) << 24 | (uint32_t)lesser(greater(end, 0), 15) << 28;
}

static inline ListKind list_for(const Projections *all, int i, const SoftwareCuller *culler)
{
    if (all->overhang[i] > 0) // A point whose centre is off the picture is dropped, and a line is cut short.
        return LIST_QUADS;
    if (all->side[i] <= (culler->has_wide_lines ? 0.5F : 1) * POINT_PX)
        return LIST_POINTS;
    float dx = fabsf(all->x[1][i] - all->x[0][i]), dy = fabsf(all->y[1][i] - all->y[0][i]);
    float outer = all->outer[i] + WIDEST_MARGIN_PX; // for the rounding of its ends to the rasteriser's grid
    float width = 2 * outer * sqrtf(dx * dx + dy * dy) / greater(greater(dx, dy), 1e-20F) + 0.05F;
    bool fits = all->overhang[i] < -1 - 2 * fabsf(all->outer[i] - all->inner[i]) && all->items[i] >> 24 == 0;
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
        count += all->covers[i] & (int)(wanted >> i & 1);
    }
    for (int turn = 0; turn < count; turn++) {
        int i = covering[turn];
        Showing shown = showing(all, i, culler, occludes && culler->in_use);
        if (shown.first > shown.last)
            continue;
        double side = all->side[i];
        ListKind kind = lod_proxies ? LIST_LOD_PROXIES : list_for(all, i, culler);
        uint32_t *item = batch_extend(batch, &batch->lists[kind], 1);
        if (item)
            *item = all->items[i] | (kind >= LIST_LINES ? hidden_ends(all, i, shown) : 0);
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

void software_prefetch(const FloatClusters *cache, uint32_t index)
{
    for (size_t byte = 0; index < cache->count && byte < sizeof(FloatCluster); byte += 64)
        __builtin_prefetch((const char *)&cache->items[index] + byte);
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

// The rounding of floats, in pixels. A wider margin lets through many twigs that cover nothing.
static float margin_of(const ShaderView *view, const Cluster *cluster, const SeenCluster *seen)
{
    double size = glms_vec3_norm(view->eye) / view->scale + vec3_distance(cluster->center, view->view.camera.eye) +
                  cluster->radius;
    return (float)min_of(1e-3 + 1e-6 * size * seen->footprint.px_per_unit, WIDEST_MARGIN_PX);
}

ALSO_FOR_AVX2 void software_list_capsules(SoftwareCuller *culler, Batch *batch, const Shape *shape,
                                          const Clusters *clusters, FloatClusters *cache, const SeenCluster *seen,
                                          uint64_t parts)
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
    project(&all, culler->view, (float)(seen->stride > 1 ? view_lod_proxy_px(view) : view->hairline_px),
            margin_of(culler->view, cluster, seen));
    list_visible(&all, culler, batch, floats ? parts : UINT64_MAX, true,
                 seen->stride > 1 && view_lod_proxy_px(view) > view->hairline_px);
}

ALSO_FOR_AVX2 void software_list_fillets(SoftwareCuller *culler, Batch *batch, const Shape *shape,
                                         const Cluster *cluster, const Fillets *fillets)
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
        project(&all, culler->view, 0, WIDEST_MARGIN_PX);
        for (int j = 0; j < all.count; j++) // The minimum line width hides thinner fillets.
            all.covers[j] &= all.outer[j] > culler->view->view.hairline_px;
        list_visible(&all, culler, batch, UINT64_MAX, false, false);
    }
}
