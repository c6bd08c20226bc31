// The arrays of a VTK file that give radii, types, ids and groups, picked by their names from among all the others.
#pragma once

#include "io/vtk/vtk_arrays.h"

typedef enum { VTK_OF_DATASET, VTK_OF_POINTS, VTK_OF_CELLS } VtkOwner;

typedef enum {
    VTK_POINT_RADIUS,
    VTK_POINT_TYPE,
    VTK_POINT_ID,
    VTK_CELL_RADIUS,
    VTK_CELL_RADIUS_1,
    VTK_CELL_RADIUS_2,
    VTK_CELL_GROUP,
    VTK_ROLES
} VtkRole;

// An array of the dataset named "group:NAME" holds the number that the cell array `group` has for that group. A
// string array would be plainer, but meshio refuses any file that has one.
#define VTK_GROUP_PREFIX "group:"
#define VTK_MAX_ID 9007199254740991.0 // a double holds every whole number up to this

typedef struct {
    Span name; // percent-encoded
    double number;
} VtkGroupName;

// Starts zeroed.
typedef struct {
    VtkArray arrays[VTK_ROLES]; // with no values where the file has none
    VtkGroupName *group_names;
    size_t group_name_count, group_name_capacity;

    Span names[VTK_ROLES];
    int ranks[VTK_ROLES];
    bool radius_had_rival;
    Message ignored;
    size_t ignored_count, ignored_line;
} VtkAttributes;

// Reads the array if it is the best yet for some role, and otherwise skips it.
bool vtk_attributes_read(VtkAttributes *attributes, VtkInput *input, VtkOwner owner, Span name, VtkLayout layout);

// Call it last. It keeps one kind of radii, drops the arrays that do not suit their roles, and says what it chose and
// what it ignores. Fails on bad radii.
bool vtk_attributes_choose(VtkAttributes *attributes, Reader *reader, size_t point_count, size_t cell_count);
void vtk_attributes_release(VtkAttributes *attributes);
