// The sections of a legacy VTK file that a scene is made from, as they are in the file.
//
// Source: "VTK File Formats", in the VTK documentation.
#pragma once

#include "io/vtk/vtk_attributes.h"

// Cell i has the points from offsets[i] to before offsets[i + 1], whichever layout the file had.
typedef struct {
    VtkArray offsets, points;
    size_t count;
} VtkCells;

// The first four are those of polydata, in the order in which its cells are numbered.
typedef enum { VTK_VERTICES, VTK_LINES, VTK_POLYGONS, VTK_STRIPS, VTK_GRID_CELLS, VTK_CELL_LISTS } VtkCellList;

// Starts zeroed.
typedef struct {
    VtkArray points, cell_types;
    VtkCells cells[VTK_CELL_LISTS];
    VtkAttributes attributes;
} VtkDataset;

#define VTK_OWN_TITLE "Segments"
#define VTK_BEFORE_SETTINGS " | " // in the title, before what settings_comment.h gives

// The title becomes a note, and may give the up axis and the unit.
bool vtk_dataset_parse(Reader *reader, VtkDataset *dataset);
void vtk_dataset_release(VtkDataset *dataset);
