// Distance to a segment, and to the capsule around it. Everything else is built on this file.
// src/geom/capsule.h has the same functions in C, with capsule_lean inside capsule_parameter.

// Added to a divisor that could be 0, since GLSL leaves 0/0 undefined.
const float TINY = 1e-30;

// Where p falls along the line through a and b: 0 at a, 1 at b, and not clamped. Equal endpoints give 0.
float segment_projection(vec3 p, vec3 a, vec3 b)
{
    return dot(p - a, b - a) * (1.0 / (dot(b - a, b - a) + TINY));
}

// The vector to p from the point at h along the segment.
vec3 segment_offset(vec3 p, vec3 a, vec3 b, float h)
{
    return p - a - h * (b - a);
}

// Distance from p to the nearest point of the segment: project onto the line, then clamp to stay between the ends.
float distanceToSegment(vec3 p, vec3 a, vec3 b)
{
    float h = clamp(segment_projection(p, a, b), 0.0, 1.0);
    return length(segment_offset(p, a, b, h));
}

// A capsule is what a sphere sweeps as it moves from a to b. Each end holds a centre in xyz and a radius in w.

// A tapered side faces a little toward the thin end, so the sphere nearest to a point lies a little toward the thick
// one: by this much of the segment, for each unit of distance from its line.
float capsule_lean(vec4 a, vec4 b)
{
    float length_sq = dot(b.xyz - a.xyz, b.xyz - a.xyz), taper = b.w - a.w, side_sq = length_sq - taper * taper;
    return taper * inversesqrt(max(side_sq * length_sq, 1e-36));
}

// Which of the swept spheres has its surface nearest to p: 0 at a, 1 at b. It is the same projection, shifted.
float capsule_parameter(vec3 p, vec4 a, vec4 b, float lean)
{
    float h = segment_projection(p, a.xyz, b.xyz);
    float shifted = clamp(h + lean * length(segment_offset(p, a.xyz, b.xyz, h)), 0.0, 1.0);
    bool swallowed = dot(b.xyz - a.xyz, b.xyz - a.xyz) <= (b.w - a.w) * (b.w - a.w); // one end holds the whole shape
    return swallowed ? step(a.w, b.w) : shifted;
}

// Distance to the capsule's surface, negative inside.
float capsule_distance(vec3 p, vec4 a, vec4 b, float lean)
{
    if (a.w == b.w)
        return distanceToSegment(p, a.xyz, b.xyz) - a.w;
    float h = capsule_parameter(p, a, b, lean);
    return length(segment_offset(p, a.xyz, b.xyz, h)) - mix(a.w, b.w, h);
}

float capsule_distance(vec3 p, vec4 a, vec4 b)
{
    return capsule_distance(p, a, b, capsule_lean(a, b));
}

// The same distance, with the by-products that shading and Newton's method need.
struct CapsuleSample {
    float distance, from_axis;
    float h;     // as capsule_parameter
    vec3 normal; // the distance's gradient
};

CapsuleSample capsule_sample(vec3 p, vec4 a, vec4 b, float lean)
{
    float h = capsule_parameter(p, a, b, lean);
    vec3 offset = segment_offset(p, a.xyz, b.xyz, h);
    float from_axis = length(offset);
    return CapsuleSample(from_axis - mix(a.w, b.w, h), from_axis, h, offset * (1.0 / (from_axis + TINY)));
}
