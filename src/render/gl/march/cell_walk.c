#include "render/gl/march/cell_walk.h"

#include <string.h>

enum {
    MOST_WORK = 40000,    // parts looked at by the host at once
    MOST_ROWS = 1 << 20,  // in one batch
    LOOP_LIMIT = 60000,   // llvmpipe silently leaves every loop after 65,535 iterations of them all together
    WIDEST_PX = 20,       // of a cell, in a picture of up to 720 rows
    MOST_CROWDING = 2000, // a cell's pixels times its parts
    MOST_IN_LIST = 24,    // a square with more cells is drawn several times
    SPARE_STEPS = 32,     // that a march is sure to be allowed,
    STEPS_EACH = 6,       // and this many more for each cell
    USUAL_STEPS = 5,      // for estimating costs
};

typedef struct SeenCell {
    uint32_t rows[2 * ROW_WORDS]; // as cell.frag reads them
    Tile squares;
    float nearest;  // in the shaders' units
    uint32_t loops; // in one sample of its field
    bool has_slab;
} SeenCell;

// The screen rectangle of a cube. Returns its least depth.
static double project_cube(const View *view, Vec3 offset, double half, Tile *pixels)
{
    const Camera *camera = &view->camera;
    Vec3 center = turned_to_view(camera, offset), x = turned_to_view(camera, (Vec3){half, 0, 0});
    Vec3 y = turned_to_view(camera, (Vec3){0, half, 0}), z = turned_to_view(camera, (Vec3){0, 0, half});
    Box box = box_empty();
    for (int corner = 0; corner < 8; corner++) {
        Vec3 p = vec3_step(vec3_step(vec3_step(center, x, corner & 1 ? 1 : -1), y, corner & 2 ? 1 : -1), z,
                           corner & 4 ? 1 : -1);
        double to_px = 1 / camera_pixel_size_at(camera, p.z);
        box = box_union(
            box, box_of_sphere((Vec3){view->center_x_px + p.x * to_px, view->center_y_px + p.y * to_px, p.z}, 0));
    }
    bool is_unbounded = box.low.z <= 0 && !camera->orthographic;
    *pixels = is_unbounded ? (Tile){0, 0, camera->width, camera->height}
                           : pixels_within(view, box.low.x, box.low.y, box.high.x, box.high.y);
    return max_of(box.low.z, 0);
}

static void add_cell(CellWalk *walk, Cell *cell, Cube cube)
{
    const ShaderView *view = walk->view;
    Vec3 offset = vec3_sub(cube.center, view->view.camera.eye);
    double half = CELL_OVERLAP * cube.half;
    Footprint footprint = {0};
    double nearest = project_cube(&view->view, offset, half, &footprint.pixels) * view->scale;
    footprint.nearest = (float)(nearest * view->depth_scale);
    if (footprint_is_empty(footprint) || software_hides(walk->culler, footprint))
        return;
    uint32_t first = (uint32_t)(walk->rows.count / ROW_WORDS);
    ShaderSpace space = {cube.center, 1 / half};
    if (!cell->packed.items)
        cell->skin_bits = (uint8_t)clamp(-log2(field_rounding(&cell->field, space)), 0, 24);
    if ((!cell->packed.items && !pack_field(&cell->packed, &cell->field, space, true, &cell->rows)) ||
        !u32_list_append(&walk->rows, cell->packed.items, cell->packed.count) ||
        !ARRAY_RESERVE(walk->seen, walk->seen_capacity, walk->seen_count + 1)) {
        walk->cells->failed = true;
        return;
    }
    FieldRows rows = cell->rows;
    bool is_smooth = rows.end == rows.first_group + 1 && cell->blend > 0;
    Tile pixels = footprint.pixels, squares = {.x = pixels.x / walk->square_px, .y = pixels.y / walk->square_px};
    squares.width = (pixels.x + pixels.width - 1) / walk->square_px + 1 - squares.x;
    squares.height = (pixels.y + pixels.height - 1) / walk->square_px + 1 - squares.y;
    SeenCell *seen = &walk->seen[walk->seen_count++];
    *seen = (SeenCell){{[ROW_WORDS] = first / PART_ROWS_EACH | (uint32_t)cell->skin_bits << 24,
                        first + rows.first_group,
                        first + rows.first_plane,
                        (first + rows.end) << 2 | (uint32_t)is_smooth << 1 | cell->has_cut},
                       squares,
                       (float)nearest,
                       rows.first_group / PART_ROWS_EACH + rows.end - rows.first_group + 3,
                       cell->has_slab};
    pack_row(seen->rows, vec3_scale(offset, view->scale), half * view->scale);
    walk->entry_count += (size_t)squares.width * (size_t)squares.height;
}

