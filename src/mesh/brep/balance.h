// Moves the vertices a little in or out, so that the tiles straddle the capsules and enclose their volume.
#pragma once

#include "mesh/brep/fans.h"
#include "mesh/surface_request.h"

// Then measures the tiles and checks them against rounding, which gives all of the surface but its mesh. False if the
// model has failed.
bool balance_volume(Model *model, const Fans *fans, MadeSurface *surface);
