#include "render/scene/paint_tiles.h"

#include "base/allocate.h"
#include "field/shape/part.h"

#include <string.h>

enum {
    LEAST_TILE_PX = 8,
    MOST_SMALL = 500,        // parts in a tile that are smaller than itself; with more, a search in space is quicker
    USUAL_ENTRIES = 1 << 20, // in all the lists; with more, and several for each part, the tiles grow
};

static bool is_paint(const Shape *shape, uint32_t part)
{
    return part < shape->part_slots && shape->parts[part].alive && shape_group_of(shape, part)->paint;
}

bool paint_parts_update(PaintParts *paint, const Shape *shape, const U32List *changed, Viewpoint viewpoint)
{
    U32List *parts = &paint->parts;
    paint->space = (ShaderSpace){viewpoint.target, 1 / max_of(vec3_distance(viewpoint.eye, viewpoint.target), 1e-30)};
    changed = paint->group_revision == shape->group_revision ? changed : NULL;
    paint->group_revision = shape->group_revision;
    if (!changed || !shape->has_paint)
        parts->count = 0;
    size_t count = !shape->has_paint ? 0 : changed ? changed->count : shape->part_slots, kept = 0;
    for (size_t i = 0; count > 0 && i < parts->count; i++)
        if (is_paint(shape, parts->items[i]))
            parts->items[kept++] = parts->items[i];
    parts->count = count > 0 ? kept : parts->count;
    for (size_t i = 0; i < count; i++) {
        uint32_t part = changed ? changed->items[i] : (uint32_t)i;
        if (is_paint(shape, part) && !u32_list_append(parts, &part, 1))
            return false;
    }
    if (changed && count > 0 && parts->count > kept)
        u32_list_make_unique(parts);
    return true;
}

// A part in view, with all that it can colour. Its picture is within `radius_px` of the hull of its corners'.
typedef struct SeenPaint {
    uint32_t part, group;
    uint32_t first_row, end_row; // of its packed parts, counted from the first of all
    double x_px[3], y_px[3], radius_px;
    int corners;
    Tile pixels;
    float near, far; // depths, in the shaders' units
} SeenPaint;

typedef struct PaintTile {
    uint32_t small;            // how many of its parts are smaller than itself
    uint32_t rows;             // in its list, at most; and then where the next goes
    uint32_t group, group_row; // of the last part listed
    bool is_crowded;
} PaintTile;

// False if it is out of view.
static bool project(SeenPaint *seen, const Shape *shape, const ShaderView *view)
{
    const Part *part = &shape->parts[seen->part];
    const Slab *slab = shape_slab(shape, part);
    const Camera *camera = &view->view.camera;
    const Capsule *capsule = &part->capsule;
    double reach = shape->groups[part->group].reach, margin_px = view_lod_proxy_px(&view->view) + 0.25;
    double radius = 0.5 * vec3_distance(capsule->a, capsule->b) + max_of(capsule->ra, capsule->rb) + reach;
    seen->pixels = footprint_of_sphere(view, vec3_mix(capsule->a, capsule->b, 0.5), radius, margin_px).pixels;
    if (seen->pixels.width == 0 || seen->pixels.height == 0)
        return false;
    double near = INFINITY, far = -INFINITY;
    seen->corners = slab ? 3 : 2;
    for (int i = 0; i < seen->corners; i++) {
        Vec3 center = slab ? slab->corners[i] : i ? capsule->b : capsule->a;
        Vec3 p = turned_to_view(camera, vec3_sub(center, camera->eye));
        double r = (slab ? slab->radii[i] : i ? capsule->rb : capsule->ra) + reach;
        near = min_of(near, p.z - r);
        far = max_of(far, p.z + r);
        if (!camera->orthographic && p.z <= 1.001 * r) {
            seen->radius_px = INFINITY;
            continue;
        }
        double x = camera->orthographic ? p.x : p.x / p.z, y = camera->orthographic ? p.y : p.y / p.z;
        double stretch = camera->orthographic ? 1 : sqrt(1 + x * x + y * y) / (p.z - r); // as in footprint.glsl
        seen->x_px[i] = view->view.center_x_px + x / camera->pixel_size;
        seen->y_px[i] = view->view.center_y_px + y / camera->pixel_size;
        seen->radius_px = max_of(seen->radius_px, r * stretch / camera->pixel_size + margin_px);
    }
    double slack = camera_pixel_size_at(camera, fabs(far)) + 1e-6 * fabs(far);
    seen->near = (float)((near - slack) * view->scale);
    seen->far = (float)((far + slack) * view->scale);
    return far >= 0;
}

// Widens a span to the part of a line that lies between two heights.
static void include_line(Interval *span, double x, double y, double dx, double dy, double bottom, double top)
{
    if (max_of(y, y + dy) < bottom || min_of(y, y + dy) > top || dy == 0)
        return;
    double from = x + dx * clamp((bottom - y) / dy, 0, 1), to = x + dx * clamp((top - y) / dy, 0, 1);
    *span = (Interval){min_of(span->from, min_of(from, to)), max_of(span->to, max_of(from, to))};
}

