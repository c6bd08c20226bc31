#include "patches.h"

#include "allocate.h"
#include "blend_budget.h"
#include "parallel.h"
#include "patch_prune.h"

#include <stdatomic.h>

enum {
    SIDE_PX = 4,                        // llvmpipe shades blocks of this size
    MOST_ENTRIES = 1 << 20,             // in a band; a float holds the indices of all the bands' exactly
    ENTRY_COST = 2 * SIDE_PX * SIDE_PX, // in the units of DrawLists.cost
    THREADED_CANDIDATES = 5000,
    LEAST_RIVAL_COST = 320, // for each part; fillets that cost less are too small on screen to improve on
};

// A part that may reach a square of the picture, in a list for that square.
typedef struct {
    uint32_t part, next;
} Candidate;

typedef struct {
    double furthest; // the greatest depth at which anything in the square can be seen
    uint32_t first;  // 0 ends a list
} Square;

typedef struct {
    const Shape *shape;
    const View *view;
    int columns, rows;
    Square *squares;
    Candidate *candidates;
    size_t candidate_count, candidate_capacity;
    PatchList *bands;
    atomic_bool failed;
} Grid;

static Footprint reach_of(const Grid *grid, const Capsule *capsule)
{
    return footprint_between(circle_of(grid->view, capsule->a, capsule->ra + grid->shape->swell, 0),
                             circle_of(grid->view, capsule->b, capsule->rb + grid->shape->swell, 0));
}

// Read when first needed, since most squares are empty.
static double furthest_in(const Grid *grid, DrawnDepths drawn, int column, int row)
{
    int width = grid->view->camera.width, height = grid->view->camera.height;
    float furthest = 0;
    for (int y = row * SIDE_PX; y < (row + 1) * SIDE_PX && y < height; y++)
        for (int x = column * SIDE_PX; x < (column + 1) * SIDE_PX && x < width; x++)
            furthest = drawn.values[y * width + x] > furthest ? drawn.values[y * width + x] : furthest;
    return furthest / drawn.per_depth;
}

static bool add_candidates(Grid *grid, DrawnDepths drawn, uint32_t part)
{
    Footprint reach = reach_of(grid, &grid->shape->parts[part].capsule);
    Tile pixels = footprint_pixels(&reach, grid->view);
    for (int row = pixels.y / SIDE_PX; row * SIDE_PX < pixels.y + pixels.height; row++) {
        for (int column = pixels.x / SIDE_PX; column * SIDE_PX < pixels.x + pixels.width; column++) {
            Square *square = &grid->squares[row * grid->columns + column];
            if (square->furthest == 0)
                square->furthest = furthest_in(grid, drawn, column, row);
            if (reach.nearest > square->furthest ||
                !footprint_reaches(&reach, (column + 0.5) * SIDE_PX, (row + 0.5) * SIDE_PX, 0.71 * SIDE_PX))
                continue;
            if (!ARRAY_RESERVE(grid->candidates, grid->candidate_capacity, grid->candidate_count + 1))
                return false;
            grid->candidates[grid->candidate_count] = (Candidate){part, square->first};
            square->first = (uint32_t)grid->candidate_count++;
        }
    }
    return true;
}

static bool fill_grid(Grid *grid, const Visible *visible, DrawnDepths drawn, double most_candidates)
{
    const Shape *shape = grid->shape;
    for (const Cluster *cluster = visible->clusters; cluster < visible->clusters + visible->cluster_count; cluster++) {
        const TreeNode *node = &shape->tree.nodes[cluster->node];
        for (uint32_t i = node->first; i < node->first + node->count; i++) {
            uint32_t part = shape->tree.items[i];
            if ((double)grid->candidate_count > most_candidates ||
                (shape->parts[part].alive && !add_candidates(grid, drawn, part)))
                return false;
        }
    }
    return true;
}

// One square's rays, as the central one and a cone around it.
typedef struct {
    double x_px, y_px;
    Ray ray;
    double depth_per_distance;
    double radius, radius_per_distance;
    double furthest; // along the ray
} Beam;

