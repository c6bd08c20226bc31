// The ends of curves and of clipped lines are computed, so they miss the lines that they meet by a rounding or two.
#include "io/dxf/dxf_entities.h"

#include "base/allocate.h"
#include "io/build/endpoints.h"

#include <assert.h>

typedef struct {
    Vec3 position;
    bool is_exact; // the file gives it, as the end of a straight segment
} Anchor;

// A spatial hash. Each cell lists the anchors within reach of any point in it.
typedef struct {
    double reach;
    Anchor *anchors;
    size_t count, capacity;
    IndexTable cells;
} Grid;

typedef struct {
    const Grid *grid;
    Vec3 position;
} Key;

static Vec3 cell_of(const Grid *grid, Vec3 p, double shift)
{
    double size = 16 * grid->reach;
    return (Vec3){round((p.x + shift) / size), round((p.y + shift) / size), round((p.z + shift) / size)};
}

static bool is_near(const void *key, uint32_t anchor)
{
    const Key *near = key;
    return vec3_distance(near->grid->anchors[anchor].position, near->position) <= near->grid->reach / 2;
}

static Anchor *find(const Grid *grid, Vec3 position)
{
    uint32_t index =
        index_table_find(&grid->cells, endpoints_hash(cell_of(grid, position, 0)), is_near, &(Key){grid, position});
    return index == NO_INDEX ? NULL : &grid->anchors[index];
}

static bool add(Grid *grid, Vec3 position)
{
    if (!ARRAY_RESERVE(grid->anchors, grid->capacity, grid->count + 1))
        return false;
    assert(grid->anchors);
    grid->anchors[grid->count] = (Anchor){position, false};
    Vec3 low = cell_of(grid, position, -grid->reach), span = vec3_sub(cell_of(grid, position, grid->reach), low);
    for (int corner = 0; corner < 8; corner++) {
        Vec3 step = {corner & 1, corner >> 1 & 1, corner >> 2};
        if (step.x <= span.x && step.y <= span.y && step.z <= span.z &&
            !index_table_add(&grid->cells, endpoints_hash(vec3_add(low, step)), (uint32_t)grid->count))
            return false;
    }
    grid->count++;
    return true;
}

bool dxf_snap_inexact_ends(DxfSegments *segments)
{
    Grid grid = {0};
    DxfSegment *items = segments->items;
    for (size_t i = 0; i < 2 * segments->count; i++) {
        Vec3 end = items[i / 2].ends[i % 2];
        if (items[i / 2].is_inexact[i % 2])
            grid.reach = max_of(grid.reach, 2e-11 * vec3_length(end) +
                                                2e-9 * vec3_distance(items[i / 2].ends[0], items[i / 2].ends[1]));
    }
    bool ok = true;
    for (size_t i = 0; ok && grid.reach > 0 && isfinite(grid.reach) && i < 2 * segments->count; i++)
        if (items[i / 2].is_inexact[i % 2] && !find(&grid, items[i / 2].ends[i % 2]))
            ok = add(&grid, items[i / 2].ends[i % 2]);
    // The first pass moves the anchors onto exact ends, and the second moves the inexact ends onto the anchors.
    for (int moving = 0; ok && grid.count > 0 && moving < 2; moving++) {
        for (size_t i = 0; i < 2 * segments->count; i++) {
            Vec3 *end = &items[i / 2].ends[i % 2];
            Anchor *anchor = items[i / 2].is_inexact[i % 2] == moving ? find(&grid, *end) : NULL;
            if (anchor && moving)
                *end = anchor->position;
            else if (anchor && !anchor->is_exact)
                *anchor = (Anchor){*end, true};
        }
    }
    free(grid.anchors);
    index_table_release(&grid.cells);
    return ok;
}
