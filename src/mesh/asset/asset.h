// A mesh with all that a file may hold beside its triangles. After the mesher, in order:
//   retopo/borders.c, joints.c  add edges along the borders between colours, and where a skin bends
//   paint.c                     finds the colours, if they are by vertex
//   copied_shells.c             adds a 3MF's own triangles
//   shading.c                   finds the normals and colours
//   retopo/reduce.c             meets a budget of triangles
//   retopo/seams.c              parts the pieces that a pose pulls apart
//   materials.c, skin/skin.c    sort the triangles, and sample the clips
//   skin/morphs.c               corrects the skin where the clips leave it off the surface
#pragma once

#include "mesh/asset/materials.h"
#include "mesh/mesh.h"
#include "mesh/skin/skin.h"

// A zeroed struct gives the bare mesh.
typedef struct {
    MeshOptions mesh;
    uint32_t most_triangles; // 0 for any number
    ShadingKind shading;     // With MESH_COLORS_BY_CORNER it is none, or SHADING_NORMALS_AND_COLORS.
    bool for_games; // Y up, in metres if the unit is known, with materials, and with a skin if the scene has poses
    bool rig;       // a skin even if it has none, made to be posed elsewhere
    bool unclipped; // mesh a lattice although its clipping mesh is not applied
} AssetOptions;

typedef struct {
    Mesh *mesh; // For games, its report's origin, scale and turn no longer lead to the scene: `space` does.
    uint32_t copied_triangles; // The mesh's last, from the scene's file. None of a mesh's promises holds for them.
    Shading shading;           // zeroed unless asked for or needed for the colours; the rest, unless asked for
    Materials materials;
    Skin skin;
    SkinSpace space;
} Asset;

// As mesh_create.
Asset *asset_create(const Scene *scene, AssetOptions options, Progress progress, Warnings warnings, Error *error);
void asset_destroy(Asset *asset);

// The name of a group that is shown and needs `unclipped`, or NULL.
const char *asset_clipped_group(const Scene *scene);
