// Neighbouring rays pass the same boxes, so the tree is walked once for a tile of pixels, from front to back. A box is
// opened only if some pixel that it covers shows nothing nearer yet, and a part is tested only against such pixels.
#include "render/cpu/cpu_depth.h"

#include "base/tasks/parallel.h"
#include "field/field.h"
#include "field/shape/part.h"
#include "field/trace/trace.h"

enum { TILE_SIDE = 32 };
static const double INSIDE_DISTANCE = 1e-30; // for a ray that starts inside the solid, since 0 is a miss

typedef struct {
    const Shape *shape;
    const Camera *camera;
    int left, top, width, height;
    bool failed;                         // out of memory
    bool has_rays;                       // most tiles of a sparse scene never need them
    Ray rays[TILE_SIDE][TILE_SIDE];      // by row and column
    double depths[TILE_SIDE][TILE_SIDE]; // of the nearest hit so far, along the camera's `forward`
} TileDepths;

// The tile's pixels that may show something, with the ends excluded, and a depth that it is no nearer than.
typedef struct {
    int left, right, top, bottom;
    double depth;
} PixelRange;

// From the eye: right, down and forward.
static Vec3 to_view(const Camera *camera, Vec3 p)
{
    Vec3 offset = vec3_sub(p, camera->eye);
    return (Vec3){vec3_dot(offset, camera->right), -vec3_dot(offset, camera->up), vec3_dot(offset, camera->forward)};
}

static double reach_along(Vec3 half_size, Vec3 axis)
{
    return half_size.x * fabs(axis.x) + half_size.y * fabs(axis.y) + half_size.z * fabs(axis.z);
}

// How many of `count` pixel centres lie at or before an offset from the first.
static int centers_before(double offset_px, int count)
{
    return (int)clamp(offset_px + 1, 0, count);
}

static PixelRange range_of_view_box(const TileDepths *tile, Box box)
{
    const Camera *camera = tile->camera;
    const double slack_px = 1e-3; // for rounding
    if (box.high.z <= 0)
        return (PixelRange){0};
    // Pixels for each scene unit, which grows without bound as the box reaches the eye's plane.
    double near = 1 / max_of(camera_pixel_size_at(camera, box.low.z), 1e-200);
    double far = 1 / max_of(camera_pixel_size_at(camera, box.high.z), 1e-200);
    double x_px = 0.5 * camera->width - tile->left - 0.5, y_px = 0.5 * camera->height - tile->top - 0.5;
    return (PixelRange){centers_before(x_px - slack_px + min_of(box.low.x * near, box.low.x * far), tile->width),
                        centers_before(x_px + slack_px + max_of(box.high.x * near, box.high.x * far), tile->width),
                        centers_before(y_px - slack_px + min_of(box.low.y * near, box.low.y * far), tile->height),
                        centers_before(y_px + slack_px + max_of(box.high.y * near, box.high.y * far), tile->height),
                        box.low.z};
}

static PixelRange range_of_node(const TileDepths *tile, const TreeNode *node)
{
    if (box_is_empty(node->box))
        return (PixelRange){0};
    const Camera *camera = tile->camera;
    Vec3 center = to_view(camera, box_center(node->box)), half = vec3_scale(box_size(node->box), 0.5);
    Vec3 reach = {reach_along(half, camera->right), reach_along(half, camera->up), reach_along(half, camera->forward)};
    Box box = {vec3_sub(center, reach), vec3_add(center, reach)};
    return range_of_view_box(tile, box_grow(box, tile->shape->swell));
}

static bool may_show(const TileDepths *tile, PixelRange range)
{
    for (int y = range.top; y < range.bottom && range.left < range.right; y++)
        for (int x = range.left; x < range.right; x++)
            if (tile->depths[y][x] > range.depth)
                return true;
    return false;
}

static void make_rays(TileDepths *tile)
{
    for (int y = 0; y < tile->height; y++)
        for (int x = 0; x < tile->width; x++)
            tile->rays[y][x] = camera_ray(tile->camera, tile->left + x + 0.5, tile->top + y + 0.5);
    tile->has_rays = true;
}

