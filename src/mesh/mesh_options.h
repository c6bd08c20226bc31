// What a caller can ask of a mesh.
#pragma once

#include "geom/box.h"
#include "mesh/triangle_mesh.h"

// A zeroed struct gives the defaults.
typedef struct {
    double cell;       // about the longest edge before simplifying, in scene units, or 0 to follow the surface alone
    double error;      // simplify to within this distance; 0 is automatic, or with a `cell` does not simplify
    double min_radius; // thicken every solid to at least this
    double fit_mm;     // centre the mesh and scale its longest side to this; 0 keeps the scene's size
    double nozzle;     // warn of walls thinner than this many millimetres, and of separate shells; 0 does neither
    bool error_is_mm, min_radius_is_mm; // of the print, and not in scene units; this needs a fit or a known unit
    bool in_millimetres;                // convert a scene whose unit is known
    bool unsimplified;                  // keep triangles of about one size
    bool upright;                       // turn the scene's up axis to +Z, and stand the mesh on z = 0
    MeshColors colors;                  // that asset_create will add
    Box beside; // in the scene: what the caller will add, which counts when fitting, centring and standing the mesh
} MeshOptions;

// A zeroed box is none.
static inline bool mesh_has_beside(const MeshOptions *options)
{
    return box_diagonal(options->beside) > 0;
}