// A part's picture between two heights. Its outline is made of its corners' circles and their tangents.
static Interval span_between(const SeenPaint *seen, double bottom, double top)
{
    double radius = seen->radius_px;
    if (!(radius < 1e9))
        return (Interval){-INFINITY, INFINITY};
    Interval span = {INFINITY, -INFINITY};
    for (int i = 0; i < seen->corners; i++) {
        double x = seen->x_px[i], y = seen->y_px[i], off = y - clamp(y, bottom, top);
        if (fabs(off) <= radius) {
            double chord = sqrt(radius * radius - off * off);
            span = (Interval){min_of(span.from, x - chord), max_of(span.to, x + chord)};
        }
        for (int j = 0; j < i; j++) {
            double dx = seen->x_px[j] - x, dy = seen->y_px[j] - y, out = radius / (sqrt(dx * dx + dy * dy) + 1e-30);
            include_line(&span, x - dy * out, y + dx * out, dx, dy, bottom, top);
            include_line(&span, x + dy * out, y - dx * out, dx, dy, bottom, top);
        }
    }
    return span;
}

static void count_in_tile(PaintTile *tile, const SeenPaint *seen, bool is_small)
{
    bool is_new_group = tile->rows == 0 || tile->group != seen->group;
    tile->rows += (uint32_t)is_new_group + (seen->end_row - seen->first_row) / PART_ROWS_EACH;
    tile->small += is_small;
    tile->group = seen->group;
}

typedef struct {
    PaintTiles *tiles;
    const Shape *shape;
    const U32List *packed;
    uint32_t packed_row; // where the packed parts go
} Listing;

static void list_in_tile(const Listing *listing, PaintTile *tile, const SeenPaint *seen)
{
    uint32_t *words = listing->tiles->rows.items;
    if (tile->group != seen->group) {
        const ShapeGroup *group = &listing->shape->groups[seen->group];
        uint32_t *row = words + (size_t)tile->rows * ROW_WORDS;
        pack_group(row, group, group->blend, group->soft, listing->tiles->space);
        row[0] |= tile->group = seen->group;
        tile->group_row = tile->rows++;
    }
    for (size_t row = seen->first_row; row < seen->end_row;
         row += PART_ROWS_EACH * packed_part_slots(listing->packed->items + row * ROW_WORDS)) {
        uint32_t entry[ROW_WORDS] = {listing->packed_row + (uint32_t)row, float_word(seen->near),
                                     float_word(seen->far)};
        memcpy(words + (size_t)tile->rows++ * ROW_WORDS, entry, sizeof entry);
    }
    words[(size_t)tile->group_row * ROW_WORDS + 3] = tile->rows;
}

// Visits the tiles of each part in view: to count them, or with a listing to fill them.
static void visit_tiles(PaintTiles *tiles, const Listing *listing)
{
    Tile all = tiles->pixels;
    int side = tiles->tile_px;
    for (const SeenPaint *seen = tiles->seen; seen < tiles->seen + tiles->seen_count; seen++) {
        Tile own = seen->pixels;
        for (int row = (own.y - all.y) / side; all.y + row * side < own.y + own.height; row++) {
            double bottom = all.y + row * side;
            Interval span = span_between(seen, bottom + 0.5, bottom + side - 0.5);
            double left = max_of(span.from, own.x), right = min_of(span.to, own.x + own.width - 0.5);
            if (left > right)
                continue;
            int last = (int)(right - all.x) / side;
            for (int column = (int)(left - all.x) / side; column <= last; column++) {
                PaintTile *tile = &tiles->tiles[(size_t)row * (size_t)tiles->columns + (size_t)column];
                if (!listing)
                    count_in_tile(tile, seen, seen->radius_px <= side);
                else if (!tile->is_crowded)
                    list_in_tile(listing, tile, seen);
            }
        }
    }
}

static int compare_seen(const void *a, const void *b)
{
    const SeenPaint *x = a, *y = b;
    return x->group != y->group ? (x->group > y->group) - (x->group < y->group)
                                : (x->part > y->part) - (x->part < y->part);
}

static Tile tile_union(Tile a, Tile b)
{
    Tile both = {a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, 0, 0};
    both.width = (int)max_of(a.x + a.width, b.x + b.width) - both.x;
    both.height = (int)max_of(a.y + a.height, b.y + b.height) - both.y;
    return both;
}

