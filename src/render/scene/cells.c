#include "render/scene/cells.h"

#include "base/allocate.h"
#include "field/field.h"
#include "field/shape/part.h"

#include <string.h>

enum {
    MOST_LISTED = 512,     // small parts in a cell; with more it keeps no list, and its children query the BVH
    MOST_BYTES = 96 << 20, // of cells that are kept
};

static void free_children(Cell *cell);

static void cell_destroy(Cell *cell)
{
    if (!cell)
        return;
    free_children(cell);
    free(cell->field.parts);
    free(cell->packed.items);
    free(cell);
}

static void free_children(Cell *cell)
{
    for (int octant = 0; octant < 8; octant++) {
        cell_destroy(cell->children[octant]);
        cell->children[octant] = NULL;
    }
    cell->known = 0;
}

static double cube_radius(Cube cube)
{
    return 1.7321 * CELL_OVERLAP * cube.half;
}

static void invalidate_near(Cell *parent, int octant, Cube cube, const Capsule *capsule, double reach)
{
    if (!parent->children[octant] && !(parent->known >> octant & 1))
        return;
    if (capsule_distance(cube.center, capsule) > cube_radius(cube) + reach)
        return;
    parent->known &= (uint8_t) ~(1 << octant);
    for (int child = 0; parent->children[octant] && child < 8; child++)
        invalidate_near(parent->children[octant], child, cube_octant(cube, child), capsule, reach);
}

// Where a march ends depends a little on the cells that it crosses. So the cube depends on the shape alone, and not on
// the edits that led to it, and it moves in steps, so that most edits keep it. It is off centre, so that a symmetric
// scene's planes and axes do not run along the cells' faces.
static Cube root_cube(const Shape *shape)
{
    Box box = box_grow(shape_bounds(shape), shape->swell);
    if (!(box_diagonal(box) > 0))
        return (Cube){0};
    double step = ldexp(0.5, ilogb(vec3_largest(box_size(box)))); // over a quarter of its size
    Vec3 center = vec3_scale(box_center(box), 1 / step);
    center = (Vec3){round(center.x) + 0.124, round(center.y) + 0.172, round(center.z) + 0.092};
    return (Cube){vec3_scale(center, step), 3 * step};
}

void cells_update(Cells *cells, Clusters *clusters, const Shape *shape)
{
    Cube cube = root_cube(shape);
    bool has_moved = !vec3_equal(cube.center, cells->cube.center) || cube.half != cells->cube.half;
    if (clusters->all_changed || has_moved || cells->bytes > MOST_BYTES || cells->failed) {
        free_children(&cells->top);
        cells->cube = cube;
        cells->bytes = 0;
    }
    for (size_t i = 0; i < clusters->change_count; i++)
        invalidate_near(&cells->top, 0, cells->cube, &clusters->changes[i], shape->reach);
    clusters->change_count = 0;
    clusters->all_changed = cells->failed = false;
    cells->clusters = clusters;
    cells->shape = shape;
    if (!clusters->with_cells_changed)
        return;
    cells->with_cells.count = 0;
    for (uint32_t index = 0; index < clusters->count; index++)
        if (clusters->items[index].needs_cells && !u32_list_append(&cells->with_cells, &index, 1))
            cells->failed = true;
    clusters->with_cells_changed = cells->failed;
}

void cells_release(Cells *cells)
{
    free_children(&cells->top);
    free(cells->with_cells.items);
    free(cells->scratch);
    *cells = (Cells){0};
}

void cells_trim(Cells *cells, Cell *cell)
{
    if (cells->bytes > MOST_BYTES)
        free_children(cell);
}

static bool is_near_part_needing_cells(Cells *cells, Cube cube)
{
    Box box = box_of_sphere(cube.center, CELL_OVERLAP * cube.half);
    for (size_t i = 0; i < cells->with_cells.count; i++) {
        cells->work += 0.1;
        const Cluster *cluster = &cells->clusters->items[cells->with_cells.items[i]];
        if (box_distance(box, cluster->center) <= cluster->radius + cells->shape->reach)
            return true;
    }
    return false;
}

