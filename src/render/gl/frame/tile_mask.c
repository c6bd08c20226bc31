#include "render/gl/frame/tile_mask.h"

#include "base/allocate.h"

#include <string.h>

enum { NEAR_TILES = 3, MOST_HALVINGS = 10 };

// In tiles; `right` and `top` are one past the last.
typedef struct {
    int left, bottom, right, top;
} Range;

static uint8_t *row_of(const TileMask *mask, int row)
{
    return mask->marks + (size_t)row * (size_t)mask->columns;
}

static Tile pixels_of(const TileMask *mask, Range range)
{
    Tile pixels = {.x = range.left * MASK_TILE_PX, .y = range.bottom * MASK_TILE_PX};
    pixels.width = (int)min_of(range.right * MASK_TILE_PX, mask->width) - pixels.x;
    pixels.height = (int)min_of(range.top * MASK_TILE_PX, mask->height) - pixels.y;
    return pixels;
}

bool tile_mask_reset(TileMask *mask, int width, int height)
{
    int columns = (width + MASK_TILE_PX - 1) / MASK_TILE_PX, rows = (height + MASK_TILE_PX - 1) / MASK_TILE_PX;
    size_t count = (size_t)columns * (size_t)rows;
    if (!ARRAY_RESERVE(mask->marks, mask->capacity, count))
        return false;
    *mask = (TileMask){mask->marks, mask->capacity, width, height, columns, rows, 0};
    memset(mask->marks, 0, count);
    return true;
}

// The tiles that a rectangle of pixels touches.
static Range range_between(const TileMask *mask, double left, double bottom, double right, double top)
{
    if (right <= 0 || top <= 0 || left >= mask->width || bottom >= mask->height)
        return (Range){0};
    return (Range){(int)(max_of(left, 0) / MASK_TILE_PX), (int)(max_of(bottom, 0) / MASK_TILE_PX),
                   (int)ceil(min_of(right, mask->width) / MASK_TILE_PX),
                   (int)ceil(min_of(top, mask->height) / MASK_TILE_PX)};
}

static void set_range(TileMask *mask, Range range, bool marked)
{
    for (int row = range.bottom; row < range.top; row++) {
        uint8_t *marks = row_of(mask, row);
        for (int column = range.left; column < range.right; column++) {
            mask->marked += marked - marks[column];
            marks[column] = marked;
        }
    }
}

static void set_between(TileMask *mask, double left, double bottom, double right, double top, bool marked)
{
    set_range(mask, range_between(mask, left, bottom, right, top), marked);
}

void tile_mask_set(TileMask *mask, Tile pixels, bool marked)
{
    set_between(mask, pixels.x, pixels.y, pixels.x + pixels.width, pixels.y + pixels.height, marked);
}

// The least and greatest pixel coordinates of a sphere along one axis, from straight ahead. In perspective they are
// those of its two tangents, and it must be wholly in front of the eye.
static void include_sphere(const Camera *camera, double across, double depth, double radius, double range[2])
{
    double middle = across, half = radius;
    if (!camera->orthographic) {
        double tangent_sq = depth * depth - radius * radius;
        middle = across * depth / tangent_sq;
        half = radius * sqrt(across * across + tangent_sq) / tangent_sq;
    }
    range[0] = min_of(range[0], (middle - half) / camera->pixel_size);
    range[1] = max_of(range[1], (middle + half) / camera->pixel_size);
}

// The circle around a sphere's picture, in pixels from the bottom left. In perspective that picture is an ellipse.
static double circle_around(const TileMask *mask, const Camera *camera, Vec3 center, double radius, Vec3 *center_px)
{
    double tangent_sq = camera->orthographic ? 1 : center.z * center.z - radius * radius;
    double scale = (camera->orthographic ? 1 : center.z / tangent_sq) / camera->pixel_size;
    *center_px = (Vec3){0.5 * mask->width + scale * center.x, 0.5 * mask->height + scale * center.y, 0};
    double stretch = camera->orthographic ? 1 : sqrt(vec3_dot(center, center) - radius * radius) / tangent_sq;
    return radius * stretch / camera->pixel_size;
}

// Marks the tiles of a range that come within `margin_px` of a capsule's picture. Each row of them is one run.
static void add_rounded(TileMask *mask, const Camera *camera, Capsule c, double margin_px, Range range)
{
    Capsule flat;
    flat.ra = circle_around(mask, camera, c.a, c.ra, &flat.a);
    flat.rb = circle_around(mask, camera, c.b, c.rb, &flat.b);
    double reach = margin_px + sqrt(0.5) * MASK_TILE_PX;
    for (int row = range.bottom; row < range.top; row++) {
        Range run = {range.left, row, range.right, row + 1};
        double y = (row + 0.5) * MASK_TILE_PX;
        while (run.left < run.right && capsule_distance((Vec3){(run.left + 0.5) * MASK_TILE_PX, y, 0}, &flat) > reach)
            run.left++;
        while (run.left < run.right && capsule_distance((Vec3){(run.right - 0.5) * MASK_TILE_PX, y, 0}, &flat) > reach)
            run.right--;
        set_range(mask, run, true);
    }
}