static Beam beam_of(const Grid *grid, int column, int row)
{
    const View *view = grid->view;
    const Camera *camera = &view->camera;
    Beam beam = {.x_px = (column + 0.5) * SIDE_PX, .y_px = (row + 0.5) * SIDE_PX};
    beam.ray = camera_ray(camera, beam.x_px - view->center_x_px + 0.5 * camera->width,
                          0.5 * camera->height - beam.y_px + view->center_y_px);
    beam.depth_per_distance = vec3_dot(beam.ray.direction, camera->forward);
    // At any depth, every pixel's centre is this near to the central ray's point at the same depth.
    Hairline cone = hairline_of(camera, 0.7072 * (SIDE_PX - 1));
    beam.radius = cone.at_origin;
    beam.radius_per_distance = cone.per_distance * beam.depth_per_distance;
    beam.furthest = grid->squares[row * grid->columns + column].furthest / beam.depth_per_distance;
    return beam;
}

// Lists the parts that reach the beam, by entry. Returns more than BLEND_MAX_NEIGHBOURS if they do not fit.
static size_t find_patch_parts(const Grid *grid, const Beam *beam, uint32_t candidate, PatchPart *found)
{
    size_t count = 0;
    for (; candidate != 0; candidate = grid->candidates[candidate].next) {
        PatchPart patch_part = {.index = grid->candidates[candidate].part};
        patch_part.part = &grid->shape->parts[patch_part.index];
        patch_part.seen = capsule_seen(&patch_part.part->capsule, beam->ray);
        SeenCapsule grown = patch_part.seen;
        double last = grown.depth + max_of(grown.depth_change, 0) + seen_capsule_thickest(&grown) + grid->shape->swell;
        double widening = beam->radius_per_distance / max_of(1 - beam->radius_per_distance, 1e-9);
        grown.radius += grid->shape->swell + beam->radius +
                        min_of(widening * max_of(last, 0), beam->radius_per_distance * beam->furthest);
        patch_part.entry = max_of(seen_capsule_entry(&grown), 0);
        patch_part.exit = patch_part.entry < beam->furthest ? min_of(seen_capsule_exit(&grown), beam->furthest) : 0;
        if (patch_part.entry >= patch_part.exit)
            continue;
        if (count == BLEND_MAX_NEIGHBOURS)
            return count + 1;
        size_t place = count++;
        for (; place > 0 && found[place - 1].entry > patch_part.entry; place--)
            found[place] = found[place - 1];
        found[place] = patch_part;
    }
    return count;
}

static bool add_patch(PatchList *list, const Grid *grid, const Beam *beam, PatchPart *parts, size_t count, Tube tube)
{
    tube.radius = beam->radius + beam->radius_per_distance * tube.to;
    count = patch_prune(parts, count, tube, grid->shape->swell);
    if (count < 2)
        return true;
    if (list->entry_count + count > MOST_ENTRIES ||
        !ARRAY_RESERVE(list->patches, list->patch_capacity, list->patch_count + 1) ||
        !ARRAY_RESERVE(list->entries, list->entry_capacity, list->entry_count + count))
        return false;
    list->patches[list->patch_count++] = (Patch){(float)beam->x_px,
                                                 (float)beam->y_px,
                                                 0.5F * SIDE_PX,
                                                 1 - 1 / cbrtf((float)count),
                                                 (float)(tube.from * beam->depth_per_distance),
                                                 (float)(tube.to * beam->depth_per_distance),
                                                 (float)list->entry_count,
                                                 (float)count};
    for (const PatchPart *part = parts; part < parts + count; part++)
        list->entries[list->entry_count++] =
            (PatchEntry){(float)part->index, {(float)part->shares[0], (float)part->shares[1]}, 0};
    return true;
}

// It takes two parts to make a fillet, so there is a patch for each stretch of the beam where at least two reach.
static bool add_patches(PatchList *list, const Grid *grid, const Beam *beam, PatchPart *parts, size_t count)
{
    for (size_t first = 0; first + 1 < count;) {
        // parts[first] reaches furthest of all before it, and all the others have ended.
        PatchPart furthest = parts[first];
        Tube tube = {.from = parts[first + 1].entry, .to = parts[first + 1].entry};
        size_t end = first + 1;
        for (; end < count && parts[end].entry <= tube.to && parts[end].entry < furthest.exit; end++) {
            tube.to = max_of(tube.to, min_of(furthest.exit, parts[end].exit));
            furthest = parts[end].exit > furthest.exit ? parts[end] : furthest;
        }
        if (end == first + 1) {
            first++;
            continue;
        }
        if (!add_patch(list, grid, beam, parts + first, end - first, tube))
            return false;
        first = end - 1;
        parts[first] = furthest;
    }
    return true;
}

