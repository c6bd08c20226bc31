// A march's outputs. The host compiles each marching shader once for each kind of output:
// depth alone, WITH_SURFACE for light.frag to shade, or WITH_STEPS for the heat map.
#include "march/view.glsl"

#ifdef EARLY_DEPTH // the driver has ARB_conservative_depth
// No hit is nearer than its quad, so a GPU may skip the fragments of a hidden quad without running them.
layout(depth_greater) out float gl_FragDepth;
#endif

#if defined(WITH_SURFACE)
out uvec2 out_surface; // a normal and a colour, with ten bits for each component; the finish is above those
#elif defined(WITH_STEPS)
out vec4 out_steps; // added up over all the marches at a pixel: steps, and marches that gave up
#endif

int pack_bits(vec3 value)
{
    ivec3 bits = ivec3(clamp(value, 0.0, 1.0) * 1023.0 + 0.5);
    return bits.x << 20 | bits.y << 10 | bits.z;
}

// In place of a finish: the host is to colour this hit, as render/gl/march/crowded_paint.h explains.
const int LEFT_TO_HOST = -1;

// The normal is in view space, and the colour in linear light.
void write_hit(float depth, vec3 normal, vec3 color, int finish)
{
    gl_FragDepth = max(depth * depth_scale, INSIDE_DEPTH);
#ifdef WITH_SURFACE
    out_surface = uvec2(pack_bits(normal * 0.5 + 0.5), pack_bits(sqrt(max(color, 0.0)))); // gamma 2, against banding
    out_surface.y |= uint(finish) << 30;
#ifdef WITH_PAINT
    if (finish == LEFT_TO_HOST)
        out_surface = uvec2(out_surface.x | 1u << 30, floatBitsToUint(depth));
#endif
#endif
}

// The marching loops end at the bottom, and set their results as they break. Both matter to llvmpipe: it runs a loop
// that ends at the top once more for nothing, and lets pixels that go on overwrite the loop's values for those that left.
// A march that gives up was creeping along a surface, so it counts as a hit and never leaves a hole.
const int MISSED = 0, HIT = 1, GAVE_UP = 2;

void end_march(int outcome, int steps)
{
#ifdef WITH_STEPS
    out_steps = vec4(float(steps), outcome == GAVE_UP ? 1.0 : 0.0, 0.0, 0.0);
#else
    if (outcome == MISSED)
        discard;
#endif
}
