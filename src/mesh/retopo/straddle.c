// Least squares: each triangle asks the vertex to move along its normal by how deep it lies there.
#include "mesh/retopo/straddle.h"

#include "base/allocate.h"
#include "field/field.h"
#include "mesh/asset/mesh_space.h"
#include "mesh/retopo/split.h"

#define DAMPING 0.1     // which keeps a vertex from sliding along the surface
#define FLAT_WEIGHT 1e6 // of a triangle that lies in the surface

// In the mesh's unit. It is NAN where the nearest surface faces away, and so is the far side of a thin wall.
static double depth_at(MeshedShape meshed, Vec3 p, Vec3 facing)
{
    const MeshReport *report = &meshed.mesh->report;
    if (vec3_dot(look_without_color(meshed.shape, report, p).normal, facing) < 0)
        return NAN;
    return -field_at(meshed.shape, mesh_point_to_scene(report, p)) * report->scale;
}

bool *straddle_find_flats(MeshedShape meshed)
{
    bool *flats = allocate_zeroed(meshed.own_triangles, sizeof *flats);
    for (uint32_t triangle = 0; flats && triangle < meshed.own_triangles; triangle++) {
        Facet facet = mesh_facet(meshed.mesh, meshed.mesh->triangles[triangle]);
        const Vec3 *at = facet.corners;
        flats[triangle] = true;
        for (int i = 0; i < 3 && flats[triangle]; i++) {
            Vec3 p = vec3_mix(at[i], vec3_mix(at[(i + 1) % 3], at[(i + 2) % 3], 0.5), 0.5);
            flats[triangle] = fabs(depth_at(meshed, p, facet.normal)) < facet_least_height(&facet);
        }
    }
    return flats;
}

Vec3 straddle_place(MeshedShape meshed, const CornerLists *lists, const bool *flats, uint32_t vertex)
{
    const Mesh *mesh = meshed.mesh;
    Vec3 p = mesh_position(mesh, vertex), rows[3] = {{0}}, wanted = {0, 0, 0};
    for (uint32_t i = lists->starts[vertex]; i < lists->starts[vertex + 1]; i++) {
        uint32_t next = corner_next(lists->corners[i]);
        Facet facet =
            mesh_facet(mesh, (uint32_t[]){vertex, corner_vertex(mesh, next), corner_vertex(mesh, corner_next(next))});
        Vec3 n = facet.normal, b = facet.corners[1], c = facet.corners[2];
        double area = vec3_length(vec3_cross(vec3_sub(b, p), vec3_sub(c, p)));
        double first = depth_at(meshed, vec3_mix(p, b, 0.5), n), second = depth_at(meshed, vec3_mix(p, c, 0.5), n);
        double weight = flats[next / 3] ? FLAT_WEIGHT * area : area;
        for (int axis = 0; axis < 3; axis++)
            rows[axis] = vec3_step(vec3_step(rows[axis], n, weight * vec3_component(n, axis)),
                                   (Vec3){axis == 0, axis == 1, axis == 2}, DAMPING * area);
        if (!isnan(first + second))
            wanted = vec3_step(wanted, n, area * 0.5 * (first + second));
    }
    Vec3 across = vec3_cross(rows[1], rows[2]);
    Vec3 move = {vec3_dot(across, wanted), vec3_dot(vec3_cross(rows[2], rows[0]), wanted),
                 vec3_dot(vec3_cross(rows[0], rows[1]), wanted)};
    return vec3_step(p, move, 1 / vec3_dot(rows[0], across));
}
