// The scenes of the self-test and the benchmarks. Each fits the cube from -1 to 1, carries its camera, and is the same
// on every run.
#pragma once

#include "scene/scene.h"

// Makes the scene that a recipe names:
//
//     tree SEGMENTS [BLEND]    a branching tree that thins toward its tips
//     lattice SIDE [BLEND]     a cubic lattice of SIDE³ nodes
//     sticks SEGMENTS          loose, flat segments of radius 0, with about one crossing for every three
//     hair SEGMENTS [BLEND]    long, thin segments between random points
//     hatch SEGMENTS [BLEND]   long, slanted segments side by side, none touching
//     sheet FACES [BLEND]      a rippled sheet of faces, with no segments
//     strokes COUNT [BLEND]    a ball, painted with brush strokes of 12 segments each
//     foam SEGMENTS [BLEND]    a bar of Voronoi foam, whose struts are about 1.5 radii long
//     coil SEGMENTS [BLEND]    a helix, each segment of which is a group that meets the others softly
//     hub SEGMENTS [BLEND]     spokes in every direction from one node
//
// NULL, with an error, for anything else or when out of memory.
Scene *generate_scene(const char *recipe, Error *error);

// The same, several times faster: it does not round the numbers to the digits that a real file has.
Scene *generate_unrounded_scene(const char *recipe, Error *error);
