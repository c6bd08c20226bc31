// For vertex shaders: covers the pixels whose rays can hit a capsule, with one quad. A software rasteriser may be given a
// point or a wide line instead.
#include "capsule.glsl"
#include "march/draw_list.glsl"
#include "march/view.glsl"

const vec4 NOWHERE = vec4(2.0, 2.0, 0.0, 1.0);
const float MARGIN_PX = 0.02; // for the rounding of corners to the rasteriser's grid
const float HUGE_PX = 3e4;    // past this, that rounding is too coarse

// Where two groups share a surface, as a web's side does with a bone, the earlier one gives the colour. Rounding would
// pick one at random, so later groups shrink a little, and never by a tenth of a pixel. The sphere is in view space.
float tie_shrink(vec4 sphere, int place)
{
#ifdef WITH_SURFACE
    float each = min(3e-6 * abs(sphere.z), 4e-3 * pixel_size * mix(1.0, abs(sphere.z), perspective));
    return min(float(min(place, 24)) * each, 0.5 * abs(sphere.w));
#else
    return 0.0;
#endif
}

// A circle around a sphere's picture, with its centre in xy and its radius in z. Needs the sphere in front of the eye.
vec3 sphere_circle_px(vec4 sphere)
{
    vec2 slope = sphere.xy / mix(1.0, max(sphere.z, 1e-12), perspective);
    float stretch = sqrt(1.0 + dot(slope, slope)) / max(sphere.z - sphere.w, 1e-12); // off centre, it is an ellipse
    float radius = sphere.w * (perspective > 0.0 ? stretch : 1.0);
    return vec3(slope, radius) / pixel_size + vec3(center_px, MARGIN_PX);
}

// Whether a sphere lies beyond the picture's left, bottom, right and top edges: 1 where it does, and otherwise 0.
vec4 beyond_edges(vec4 sphere)
{
    vec4 edges = vec4(center_px, size_px - center_px) * pixel_size;
    vec4 beyond = vec4(-sphere.xy, sphere.xy) - edges * mix(1.0, sphere.z, perspective);
    return step(sphere.w * sqrt(1.0 + edges * edges * perspective), beyond);
}

// The ends are in view space.
void cover_capsule(vec4 a, vec4 b)
{
    vec3 from = sphere_circle_px(a), to = sphere_circle_px(b);
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    vec2 low = min(from.xy - from.z, to.xy - to.z), high = max(from.xy + from.z, to.xy + to.z);

    // A rectangle along the capsule's picture. Seen end-on that has no direction, and any will do.
    float span = distance(from.xy, to.xy);
    vec2 along = span > 1e-3 ? (to.xy - from.xy) / span : vec2(1.0, 0.0);
    vec2 extent = vec2(min(-from.z, span - to.z), max(from.z, span + to.z));
    vec2 px = from.xy + along * (corner.x > 0.0 ? extent.y : extent.x) +
              vec2(-along.y, along.x) * max(from.z, to.z) * (2.0 * corner.y - 1.0);

    // A capsule that reaches behind the eye has no bounded picture.
    float nearest = min(a.z - a.w, b.z - b.w);
    if ((nearest <= 0.0 && perspective > 0.0) || max(high.x - low.x, high.y - low.y) > HUGE_PX)
        px = corner * size_px;
#ifdef FOR_SOFTWARE
    // A line's ends are cut square to the nearer of the picture's axes.
    float overshoot = (max(from.z, to.z) + 0.5) / max(abs(along.x), abs(along.y));
    overshoot = hidden_share() < 0.0 ? overshoot : -hidden_share() * span;
    if (vertex_bits == 1)
        px = corner.x > 0.0 ? to.xy + along * overshoot : from.xy - along * overshoot;
    if (vertex_bits == 0)
        px = 0.5 * (low + high);
#endif
    bool unseen = max(a.z + a.w, b.z + b.w) <= 0.0 || dot(beyond_edges(a), beyond_edges(b)) > 0.0;

    gl_PointSize = max(1.0, max(high.x - low.x, high.y - low.y));
    gl_Position = unseen ? NOWHERE : clip_position(px, nearest);
}