// Bands take turns at the rows, which evens out their work.
static void add_band(void *context, int first_row)
{
    Grid *grid = context;
    PatchList list = grid->bands[first_row]; // A copy, or the threads would fight over cache lines.
    list.patch_count = list.entry_count = 0;
    PatchPart *parts = allocate_resized(NULL, BLEND_MAX_NEIGHBOURS, sizeof *parts);
    bool ok = parts != NULL;
    for (int row = first_row; row < grid->rows; row += PATCH_BANDS) {
        for (int column = 0; ok && column < grid->columns; column++) {
            uint32_t first = grid->squares[row * grid->columns + column].first;
            if (first == 0 || grid->candidates[first].next == 0)
                continue;
            Beam beam = beam_of(grid, column, row);
            size_t count = find_patch_parts(grid, &beam, first, parts);
            ok = count <= BLEND_MAX_NEIGHBOURS && add_patches(&list, grid, &beam, parts, count);
        }
    }
    free(parts);
    grid->bands[first_row] = list;
    if (!ok)
        grid->failed = true;
}

static bool append_band(PatchList *list, const PatchList *band)
{
    if (!ARRAY_RESERVE(list->patches, list->patch_capacity, list->patch_count + band->patch_count) ||
        !ARRAY_RESERVE(list->entries, list->entry_capacity, list->entry_count + band->entry_count))
        return false;
    for (size_t i = 0; i < band->patch_count; i++) {
        list->patches[list->patch_count] = band->patches[i];
        list->patches[list->patch_count++].first += (float)list->entry_count;
    }
    for (size_t i = 0; i < band->entry_count; i++)
        list->entries[list->entry_count++] = band->entries[i];
    return true;
}

static bool add_bands(Patches *patches, Grid *grid)
{
    grid->bands = patches->bands;
    parallel_for(PATCH_BANDS, grid->candidate_count > THREADED_CANDIDATES, add_band, grid);
    bool ok = !grid->failed;
    for (int band = 0; ok && band < PATCH_BANDS; band++)
        ok = append_band(&patches->list, &patches->bands[band]);
    return ok;
}

bool patches_make(Patches *patches, const Visible *visible, DrawnDepths drawn, double rival_cost)
{
    double part_count = 0;
    for (size_t i = 0; i < visible->cluster_count; i++)
        part_count += visible->shape->tree.nodes[visible->clusters[i].node].count;
    if (rival_cost <= LEAST_RIVAL_COST * part_count)
        return false;
    const Camera *camera = &visible->view.camera;
    Grid grid = {visible->shape, &visible->view, (camera->width + SIDE_PX - 1) / SIDE_PX,
                 (camera->height + SIDE_PX - 1) / SIDE_PX, .candidate_count = 1};
    grid.squares = allocate_zeroed((size_t)grid.columns * (size_t)grid.rows, sizeof(Square));
    patches->list.patch_count = patches->list.entry_count = 0;
    double most_candidates = min_of(2 * rival_cost / ENTRY_COST, 2.0 * PATCH_BANDS * MOST_ENTRIES);
    bool ok = grid.squares && ARRAY_RESERVE(grid.candidates, grid.candidate_capacity, 1) &&
              fill_grid(&grid, visible, drawn, most_candidates) && add_bands(patches, &grid);
    free(grid.squares);
    free(grid.candidates);
    patches->cost = (double)patches->list.entry_count * ENTRY_COST;
    return ok && patches->cost < rival_cost;
}

static void release_list(PatchList *list)
{
    free(list->patches);
    free(list->entries);
    *list = (PatchList){0};
}

void patches_release(Patches *patches)
{
    release_list(&patches->list);
    for (int band = 0; band < PATCH_BANDS; band++)
        release_list(&patches->bands[band]);
}
