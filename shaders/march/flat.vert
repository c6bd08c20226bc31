#version 330 core
// Covers the picture of one slab's flats, and hands them to flat.frag in view space. Its sides are drawn as capsules.
#include "march/footprint.glsl"
#include "march/parts.glsl"

uniform vec4 hairlines;           // as in capsule.vert
uniform usampler2D third_corners; // a part's own rows have no room for them
uniform bool corners_follow;      // each is in the row after its part, and not in a texture of their own

flat out vec4 corner_a, normal_and_cosine;
flat out vec3 to_b, to_c, slope;
flat out vec2 depth_range; // of the flat, when the triangle drawn is just its picture; otherwise empty
#ifdef WITH_SURFACE
flat out vec3 color_a, color_b, color_c;
flat out int finish;
#endif
#ifdef WITH_PAINT
flat out vec3 widened_by;
flat out int place;
#endif

// How much each corner needs to make up the minimum line width. One behind the eye shrinks in proportion, or widening
// the far corners would also thicken the slab where it passes the eye.
vec3 widening(vec3 depths, vec3 radii)
{
    vec3 extra = max(hairlines.x + hairlines.y * depths - radii, 0.0);
    bvec3 behind = lessThanEqual(depths * perspective, vec3(perspective - 1.0));
    vec3 rates = mix(extra / max(depths, 1e-12), vec3(hairlines.y), behind);
    return mix(extra, depths * min(rates.x, min(rates.y, rates.z)), behind);
}

// Whether the eye is in front of the plane that touches a sphere with this normal.
bool faces_eye(vec4 sphere, vec3 normal)
{
    return perspective > 0.0 ? dot(sphere.xyz, normal) + sphere.w < 0.0 : normal.z < 0.0;
}

void main()
{
    int item = drawn_index();
    gl_Position = NOWHERE;
    if (item < 0)
        return;
    uvec4 rest = part_row(3 * item + 2), third = data_at(third_corners, corners_follow ? 3 * item + 3 : item);
    Slab slab = unpack_slab(uintBitsToFloat(part_row(3 * item)), uintBitsToFloat(part_row(3 * item + 1)), rest, third);
    vec4 a = sphere_to_view(slab.a), b = sphere_to_view(slab.b), c = sphere_to_view(slab.c);
    vec3 extra = widening(vec3(a.z, b.z, c.z), vec3(a.w, b.w, c.w));
    a.w += extra.x;
    b.w += extra.y;
    c.w += extra.z;
    a.w -= tie_shrink(a, unpack_place(rest));
    b.w -= tie_shrink(b, unpack_place(rest));
    c.w -= tie_shrink(c, unpack_place(rest));
    SlabPlane plane = slab_plane(a, b, c);
    corner_a = a;
    normal_and_cosine = vec4(plane.normal, plane.cosine);
    to_b = plane.to_b;
    to_c = plane.to_c;
    slope = plane.slope;
#ifdef WITH_SURFACE
    color_a = slab.color_a.rgb;
    color_b = slab.color_b.rgb;
    color_c = slab.color_c.rgb;
    finish = unpack_finish(rest.z);
#endif
#ifdef WITH_PAINT
    widened_by = extra;
    place = unpack_place(rest);
#endif

    // Usually one flat faces the eye, and its picture is a triangle. Seen from its thin edge, a slab shows both.
    vec3 front = plane.cosine * plane.normal - plane.slope, back = -plane.cosine * plane.normal - plane.slope;
    bool shows_front = faces_eye(a, front), shows_back = faces_eye(a, back);
    vec3 normal = shows_front ? front : back;
    vec3 depths = vec3(a.z, b.z, c.z) + vec3(a.w, b.w, c.w) * normal.z;
    vec4 own = (gl_VertexID & 3) == 0 ? a : (gl_VertexID & 3) == 1 ? b : c;
    vec2 px = sphere_circle_px(vec4(own.xyz + own.w * normal, 0.0)).xy;

    vec3 on_a = sphere_circle_px(a), on_b = sphere_circle_px(b), on_c = sphere_circle_px(c);
    vec2 low = min(on_a.xy - on_a.z, min(on_b.xy - on_b.z, on_c.xy - on_c.z));
    vec2 high = max(on_a.xy + on_a.z, max(on_b.xy + on_b.z, on_c.xy + on_c.z));
    float nearest = min(a.z - abs(a.w), min(b.z - abs(b.w), c.z - abs(c.w)));
    bool is_bounded = nearest > 0.0 && max(high.x - low.x, high.y - low.y) < HUGE_PX;
    bool is_triangle = is_bounded && shows_front != shows_back;
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    px = is_triangle ? px : is_bounded ? mix(low, high, corner) : corner * size_px;
    depth_range = is_triangle ? vec2(min(depths.x, min(depths.y, depths.z)), max(depths.x, max(depths.y, depths.z)))
                              : vec2(1.0, 0.0);

    bool unseen = plane.cosine == 0.0 || max(a.z + a.w, max(b.z + b.w, c.z + c.w)) <= 0.0 ||
                  dot(beyond_edges(a) * beyond_edges(b), beyond_edges(c)) > 0.0 || (is_bounded && !shows_front && !shows_back);
    gl_Position = unseen ? NOWHERE : clip_position(px, nearest);
}
