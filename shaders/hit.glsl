// What a march leaves behind. The host compiles each marching shader once for each kind of output:
// depth alone, WITH_SURFACE for light.frag to shade, or WITH_STEPS for the heat map.
#include "view.glsl"

#ifdef EARLY_DEPTH // the driver has ARB_conservative_depth
// No hit is nearer than its quad, so a GPU may skip the fragments of a hidden quad without running them.
layout(depth_greater) out float gl_FragDepth;
#endif

#if defined(WITH_SURFACE)
layout(location = 0) out vec4 out_normal;
layout(location = 1) out vec4 out_color;
#elif defined(WITH_STEPS)
layout(location = 0) out vec4 out_steps; // added up over all the marches at a pixel: steps, and marches that gave up
#endif

// The normal is in view space, and the colour in linear light.
void write_hit(float t, vec3 normal, vec3 color)
{
    gl_FragDepth = t * depth_scale;
#ifdef WITH_SURFACE
    out_normal = vec4(normal * 0.5 + 0.5, 1.0);
    out_color = vec4(sqrt(max(color, 0.0)), 1.0); // the root spreads 8 bits evenly for the eye
#endif
}

void end_march(bool hit, int steps, bool gave_up)
{
#ifdef WITH_STEPS
    out_steps = vec4(float(steps), gave_up ? 1.0 : 0.0, 0.0, 0.0);
#else
    if (!hit)
        discard;
#endif
}
