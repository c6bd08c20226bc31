// What a shape knows of the scene's groups and planes, and the bounds that depend on them.
#pragma once

#include "field/shape/shape.h"

// Sets `stale_parts` if the parts must be made again. False when out of memory.
bool shape_follow_groups(Shape *shape, const Scene *scene, bool *stale_parts);

void shape_follow_planes(Shape *shape, const Scene *scene);

// Needs the tree and the planes to be up to date.
void shape_find_bounds(Shape *shape);
