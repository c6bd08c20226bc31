#include "mesh/asset/look.h"

#include "field/field.h"
#include "mesh/asset/mesh_space.h"
#include "scene/color.h"

#define LEAST_BORDER 8.0 // in a channel of sRGB, out of 255

Look look_without_color(const Shape *shape, const MeshReport *report, Vec3 p)
{
    return (Look){.normal =
                      mesh_direction_from_scene(report, field_surface(shape, mesh_point_to_scene(report, p)).normal)};
}

// Where two parts meet at a shallow angle, as an iris and a pupil do, their border is far from where it is on the
// surface at even a small depth. So the colour is taken on the surface, and the normal with it.
Look look_with_color(const Shape *shape, const MeshReport *report, Vec3 p)
{
    p = mesh_point_to_scene(report, p);
    Vec3 normal = field_surface(shape, p).normal;
    Surface surface = field_surface(shape, vec3_step(p, normal, -field_at(shape, p)));
    return (Look){mesh_direction_from_scene(report, surface.normal), color_from_linear(surface.color), surface.finish};
}

bool look_is_uniform(const Shape *shape, Look *look)
{
    *look = (Look){.color = NO_COLOR};
    bool is_first = true;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        if (!part->alive)
            continue;
        Finish finish = shape->groups[part->group].finish;
        if (!is_first && finish != look->finish)
            return false;
        look->finish = finish;
        is_first = false;
        const uint32_t *colors = part->kind == PART_SLAB ? shape->faces[part->face].colors : part->colors;
        for (int i = 0; i < (part->kind == PART_SLAB ? 3 : 2); i++) {
            look->color = look->color == NO_COLOR ? colors[i] : look->color;
            if (colors[i] != NO_COLOR && colors[i] != look->color)
                return false;
        }
    }
    return true;
}

double look_color_change(Look a, Look b)
{
    double most = 0;
    for (int shift = 0; shift < 24; shift += 8)
        most = max_of(most, fabs((double)(a.color >> shift & 255) - (double)(b.color >> shift & 255)));
    return most / LEAST_BORDER;
}
