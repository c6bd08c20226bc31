// Finds the stretches of the creases that no third body covers.
#pragma once

#include "mesh/brep/model.h"

// False if the model has failed or is troubled.
bool arcs_find(Model *model);
