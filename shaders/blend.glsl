// The blend: add up how close a point is to every capsule, and turn the sum back into a distance.
// src/field/blend.h has the same functions in C.
#include "capsule.glsl"

// 1 on a surface, falling to 0 at the blend distance k. Needs k > 0.
float blend_closeness(float d, float k) { return max(0.0, 1.0 - d * (1.0 / k)); }

// How much a surface at distance d adds to the sum; and the inverse, from a sum back to a distance.
float blend_weight(float d, float k) { float c = blend_closeness(d, k); return c * c * c; }
float blend_distance(float sum, float k) { return k * (1.0 - pow(max(sum, TINY), 1.0 / 3.0)); }

// One capsule's term of the sum at p, given its distance d. Every segment at a joint counts the joint's sphere, so
// each takes back a share, (degree - 1) / degree, of that sphere's weight. Without this a polyline would grow beads.
float blend_term(vec3 p, vec4 a, vec4 b, vec2 shares, float d, float k)
{
    return blend_weight(d, k) - shares.x * blend_weight(distance(p, a.xyz) - a.w, k) -
           shares.y * blend_weight(distance(p, b.xyz) - b.w, k);
}

// The field, from the least distance to a capsule and the sum of the terms.
float blend_field(float hard, float sum, float k)
{
    return k == 0.0 || hard >= k ? hard : min(hard, blend_distance(sum, k));
}
