// Reads the lines and the single vertices of a legacy VTK file. A node's id is its point's index plus one.
#include "io/vtk/vtk_format.h"

#include "base/allocate.h"
#include "io/build/members.h"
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
    uint32_t *nodes; // by point: first whether it is used, and then its node
    double *radii;   // by point
    Tally repeated;
} VtkReader;

typedef struct {
    CellShape shape;
    const double *points;
    size_t count;
    size_t number; // among the file's cells
} Cell;

static CellShape shape_of(const VtkDataset *dataset, VtkCellList list, size_t cell)
{
    enum { VERTEX = 1, POLY_VERTEX, LINE, POLY_LINE, QUADRATIC_EDGE = 21, CUBIC_LINE = 35, LAGRANGE_CURVE = 68 };
    if (list != VTK_GRID_CELLS)
        return list == VTK_VERTICES ? SHAPE_VERTICES : list == VTK_LINES ? SHAPE_POLYLINE : SHAPE_OTHER;
    double type = dataset->cell_types.values[cell];
    return type == VERTEX || type == POLY_VERTEX                                    ? SHAPE_VERTICES
           : type == LINE || type == POLY_LINE                                      ? SHAPE_POLYLINE
           : type == QUADRATIC_EDGE || type == CUBIC_LINE || type == LAGRANGE_CURVE ? SHAPE_CURVE
                                                                                    : SHAPE_OTHER;
}

static bool for_each_cell(VtkReader *vtk, bool (*visit)(VtkReader *vtk, const Cell *cell))
{
    size_t number = 0;
    for (VtkCellList list = 0; list < VTK_CELL_LISTS; list++) {
        const VtkCells *cells = &vtk->dataset.cells[list];
        vtk->reader->line = cells->points.line;
        for (size_t i = 0; i < cells->count; i++) {
            size_t first = (size_t)cells->offsets.values[i], end = (size_t)cells->offsets.values[i + 1];
            Cell cell = {shape_of(&vtk->dataset, list, i), cells->points.values + first, end - first, number++};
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

// The cell's own radii come before its points'.
static double radius_at(const VtkReader *vtk, const Cell *cell, size_t place)
{
    const VtkArray *radii = vtk->dataset.radii;
    if (radii[VTK_CELL_RADIUS_1].values && radii[VTK_CELL_RADIUS_2].values) {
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
                         .radii = {radius_at(vtk, cell, place - 1), radius_at(vtk, cell, place)}};
        if (!members_add_any(vtk->reader, member, &vtk->repeated))
            return false;
    }
    return true;
}

static bool check_arrays(VtkReader *vtk)
{
    Reader *reader = vtk->reader;
    VtkDataset *dataset = &vtk->dataset;
    size_t cell_count = 0;
    for (int list = 0; list < VTK_CELL_LISTS; list++)
        cell_count += dataset->cells[list].count;
    if (dataset->cell_types.count != dataset->cells[VTK_GRID_CELLS].count)
        return reader_fail(reader, "there are %zu CELLS, but %zu CELL_TYPES", dataset->cells[VTK_GRID_CELLS].count,
                           dataset->cell_types.count);
    for (int which = 0; which < VTK_RADIUS_ARRAYS; which++) {
        VtkArray *radii = &dataset->radii[which];
        size_t needed = which == VTK_POINT_RADIUS ? vtk->point_count : cell_count;
        reader->line = radii->line;
        if (radii->values && radii->count != needed)
            return reader_fail(reader, "there are %zu radii for %zu %s", radii->count, needed,
                               which == VTK_POINT_RADIUS ? "points" : "cells");
        for (size_t i = 0; i < radii->count; i++) {
            if (!(radii->values[i] >= 0 && radii->values[i] <= SCENE_MAX_VALUE))
                return reader_fail(reader, "a radius must be from 0 to the limit of 1e15, got %g", radii->values[i]);
            radii->values[i] = fabs(radii->values[i]); // not -0
        }
    }
    // Only one kind is used.
    bool tapers = dataset->radii[VTK_CELL_RADIUS_1].values, by_cell = dataset->radii[VTK_CELL_RADIUS].values;
    if (tapers != (dataset->radii[VTK_CELL_RADIUS_2].values != NULL))
        return reader_fail(reader, "cells need both radius1 and radius2, or else one radius");
    if (tapers + by_cell + (dataset->radii[VTK_POINT_RADIUS].values != NULL) > 1) {
        warnings_add(reader->warnings, "%s: there are radii of several kinds; taking the cells'%s", reader->name,
                     tapers ? " radius1 and radius2" : "");
        reader_leave_behind(reader, "other arrays");
    }
    return true;
}

static bool add_nodes(VtkReader *vtk)
{
    Reader *reader = vtk->reader;
    reader->line = vtk->dataset.points.line;
    for (size_t point = 0; point < vtk->point_count; point++) {
        if (!vtk->nodes[point])
            continue;
        const double *xyz = vtk->dataset.points.values + 3 * point;
        vtk->nodes[point] = reader->scene->node_slots;
        NodeData node = {
            .id = (int64_t)point + 1, .position = {xyz[0], xyz[1], xyz[2]}, .style.radius = vtk->radii[point]};
        if (!members_add_node(reader, node))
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
    if (!vtk->nodes || !vtk->radii)
        return reader_out_of_memory(vtk->reader);
    if (!check_arrays(vtk) || !for_each_cell(vtk, mark_points) || !add_nodes(vtk) || !for_each_cell(vtk, join_points))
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
    return ok;
}