// Marks a capsule in view space, or each half of one that is long.
static void add_in_view(TileMask *mask, const Camera *camera, Capsule c, double margin_px, int halvings)
{
    if (max_of(c.a.z + c.ra, c.b.z + c.rb) < 0 || mask->marked == mask->columns * mask->rows)
        return;
    bool is_bounded = camera->orthographic || min_of(c.a.z - c.ra, c.b.z - c.rb) > 0;
    double x[2] = {INFINITY, -INFINITY}, y[2] = {INFINITY, -INFINITY};
    if (is_bounded) {
        include_sphere(camera, c.a.x, c.a.z, c.ra, x);
        include_sphere(camera, c.b.x, c.b.z, c.rb, x);
        include_sphere(camera, c.a.y, c.a.z, c.ra, y);
        include_sphere(camera, c.b.y, c.b.z, c.rb, y);
        if (x[0] > mask->width || x[1] < -mask->width || y[0] > mask->height || y[1] < -mask->height)
            return;
    } else { // It reaches round the eye, and may cover anything unless it is beside the frustum.
        double slope = camera->pixel_size * (hypot(mask->width, mask->height) / 2 + margin_px);
        Vec3 center = vec3_mix(c.a, c.b, 0.5);
        double radius = 0.5 * vec3_distance(c.a, c.b) + max_of(c.ra, c.rb);
        if (hypot(center.x, center.y) - slope * center.z > radius * hypot(1, slope))
            return;
    }
    bool is_small = is_bounded && min_of(x[1] - x[0], y[1] - y[0]) < 2 * MASK_TILE_PX;
    if (!is_small && halvings < MOST_HALVINGS && vec3_distance(c.a, c.b) > max_of(c.ra, c.rb)) {
        add_in_view(mask, camera, capsule_fragment(&c, 0, 0.5), margin_px, halvings + 1);
        add_in_view(mask, camera, capsule_fragment(&c, 0.5, 1), margin_px, halvings + 1);
    } else if (is_bounded) {
        Range range = range_between(mask, 0.5 * mask->width + x[0] - margin_px, 0.5 * mask->height + y[0] - margin_px,
                                    0.5 * mask->width + x[1] + margin_px, 0.5 * mask->height + y[1] + margin_px);
        if (is_small)
            set_range(mask, range, true);
        else
            add_rounded(mask, camera, c, margin_px, range);
    } else {
        tile_mask_set_all(mask, true);
    }
}

static Vec3 in_view(const Camera *camera, Vec3 p)
{
    Vec3 v = vec3_sub(p, camera->eye);
    return (Vec3){vec3_dot(v, camera->right), vec3_dot(v, camera->up), vec3_dot(v, camera->forward)};
}

void tile_mask_add_capsule(TileMask *mask, const Camera *camera, Capsule capsule, double margin_px)
{
    add_in_view(mask, camera, (Capsule){in_view(camera, capsule.a), in_view(camera, capsule.b), capsule.ra, capsule.rb},
                margin_px, 0);
}

// It is clipped just in front of the eye, where its corners are the crossings of the lines between the points.
void tile_mask_add_hull(TileMask *mask, const Camera *camera, const Vec3 *points, int count, double margin_px)
{
    double x[2] = {INFINITY, -INFINITY}, y[2] = {INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        Vec3 p = in_view(camera, points[i]);
        for (int j = 0; j < count && p.z > 0; j++) {
            Vec3 other = in_view(camera, points[j]);
            if (j != i && other.z > 0)
                continue;
            Vec3 corner = j == i ? p : vec3_mix(p, other, 0.999999 * p.z / (p.z - other.z));
            include_sphere(camera, corner.x, corner.z, 0, x);
            include_sphere(camera, corner.y, corner.z, 0, y);
        }
    }
    set_between(mask, 0.5 * mask->width + x[0] - margin_px, 0.5 * mask->height + y[0] - margin_px,
                0.5 * mask->width + x[1] + margin_px, 0.5 * mask->height + y[1] + margin_px, true);
}

void tile_mask_add_mask(TileMask *mask, const TileMask *other)
{
    for (int i = 0; i < mask->columns * mask->rows; i++) {
        mask->marked += other->marks[i] > mask->marks[i];
        mask->marks[i] |= other->marks[i];
    }
}

