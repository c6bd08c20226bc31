// The camera. In view space the eye is at the origin, x is right, y is up and z is forward.

uniform mat3 to_view;      // turns a direction in the scene into view space
uniform vec3 eye;          // in the scene
uniform float perspective; // 1, or 0 when orthographic
uniform float pixel_size;  // one pixel's height: at depth 1, or at any depth when orthographic
uniform vec2 center_px;    // the point of the picture that lies straight ahead
uniform vec2 size_px;
uniform float depth_scale; // takes any depth into the depth buffer's range, 0 to 1

// What the depth buffer holds where a ray starts inside the solid, and the flat grey that is shown there.
const float INSIDE_DEPTH = 1e-20;
const vec3 INSIDE_LIGHT = vec3(0.12);

struct Ray {
    vec3 origin, direction;
};

// A pixel's line of sight in view space. Its direction has z = 1, so the point at t is at depth t.
Ray pixel_sight(vec2 px)
{
    vec2 across = (px - center_px) * pixel_size;
    return Ray(vec3(across * (1.0 - perspective), 0.0), vec3(across * perspective, 1.0));
}

// The same, with a direction of length 1.
Ray pixel_ray(vec2 px)
{
    Ray sight = pixel_sight(px);
    return Ray(sight.origin, normalize(sight.direction));
}

Ray ray_to_scene(Ray ray)
{
    return Ray(eye + ray.origin * to_view, ray.direction * to_view);
}

// Where to put a corner of a quad, none of whose hits is nearer than a depth.
vec4 clip_position(vec2 px, float nearest)
{
    return vec4(2.0 * px / size_px - 1.0, clamp(2.0 * nearest * depth_scale - 1.00001, -1.0, 1.0), 1.0);
}

// A sphere has its centre in xyz and its radius in w.
vec4 sphere_to_view(vec4 sphere)
{
    return vec4(to_view * (sphere.xyz - eye), sphere.w);
}
