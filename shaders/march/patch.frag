#version 330 core
// For software rasterisers: marches the blend in one patch of the picture, with the few parts that shape it there.
#include "march/span_march.glsl"

uniform usampler2D patch_parts; // each is a part's index, and the shares that it has in this patch

flat in vec3 square;
flat in vec4 extent;
flat in ivec2 list;

FieldSample sample_field(vec3 p, Stride stride, out vec3 outward)
{
    float swell = extent.z, k = extent.w, width = min(k, widest_feature), bend = 0.3 * width;
    float to_swell = FAR, to_capsule = FAR;
    SurfaceSum sum = NO_SUM;
    uvec4 entry;
    int i = list.x;
    do {
        entry = data_at(patch_parts, i);
        Part part = part_at(int(entry.x));
        part.shares = uintBitsToFloat(entry.yz);
        CapsuleSample side = add_part(sum, p, part, k);
        float slowness = newton_step(1.0, side.normal, stride);
        to_swell = min(to_swell, (side.distance - swell) * slowness);
        to_capsule = min(to_capsule, side.distance * slowness);
        bend = min(bend, side.from_axis);
    } while (++i < list.y);
    Surface surface = blended_surface(sum, k);
    surface.finish = int(entry.w);
    outward = surface.gradient;
    to_swell = max(to_swell, min(parabola_step(surface.distance, surface.gradient, BLEND_CURVATURE / width, stride), to_capsule));
    float safe = min(to_swell + step_limit(width, stride), to_capsule);
    return FieldSample(surface, bend, to_swell, max(to_swell, min(newton_step(surface.distance, surface.gradient, stride), safe)));
}

void main()
{
    bool in_square = all(lessThan(abs(gl_FragCoord.xy - square.xy), square.zz));
    march_span(ray_to_scene(pixel_sight(gl_FragCoord.xy)), in_square ? extent.xy : vec2(0.0), 0);
}
