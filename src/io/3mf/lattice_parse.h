// Reads the XML of a 3MF model.
#pragma once

#include "io/3mf/lattice_model.h"

// Adds the objects of the part that the package is at, and the build and the metadata too if it is the root.
bool lattice_model_parse(LatticeModel *model, XmlParts *parts, const char *part, bool is_root);
void lattice_model_release(LatticeModel *model);
