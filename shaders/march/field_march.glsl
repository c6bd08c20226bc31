// Marches a field that is not convex, along a short stretch of a ray, after all the sharp capsules have been drawn.
#include "march/hit.glsl"
#include "march/parts.glsl"

uniform sampler2D sharp_depth;

// A step shorter than this share of the surface's bend ends the march. The normal is from before that step.
#ifdef WITH_SURFACE
const float LAST_STEP = 0.02;
#else
const float LAST_STEP = 0.05;
#endif

// From outside, how the ray can go on. Its lengths are in the ray's own parameter.
struct FieldSample {
    Surface surface;
    float bend;    // no surface here curves much more tightly than this radius
    float clear;   // there is no surface for this far,
    float advance; // and a step this long passes nothing that matters
};

struct Stride {
    vec3 direction;
    float per_unit; // from lengths to the ray's parameter
    float least;    // no limit on a step is set lower than this, so that the march gets through its stretch
};

// The shader that includes this file defines this.
FieldSample sample_field(vec3 p, Stride stride);

// How far a tangent takes to reach 0. A capsule's distance is convex and lies above its tangent, so it takes no less.
float newton_step(float d, vec3 gradient, Stride stride)
{
    return d / max(-dot(gradient, stride.direction), 1e-6 / stride.per_unit);
}

// The longest step that cannot cross a bulge of this width.
float step_limit(float width, Stride stride)
{
    return max(0.5 * width * stride.per_unit, stride.least);
}

// The ray's parameter is the depth. The hit is placed to within `tolerance` of that, or better.
// Where a cut's surface lies on the solid's, the field touches 0 with nothing behind it; `must_enter` sees through that.
void march_field(Ray ray, vec2 stretch, float tolerance, bool must_enter, int max_steps)
{
    float last = min(stretch.y, texelFetch(sharp_depth, ivec2(gl_FragCoord.xy), 0).x / depth_scale);
    Stride stride = Stride(ray.direction, inversesqrt(dot(ray.direction, ray.direction)), (last - stretch.x) / 16.0);
    float rounding = 4e-7 * (stretch.x + 1.0);
    float t = stretch.x, outside = t, inside = -1.0;
    Surface surface = NO_SURFACE;
    int steps = 0, outcome = MISSED;
    if (t < last) {
        while (true) {
            FieldSample here = sample_field(ray.origin + t * ray.direction, stride);
            float d = here.surface.distance, newton = newton_step(d, here.surface.gradient, stride);
            float short_enough = min(LAST_STEP * here.bend * stride.per_unit, tolerance) + rounding;
            float head_on = min(-dot(here.surface.gradient, ray.direction) * stride.per_unit, 1.0); // stricter when grazing
            bool arrived = newton * newton < short_enough * short_enough * head_on && here.clear <= short_enough &&
                           (!must_enter || d < 0.0 || inside >= 0.0);
            // A march that starts inside has nothing to add: the surface was met sooner, by another.
            bool missed = d < 0.0 ? t == stretch.x : inside < 0.0 && t + max(here.clear, 0.0) >= last;
            steps++;
            if (arrived || missed || steps == max_steps || (inside >= 0.0 && inside - outside < 0.1 * short_enough)) {
                t += arrived ? newton : 0.0;
                surface = here.surface;
                outcome = missed && !arrived ? MISSED : arrived || inside >= 0.0 ? HIT : GAVE_UP;
                break;
            }
            // Once a step has landed inside, Newton's steps are kept within the bracket.
            inside = d < 0.0 ? t : inside;
            outside = d < 0.0 ? outside : t;
            bool in_bracket = t + newton > outside && t + newton < inside;
            float advance = max(here.advance, min(newton, short_enough)) + (must_enter ? 0.3 * short_enough : 0.0);
            t = inside < 0.0 ? min(t + advance, last) : in_bracket ? t + newton : 0.5 * (outside + inside);
        }
    }
    write_hit(t, to_view * normalize(surface.gradient + 1e-15), surface.color.rgb, surface.finish);
    end_march(t > 0.0 ? outcome : MISSED, steps);
}