static U32List *list_of(const CellWalk *walk, Batch *batch)
{
    return &batch->lists[walk->culler ? LIST_POINTS : LIST_QUADS];
}

// Lists as many of a square's cells as one march can get through, and returns how many that is.
static uint32_t add_square(CellWalk *walk, Batch *batch, uint32_t place, const uint32_t *order, uint32_t most)
{
    uint32_t count = 0, loops = 0, all_loops = 0, first_row = (uint32_t)(batch->rows.count / ROW_WORDS);
    float nearest = INFINITY;
    bool has_slab = false;
    for (; count < most && count < MOST_IN_LIST; count++) {
        const SeenCell *seen = &walk->seen[order[count]];
        uint32_t most_loops = seen->loops > loops ? seen->loops : loops;
        if (count > 0 && most_loops * (SPARE_STEPS + STEPS_EACH * (count + 1)) > LOOP_LIMIT)
            break;
        memcpy(batch->rows.items + batch->rows.count, seen->rows, sizeof seen->rows);
        batch->rows.count += COUNT_OF(seen->rows);
        loops = most_loops;
        all_loops += seen->loops;
        has_slab = has_slab || seen->has_slab;
        nearest = seen->nearest < nearest ? seen->nearest : nearest;
    }
    uint32_t *words = batch_extend(batch, has_slab ? &walk->slab_squares : list_of(walk, batch), ROW_WORDS);
    if (words) {
        words[0] = place;
        words[1] = first_row;
        words[2] = count | (uint32_t)min_of(4 * (SPARE_STEPS + STEPS_EACH * count), LOOP_LIMIT / (double)loops) << 16;
        words[3] = float_word(nearest);
    }
    batch->cost +=
        QUAD_COST + walk->square_px * walk->square_px * (double)all_loops / count * min_of(count, USUAL_STEPS);
    return count;
}

// A counting sort by square, which keeps each square's cells in order from front to back.
static bool fill_batch(CellWalk *walk, Batch *batch)
{
    const Camera *camera = &walk->view->view.camera;
    size_t columns = (size_t)camera->width / (size_t)walk->square_px + 1;
    size_t square_count = columns * ((size_t)camera->height / (size_t)walk->square_px + 1);
    if (!ARRAY_RESERVE(walk->starts.items, walk->starts.capacity, square_count + 2) ||
        !ARRAY_RESERVE(walk->order.items, walk->order.capacity, walk->entry_count) ||
        !ARRAY_RESERVE(batch->rows.items, batch->rows.capacity, walk->rows.count + walk->entry_count * 2 * ROW_WORDS) ||
        !u32_list_append(&batch->rows, walk->rows.items, walk->rows.count))
        return false;
    uint32_t *starts = memset(walk->starts.items, 0, (square_count + 2) * sizeof *starts);
    for (int placing = 0; placing < 2; placing++) {
        for (uint32_t i = 0; i < walk->seen_count; i++) {
            Tile squares = walk->seen[i].squares;
            for (int y = squares.y; y < squares.y + squares.height; y++) {
                uint32_t *start = starts + (size_t)y * columns + squares.x + (placing ? 1 : 2);
                for (int x = 0; x < squares.width; x++, (*start++)++)
                    if (placing)
                        walk->order.items[*start] = i;
            }
        }
        for (size_t square = 2; !placing && square < square_count + 2; square++)
            starts[square] += starts[square - 1];
    }
    walk->slab_squares.count = 0;
    for (size_t square = 0; square < square_count; square++) {
        uint32_t place = (uint32_t)(square % columns | square / columns << 16);
        for (uint32_t done = starts[square]; done < starts[square + 1];)
            done += add_square(walk, batch, place, walk->order.items + done, starts[square + 1] - done);
    }
    return u32_list_append(list_of(walk, batch), walk->slab_squares.items, walk->slab_squares.count);
}

// Backface culling.
static bool faces_away(const Cell *cell, Cube cube, const Camera *camera)
{
    Vec3 offset = vec3_sub(cube.center, camera->eye);
    double spread = camera->orthographic ? 0 : 2 * cube.half / vec3_length(offset);
    Vec3 sight = camera->orthographic ? camera->forward : vec3_normalize(offset);
    return vec3_dot(sight, cell->gradient) >
           (0.05 + spread) * vec3_length(cell->gradient) + (1 + spread) * cell->gradient_spread;
}

// Whether any of the picture's rays may start in a cube.
static bool holds_eye(Cube cube, const Camera *camera)
{
    Vec3 offset = vec3_sub(camera->eye, cube.center);
    Extent extent = {.half = {cube.half, cube.half, cube.half}};
    return camera->orthographic ? fabs(vec3_dot(offset, camera->forward)) <= extent_tilt(&extent, camera->forward)
                                : box_distance(box_of_sphere(cube.center, cube.half), camera->eye) == 0;
}

