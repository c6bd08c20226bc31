#version 330 core
// The textbook raymarcher: for every pixel, step along the ray by the distance to the whole scene until that is 0.
#include "march/plain_scene.glsl"

uniform int max_steps;
uniform float precision_needed; // about how far inside the surface a march stops

// The distance from p to the scene: each group is blended, and then added or cut. Last come the planes.
float map(vec3 p)
{
    float field = FAR;
    for (int row = first_group, i = 0; row < first_plane; row++) {
        Group group = group_at(row);
        float hard = FAR, sum = 0.0, k = group.blend > 0.0 ? group.blend : 1.0;
        for (int end = group_end(row); i < end; i++) {
            Part part = part_at(i);
#ifdef WITH_FACES
            if (is_slab(part_row(3 * i + 2))) {
                vec4 c = uintBitsToFloat(part_row(3 * ++i));
                float d = slab_distance(p, part.a, part.b, c);
                hard = min(hard, d);
#ifdef BLENDED
                sum += slab_term(p, part.a, part.b, c, d, k);
#endif
                continue;
            }
#endif
            float d = capsule_distance(p, part.a, part.b);
            hard = min(hard, d);
#ifdef BLENDED
            sum += blend_term(p, part.a, part.b, part.shares, d, k);
#endif
        }
        field = field_combine(field, blend_field(hard, sum, group.blend), group);
    }
    for (int row = first_plane; row < end_of_planes; row++)
        field = max(field, dot(plane_at(row), vec4(p, 1.0)));
    return field;
}

// The direction in which the distance grows, from a small step along each axis.
vec3 map_normal(vec3 p)
{
    vec2 e = vec2(30.0 * precision_needed, 0.0);
    return (vec3(map(p + e.xyy), map(p + e.yxy), map(p + e.yyx)) - map(p)) / e.x;
}

void main()
{
    Ray in_view = pixel_ray(gl_FragCoord.xy), ray = ray_to_scene(in_view);
    float t = 0.0, outside = 0.0, inside = -1.0;
    bool hit = false;
    int steps = 0;
    for (; steps < max_steps && !hit && t * depth_scale < 1.0; steps++) {
        float d = map(ray.origin + t * ray.direction);
        hit = d < 0.0 && (d > -2.0 * precision_needed || t == 0.0);
        if (d < 0.0)
            inside = t;
        else
            outside = t;
        // A ray that creeps along a surface hurries more and more.
        float late = max(float(steps) - 200.0, 0.0), extra = precision_needed * (1.0 + 0.005 * late * late);
        // Where many segments meet, the blend can overstate the distance. After stepping inside, halve the way back.
        if (!hit && inside >= 0.0)
            t = 0.5 * (outside + inside);
        else if (!hit)
            t += d + extra; // `extra` is tiny, and takes the last step through the surface
    }
    // A ray that runs out of steps is creeping along a surface. It stops at depth 0, where the host counts it.
    bool gave_up = !hit && steps == max_steps;
    vec3 p = ray.origin + t * ray.direction;
    write_surface(t * in_view.direction.z, p, map_normal(p), precision_needed);
    if (gave_up)
        gl_FragDepth = 0.0;
    end_march(hit ? HIT : gave_up ? GAVE_UP : MISSED, steps);
}