// Lists the parts whose boxes are near a cube. False when they are many and mostly small, so that it is faster for
// each octant to query the BVH.
static bool query_parts(Cells *cells, Cube cube, LocalField *field)
{
    const Shape *shape = cells->shape;
    LocalPart *parts = NULL;
    size_t capacity = 0;
    uint32_t count = 0, small = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(cube.center, CELL_OVERLAP * cube.half + shape->reach));
    for (uint32_t part; !cells->failed && tree_walk_next(&walk, &part);) {
        Box box = part_box(shape, &shape->parts[part]);
        if (!shape->parts[part].alive || shape_group_of(shape, part)->paint || !box_overlaps(box, walk.box))
            continue;
        small += vec3_largest(box_size(box)) + 2 * shape->reach < cube.half;
        if (small > MOST_LISTED)
            break;
        if (ARRAY_RESERVE(parts, capacity, count + 1))
            parts[count++] = local_part_of(shape, part);
        else
            cells->failed = true;
    }
    cells->work += count;
    *field = local_field_of(shape, parts, small > MOST_LISTED ? 0 : count, true);
    return small <= MOST_LISTED;
}

// Whether some of a part within the cube is drawn neither as a capsule nor as a fragment.
static bool part_needs_field_march(const Cells *cells, uint32_t index, Cube cube)
{
    const Cluster *cluster = &cells->clusters->items[index / CLUSTER_PARTS];
    const Part *part = &cells->shape->parts[index];
    const Capsule *capsule = &part->capsule;
    if (part->kind == PART_SLAB)
        return (cluster->carved | cluster->oversized) & part_bit(index);
    if ((cluster->oversized & part_bit(index)) &&
        max_of(capsule->ra, capsule->rb) > OVERSIZED_VIEWS * cells->clusters->distance)
        return true;
    if (!(cluster->carved & part_bit(index)))
        return false;
    // A point of its surface in the cube lies on a swept sphere whose centre is at most that sphere's radius away.
    double reach = cube_radius(cube) + 2 * max_of(capsule->ra, capsule->rb) + 2 * uncut_span_tolerance(capsule);
    return field_carving(cells->shape, &(Capsule){cube.center, cube.center, reach, reach}, part->group) != CARVING_NONE;
}

// Fills in what a listed cell knows of its parts. False when capsules and fillets draw all of its surface.
static bool is_needed(const Cells *cells, Cell *cell, Cube cube)
{
    bool needs_cells = false;
    cell->needs_field_march = cell->has_cut = cell->has_slab = false;
    cell->blend = 0;
    for (const LocalPart *part = cell->field.parts; part < cell->field.parts + cell->field.count; part++) {
        cell->has_cut = cell->has_cut || shape_group_of(cells->shape, part->part)->cut;
        cell->has_slab = cell->has_slab || cells->shape->parts[part->part].kind == PART_SLAB;
        cell->blend = max_of(cell->blend, shape_group_of(cells->shape, part->part)->blend);
        if (cells->clusters->items[part->part / CLUSTER_PARTS].needs_cells & part_bit(part->part)) {
            needs_cells = true;
            cell->needs_field_march = cell->needs_field_march || part_needs_field_march(cells, part->part, cube);
        }
    }
    return cell->needs_field_march || (needs_cells && !cell->field.is_sharp);
}

// Where a field is smooth, tight linear bounds imply that its gradient is close to theirs. Across a crease or a thin
// wall they do not, but there the gradient is a mean of the normals of the capsules and planes.
static void bound_gradient(const Shape *shape, Cell *cell, Cube cube)
{
    const LocalField *field = &cell->field;
    cell->gradient = field->bounds.gradient;
    if (field->planes == 0 && local_field_group_end(field, 0) == field->count && cell->blend > 4 * cube.half) {
        cell->gradient_spread = 1.5 * (field->bounds.high - field->bounds.low) / cube.half;
        return;
    }
    cell->gradient_spread = 0;
    for (const LocalPart *part = field->parts; part < field->parts + field->count; part++) {
        const Capsule *capsule = &shape->parts[part->part].capsule;
        const ShapeGroup *group = shape_group_of(shape, part->part);
        const Slab *slab = shape_slab(shape, &shape->parts[part->part]);
        Vec3 normal;
        double from_axis;
        if (slab) {
            SlabSample sample = slab_sample(cube.center, slab);
            normal = sample.normal;
            from_axis = group->blend > 0 ? 0 : sample.distance + sample.radius; // Its term has its sides' normals too.
        } else {
            CapsuleSample sample = capsule_sample(cube.center, capsule);
            normal = sample.normal;
            from_axis = sample.distance + mix(capsule->ra, capsule->rb, sample.h);
        }
        double spread = vec3_distance(vec3_scale(normal, group->cut ? -1 : 1), cell->gradient) +
                        cube_radius(cube) / max_of(from_axis - cube_radius(cube), 1e-3 * cube.half);
        bool subtracts = group->blend > 0 && (part->shares[0] != 0 || part->shares[1] != 0); // which is no mean
        cell->gradient_spread = max_of(cell->gradient_spread, subtracts ? 2 * spread : spread);
    }
    for (uint32_t i = 0; field->planes >> i; i++)
        if (field->planes >> i & 1)
            cell->gradient_spread =
                max_of(cell->gradient_spread, vec3_distance(shape->planes[i].normal, cell->gradient));
}

