// Reads the lines and the single vertices of a legacy VTK file.
#include "io/vtk/vtk_format.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "io/build/members.h"
#include "io/text/keys.h"
#include "io/vtk/vtk_dataset.h"

typedef enum {
    SHAPE_VERTICES,
    SHAPE_POLYLINE,
    SHAPE_CURVE, // of a higher order, which lists its two ends first
    SHAPE_OTHER
} CellShape;

typedef struct {
    Reader *reader;
    VtkDataset dataset;
    size_t point_count, other_cells, single_points;
    uint32_t *nodes;  // by point: first whether it is used, and then its node
    double *radii;    // by point
    uint16_t *groups; // by point: that of its first cell
    Tally repeated;
    MemberGroups group_names;
    NameTable group_numbers; // as the file has them
    U32List slots_by_number; // in that table's order
} VtkReader;

typedef struct {
    CellShape shape;
    const double *points;
    size_t count;
    size_t number; // among the file's cells
    uint16_t group;
} Cell;

// A polygon of two points is a line, as exporters of wireframes write it.
static CellShape shape_of(const VtkDataset *dataset, VtkCellList list, size_t cell, size_t count)
{
    enum { VERTEX = 1, POLY_VERTEX, LINE, POLY_LINE, STRIP = 6, POLYGON };
    enum { QUADRATIC_EDGE = 21, CUBIC_LINE = 35, LAGRANGE_CURVE = 68 };
    static const double types[] = {POLY_VERTEX, POLY_LINE, POLYGON, STRIP};
    double type = list == VTK_GRID_CELLS ? dataset->cell_types.values[cell] : types[list];
    if ((type == POLYGON || type == STRIP) && count <= 2)
        return SHAPE_POLYLINE;
    return type == VERTEX || type == POLY_VERTEX                                    ? SHAPE_VERTICES
           : type == LINE || type == POLY_LINE                                      ? SHAPE_POLYLINE
           : type == QUADRATIC_EDGE || type == CUBIC_LINE || type == LAGRANGE_CURVE ? SHAPE_CURVE
                                                                                    : SHAPE_OTHER;
}

// The slot of the group that the file gives this number. It is made if it is new, and named after the number if `name`,
// which is percent-encoded, is empty.
static bool find_group(VtkReader *vtk, double number, Span name, uint16_t *slot)
{
    Reader *reader = vtk->reader;
    uint64_t hash = index_hash(0, (uint32_t)(int32_t)clamp(number, INT32_MIN, INT32_MAX));
    uint32_t found = name_table_find(&vtk->group_numbers, hash);
    if (found != NO_INDEX) {
        *slot = (uint16_t)vtk->slots_by_number.items[found];
        return true;
    }
    Text *text = &reader->scratch;
    text->size = 0;
    keys_append_decoded(text, name);
    if (name.size == 0)
        text_printf(text, "%.0f", number);
    if (text->failed)
        return reader_out_of_memory(reader);
    text_make_printable(text->bytes);
    return members_find_group(reader, &vtk->group_names, span_of(text->bytes), (SceneGroup){0}, slot) &&
           ((u32_list_append(&vtk->slots_by_number, &(uint32_t){*slot}, 1) &&
             name_table_add(&vtk->group_numbers, hash)) ||
            reader_out_of_memory(reader));
}

static bool add_named_groups(VtkReader *vtk)
{
    const VtkAttributes *attributes = &vtk->dataset.attributes;
    uint16_t slot;
    for (size_t i = 0; i < attributes->group_name_count && attributes->arrays[VTK_CELL_GROUP].values; i++)
        if (!isnan(attributes->group_names[i].number) &&
            !find_group(vtk, attributes->group_names[i].number, attributes->group_names[i].name, &slot))
            return false;
    return true;
}

static bool for_each_cell(VtkReader *vtk, bool (*visit)(VtkReader *vtk, const Cell *cell))
{
    const double *groups = vtk->dataset.attributes.arrays[VTK_CELL_GROUP].values;
    size_t number = 0;
    for (VtkCellList list = 0; list < VTK_CELL_LISTS; list++) {
        const VtkCells *cells = &vtk->dataset.cells[list];
        vtk->reader->line = cells->points.line;
        for (size_t i = 0; i < cells->count; i++) {
            size_t first = (size_t)cells->offsets.values[i], end = (size_t)cells->offsets.values[i + 1];
            Cell cell = {shape_of(&vtk->dataset, list, i, end - first), cells->points.values + first, end - first,
                         number++, 0};
            if (groups && cell.shape != SHAPE_OTHER && !find_group(vtk, groups[cell.number], span_of(""), &cell.group))
                return false;
            if (!visit(vtk, &cell))
                return false;
        }
    }
    return true;
}

// The point at a place along the cell.
static size_t point_at(const Cell *cell, size_t place)
{
    size_t listed = cell->shape != SHAPE_CURVE || place == 0 ? place : place + 1 == cell->count ? 1 : place + 1;
    return (size_t)cell->points[listed];
}

static double radius_at(const VtkReader *vtk, const Cell *cell, size_t place)
{
    const VtkArray *radii = vtk->dataset.attributes.arrays;
    if (radii[VTK_CELL_RADIUS_1].values) {
        double first = radii[VTK_CELL_RADIUS_1].values[cell->number],
               last = radii[VTK_CELL_RADIUS_2].values[cell->number];
        return place == 0                 ? first
               : place + 1 == cell->count ? last
                                          : mix(first, last, (double)place / (double)(cell->count - 1));
    }
    if (radii[VTK_CELL_RADIUS].values)
        return radii[VTK_CELL_RADIUS].values[cell->number];
    return radii[VTK_POINT_RADIUS].values ? radii[VTK_POINT_RADIUS].values[point_at(cell, place)] : 0;
}

