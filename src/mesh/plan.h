// Turns a request into the frame that the mesh is made in, and the accuracy that it must have.
#pragma once

#include "mesh/accuracy.h"
#include "mesh/mesh_options.h"
#include "mesh/work_shape.h"

// Lengths are in scene units.
typedef struct {
    MeshInput input;
    Box bounds;                    // around the solid, about the input's centre
    double diagonal, longest_side; // of the solid
    double error;                  // the most, anywhere
    double solid_share, cut_share;
    double cell;        // that the user gave, or else the octree's usual one
    bool is_simplified; // otherwise no edge is much longer than the cell
    bool is_coarse;     // the user asked for less accuracy than the default
    bool is_centered;   // by a fit, or because floats are too coarse where the scene is
    double gap;         // triangles this far apart cannot meet when they are rounded to floats
    WorkFrame frame;
} MeshPlan;

// False if there is nothing to mesh, or the request is impossible. The options' lengths may be in millimetres only with
// a fit.
bool plan_make(MeshPlan *plan, const Scene *scene, const MeshOptions *options, Error *error);

// Chooses the cell of a mesh that is not simplified, now that the area is known, or refuses one that is too fine.
bool plan_settle_cell(MeshPlan *plan, const MeshOptions *options, double area, Error *error);

// Each attempt has its grid in another place.
WorkFrame plan_frame(const MeshPlan *plan, int attempt);

// In work units, and `tightening` times finer than planned.
Accuracy plan_accuracy(const MeshPlan *plan, const MeshOptions *options, double tightening);

// The solid is within this of the work's origin along each axis, in work units.
double plan_reach(const MeshPlan *plan);