// With a blend this draws the part grown by it, which bounds all the surface that the part affects.
static void draw_part(TileDepths *tile, const Part *part)
{
    const Camera *camera = tile->camera;
    const Slab *slab = shape_slab(tile->shape, part);
    double swell = tile->shape->swell;
    Capsule capsule = capsule_grown(&part->capsule, swell);
    Box in_view =
        capsule_box(&(Capsule){to_view(camera, capsule.a), to_view(camera, capsule.b), capsule.ra, capsule.rb});
    for (int i = 0; slab && i < 3; i++)
        in_view = box_union(i > 0 ? in_view : box_empty(),
                            box_of_sphere(to_view(camera, slab->corners[i]), slab->radii[i] + swell));
    PixelRange range = range_of_view_box(tile, in_view);
    if (range.left >= range.right || range.top >= range.bottom)
        return;
    if (!tile->has_rays)
        make_rays(tile);
    for (int y = range.top; y < range.bottom; y++) {
        for (int x = range.left; x < range.right; x++) {
            if (tile->depths[y][x] <= range.depth)
                continue;
            SeenCapsule seen = capsule_seen(&capsule, tile->rays[y][x]);
            double distance = slab ? slab_hit(slab, tile->rays[y][x], swell) : seen_capsule_hit(&seen);
            double depth = distance * vec3_dot(tile->rays[y][x].direction, camera->forward);
            tile->depths[y][x] = min_of(tile->depths[y][x], depth);
        }
    }
}

static void draw_node(TileDepths *tile, const TreeNode *node)
{
    const Shape *shape = tile->shape;
    if (node->left) {
        const TreeNode *children = &shape->tree.nodes[node->left];
        PixelRange ranges[2] = {range_of_node(tile, &children[0]), range_of_node(tile, &children[1])};
        int nearer = ranges[1].depth < ranges[0].depth;
        if (may_show(tile, ranges[nearer]))
            draw_node(tile, &children[nearer]);
        if (may_show(tile, ranges[!nearer]))
            draw_node(tile, &children[!nearer]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + node->count; i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        if (part_is_solid(shape, part) && part->kind != PART_SIDE)
            draw_part(tile, part);
    }
}

static double distance_at(TileDepths *tile, int x, int y)
{
    if (tile->depths[y][x] == INFINITY)
        return 0;
    if (tile->shape->swell > 0 || shape_is_carved(tile->shape)) {
        RayHit hit = trace_ray(tile->shape, tile->rays[y][x], INFINITY, (Hairline){0});
        tile->failed = tile->failed || hit.failed;
        return hit.hit ? max_of(hit.distance, INSIDE_DISTANCE) : 0;
    }
    return max_of(tile->depths[y][x] / vec3_dot(tile->rays[y][x].direction, tile->camera->forward), INSIDE_DISTANCE);
}

typedef struct {
    const Shape *shape;
    const Camera *camera;
    float *distances;
    int columns; // of tiles
    atomic_bool out_of_memory;
} DepthPass;

static void draw_tile(void *context, int index)
{
    DepthPass *pass = context;
    const Shape *shape = pass->shape;
    const Camera *camera = pass->camera;
    int left = index % pass->columns * TILE_SIDE, top = index / pass->columns * TILE_SIDE;
    TileDepths tile; // Too large to be worth zeroing.
    tile.shape = shape;
    tile.camera = camera;
    tile.left = left;
    tile.top = top;
    tile.width = (int)min_of(TILE_SIDE, camera->width - left);
    tile.height = (int)min_of(TILE_SIDE, camera->height - top);
    tile.has_rays = tile.failed = false;
    for (int y = 0; y < TILE_SIDE; y++)
        for (int x = 0; x < TILE_SIDE; x++)
            tile.depths[y][x] = INFINITY;
    draw_node(&tile, shape->tree.nodes);
    for (int y = 0; y < tile.height; y++) {
        float *row = pass->distances + (size_t)(top + y) * (size_t)camera->width + left;
        for (int x = 0; x < tile.width; x++)
            row[x] = (float)distance_at(&tile, x, y);
    }
    if (tile.failed)
        pass->out_of_memory = true;
}

bool cpu_depth_draw(const Shape *shape, const Camera *camera, float *distances)
{
    if (!camera->orthographic && field_at(shape, camera->eye) < 0) {
        for (size_t i = 0; i < (size_t)camera->width * (size_t)camera->height; i++)
            distances[i] = (float)INSIDE_DISTANCE;
        return true;
    }
    DepthPass pass = {.shape = shape, .camera = camera, .columns = (camera->width + TILE_SIDE - 1) / TILE_SIDE};
    pass.distances = distances;
    parallel_for(pass.columns * ((camera->height + TILE_SIDE - 1) / TILE_SIDE), true, draw_tile, &pass);
    return !pass.out_of_memory;
}
