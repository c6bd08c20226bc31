// Marches a field that is not convex, such as the blend, along a short span of a ray. It runs after all the sharp
// capsules have been drawn, and stops at their depth. It takes Newton's steps, limited so that none skips a bulge.
#include "march/hit.glsl"
#include "march/paint.glsl"

uniform sampler2D sharp_depth;
uniform float widest_feature; // caps the step limit when the blend is larger than the scene

// A step shorter than this share of the surface's radius of curvature ends the march. The normal is from before that step.
#ifdef WITH_SURFACE
const float LAST_STEP = 0.02;
#else
const float LAST_STEP = 0.05;
#endif

// The field at a point, and how far a ray may step from there. Steps are in units of the ray's parameter.
struct FieldSample {
    Surface surface;
    float bend;    // no surface here curves much more tightly than this radius
    float clear;   // there is no surface for this far,
    float advance; // and a step this long may enter the solid, but cannot pass through it
};

// What turns a distance into a step along the ray.
struct Stride {
    vec3 direction;
    float per_unit; // from lengths to the ray's parameter
    float least;    // the lowest step limit, so that the march gets through its span
};

// How far a tangent takes to reach 0. A capsule's distance is convex and lies above its tangent, so it takes no less.
float newton_step(float d, vec3 gradient, Stride stride)
{
    return d / max(-dot(gradient, stride.direction), 1e-6 / stride.per_unit);
}

// How far a distance takes to reach 0, if its slope steepens by no more than `curvature` for each unit of length.
float parabola_step(float d, vec3 gradient, float curvature, Stride stride)
{
    float gap = max(d, 0.0), fall = -dot(gradient, stride.direction) * stride.per_unit;
    // On a rising slope the sum cancels. A small number added to it would be lost if the compiler added that first.
    return 2.0 * gap * stride.per_unit / max(fall + sqrt(fall * fall + 2.0 * gap * curvature), 1e-4);
}

// Between two capsules the blend's slope turns from rising to falling, at this rate over the blend distance.
const float BLEND_CURVATURE = 4.0;

// The longest step that cannot cross a bulge of this width.
float step_limit(float width, Stride stride)
{
    return max(0.5 * width * stride.per_unit, stride.least);
}

// The ray's parameter is the depth.
struct March {
    float t, first, last;
    float outside, inside; // they bracket the surface, once a step has landed inside; until then `inside` is negative
    int outcome;
};

const int MARCHING = -1;

float sharp_surface_depth()
{
    return texelFetch(sharp_depth, ivec2(gl_FragCoord.xy), 0).x / depth_scale;
}

March march_over(float first, float last)
{
    return March(first, first, last, first, -1.0, first < last ? MARCHING : MISSED);
}

Stride stride_of(March march, vec3 direction, float per_unit)
{
    return Stride(direction, per_unit, (march.last - march.first) / 16.0);
}

// Moves on from a sample at march.t. A hit is placed to within `tolerance`, or better.
// Where a cut's surface lies on the solid's, the field nears 0 without going negative, and that is no hit. So with a
// `skin`, which is the field's rounding error, the march aims that far beyond each surface and must land inside.
void march_step(inout March march, FieldSample here, Stride stride, float tolerance, float skin)
{
    float t = march.t, d = here.surface.distance, newton = newton_step(d, here.surface.gradient, stride);
    float short_enough = min(LAST_STEP * here.bend * stride.per_unit, tolerance) + 4e-7 * (t + 1.0);
    float head_on = min(-dot(here.surface.gradient, stride.direction) * stride.per_unit, 1.0); // stricter when grazing
    march.inside = d < 0.0 ? t : march.inside;
    march.outside = d < 0.0 ? march.outside : t;
    bool bracketed = march.inside >= 0.0;
    bool arrived = newton * newton < short_enough * short_enough * head_on && here.clear <= short_enough &&
                   (bracketed || skin == 0.0);
    bool missed = !bracketed && t + max(here.clear, 0.0) >= march.last;
    // That includes a march that starts inside. The depth test prefers any surface that was found in front of it.
    bool pinned = bracketed && march.inside - march.outside < 0.1 * short_enough;
    march.outcome = arrived || pinned ? HIT : missed ? MISSED : MARCHING;

    float beyond = skin * stride.per_unit / max(head_on, 0.1) + 2e-7 * t;
    float advance = skin > 0.0 ? here.advance + beyond : max(here.advance, min(newton, short_enough));
    bool trusted = arrived || (t + newton > march.outside && t + newton < march.inside);
    march.t = trusted ? t + newton : bracketed ? 0.5 * (march.outside + march.inside) : min(t + advance, march.last);
}

// How a march ended. Set it as the loop is left, as hit.glsl explains.
struct Found {
    int outcome, steps;
    float t;
    Surface surface;
};

Found found_nothing(int steps)
{
    return Found(MISSED, steps, 0.0, NO_SURFACE);
}

void write_found(Found found)
{
    write_hit(found.t, to_view * normalize(found.surface.gradient + 1e-15), found.surface.color.rgb, found.surface.finish);
    end_march(found.outcome, found.steps);
}