static bool mark_points(VtkReader *vtk, const Cell *cell)
{
    vtk->other_cells += cell->shape == SHAPE_OTHER;
    if (cell->shape == SHAPE_OTHER)
        return true;
    vtk->single_points += cell->shape == SHAPE_VERTICES || cell->count < 2 ? cell->count : 0;
    if (cell->shape == SHAPE_CURVE)
        reader_leave_behind(vtk->reader, "curved cells");
    else if (cell->count > 2)
        reader_leave_behind(vtk->reader, "polylines");
    for (size_t i = 0; i < cell->count; i++)
        if (!(cell->points[i] >= 0 && cell->points[i] < (double)vtk->point_count) ||
            cell->points[i] != floor(cell->points[i]))
            return reader_fail(vtk->reader, "cell %zu needs point %.15g, and the file has %zu, counted from 0",
                               cell->number, cell->points[i], vtk->point_count);
    for (size_t place = 0; place < cell->count; place++) {
        size_t point = point_at(cell, place);
        vtk->groups[point] = vtk->nodes[point] ? vtk->groups[point] : cell->group;
        vtk->nodes[point] = true;
        vtk->radii[point] = max_of(vtk->radii[point], radius_at(vtk, cell, place));
    }
    return true;
}

static bool join_points(VtkReader *vtk, const Cell *cell)
{
    if (cell->shape == SHAPE_VERTICES || cell->shape == SHAPE_OTHER)
        return true;
    for (size_t place = 1; place < cell->count; place++) {
        Member member = {.nodes = {vtk->nodes[point_at(cell, place - 1)], vtk->nodes[point_at(cell, place)]},
                         .radii = {radius_at(vtk, cell, place - 1), radius_at(vtk, cell, place)},
                         .group = cell->group};
        if (!members_add_any(vtk->reader, member, &vtk->repeated))
            return false;
    }
    return true;
}

static bool add_nodes(VtkReader *vtk)
{
    Reader *reader = vtk->reader;
    const double *ids = vtk->dataset.attributes.arrays[VTK_POINT_ID].values,
                 *types = vtk->dataset.attributes.arrays[VTK_POINT_TYPE].values;
    reader->line = vtk->dataset.points.line;
    for (size_t point = 0; point < vtk->point_count; point++) {
        if (!vtk->nodes[point])
            continue;
        const double *xyz = vtk->dataset.points.values + 3 * point;
        vtk->nodes[point] = reader->scene->node_slots;
        NodeData node = {.id = ids ? (int64_t)ids[point] : (int64_t)point + 1,
                         .position = {xyz[0], xyz[1], xyz[2]},
                         .style = {.radius = vtk->radii[point],
                                   .group = vtk->groups[point],
                                   .type = types ? (int32_t)types[point] : 0,
                                   .has_type = types}};
        if (!(fabs(xyz[0]) <= SCENE_MAX_VALUE && fabs(xyz[1]) <= SCENE_MAX_VALUE && fabs(xyz[2]) <= SCENE_MAX_VALUE))
            return reader_fail(reader, "point %zu is past the limit of 1e15, or is no number", point);
        if (!reader_add_node(reader, node))
            return false;
    }
    size_t unused = vtk->point_count - reader->scene->node_count;
    if (reader->scene->node_count == 0)
        return reader_fail(reader, "the file has no lines or vertices%s",
                           vtk->other_cells ? ", only faces or solids; "
                                              "ParaView's Extract Edges makes lines of those"
                                            : "");
    if (vtk->other_cells > 0 || unused > 0) {
        warnings_add(reader->warnings,
                     "%s: only lines and vertices are read, which leaves out %zu cell%s and %zu point%s", reader->name,
                     vtk->other_cells, vtk->other_cells == 1 ? "" : "s", unused, unused == 1 ? "" : "s");
        reader->left_behind = vtk->other_cells > 0 ? "faces or solids" : "unused points";
    }
    return true;
}

static bool build(VtkReader *vtk)
{
    vtk->point_count = vtk->dataset.points.count / 3;
    vtk->nodes = allocate_zeroed(vtk->point_count, sizeof *vtk->nodes);
    vtk->radii = allocate_zeroed(vtk->point_count, sizeof *vtk->radii);
    vtk->groups = allocate_zeroed(vtk->point_count, sizeof *vtk->groups);
    if (!vtk->nodes || !vtk->radii || !vtk->groups)
        return reader_out_of_memory(vtk->reader);
    if (!add_named_groups(vtk) || !for_each_cell(vtk, mark_points) || !add_nodes(vtk) ||
        !for_each_cell(vtk, join_points))
        return false;
    const Scene *scene = vtk->reader->scene;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        vtk->single_points -= scene->nodes[node].degree == 0;
    if (vtk->single_points > 0)
        reader_leave_behind(vtk->reader, "vertex cells on lines");
    members_finish_radii(vtk->reader->scene);
    members_warn_of_repeats(vtk->reader, vtk->repeated);
    return true;
}

bool vtk_read(Reader *reader)
{
    VtkReader vtk = {.reader = reader};
    bool ok = vtk_dataset_parse(reader, &vtk.dataset) && build(&vtk);
    vtk_dataset_release(&vtk.dataset);
    free(vtk.nodes);
    free(vtk.radii);
    free(vtk.groups);
    name_table_release(&vtk.group_names.names);
    name_table_release(&vtk.group_numbers);
    free(vtk.slots_by_number.items);
    return ok;
}
