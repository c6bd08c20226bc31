// How far tiles are from the true surface.
#pragma once

#include "mesh/brep/fans.h"

// Starts zeroed.
typedef struct {
    double error;
    Vec3 furthest;
} Gauge;

// Adds a tile to the gauge. False if it is beyond the tolerance, or too thin to round.
bool gauge_tile(Gauge *gauge, const Model *model, const Fans *fans, const Tile *tile, const Facet *facet);
