#include "mesh/walls.h"

#include "field/field.h"

#define FAR_SIDE (-0.8) // the cosine between the two sides' normals; the sides of a sharp edge are not a wall
#define LEEWAY 0.99     // so that a wall drawn at just the thickness passes
enum { SAMPLES = 20000, STEPS = 8 };

static bool is_thin(const Shape *shape, Vec3 p, double thickness)
{
    Vec3 normal = field_surface(shape, p).normal;
    p = vec3_step(p, normal, -field_at(shape, p));
    for (double depth = thickness / STEPS; depth <= thickness;) {
        Vec3 behind = vec3_step(p, normal, -depth);
        double field = field_at(shape, behind);
        if (field >= 0)
            return vec3_dot(field_surface(shape, behind).normal, normal) < FAR_SIDE;
        double next = depth + max_of(-field, thickness / STEPS);
        depth = depth < thickness && depth - field < thickness ? min_of(next, thickness) : INFINITY;
    }
    return false;
}

static double area_of(const PlainMesh *mesh, uint32_t triangle)
{
    const uint32_t *at = mesh->triangles[triangle];
    Vec3 a = mesh->vertices[at[0]];
    return 0.5 * vec3_length(vec3_cross(vec3_sub(mesh->vertices[at[1]], a), vec3_sub(mesh->vertices[at[2]], a)));
}

double walls_thin_share(const Shape *shape, const PlainMesh *mesh, double thickness)
{
    double area = 0, passed = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        area += area_of(mesh, triangle);
    uint32_t taken = 0, thin = 0;
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        const uint32_t *at = mesh->triangles[triangle];
        for (passed += area_of(mesh, triangle); (taken + 0.5) * area < passed * SAMPLES; taken++) {
            double u = fmod(taken * 0.7548776662466927, 1), v = fmod(taken * 0.5698402909980532, 1); // the R2 sequence
            Vec3 across = vec3_mix(mesh->vertices[at[1]], mesh->vertices[at[2]], v);
            thin += is_thin(shape, vec3_mix(mesh->vertices[at[0]], across, sqrt(u)), LEEWAY * thickness);
        }
    }
    return (double)thin / SAMPLES;
}
