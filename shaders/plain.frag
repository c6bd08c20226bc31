#version 330 core
// The textbook raymarcher: for every pixel, step along the ray by the distance to the whole scene until that is 0.
#include "march/hit.glsl"
#include "march/parts.glsl"

uniform int part_count;
uniform int max_steps;
uniform float precision_needed; // this close to the surface counts as on it

// The distance from p to the scene.
float map(vec3 p)
{
    float hard = 1e20, sum = 0.0;
    for (int i = 0; i < part_count; i++) {
        Part part = part_at(i);
        float d = capsule_distance(p, part.a, part.b);
        hard = min(hard, d);
#ifdef BLENDED
        sum += blend_term(p, part.a, part.b, part.shares, d, blend);
#endif
    }
    return blend_field(hard, sum, blend);
}

// The normal and colour at p are the nearest capsule's, unless the blend has swollen past it.
void write_surface(float depth, vec3 p)
{
    Group group = Group(part_count, blend, 0.0, false, 0);
    GroupSum sum = NO_GROUP;
#ifdef WITH_SURFACE
    for (int i = 0; i < part_count; i++)
        add_to_group(sum, p, part_at(i), group);
#endif
    Surface surface = group_surface(sum, group);
    write_hit(depth, to_view * normalize(surface.gradient + TINY), surface.color.rgb);
}

void main()
{
    Ray in_view = pixel_ray(gl_FragCoord.xy), ray = ray_to_scene(in_view);
    float t = 0.0, outside = 0.0, inside = -1.0;
    bool hit = false;
    int steps = 0;
    for (; steps < max_steps && !hit && t * depth_scale < 1.0; steps++) {
        float d = map(ray.origin + t * ray.direction);
        hit = abs(d) < precision_needed || (d < 0.0 && t == 0.0);
        if (d < 0.0)
            inside = t;
        else
            outside = t;
        // Where many segments meet, the blend can overstate the distance. After stepping inside, halve the way back.
        if (!hit)
            t = inside < 0.0 ? t + d : 0.5 * (outside + inside);
    }
    // A ray that runs out of steps is creeping along a surface. It stops at depth 0, where the host counts it.
    bool gave_up = !hit && steps == max_steps;
    write_surface(gave_up ? 0.0 : max(t, precision_needed) * in_view.direction.z, ray.origin + t * ray.direction);
    end_march(hit || gave_up ? HIT : MISSED, steps);
}
