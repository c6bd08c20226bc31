// The cell body. NeuroMorpho.Org writes a round one as three points: a root and two children, all of type 1 and of one
// radius, with the children one radius away on opposite sides. Other tracings give only its outline, with radius 0:
// those three points, or a contour.
#pragma once

#include "scene/scene.h"

// Whether a root is the centre of a three-point soma. If so, `sides` are the two children.
bool soma_find_sides(const Scene *scene, uint32_t root, uint32_t sides[2]);

// Marks the sides of every such soma, in a scene just read from a format that has types but no such mark.
void soma_mark_sides(Scene *scene);

typedef enum { SOMA_AS_GIVEN, SOMA_FITTED, SOMA_OUT_OF_MEMORY } SomaFit;

// Marks the sides of a three-point soma at a root, for soma_fold. In a scene that has radii, it also fits a sphere to
// an outline: the middle one of three points gets its radius, and a contour gets a new node at its centre, as a child
// of the root.
SomaFit soma_make_round(Scene *scene, uint32_t root);

// If the scene has fitted spheres that are still as they were fitted, sets `plain` to a copy without them, and
// otherwise to NULL. False when out of memory.
bool soma_copy_without_fits(const Scene *scene, Scene **plain);
