// Shadow maps: the depth pass, run from the direction of a light.

struct Shadow {
    mat4 from_view; // to the map: texels in x and y, and its depth in z
    // A texel's width in view space, and in the map's depth; and how far a shadow's edge spreads, in texels for each
    // unit of that depth.
    vec3 sizes;
    vec2 extent; // of the map, in texels
};

// How far toward the light the first thing over a point is, in the map's depth. 0 or less when there is none.
// The lookup is moved by `offset` texels along the surface, whose depth changes by `slope` for each texel.
float blocker_gap(sampler2D map, Shadow shadow, vec3 place, vec2 slope, vec2 offset)
{
    vec2 texel = floor(place.xy + offset) + 0.5;
    bool on_map = all(greaterThan(texel, vec2(0.0))) && all(lessThan(texel, shadow.extent));
    float blocker = texelFetch(map, ivec2(max(min(texel, shadow.extent - 0.5), 0.0)), 0).x;
    return on_map && blocker < 1.0 ? place.z + dot(slope, texel - place.xy) - blocker : 0.0;
}

// As blocker_gap, but 0 for a blocker outside a cone around the light's direction. So a change to the map changes no
// shadow outside that cone, which src/render/gl/frame/redraw.c relies on.
float gap_in_cone(sampler2D map, Shadow shadow, vec3 place, vec2 slope, vec2 direction, float offset)
{
    float gap = blocker_gap(map, shadow, place, slope, offset * direction);
    float height = max(gap - offset * dot(slope, direction), 0.0);
    return gap > 0.0 && offset <= 1.0 + 1.1 * shadow.sizes.z * height ? gap : 0.0;
}

// A soft shadow from one map, after Fernando, "Percentage-Closer Soft Shadows" (2005): find how far away the blockers
// are, and then filter over the penumbra that they cast. Both steps look along a spiral that starts toward `scatter`.
float penumbra_blocked(sampler2D map, Shadow shadow, vec3 place, vec2 slope, vec2 scatter, float widest)
{
    const mat2 GOLDEN_TURN = mat2(-0.737369, 0.675490, -0.675490, -0.737369);
    const int SEARCHES = 4, TAPS = 6;
    float shift = dot(scatter, scatter);
    vec2 direction = scatter * inversesqrt(shift + 1e-12);
    float gaps = 0.0, found = 0.0, blocked = 0.0;
    for (int i = 0; i < SEARCHES; i++, direction = GOLDEN_TURN * direction) {
        float gap = gap_in_cone(map, shadow, place, slope, direction, widest * float(i) / float(SEARCHES - 1));
        gaps += gap;
        found += sign(gap);
    }
    float radius = 1.0 + (found > 0.0 ? shadow.sizes.z * gaps / found : 0.5 * widest);
    for (int i = 0; i < TAPS; i++, direction = GOLDEN_TURN * direction)
        blocked += sign(gap_in_cone(map, shadow, place, slope, direction, radius * sqrt((float(i) + shift) / float(TAPS))));
    return blocked / float(TAPS);
}

// Where a point of a surface is on the map, and how its depth there changes for each texel along the surface.
vec3 place_on_map(Shadow shadow, vec3 p, vec3 normal, out vec2 slope)
{
    float texel = shadow.sizes.x, depth_per_texel = shadow.sizes.y;
    vec3 tilt = mat3(shadow.from_view) * normal * texel;
    slope = tilt.xy * depth_per_texel / max(-tilt.z / depth_per_texel, 0.15);
    return (shadow.from_view * vec4(p + 1.2 * texel * normal, 1.0)).xyz;
}

// What one sample finds over a point: its texel, and in z its distance in view space, which is 0 or less for nothing.
// `scatter` is a random point of the unit disc, and `reach` is the distance to assume just outside a shadow.
//
// Each sample has one direction for the whole picture, which would leave as many sharp shadows as there are samples.
// Scattering the lookup, further for a more distant blocker, fills the gaps between those directions.
vec3 find_blocker(sampler2D map, Shadow shadow, vec3 p, vec3 normal, vec2 scatter, float reach)
{
    vec2 slope;
    vec3 place = place_on_map(shadow, p, normal, slope);
    float gap = blocker_gap(map, shadow, place, slope, vec2(0.0)), depth_per_unit = shadow.sizes.y / shadow.sizes.x;
    vec2 offset = scatter * shadow.sizes.z * (gap > 0.0 ? gap : reach * depth_per_unit);
    return vec3(place.xy + offset, blocker_gap(map, shadow, place, slope, offset) / depth_per_unit);
}

// 1 where a point is in shadow, and 0 where it is lit.
float shadow_blocked(sampler2D map, Shadow shadow, vec3 p, vec3 normal, vec2 scatter, float reach)
{
#ifdef QUICK
    vec2 slope;
    vec3 place = place_on_map(shadow, p, normal, slope);
#ifdef PENUMBRA
    return penumbra_blocked(map, shadow, place, slope, scatter, shadow.sizes.z * reach * shadow.sizes.y / shadow.sizes.x);
#else
    float blocked = 0.0;
    for (int i = 0; i < 4; i++) { // a bilinear filter
        vec2 corner = vec2(i & 1, i >> 1), weights = abs(1.0 - corner - fract(place.xy - 0.5));
        blocked += blocker_gap(map, shadow, place, slope, corner - 0.5) > 0.0 ? weights.x * weights.y : 0.0;
    }
    return blocked;
#endif
#else
    return find_blocker(map, shadow, p, normal, scatter, reach).z > 0.0 ? 1.0 : 0.0;
#endif
}
