// Marches the blend of a short list of parts, after all the sharp capsules have been drawn.
#include "march/hit.glsl"
#include "march/parts.glsl"

uniform sampler2D sharp_depth;
uniform float feature_size; // about a fillet's width: the blend distance, unless that dwarfs the scene

// The shader that includes this file defines this.
Part listed_part(int index);
#ifdef HAS_OWN_PART // One more part comes before the list, which then gives the true field only within `swell` of it.
Part own_part();
#endif

const int MAX_STEPS = 30; // times BLEND_MAX_NEIGHBOURS, this stays under llvmpipe's 65,535 loop iterations

// A step shorter than this share of the surface's bend ends the march. The normal is from before that step.
#ifdef WITH_SURFACE
const float LAST_STEP = 0.02;
#else
const float LAST_STEP = 0.05;
#endif

struct BlendSample {
    SurfaceSum sum;
    float distance, fall; // to the blended surface, and how fast that falls along the ray
    float bend;           // no surface here curves much more tightly than this radius
    float to_capsule;     // the ray goes at least this far before it meets a capsule,
    float to_swell;       // and this far before it comes within `swell` of one
};

CapsuleSample sample_part(inout BlendSample here, vec3 p, vec3 direction, Part part, float swell)
{
    CapsuleSample side = add_part(here.sum, p, part, blend);
    float slowness = 1.0 / max(-dot(side.normal, direction), 1e-6); // A convex distance lies above its tangent.
    here.bend = min(here.bend, side.distance + mix(part.a.w, part.b.w, side.h));
    here.to_capsule = min(here.to_capsule, side.distance * slowness);
    here.to_swell = min(here.to_swell, (side.distance - swell) * slowness);
    return side;
}

BlendSample sample_blend(vec3 p, vec3 direction, ivec2 list, float swell)
{
    BlendSample here = BlendSample(NO_SUM, 0.0, 0.0, 0.3 * feature_size, 1e20, 1e20);
    int i = list.x;
    do {
        sample_part(here, p, direction, listed_part(i), swell);
    } while (++i < list.y);
    vec2 shell = vec2(-1e20, 0.0); // the distance to it, and its fall
#ifdef HAS_OWN_PART
    here.to_capsule = here.to_swell = 1e20; // The others have fillets of their own.
    CapsuleSample own = sample_part(here, p, direction, own_part(), swell);
    shell = vec2(own.distance - swell, -dot(own.normal, direction));
#endif
    Surface surface = blended_surface(here.sum, blend);
    vec2 blended = vec2(surface.distance, -dot(surface.gradient, direction));
    vec2 field = blended.x >= shell.x ? blended : shell;
    here.distance = field.x;
    here.fall = field.y;
    return here;
}

// Searches a stretch of a pixel's line of sight, which is in the scene's space. `swell` is the most that the blend can
// add to a capsule.
//
// The blend is not convex, so Newton's steps are kept short of a fillet's width while near any capsule, and within the
// bracket once one has landed inside.
void march_blend(Ray ray, vec2 stretch, ivec2 list, float swell)
{
    float last = min(stretch.y, texelFetch(sharp_depth, ivec2(gl_FragCoord.xy), 0).x / depth_scale);
    float per_unit = inversesqrt(dot(ray.direction, ray.direction)); // from lengths to t
    float longest_step = max(0.5 * feature_size * per_unit, (last - stretch.x) / 16.0);
    float rounding = 4e-7 * (stretch.x + 1.0);
    float t = stretch.x, outside = t, inside = -1.0;
    SurfaceSum surface = SurfaceSum(1.0, vec3(1.0), vec4(0.0));
    int steps = 0, outcome = MISSED;
    if (t < last) {
        while (true) {
            BlendSample here = sample_blend(ray.origin + t * ray.direction, ray.direction, list, swell);
            float newton = here.distance / max(here.fall, 1e-6);
            steps++;
            float short_enough = LAST_STEP * here.bend * per_unit + rounding;
            bool arrived = newton * newton < short_enough * short_enough * min(here.fall * per_unit, 1.0); // stricter when grazing
            if (arrived || (inside >= 0.0 && (inside - outside < 0.1 * short_enough || steps == MAX_STEPS))) {
                t += arrived ? newton : 0.0;
                surface = here.sum;
                outcome = HIT;
                break;
            }
            inside = here.distance < 0.0 ? t : inside;
            outside = here.distance < 0.0 ? outside : t;
            // A march that starts inside has nothing to add: the surface was met sooner, by another.
            if ((inside < 0.0 && t + max(here.to_swell, 0.0) >= last) || inside == stretch.x || steps == MAX_STEPS) {
                outcome = steps == MAX_STEPS ? GAVE_UP : MISSED;
                break;
            }
            float safe = min(max(here.to_swell, 0.0) + longest_step, max(here.to_capsule, short_enough));
            bool in_bracket = t + newton > outside && t + newton < inside;
            t = inside < 0.0 ? min(t + max(here.to_swell, min(newton, safe)), last) : in_bracket ? t + newton : 0.5 * (outside + inside);
        }
    }
    write_hit(t, to_view * normalize(surface.fall + TINY), surface.color.rgb / max(surface.weight, 1e-6));
    end_march(t > 0.0 ? outcome : MISSED, steps);
}
