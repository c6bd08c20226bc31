// The sections of a legacy VTK file that a scene is made from, as they are in the file.
//
// Source: "VTK File Formats", in the VTK documentation.
#pragma once

#include "io/vtk/vtk_arrays.h"

// Cell i has the points from offsets[i] to before offsets[i + 1], whichever layout the file had.
typedef struct {
    VtkArray offsets, points;
    size_t count;
} VtkCells;

// The first four are those of polydata, in the order in which its cells are numbered.
typedef enum { VTK_VERTICES, VTK_LINES, VTK_POLYGONS, VTK_STRIPS, VTK_GRID_CELLS, VTK_CELL_LISTS } VtkCellList;

typedef enum { VTK_POINT_RADIUS, VTK_CELL_RADIUS, VTK_CELL_RADIUS_1, VTK_CELL_RADIUS_2, VTK_RADIUS_ARRAYS } VtkRadius;

// Starts zeroed.
typedef struct {
    VtkArray points, cell_types;
    VtkCells cells[VTK_CELL_LISTS];
    VtkArray radii[VTK_RADIUS_ARRAYS];
} VtkDataset;

#define VTK_OWN_TITLE "Segments"

// The title becomes a note. Warns of the arrays that it skips.
bool vtk_dataset_parse(Reader *reader, VtkDataset *dataset);
void vtk_dataset_release(VtkDataset *dataset);
