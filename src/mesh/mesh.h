// A scene's surface as triangles, ready to print. docs/meshes.md says what is guaranteed.
#pragma once

#include "mesh/mesh_options.h"
#include "scene/scene.h"

// The same scene and options always give the same mesh. NULL when the scene is empty, the mesh would be too large or
// not true to the solid, memory runs out or `progress` cancels. Safe on any thread while nothing changes the scene.
// `progress` may be called from worker threads, and `warnings` only from the caller's.
Mesh *mesh_create(const Scene *scene, MeshOptions options, Progress progress, Warnings warnings, Error *error);
void mesh_destroy(Mesh *mesh);
