// Writing a scene's surface as binary STL, 3MF, binary PLY with colours, or OBJ.
#pragma once

#include "mesh/mesh.h"

typedef struct {
    const char *path; // its extension names the format: .stl, .3mf, .ply or .obj, in either letter case
    MeshOptions options;
    Progress progress; // covers meshing and writing, and may be called from worker threads
    Warnings warnings;
} MeshExport;

// Meshes the scene, writes the file and fills in the report. On failure, or when the progress callback cancels (the
// error is then "cancelled"), whatever was at the path is untouched. Safe on any thread while nothing changes the
// scene.
bool mesh_export(const Scene *scene, MeshExport request, MeshReport *report, Error *error);

// Whether the path's extension names a mesh format.
bool mesh_path_check(const char *path, Error *error);

// Whether it names one that is always written upright.
bool mesh_path_is_upright(const char *path);
