#version 330 core
// Lays the shape's picture over a reference picture, and that over a plain backdrop. Both have premultiplied alpha.

uniform sampler2D picture, reference; // the shape's, and the reference
uniform vec4 reference_from_place;    // scale and offset
uniform vec2 opacities;               // of the shape and of the reference

in vec2 place;
out vec4 out_color;

const vec3 BACKDROP = vec3(0.16, 0.18, 0.22);

vec3 over(vec4 above, vec3 below)
{
    return above.rgb + (1.0 - above.a) * below;
}

void main()
{
    vec2 at = place * reference_from_place.xy + reference_from_place.zw;
    float inside = float(at == clamp(at, 0.0, 1.0));
    vec3 behind = over(inside * opacities.y * texture(reference, at), BACKDROP);
    out_color = vec4(over(opacities.x * texture(picture, place), behind), 1.0);
}
