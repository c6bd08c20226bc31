#include "cell_draw.h"

#include <string.h>

enum {
    MOST_POINTS = 32,   // of a cube cut down to a slab: its corners, and two on each edge
    MOST_WORK = 40000,  // parts looked at by the host for one batch
    LOOP_LIMIT = 60000, // llvmpipe silently leaves every loop after 65,535 iterations of them all together
    MOST_STEPS = 48,
};

// What drawing a cell needs, from any view. Its units are the shader's, in which the cell runs from -1 to 1.
typedef struct CellPicture {
    Vec3 normal;           // of the slab that holds the surface
    double middle, spread; // the offset of its middle along that, and half its thickness
    FieldRows rows;
    int point_count;
    float points[MOST_POINTS][3]; // around what the slab leaves of the cube
    size_t word_count;
    uint32_t words[];
} CellPicture;

static void add_point(CellPicture *picture, Vec3 p)
{
    memcpy(picture->points[picture->point_count++], (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof(float[3]));
}

static void find_outline(CellPicture *picture)
{
    const Box cube = {{-1, -1, -1}, {1, 1, 1}};
    for (int corner = 0; corner < 8; corner++) {
        Vec3 p = box_corner(cube, corner);
        double height = vec3_dot(p, picture->normal) - picture->middle;
        if (fabs(height) <= picture->spread)
            add_point(picture, p);
        for (int axis = 0; axis < 3; axis++) {
            double rise = 2 * vec3_component(picture->normal, axis);
            for (int side = -1; side <= 1 && !(corner >> axis & 1) && rise != 0; side += 2) {
                double h = (side * picture->spread - height) / rise;
                if (h > 0 && h < 1)
                    add_point(picture, vec3_mix(p, box_corner(cube, corner | 1 << axis), h));
            }
        }
    }
}

static double thickness_of(const Cell *cell, Cube cube)
{
    const LinearBounds *bounds = &cell->field.bounds;
    return (bounds->high - bounds->low) / (max_of(vec3_length(bounds->gradient), 1e-9) * cube.half);
}

static CellPicture *make_picture(const Cell *cell, Cube cube)
{
    ShaderSpace space = {cube.center, 1 / (CELL_OVERLAP * cube.half)};
    U32List words = {0};
    FieldRows rows;
    CellPicture *picture = pack_field(&words, &cell->field, space, true, &rows)
                               ? allocate_resized(NULL, 1, sizeof *picture + words.count * sizeof *words.items)
                               : NULL;
    if (picture) {
        *picture = (CellPicture){.normal = {0, 0, 1}, .spread = 2, .rows = rows, .word_count = words.count};
        memcpy(picture->words, words.items, words.count * sizeof *words.items);
        const LinearBounds *bounds = &cell->field.bounds;
        if (thickness_of(cell, cube) < 4 && vec3_length(bounds->gradient) > 1e-9) {
            double per_value = space.scale / vec3_length(bounds->gradient);
            picture->normal = vec3_normalize(bounds->gradient);
            picture->middle = -0.5 * (bounds->low + bounds->high) * per_value;
            picture->spread =
                0.5 * (bounds->high - bounds->low) * per_value + 0.005; // A march starts clear of the surface.
        }
        find_outline(picture);
    }
    free(words.items);
    return picture;
}

// A rectangle in the picture, whose sides run along a direction and across it.
typedef struct {
    float along[2], low[2], high[2];
} Rectangle;

static Rectangle rectangle_around(float points_px[][2], int count, Vec3 direction)
{
    float length = (float)hypot(direction.x, direction.y);
    Rectangle box = {{length > 0 ? (float)direction.x / length : 1, length > 0 ? (float)direction.y / length : 0},
                     {INFINITY, INFINITY},
                     {-INFINITY, -INFINITY}};
    for (int i = 0; i < count; i++) {
        float place[2] = {points_px[i][0] * box.along[0] + points_px[i][1] * box.along[1],
                          points_px[i][1] * box.along[0] - points_px[i][0] * box.along[1]};
        for (int axis = 0; axis < 2; axis++) {
            box.low[axis] = place[axis] - 0.02F < box.low[axis] ? place[axis] - 0.02F : box.low[axis];
            box.high[axis] = place[axis] + 0.02F > box.high[axis] ? place[axis] + 0.02F : box.high[axis];
        }
    }
    return box;
}

static double area_of(Rectangle box)
{
    return (double)(box.high[0] - box.low[0]) * (box.high[1] - box.low[1]);
}

// Projects the outline, and finds a small rectangle around it. Returns its least depth.
static double project(const CellPicture *picture, const View *view, Vec3 center, double half, Rectangle *quad,
                      Tile *pixels)
{
    const Camera *camera = &view->camera;
    float points_px[MOST_POINTS][2];
    double nearest = INFINITY;
    for (int i = 0; i < picture->point_count; i++) {
        const float *point = picture->points[i];
        Vec3 p = vec3_step(center, turned_to_view(camera, (Vec3){point[0], point[1], point[2]}), half);
        double to_px = 1 / camera_pixel_size_at(camera, p.z);
        points_px[i][0] = (float)(view->center_x_px + p.x * to_px);
        points_px[i][1] = (float)(view->center_y_px + p.y * to_px);
        nearest = min_of(nearest, p.z);
    }
    *quad = rectangle_around(points_px, picture->point_count, (Vec3){1, 0, 0});
    *pixels = pixels_within(view, quad->low[0], quad->low[1], quad->high[0], quad->high[1]);
    Rectangle turned = rectangle_around(points_px, picture->point_count, turned_to_view(camera, picture->normal));
    *quad = area_of(turned) < area_of(*quad) ? turned : *quad;
    return nearest;
}

static void draw_cell(const CellWalk *walk, Batch *batch, Cell *cell, Cube cube)
{
    const ShaderView *view = walk->view;
    const Camera *camera = &view->view.camera;
    if (!cell->picture && !(cell->picture = make_picture(cell, cube))) {
        batch->failed = true;
        return;
    }
    const CellPicture *picture = cell->picture;
    Vec3 center = turned_to_view(camera, vec3_sub(cube.center, camera->eye));
    double half = CELL_OVERLAP * cube.half;
    Rectangle quad;
    Footprint footprint = {0};
    double nearest =
        picture->point_count > 0 ? project(picture, &view->view, center, half, &quad, &footprint.pixels) : 0;
    footprint.nearest = (float)(nearest * view->scale * view->depth_scale);
    if (footprint_is_empty(footprint) || software_hides(walk->software, footprint))
        return;

    uint32_t first_row = (uint32_t)(batch->rows.count / ROW_WORDS),
             loops = picture->rows.end + 4 - 2 * picture->rows.first_group / 3;
    uint32_t *words = batch_extend(batch, &batch->lists[LIST_QUADS], CELL_WORDS);
    if (!words || !u32_list_append(&batch->rows, picture->words, picture->word_count)) {
        batch->failed = true;
        return;
    }
    for (int corner = 0; corner < 4; corner++) {
        float along = corner & 1 ? quad.high[0] : quad.low[0], across = corner & 2 ? quad.high[1] : quad.low[1];
        *words++ = float_word(along * quad.along[0] - across * quad.along[1]);
        *words++ = float_word(along * quad.along[1] + across * quad.along[0]);
    }
    // Newton's last step is far better than its length, unless it crosses a crease.
    bool is_smooth = picture->rows.end == picture->rows.first_group + 1 && cell->blend > 0;
    double tolerance = (is_smooth       ? 2
                        : cell->has_cut ? -0.1
                                        : 0.1) *
                       camera_pixel_size_at(camera, nearest) * view->scale;
    pack_row(words, vec3_scale(center, view->scale), half * view->scale);
    pack_row(words + 4, picture->normal, picture->middle);
    pack_row(words + 8, (Vec3){picture->spread, tolerance, clamp(LOOP_LIMIT / (double)loops, 2, MOST_STEPS)},
             nearest * view->scale);
    words[12] = first_row / PART_ROWS_EACH;
    words[13] = first_row + picture->rows.first_group;
    words[14] = first_row + picture->rows.first_plane;
    words[15] = first_row + picture->rows.end;
    batch->cost += QUAD_COST + area_of(quad) * loops;
}

// In a thin slab the surface faces nearly the way that the slab does.
static bool faces_away(const Cell *cell, Cube cube, const Camera *camera)
{
    Vec3 offset = vec3_sub(cube.center, camera->eye);
    double spread = camera->orthographic ? 0 : 2 * cube.half / vec3_length(offset);
    Vec3 sight = camera->orthographic ? camera->forward : vec3_normalize(offset);
    return vec3_dot(sight, vec3_normalize(cell->field.bounds.gradient)) >
           0.05 + spread + 1.5 * thickness_of(cell, cube);
}

// Smaller cells have shorter lists and thinner slabs, and larger ones fewer quads and less work for the host.
static bool should_split(const Cell *cell, Cube cube, double side_px, const Camera *camera)
{
    uint32_t count = cell->field.count;
    static double base;
    if (!base)
        base = getenv("SIDE") ? atof(getenv("SIDE")) : 32;
    double widest_px = base * max_of(1, sqrt(camera->height / 720.0)) * (thickness_of(cell, cube) < 0.1 ? 3 : 1);
    bool list_would_shrink = count > 10 && 4 * cube.half > cell->blend;
    return !cell->is_listed || side_px > widest_px || (list_would_shrink && side_px * side_px * count > 600);
}

static int nearest_octant(Cube cube, const Camera *camera)
{
    Vec3 to_eye = camera->orthographic ? vec3_scale(camera->forward, -1) : vec3_sub(camera->eye, cube.center);
    return (to_eye.x > 0) | (to_eye.y > 0) << 1 | (to_eye.z > 0) << 2;
}

static void visit(CellWalk *walk, Batch *batch, Cell *parent, int octant, Cube cube)
{
    const View *view = &walk->view->view;
    if ((parent->known >> octant & 1) && !parent->children[octant])
        return;
    Footprint footprint = footprint_of_sphere(walk->view, cube.center, 1.7321 * CELL_OVERLAP * cube.half, 0.02);
    walk->cells->work++;
    if (footprint_is_empty(footprint) || software_hides(walk->software, footprint))
        return;
    Cell *cell = cells_child(walk->cells, parent, octant, cube);
    if (!cell || (view->skip_blend && !cell->has_wounds) || (cell->is_listed && faces_away(cell, cube, &view->camera)))
        return;
    double smallest = max_of(1e-5 * walk->cells->clusters->distance, 1e-13 * vec3_length(cube.center));
    if (should_split(cell, cube, 2 * cube.half * footprint.px_per_unit, &view->camera) && cube.half > smallest &&
        walk->depth < CELL_MAX_DEPTH) {
        walk->stack[walk->depth].cell = cell;
        walk->stack[walk->depth].cube = cube;
        walk->stack[walk->depth++].turn = 0;
    } else if (cell->is_listed && footprint.px_per_unit < INFINITY) {
        draw_cell(walk, batch, cell, cube);
    }
}

void cell_walk_start(CellWalk *walk, Cells *cells, const ShaderView *view, const Software *software)
{
    walk->cells = cells;
    walk->view = view;
    walk->software = software;
    walk->depth = cells->seeded.count > 0 && cells->cube.half > 0;
    walk->stack[0].cell = &cells->top;
    walk->stack[0].turn = 7; // It has only the root.
}

void cell_walk_continue(CellWalk *walk, Batch *batch, double budget)
{
    Cells *cells = walk->cells;
    for (cells->work = 0; walk->depth > 0 && batch->cost < budget && cells->work < MOST_WORK;) {
        Cell *parent = walk->stack[walk->depth - 1].cell;
        Cube cube = walk->stack[walk->depth - 1].cube;
        int turn = walk->stack[walk->depth - 1].turn++;
        if (turn == 8) {
            cells_trim(cells, parent);
            walk->depth--;
        } else if (walk->depth == 1) {
            visit(walk, batch, parent, 0, cells->cube);
        } else {
            int octant = turn ^ nearest_octant(cube, &walk->view->view.camera);
            visit(walk, batch, parent, octant, cube_octant(cube, octant));
        }
    }
    batch->failed = batch->failed || cells->failed;
}

double cell_walk_progress(const CellWalk *walk)
{
    double done = walk->depth == 0, share = 1;
    for (int level = 1; level < walk->depth; level++)
        done += max_of(walk->stack[level].turn - 1, 0) * (share /= 8);
    return done;
}
