#include "field/polytope.h"

#include <string.h>

// Includes the point where three faces meet, if no face cuts it off.
static void include_vertex(Box *bounds, const ScenePlane *faces, uint32_t count, ScenePlane a, ScenePlane b,
                           ScenePlane c)
{
    Vec3 bc = vec3_cross(b.normal, c.normal), ca = vec3_cross(c.normal, a.normal), ab = vec3_cross(a.normal, b.normal);
    double volume = vec3_dot(a.normal, bc);
    if (fabs(volume) < 1e-12)
        return;
    Vec3 p = vec3_scale(vec3_step(vec3_step(vec3_scale(bc, a.offset), ca, b.offset), ab, c.offset), 1 / volume);
    double rounding = 1e-14 * vec3_length(p) / fabs(volume);
    for (uint32_t i = 0; i < count; i++)
        if (plane_distance(faces[i], p) > rounding)
            return;
    *bounds = box_union(*bounds, box_of_sphere(p, 0));
}

Box polytope_bounds(Box box, const ScenePlane *planes, uint32_t count)
{
    ScenePlane faces[6 + SCENE_MAX_PLANES] = {{{1, 0, 0}, box.high.x}, {{-1, 0, 0}, -box.low.x},
                                              {{0, 1, 0}, box.high.y}, {{0, -1, 0}, -box.low.y},
                                              {{0, 0, 1}, box.high.z}, {{0, 0, -1}, -box.low.z}};
    memcpy(faces + 6, planes, count * sizeof *planes);
    count += 6;
    Box bounds = box_empty();
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1; j < count; j++)
            for (uint32_t k = j + 1; k < count; k++)
                include_vertex(&bounds, faces, count, faces[i], faces[j], faces[k]);
    return bounds;
}