// Smaller cells have shorter lists, and larger ones mean fewer steps and less work for the host.
static bool should_split(const Cell *cell, Cube cube, double side_px, const Camera *camera)
{
    uint32_t count = cell->field.count;
    double scale = max_of(1, sqrt(camera->height / 720.0)), side = side_px / scale;
    bool list_would_shrink = count > 6 && 4 * cube.half > cell->blend;
    if (cell->is_listed && cell->field.bounds.most < 0)
        return false;
    return !cell->is_listed || side > WIDEST_PX * (count > 2 ? 1 : 2) ||
           (list_would_shrink && side * side * count > MOST_CROWDING);
}

static int nearest_octant(Cube cube, const Camera *camera)
{
    Vec3 to_eye = camera->orthographic ? vec3_scale(camera->forward, -1) : vec3_sub(camera->eye, cube.center);
    return (to_eye.x > 0) | (to_eye.y > 0) << 1 | (to_eye.z > 0) << 2;
}

static void visit(CellWalk *walk, Cell *parent, int octant, Cube cube)
{
    const View *view = &walk->view->view;
    bool at_eye = holds_eye(cube, &view->camera);
    if ((parent->known >> octant & 1) && !parent->children[octant] && !at_eye)
        return;
    Footprint footprint = footprint_of_sphere(walk->view, cube.center, 1.7321 * CELL_OVERLAP * cube.half, 0.02);
    walk->cells->work++;
    if (footprint_is_empty(footprint) || software_hides(walk->culler, footprint))
        return;
    Cell *cell = cells_child(walk->cells, parent, octant, cube, at_eye);
    if (!cell || (view->skip_blend && !cell->needs_field_march) ||
        (cell->is_listed && !at_eye && (cell->field.bounds.most < 0 || faces_away(cell, cube, &view->camera))))
        return;
    // Floats must resolve a cell against the view, and against its blend.
    double smallest =
        max_of(max_of(1e-5 * walk->cells->clusters->distance, 1e-13 * vec3_length(cube.center)), 1e-3 * cell->blend);
    if (should_split(cell, cube, 2 * cube.half * footprint.px_per_unit, &view->camera) && cube.half > smallest &&
        walk->depth < CELL_MAX_DEPTH) {
        walk->stack[walk->depth].cell = cell;
        walk->stack[walk->depth].cube = cube;
        walk->stack[walk->depth++].turn = 0;
    } else if (cell->is_listed) {
        add_cell(walk, cell, cube);
    }
}

void cell_walk_start(CellWalk *walk, Cells *cells, const ShaderView *view, const SoftwareCuller *culler)
{
    walk->cells = cells;
    walk->view = view;
    walk->culler = culler;
    walk->square_px = culler || view->view.camera.height <= 720 ? 8 : 16;
    walk->seen_count = walk->entry_count = walk->rows.count = 0;
    walk->depth = cells->with_cells.count > 0 && cells->cube.half > 0;
    walk->stack[0].cell = &cells->top;
    walk->stack[0].turn = 7; // It has only the root.
}

void cell_walk_release(CellWalk *walk)
{
    free(walk->seen);
    free(walk->rows.items);
    free(walk->starts.items);
    free(walk->order.items);
    free(walk->slab_squares.items);
}

static bool is_full(const CellWalk *walk)
{
    return walk->rows.count / ROW_WORDS + 2 * walk->entry_count > MOST_ROWS;
}

void cell_walk_continue(CellWalk *walk, Batch *batch)
{
    Cells *cells = walk->cells;
    for (cells->work = 0; walk->depth > 0 && !is_full(walk) && cells->work < MOST_WORK;) {
        Cell *parent = walk->stack[walk->depth - 1].cell;
        Cube cube = walk->stack[walk->depth - 1].cube;
        int turn = walk->stack[walk->depth - 1].turn++;
        if (turn == 8) {
            cells_trim(cells, parent);
            walk->depth--;
        } else if (walk->depth == 1) {
            visit(walk, parent, 0, cells->cube);
        } else {
            int octant = turn ^ nearest_octant(cube, &walk->view->view.camera);
            visit(walk, parent, octant, cube_octant(cube, octant));
        }
    }
    batch->failed = cells->failed;
    if (walk->seen_count == 0 || (walk->depth > 0 && !is_full(walk)))
        return;
    batch->failed = !fill_batch(walk, batch) || batch->failed;
    walk->seen_count = walk->entry_count = walk->rows.count = 0;
}

double cell_walk_progress(const CellWalk *walk)
{
    double done = walk->depth == 0, share = 1;
    for (int level = 1; level < walk->depth; level++)
        done += max_of(walk->stack[level].turn - 1, 0) * (share /= 8);
    return done;
}
