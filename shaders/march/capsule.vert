#version 330 core
// Covers one capsule's picture, and hands its ends to capsule.frag in view space.
#include "march/cylinder.glsl"
#include "march/footprint.glsl"
#include "march/parts.glsl"

uniform vec4 hairlines; // at depth z, no radius is less than x + y * z; for an LOD proxy, z + w * z

flat out vec4 end_a, axis_and_span;
flat out vec3 sizes; // the radius at b, the lean, and the accuracy to march to
#ifdef WITH_SURFACE
flat out vec3 color_a, color_b;
flat out int finish;
#endif
#ifdef WITH_PAINT
flat out vec2 widened_by;
flat out int place;
#endif

// Slides an end that is behind the eye up to the eye's plane. Otherwise, widening the far end to the minimum line
// width would also thicken the line where it passes the eye.
vec4 cut_behind_eye(vec4 end, vec4 other)
{
    float behind = -(end.z + end.w), ahead = other.z + other.w;
    return behind > 0.0 && ahead > 0.0 ? mix(end, other, behind / (behind + ahead)) : end;
}

vec4 widen(vec4 end, vec4 other, vec2 hairline)
{
    if (other.w < hairline.y * other.z)
        end = cut_behind_eye(end, other);
    return vec4(end.xyz, max(end.w, hairline.x + hairline.y * end.z));
}

void main()
{
    int item = drawn_index();
    gl_Position = NOWHERE;
    if (item < 0)
        return;
    Part part = part_at(item);
    vec4 a = sphere_to_view(part.a), b = sphere_to_view(part.b);
    vec2 hairline = is_lod_proxy() ? hairlines.zw : hairlines.xy;
    end_a = widen(a, b, hairline);
    vec4 end_b = widen(b, a, hairline);
    int group_place = unpack_place(part_row(3 * item + 2));
    end_a.w -= tie_shrink(end_a, group_place);
    end_b.w -= tie_shrink(end_b, group_place);
#ifdef WITH_SURFACE
    color_a = part.color_a.rgb;
    color_b = part.color_b.rgb;
    finish = unpack_finish(part_row(3 * item + 2).z);
#endif
#ifdef WITH_PAINT
    widened_by = max(vec2(end_a.w - a.w, end_b.w - b.w), 0.0);
    place = group_place;
#endif
    float span = distance(end_a.xyz, end_b.xyz), thick = max(end_a.w, end_b.w), thin = min(end_a.w, end_b.w);
    float pixel = pixel_size * mix(1.0, abs(distanceToSegment(vec3(0.0), a.xyz, b.xyz) - thick), perspective);
    float accuracy = min(2e-3 * max(thin * thin, 1e-2 * thick * thick), 0.2 * pixel * thick);
    axis_and_span = vec4(axis_of(end_a.xyz, end_b.xyz), span);
    sizes = vec3(end_b.w, capsule_lean(end_a, end_b), accuracy);
    cover_capsule(end_a, end_b);
}
