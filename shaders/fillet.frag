#version 330 core
// Marches the blend around one stretch of one capsule, after all the sharp capsules have been drawn.
//
// Each point of the surface lies within `swell` of its nearest capsule, and there only that capsule's listed
// neighbours count. So the true field needs only a short loop, and each fillet need only search its own thin shell.
#include "cylinder.glsl"
#include "fillets.glsl"
#include "hit.glsl"
#include "surface.glsl"

uniform sampler2D sharp_depth;

flat in ivec2 list;
flat in vec4 own_a, own_b;
flat in vec3 extent;

const int MAX_STEPS = 30; // times BLEND_MAX_NEIGHBOURS, this stays under llvmpipe's 65,535 loop iterations

// The distance from p to the blended surface within the shell, in w, and its gradient.
vec4 sample_fillet(vec3 p, out SurfaceSum sum)
{
    sum = SurfaceSum(0.0, vec3(0.0), vec3(0.0));
    for (int i = list.x; i < list.y; i++)
        add_part(sum, p, part_at(fillet_word(i)));
    float root = pow(max(sum.weight, 1e-6), 1.0 / 3.0);
    vec4 blended = vec4(sum.fall / (root * root), blend * (1.0 - root));

    CapsuleSample own = capsule_sample(p, own_a, own_b);
    return blended.w >= own.distance - extent.z ? blended : vec4(own.normal, own.distance - extent.z);
}

void main()
{
    Ray ray = ray_to_scene(pixel_ray(gl_FragCoord.xy));
    float radius = max(own_a.w, own_b.w) + extent.z;
    vec2 stretch = ray_in_cylinder(ray, own_a.xyz, axis_of(own_a.xyz, own_b.xyz), extent.xy, radius);
    float sharp = texelFetch(sharp_depth, ivec2(gl_FragCoord.xy), 0).x / depth_scale;
    float last = min(stretch.y, sharp);

    // The blend is not convex, so Newton's steps are kept short of a fillet's width, and within the bracket once one
    // has landed inside.
    float close_enough = 1e-3 * min(blend, min(own_a.w, own_b.w) + extent.z) + 3e-7 * (stretch.x + 1.0);
    float longest_step = max(0.5 * blend, (last - stretch.x) / 16.0);
    float t = stretch.x, outside = t, inside = -1.0;
    SurfaceSum sum = SurfaceSum(1.0, vec3(1.0), vec3(0.0));
    int steps = 0;
    bool hit = false, marching = t < last;
    for (; marching && steps < MAX_STEPS; steps++) {
        vec4 field = sample_fillet(ray.origin + t * ray.direction, sum);
        float fall = -dot(field.xyz, ray.direction), newton = field.w / max(fall, 1e-6);
        hit = abs(field.w) < close_enough;
        if (field.w < 0.0)
            inside = t;
        else
            outside = t;

        float next = t + newton;
        if (inside >= 0.0)
            next = next > outside && next < inside ? next : 0.5 * (outside + inside);
        else
            next = min(t + min(newton, max(field.w, longest_step)), last);
        marching = !hit && outside < last && inside != stretch.x;
        t = hit ? t + field.w / max(fall, 0.1) : next;
    }

    write_hit(t, to_view * normalize(sum.fall + TINY), sum.color / max(sum.weight, 1e-6));
    end_march((hit || (marching && inside >= 0.0)) && t > 0.0, steps, marching);
}