void tile_mask_keep_within(TileMask *mask, const TileMask *other)
{
    for (int i = 0; i < mask->columns * mask->rows; i++) {
        mask->marked -= mask->marks[i] > other->marks[i];
        mask->marks[i] &= other->marks[i];
    }
}

void tile_mask_add_grown(TileMask *mask, const TileMask *other, int tiles)
{
    for (int row = 0; row < other->rows; row++) {
        const uint8_t *marks = row_of(other, row), *end = marks + other->columns;
        for (const uint8_t *at = marks; at < end && (at = memchr(at, 1, (size_t)(end - at)));) {
            int left = (int)(at - marks);
            while (at < end && *at)
                at++;
            set_between(mask, (left - tiles) * MASK_TILE_PX, (row - tiles) * MASK_TILE_PX,
                        ((int)(at - marks) + tiles) * MASK_TILE_PX, (row + 1 + tiles) * MASK_TILE_PX, true);
        }
    }
}

// The range around the marked tiles within another. There must be some.
static Range marked_within(const TileMask *mask, Range within)
{
    Range found = {mask->columns, mask->rows, 0, 0};
    for (int row = (int)max_of(within.bottom, 0); row < within.top && row < mask->rows; row++)
        for (int column = (int)max_of(within.left, 0); column < within.right && column < mask->columns; column++)
            if (row_of(mask, row)[column])
                found = (Range){column < found.left ? column : found.left, row < found.bottom ? row : found.bottom,
                                column < found.right ? found.right : column + 1, row + 1};
    return found;
}

Tile tile_mask_bounds(const TileMask *mask)
{
    return mask->marked ? pixels_of(mask, marked_within(mask, (Range){0, 0, mask->columns, mask->rows})) : (Tile){0};
}

static bool has_all(const TileMask *mask, int row, int left, int right)
{
    return !memchr(row_of(mask, row) + left, 0, (size_t)(right - left));
}

int tile_mask_depth_at(const TileMask *mask, int column, int row, int most)
{
    for (int depth = 0; depth < most; depth++)
        for (int y = (int)max_of(row - depth, 0); y <= row + depth && y < mask->rows; y++)
            if (!has_all(mask, y, (int)max_of(column - depth, 0), (int)min_of(column + depth + 1, mask->columns)))
                return depth;
    return most;
}

// Empty when there is none.
static Range first_tile(const TileMask *mask)
{
    const uint8_t *at = memchr(mask->marks, 1, (size_t)mask->columns * (size_t)mask->rows);
    if (!at)
        return (Range){0};
    int index = (int)(at - mask->marks), column = index % mask->columns, row = index / mask->columns;
    return (Range){column, row, column + 1, row + 1};
}

// Grows one marked tile to the right, and then upward, within a range.
static Tile grow_block(const TileMask *mask, Range block, Range within, double most_pixels)
{
    while (block.right < within.right && has_all(mask, block.bottom, block.right, block.right + 1))
        block.right++;
    double most_rows = most_pixels / ((block.right - block.left) * MASK_TILE_PX * MASK_TILE_PX);
    while (block.top < within.top && block.top + 1 - block.bottom <= most_rows &&
           has_all(mask, block.top, block.left, block.right))
        block.top++;
    return pixels_of(mask, block);
}

Tile tile_mask_first_block(const TileMask *mask, double most_pixels)
{
    Range first = first_tile(mask);
    return first.right > 0 ? grow_block(mask, first, (Range){0, 0, mask->columns, mask->rows}, most_pixels) : (Tile){0};
}

Tile tile_mask_first_block_in(const TileMask *mask, Tile cluster)
{
    Range within = {cluster.x / MASK_TILE_PX, cluster.y / MASK_TILE_PX,
                    (cluster.x + cluster.width + MASK_TILE_PX - 1) / MASK_TILE_PX,
                    (cluster.y + cluster.height + MASK_TILE_PX - 1) / MASK_TILE_PX};
    for (int row = within.bottom; row < within.top; row++) {
        const uint8_t *at = memchr(row_of(mask, row) + within.left, 1, (size_t)(within.right - within.left));
        int column = at ? (int)(at - row_of(mask, row)) : 0;
        if (at)
            return grow_block(mask, (Range){column, row, column + 1, row + 1}, within, INFINITY);
    }
    return (Tile){0};
}

Tile tile_mask_first_cluster(const TileMask *mask)
{
    if (!mask->marked)
        return (Tile){0};
    Range cluster = first_tile(mask), before;
    do {
        before = cluster;
        cluster = marked_within(mask, (Range){before.left - NEAR_TILES, before.bottom - NEAR_TILES,
                                              before.right + NEAR_TILES, before.top + NEAR_TILES});
    } while (cluster.left != before.left || cluster.right != before.right || cluster.top != before.top);
    return pixels_of(mask, cluster);
}
