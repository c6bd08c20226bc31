// From linear light to the screen. src/render/light.c has the same functions.

// Leaves dark and middle tones alone, and rolls bright ones off toward white.
vec3 tone_map(vec3 light)
{
    vec3 over = max(light - 0.5, 0.0);
    return max(light, 0.0) - over + 0.5 * over * inversesqrt(0.25 + over * over);
}

vec3 color_to_srgb(vec3 light)
{
    return mix(12.92 * light, 1.055 * pow(max(light, 0.003), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, light));
}

// A number from 0 to 1 that differs as much as it can between neighbouring pixels (the R2 sequence).
float pixel_noise(vec2 px)
{
    return fract(dot(mod(floor(px), 256.0), vec2(0.7548777, 0.5698403)));
}

// `light` has premultiplied alpha, and the result has not. Half a level of dither hides the steps in gradients.
// `background`, in sRGB, shows where nothing covers the pixel. If its alpha is negative, the result is premultiplied too.
vec4 finish_pixel(vec4 light, vec2 px, vec4 background)
{
    vec3 color = color_to_srgb(tone_map(light.rgb / max(light.a, 1e-6))) + (pixel_noise(px) - 0.5) / 255.0;
    if (background.a < 0.0)
        return vec4(color * light.a, light.a);
    float alpha = light.a + background.a * (1.0 - light.a);
    return vec4(mix(background.rgb, color, light.a / max(alpha, 1e-6)), alpha);
}
