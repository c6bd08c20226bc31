// Meshes a plain union of capsules from its creases, with no grid. That is a lattice, a truss or a neuron.
#pragma once

#include "mesh/surface_request.h"

// SURFACE_TORN if the shape is any other, or is one that the octree does better. Release the surface whatever the
// outcome. It reports to `stage`, whose start it moves past any work that it throws away.
SurfaceOutcome brep_make(SurfaceRequest request, ProgressStage *stage, MadeSurface *surface, Error *error);