// How many of a field's parts are left without its last groups, where capsules, flats and fillets draw those whole. The
// depth test joins them to the rest just as the field would.
static uint32_t count_needed(const Cells *cells, const LocalField *field)
{
    uint32_t count = field->count;
    for (; count > 0; count--) {
        uint32_t part = field->parts[count - 1].part;
        const ShapeGroup *group = shape_group_of(cells->shape, part);
        if (group->cut || group->soft > 0 || cells->clusters->items[part / CLUSTER_PARTS].needs_cells & part_bit(part))
            break;
    }
    return count > 0 ? local_field_group_end(field, count - 1) : field->count;
}

// Narrows a field to a cube, into `room`. False when out of memory.
static bool narrow_to(Cells *cells, const LocalField *whole, Cube cube, LocalPart *room, LocalField *narrowed)
{
    double half = CELL_OVERLAP * cube.half;
    cells->work += whole->count;
    return local_field_narrow(whole, &(Extent){cube.center, {half, half, half}, false}, room, narrowed);
}

// Fills in a new cell, leaving its list in `cells->scratch`. False when it has nothing to draw.
static bool build_cell(Cells *cells, const Cell *parent, Cube cube, Cell *cell)
{
    LocalField gathered = {0};
    if (!parent->is_listed && !is_near_part_needing_cells(cells, cube))
        return false;
    cell->is_listed = parent->is_listed || query_parts(cells, cube, &gathered);
    const LocalField *whole = parent->is_listed ? &parent->field : &gathered;
    if (!ARRAY_RESERVE(cells->scratch, cells->scratch_capacity, 2 * whole->count + 1) ||
        !narrow_to(cells, whole, cube, cells->scratch, &cell->field))
        cells->failed = true;
    free(gathered.parts);
    LocalField needed = cell->field;
    if (!cells->failed && cell->is_listed && local_field_may_cross(&needed) &&
        (needed.count = count_needed(cells, &needed)) < cell->field.count)
        cells->failed = !narrow_to(cells, &needed, cube, cells->scratch + needed.count, &cell->field);
    cell->needs_field_march = true;
    return !cells->failed && (!cell->is_listed || (cell->field.bounds.least < 0 && is_needed(cells, cell, cube)));
}

Cell *cells_child(Cells *cells, Cell *parent, int octant, Cube cube, bool even_if_solid)
{
    Cell **child = &parent->children[octant], made = {0};
    uint8_t bit = (uint8_t)(1 << octant);
    if ((parent->known & bit) && !(even_if_solid && (parent->solid & bit)))
        return *child;
    parent->known |= bit;
    parent->solid &= (uint8_t)~bit;
    bool has_solid = build_cell(cells, parent, cube, &made);
    if (has_solid && made.is_listed && made.field.bounds.most < 0 && !even_if_solid) {
        parent->solid |= bit;
    } else if (has_solid) {
        if (made.is_listed)
            bound_gradient(cells->shape, &made, cube);
        *child = *child ? *child : allocate_zeroed(1, sizeof(Cell));
        LocalPart *parts = *child ? allocate_resized((*child)->field.parts, made.field.count + 1, sizeof *parts) : NULL;
        if (parts) { // It keeps the children that are still valid.
            cells->bytes += (*child)->field.parts ? 0 : 2 * (sizeof(Cell) + made.field.count * sizeof *parts);
            made.field.parts = memcpy(parts, made.field.parts, made.field.count * sizeof *parts);
            memcpy(made.children, (*child)->children, sizeof made.children);
            made.known = (*child)->known;
            made.solid = (*child)->solid;
            free((*child)->packed.items);
            **child = made;
            return *child;
        }
        cells->failed = true;
    }
    cell_destroy(*child);
    return *child = NULL;
}