// Lists and packs the parts in view, group after group. Returns about how many pixels they cover, or -1 when out of
// memory.
static double find_seen(PaintTiles *tiles, const PaintParts *paint, const Shape *shape, const ShaderView *view,
                        U32List *packed)
{
    double area = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < paint->parts.count; i++) {
        const Part *part = &shape->parts[paint->parts.items[i]];
        SeenPaint seen = {paint->parts.items[i], part->group, .first_row = (uint32_t)(packed->count / ROW_WORDS)};
        if ((part->kind == PART_SIDE && shape->groups[part->group].blend == 0) || !project(&seen, shape, view))
            continue;
        if (!pack_near_origin(packed, shape, part, tiles->space) ||
            !ARRAY_RESERVE(tiles->seen, tiles->seen_capacity, tiles->seen_count + 1))
            return -1;
        seen.end_row = (uint32_t)(packed->count / ROW_WORDS);
        if (seen.end_row == seen.first_row)
            continue;
        tiles->has_slabs = tiles->has_slabs || part->kind == PART_SLAB;
        tiles->pixels = tiles->seen_count > 0 ? tile_union(tiles->pixels, seen.pixels) : seen.pixels;
        is_sorted = is_sorted && (tiles->seen_count == 0 || tiles->seen[tiles->seen_count - 1].group <= seen.group);
        tiles->seen[tiles->seen_count++] = seen;
        double width = seen.pixels.width, height = seen.pixels.height;
        area += part->kind == PART_SLAB
                    ? width * height
                    : min_of(width * height, 2 * (seen.radius_px + LEAST_TILE_PX) * (width + height));
    }
    if (!is_sorted)
        qsort(tiles->seen, tiles->seen_count, sizeof *tiles->seen, compare_seen);
    return area;
}

static void mark_crowded(PaintTiles *tiles, size_t index)
{
    int side = tiles->tile_px, row = (int)index / tiles->columns, column = (int)index % tiles->columns;
    Tile pixels = {tiles->pixels.x + column * side, tiles->pixels.y + row * side, side, side};
    tiles->crowded = tiles->crowded.width > 0 ? tile_union(tiles->crowded, pixels) : pixels;
    tiles->tiles[index] = (PaintTile){.is_crowded = true};
}

// A counting sort by tile. A row of the table is where its list starts and ends, and the number of rows of tiles. A
// crowded tile's list ends at 0, before it starts.
static bool fill_lists(PaintTiles *tiles, const Shape *shape, const U32List *packed, const Camera *camera,
                       uint32_t most_rows)
{
    Tile aligned = {tiles->pixels.x & -LEAST_TILE_PX, tiles->pixels.y & -LEAST_TILE_PX, 0, 0};
    tiles->pixels = tile_union(tiles->pixels, aligned); // Pixels that are shaded together then share a list.
    int side = tiles->tile_px, rows = (tiles->pixels.height + side - 1) / side;
    tiles->columns = (tiles->pixels.width + side - 1) / side;
    size_t count = (size_t)rows * (size_t)tiles->columns, end = count;
    if (!ARRAY_RESERVE(tiles->tiles, tiles->tile_capacity, count))
        return false;
    memset(tiles->tiles, 0, count * sizeof *tiles->tiles);
    visit_tiles(tiles, NULL);
    for (size_t i = 0; i < count; i++) {
        if (tiles->tiles[i].rows > most_rows || tiles->tiles[i].small > MOST_SMALL)
            mark_crowded(tiles, i);
        end += tiles->tiles[i].rows;
    }
    if (!ARRAY_RESERVE(tiles->rows.items, tiles->rows.capacity, end * ROW_WORDS))
        return false;
    uint32_t *table = memset(tiles->rows.items, 0, end * ROW_WORDS * sizeof *table), next = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        PaintTile *tile = &tiles->tiles[i];
        table[i * ROW_WORDS] = next;
        table[i * ROW_WORDS + 2] = (uint32_t)rows;
        next += tile->rows;
        tile->rows = table[i * ROW_WORDS];
        tile->group = NO_INDEX;
    }
    bool has_lists = end > count;
    if (has_lists)
        visit_tiles(tiles, &(Listing){tiles, shape, packed, (uint32_t)end});
    for (size_t i = 0; i < count; i++)
        table[i * ROW_WORDS + 1] = tiles->tiles[i].is_crowded ? 0 : tiles->tiles[i].rows;
    tiles->rows.count = end * ROW_WORDS;
    tiles->mean_entries =
        (double)(end - count) / max_of((double)count, (double)camera->width * camera->height / (side * side));
    return !has_lists || u32_list_append(&tiles->rows, packed->items, packed->count);
}

bool paint_tiles_fill(PaintTiles *tiles, const PaintParts *paint, const Shape *shape, const ShaderView *view,
                      uint32_t most_rows)
{
    tiles->rows.count = tiles->seen_count = 0;
    tiles->space = paint->space;
    tiles->has_slabs = false;
    tiles->crowded = (Tile){0};
    U32List packed = {0};
    double area = find_seen(tiles, paint, shape, view, &packed);
    double most_entries = max_of(USUAL_ENTRIES, 4 * (double)tiles->seen_count);
    for (tiles->tile_px = LEAST_TILE_PX; area > most_entries * tiles->tile_px * tiles->tile_px;)
        tiles->tile_px *= 2;
    bool ok = area >= 0 && (tiles->seen_count == 0 || fill_lists(tiles, shape, &packed, &view->view.camera, most_rows));
    free(packed.items);
    return ok;
}

void paint_tiles_release(PaintTiles *tiles)
{
    free(tiles->rows.items);
    free(tiles->seen);
    free(tiles->tiles);
    *tiles = (PaintTiles){0};
}
