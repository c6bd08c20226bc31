// Shadow maps: the depth pass, run from the direction of a light.

struct Shadow {
    mat4 from_view; // to the map: texels in x and y, and its depth in z
    // The map's side in texels; a texel's width in view space, and in the map's depth; and how far a shadow's edge
    // spreads, in texels for each unit of that depth.
    vec4 sizes;
};

// How far toward the light the first thing over a point is, in the map's depth. 0 or less when there is none.
// The lookup is moved by `offset` texels along the surface, whose depth changes by `slope` for each texel.
float blocker_gap(sampler2D map, Shadow shadow, vec3 place, vec2 slope, vec2 offset)
{
    vec2 texel = floor(place.xy + offset) + 0.5;
    bool on_map = all(greaterThan(texel, vec2(0.0))) && all(lessThan(texel, shadow.sizes.xx));
    float blocker = texelFetch(map, ivec2(max(min(texel, shadow.sizes.x - 0.5), 0.0)), 0).x;
    return on_map && blocker < 1.0 ? place.z + dot(slope, texel - place.xy) - blocker : 0.0;
}

// 1 where a point is in shadow, and otherwise 0. `scatter` is a random point of the unit disc, and `reach` is
// the blocker's distance to assume for a point that is just outside a shadow.
//
// Each sample has one direction for the whole picture, which would leave as many sharp shadows as there are samples.
// Scattering the lookup, further for a more distant blocker, fills the gaps between those directions.
float shadow_blocked(sampler2D map, Shadow shadow, vec3 p, vec3 normal, vec2 scatter, float reach)
{
    float texel = shadow.sizes.y, depth_per_texel = shadow.sizes.z, softness = shadow.sizes.w;
    vec3 place = (shadow.from_view * vec4(p + 1.2 * texel * normal, 1.0)).xyz;
    vec3 tilt = mat3(shadow.from_view) * normal * texel;
    vec2 slope = tilt.xy * depth_per_texel / max(-tilt.z / depth_per_texel, 0.15);
#ifdef QUICK
    float blocked = 0.0;
    for (int i = 0; i < 4; i++) { // a bilinear filter
        vec2 corner = vec2(i & 1, i >> 1), weights = abs(1.0 - corner - fract(place.xy - 0.5));
        blocked += blocker_gap(map, shadow, place, slope, corner - 0.5) > 0.0 ? weights.x * weights.y : 0.0;
    }
    return blocked;
#else
    float gap = blocker_gap(map, shadow, place, slope, vec2(0.0));
    float spread = softness * (gap > 0.0 ? gap : reach * depth_per_texel / texel);
    return blocker_gap(map, shadow, place, slope, scatter * spread) > 0.0 ? 1.0 : 0.0;
#endif
}
