// Smooths the stair-steps of a picture that has one sample for each pixel, by blurring along each edge and not across it.
// Follows the console version of Lottes, "FXAA" (2009). The picture must be filtered linearly.

float luma(vec4 color)
{
    return dot(color.rgb, vec3(0.3, 0.5, 0.2));
}

// Reads no further than 3 pixels from `px`.
vec4 fxaa(sampler2D image, vec2 px)
{
    vec2 pixel = 1.0 / vec2(textureSize(image, 0)), place = px * pixel;
    vec4 corners = vec4(luma(texture(image, place + vec2(-0.5, -0.5) * pixel)), luma(texture(image, place + vec2(0.5, -0.5) * pixel)),
                        luma(texture(image, place + vec2(-0.5, 0.5) * pixel)), luma(texture(image, place + vec2(0.5, 0.5) * pixel)));
    vec2 along = vec2(dot(corners, vec4(1.0, 1.0, -1.0, -1.0)), dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)));
    // The nearer an edge is to level or upright, the longer its steps are.
    along = clamp(along / (min(abs(along.x), abs(along.y)) + 0.02), -2.0, 2.0) * pixel;
    return 0.3 * (texture(image, place - 0.3 * along) + texture(image, place + 0.3 * along)) +
           0.2 * (texture(image, place - 0.9 * along) + texture(image, place + 0.9 * along));
}
