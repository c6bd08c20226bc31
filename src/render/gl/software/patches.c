// The blend divided by pixels, for shaders/march/patch.frag. A patch is a small square of the picture and a range of
// depths, with just the parts that shape the visible surface there. Patches are made afresh for each pass from the
// depths read back. On llvmpipe they draw a blended lattice about 1.8 times as fast as cells do, and a tree 1.2 times.
#include "render/gl/software/software.h"

#include "base/tasks/parallel.h"
#include "field/blend.h"
#include "render/gl/software/patch_prune.h"

#include <stdatomic.h>

enum {
    SIDE_PX = 4,                        // llvmpipe shades blocks of this size
    ENTRY_COST = 2 * SIDE_PX * SIDE_PX, // in the units of batch.h
    BANDS = 8,                          // of rows, for threads to fill
    THREADED_CANDIDATES = 5000,
    MOST_CANDIDATES = 300000, // which keeps the host's work to a few hundredths of a second
    MOST_IN_BEAM = 64,        // parts; cells are better at more
    LEAST_COST_EACH = 150,    // per capsule; smaller ones are faster with fillets
};

// A part that may reach a square of the picture, in a list for that square.
typedef struct {
    uint32_t part, next;
} Candidate;

typedef struct {
    double furthest; // the greatest depth at which anything in the square can be seen, as the depth buffer has it
    uint32_t first;  // 0 ends a list
} Square;

typedef struct {
    const Shape *shape;
    const View *view;
    int columns, rows;
    Square *squares;
    Candidate *candidates;
    size_t candidate_count, candidate_capacity;
    const SoftwareCuller *culler;
    double blend, swells[MOST_IN_BEAM + 1]; // the most that so many parts can add to the nearest
    Batch bands[BANDS];
    atomic_bool failed;
} Grid;

// Read when first needed, since most squares are empty.
static double furthest_in(const Grid *grid, int column, int row)
{
    int width = grid->view->camera.width, height = grid->view->camera.height;
    float furthest = 0;
    for (int y = row * SIDE_PX; y < (row + 1) * SIDE_PX && y < height; y++)
        for (int x = column * SIDE_PX; x < (column + 1) * SIDE_PX && x < width; x++)
            furthest = grid->culler->depths[y * width + x] > furthest ? grid->culler->depths[y * width + x] : furthest;
    return furthest;
}

