// A file's own triangles (scene/passengers.h), copied into a mesh as they are.
#pragma once

#include "mesh/triangle_mesh.h"
#include "scene/scene.h"

// The box around those that are shown, in scene units; empty if there are none. Fails if some could not be read.
bool copied_shells_bounds(const Scene *scene, Box *bounds, Error *error);

// Adds them after the mesh's own vertices and triangles, and to the report's counts, volume and size. `colors` is what
// the mesh has. False when out of memory.
bool copied_shells_add(Mesh *mesh, MeshColors colors, const Scene *scene);
