#version 330 core
// Covers one capsule's picture, and hands its ends to capsule.frag in view space.
#include "march/cylinder.glsl"
#include "march/footprint.glsl"
#include "march/parts.glsl"

uniform vec2 hairline; // at depth z, no radius is less than x + y * z

flat out vec4 end_a, end_b;
flat out vec4 axis_and_lean;
flat out vec4 bounds; // the cylinder around it: from and to along the axis, and the radius; then the precision to march to
#ifdef WITH_SURFACE
flat out vec3 color_a, color_b;
#endif

// Slides an end that is behind the eye up to the eye's plane. What is cut off was unseen, and would otherwise make a
// hairline as thick beside the eye as it has to be far away.
vec4 cut_behind_eye(vec4 end, vec4 other)
{
    float behind = -(end.z + end.w), ahead = other.z + other.w;
    return behind > 0.0 && ahead > 0.0 ? mix(end, other, behind / (behind + ahead)) : end;
}

vec4 widen(vec4 end, vec4 other)
{
    if (other.w < hairline.y * other.z)
        end = cut_behind_eye(end, other);
    return vec4(end.xyz, max(end.w, hairline.x + hairline.y * end.z));
}

void main()
{
    Part part = part_at(drawn_item());
    vec4 a = sphere_to_view(part.a), b = sphere_to_view(part.b);
    end_a = widen(a, b);
    end_b = widen(b, a);
#ifdef WITH_SURFACE
    color_a = part.color_a.rgb;
    color_b = part.color_b.rgb;
#endif
    float span = distance(end_a.xyz, end_b.xyz), thick = max(end_a.w, end_b.w), thin = min(end_a.w, end_b.w);
    axis_and_lean = vec4(axis_of(end_a.xyz, end_b.xyz), capsule_lean(end_a, end_b));
    bounds = vec4(min(-end_a.w, span - end_b.w), max(end_a.w, span + end_b.w), thick, 2e-3 * max(thin * thin, 1e-2 * thick * thick));
    cover_capsule(end_a, end_b);
    if (part.a.w < 0.0) // removed
        gl_Position = vec4(2.0, 2.0, 0.0, 1.0);
}