static bool add_candidates(Grid *grid, uint32_t part)
{
    Capsule reach = capsule_grown(&grid->shape->parts[part].capsule, grid->blend);
    Silhouette silhouette = software_silhouette(grid->culler, &reach);
    Tile pixels = silhouette.pixels;
    for (int row = pixels.y / SIDE_PX; row * SIDE_PX < pixels.y + pixels.height; row++) {
        for (int column = pixels.x / SIDE_PX; column * SIDE_PX < pixels.x + pixels.width; column++) {
            Square *square = &grid->squares[row * grid->columns + column];
            Vec3 middle = {(column + 0.5) * SIDE_PX, (row + 0.5) * SIDE_PX, 0};
            if (square->furthest == 0)
                square->furthest = furthest_in(grid, column, row);
            if (silhouette.nearest > square->furthest)
                continue;
            Vec3 offset = segment_offset(middle, silhouette.a, silhouette.b,
                                         clamp(segment_projection(middle, silhouette.a, silhouette.b), 0, 1));
            if (vec3_dot(offset, offset) > pow(silhouette.radius + 0.71 * SIDE_PX, 2))
                continue;
            if (grid->candidate_count == MOST_CANDIDATES ||
                !ARRAY_RESERVE(grid->candidates, grid->candidate_capacity, grid->candidate_count + 1))
                return false;
            grid->candidates[grid->candidate_count] = (Candidate){part, square->first};
            square->first = (uint32_t)grid->candidate_count++;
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
    beam.furthest = grid->squares[row * grid->columns + column].furthest /
                    (grid->culler->view->scale * grid->culler->view->depth_scale * beam.depth_per_distance);
    return beam;
}

// Lists the parts that reach the beam, by entry. Returns more than MOST_IN_BEAM if they do not fit.
static size_t find_patch_parts(const Grid *grid, const Beam *beam, uint32_t candidate, PatchPart *found)
{
    size_t count = 0;
    for (; candidate != 0; candidate = grid->candidates[candidate].next) {
        PatchPart patch_part = {.index = grid->candidates[candidate].part};
        patch_part.part = &grid->shape->parts[patch_part.index];
        patch_part.seen = capsule_seen(&patch_part.part->capsule, beam->ray);
        SeenCapsule grown = patch_part.seen;
        double last = grown.depth + max_of(grown.depth_change, 0) + seen_capsule_thickest(&grown) + grid->blend;
        double widening = beam->radius_per_distance / max_of(1 - beam->radius_per_distance, 1e-9);
        grown.radius +=
            grid->blend + beam->radius + min_of(widening * max_of(last, 0), beam->radius_per_distance * beam->furthest);
        patch_part.entry = max_of(seen_capsule_entry(&grown), 0);
        patch_part.exit = patch_part.entry < beam->furthest ? min_of(seen_capsule_exit(&grown), beam->furthest) : 0;
        if (patch_part.entry >= patch_part.exit)
            continue;
        if (count == MOST_IN_BEAM)
            return count + 1;
        size_t place = count++;
        for (; place > 0 && found[place - 1].entry > patch_part.entry; place--)
            found[place] = found[place - 1];
        found[place] = patch_part;
    }
    return count;
}

static bool add_patch(Batch *band, const Grid *grid, const Beam *beam, PatchPart *parts, size_t count, Tube tube)
{
    tube.radius = beam->radius + beam->radius_per_distance * tube.to;
    count = patch_prune(parts, count, tube, grid->blend);
    if (count < 2)
        return true;
    uint32_t first = (uint32_t)(band->rows.count / ROW_WORDS);
    uint32_t *patch = batch_extend(band, &band->lists[LIST_POINTS], PATCH_WORDS);
    uint32_t *entry = batch_extend(band, &band->rows, count * ROW_WORDS);
    if (!patch || !entry)
        return false;
    patch[0] = float_word(beam->x_px);
    patch[1] = float_word(beam->y_px);
    patch[2] = first;
    patch[3] = first + (uint32_t)count;
    pack_row(patch + ROW_WORDS,
             (Vec3){tube.from * beam->depth_per_distance, tube.to * beam->depth_per_distance, grid->swells[count]},
             grid->blend);
    for (const PatchPart *part = parts; part < parts + count; part++) {
        *entry++ = part->index;
        *entry++ = float_word(part->shares[0]);
        *entry++ = float_word(part->shares[1]);
        *entry++ = grid->shape->groups[0].finish;
    }
    return true;
}

// The blend needs two parts, so there is a patch for each span of the beam where at least two reach.
static bool add_patches(Batch *band, const Grid *grid, const Beam *beam, PatchPart *parts, size_t count)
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
        if (!add_patch(band, grid, beam, parts + first, end - first, tube))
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
    Batch band = {0}; // Not in place, or the threads would fight over cache lines.
    PatchPart parts[MOST_IN_BEAM];
    bool ok = !grid->failed;
    for (int row = first_row; row < grid->rows; row += BANDS) {
        for (int column = 0; ok && column < grid->columns; column++) {
            uint32_t first = grid->squares[row * grid->columns + column].first;
            if (first == 0 || grid->candidates[first].next == 0)
                continue;
            Beam beam = beam_of(grid, column, row);
            size_t count = find_patch_parts(grid, &beam, first, parts);
            ok = count <= MOST_IN_BEAM && add_patches(&band, grid, &beam, parts, count);
        }
    }
    grid->bands[first_row] = band;
    if (!ok)
        grid->failed = true;
}

static bool add_bands(Batch *batch, Grid *grid)
{
    parallel_for(BANDS, grid->candidate_count > THREADED_CANDIDATES, add_band, grid);
    U32List *patches = &batch->lists[LIST_POINTS];
    bool ok = !grid->failed;
    for (Batch *band = grid->bands; band < grid->bands + BANDS; band++) {
        U32List *own = &band->lists[LIST_POINTS];
        for (size_t word = 0; word < own->count; word += PATCH_WORDS) {
            own->items[word + 2] += (uint32_t)(batch->rows.count / ROW_WORDS);
            own->items[word + 3] += (uint32_t)(batch->rows.count / ROW_WORDS);
        }
        ok = ok && u32_list_append(patches, own->items, own->count) &&
             u32_list_append(&batch->rows, band->rows.items, band->rows.count);
        free(own->items);
        free(band->rows.items);
    }
    if (!ok)
        patches->count = batch->rows.count = 0;
    batch->cost = (double)batch->rows.count / ROW_WORDS * ENTRY_COST;
    return ok;
}

bool software_list_patches(const SoftwareCuller *culler, Batch *batch, const Shape *shape, const Clusters *clusters,
                           const Visible *visible)
{
    if (shape->has_faces || shape_is_carved(shape) || clusters->has_oversized)
        return false;
    for (uint32_t group = 1; group < shape->group_count; group++)
        if (!shape->groups[group].paint)
            return false;
    const View *view = &culler->view->view;
    double k = shape->groups[0].blend, parts = 0, reach_px = 0;
    for (const SeenCluster *seen = visible->items; seen < visible->items + visible->count; seen++) {
        const Cluster *cluster = &clusters->items[seen->index];
        Coverage own = cluster->capsules;
        Coverage reach = {(float)(own.area + 2 * k * (own.length + 2 * k * own.count)), own.length, own.count};
        parts += own.count;
        reach_px += seen_cost(seen, cluster, reach, view);
    }
    if (visible->capsule_cost < LEAST_COST_EACH * parts || reach_px > 4.0 * SIDE_PX * SIDE_PX * MOST_CANDIDATES)
        return false;
    Grid grid = {shape,
                 view,
                 (view->camera.width + SIDE_PX - 1) / SIDE_PX,
                 (view->camera.height + SIDE_PX - 1) / SIDE_PX,
                 .candidate_count = 1,
                 .culler = culler,
                 .blend = k};
    for (int count = 2; count <= MOST_IN_BEAM; count++)
        grid.swells[count] = blend_distance(1.0 / count, k);
    grid.squares = allocate_zeroed((size_t)grid.columns * (size_t)grid.rows, sizeof(Square));
    bool ok = grid.squares != NULL;
    for (const SeenCluster *seen = visible->items; seen < visible->items + visible->count; seen++)
        for (uint64_t rest = clusters->items[seen->index].solid; ok && rest; rest &= rest - 1)
            ok = add_candidates(&grid, first_part(seen->index, rest));
    ok = ok && add_bands(batch, &grid);
    free(grid.squares);
    free(grid.candidates);
    return ok;
}
