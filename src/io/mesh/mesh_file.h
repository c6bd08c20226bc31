// Writing a scene's surface as a file of triangles.
#pragma once

#include "io/file_type.h"
#include "mesh/asset/asset.h"

FileTypes mesh_file_type;

typedef struct {
    const char *path; // its extension names the format, in either letter case
    AssetOptions options;
    Progress progress; // covers meshing and writing, and may be called from worker threads
    Warnings warnings;
} MeshExport;

// Meshes the scene, writes the file and fills in the report. On failure, or when the progress callback cancels (the
// error is then "cancelled"), whatever was at the path is untouched. Safe on any thread while nothing changes the
// scene.
bool mesh_export(const Scene *scene, MeshExport request, MeshReport *report, Error *error);

// The two halves of mesh_export, for a caller that keeps the mesh. The first sets the colours, the normals, the unit
// and the up axis that the path's format needs. The second writes a mesh that was made with those options, and fails as
// mesh_export does.
AssetOptions mesh_options_for_path(const char *path, AssetOptions options);
bool mesh_save(const Asset *asset, const char *path, Progress progress, Error *error);

// Whether the path's extension names a mesh format.
bool mesh_path_check(const char *path, Error *error);
