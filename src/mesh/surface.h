// One attempt at the triangles of a shape, in work units.
#pragma once

#include "mesh/surface_request.h"

// Release it whatever the outcome.
SurfaceOutcome surface_make(SurfaceRequest request, MadeSurface *surface, Error *error);
void surface_release(MadeSurface *surface);
