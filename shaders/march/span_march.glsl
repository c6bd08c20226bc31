// Marches one span of a ray, with one list of parts.
#include "march/field_march.glsl"

// The shader that includes this file defines this. `outward` is the gradient to shade a hit with.
FieldSample sample_field(vec3 p, Stride stride, out vec3 outward);

const int MAX_STEPS = 40;

// `place` is that of the parts' group, in the order of groups.
void march_span(Ray ray, vec2 span, int place)
{
    March march = march_over(span.x, min(span.y, sharp_surface_depth()));
    Stride stride = stride_of(march, ray.direction, inversesqrt(dot(ray.direction, ray.direction)));
    Found found = found_nothing(0);
    if (march.outcome == MARCHING) {
        for (int steps = 1;; steps++) {
            vec3 outward;
            FieldSample here = sample_field(ray.origin + march.t * ray.direction, stride, outward);
            march_step(march, here, stride, FAR, 0.0);
            if (march.outcome == MISSED) {
                found = found_nothing(steps);
                break;
            }
            if (march.outcome == HIT || steps == MAX_STEPS) {
                here.surface.gradient = outward;
                found = Found(march.outcome == HIT ? HIT : GAVE_UP, steps, march.t, here.surface);
                break;
            }
        }
    }
    if (found.outcome != MISSED)
        apply_paint(found.surface, point_at_depth(found.t), place);
    write_found(found);
}
