// Collapses the edges that are too short to show: where four bodies nearly meet at a point, or a face is a mere sliver.
#pragma once

#include "mesh/brep/fans.h"

// False if the model has failed.
bool weld_short_edges(Model *model, Fans *fans);
