// Between a scene's coordinates and those of its mesh, by the mesh's report.
#pragma once

#include "mesh/triangle_mesh.h"

static inline Vec3 mesh_direction_from_scene(const MeshReport *report, Vec3 v)
{
    return report->turned ? (Vec3){v.x, 0 - v.z, v.y} : v;
}

static inline Vec3 mesh_direction_to_scene(const MeshReport *report, Vec3 v)
{
    return report->turned ? (Vec3){v.x, v.z, -v.y} : v;
}

static inline Vec3 mesh_point_from_scene(const MeshReport *report, Vec3 p)
{
    return mesh_direction_from_scene(report, vec3_scale(vec3_sub(p, report->origin), report->scale));
}

static inline Vec3 mesh_point_to_scene(const MeshReport *report, Vec3 p)
{
    return vec3_step(report->origin, mesh_direction_to_scene(report, p), 1 / report->scale);
}
