// Figures about a whole scene. Each takes time in proportion to its size.
#pragma once

#include "scene/scene.h"

// The box around the nodes' positions, without their radii. Empty for an empty scene.
Box scene_bounds(const Scene *scene);

double scene_total_length(const Scene *scene);

// The median of the radii above 0, estimated from an even sample in a large scene. With no radii, the default radius.
double scene_typical_radius(const Scene *scene);

// A radius that suits the scene's size, for drawing a file that has none. Always above 0.
double scene_default_radius(const Scene *scene);
