// The light rig: a sun, a sky, a ground and a backdrop, in linear light. src/render/light.c has the same functions.

struct LightRig {
    vec3 sun_direction, up;
    vec4 focus; // the sphere that the picture is about: centre and radius
};

const vec3 SUN_COLOR = vec3(1.28, 1.15, 0.98);
const vec3 SKY_COLOR = vec3(0.40, 0.47, 0.60);
const vec3 BOUNCE_COLOR = vec3(0.17, 0.14, 0.125);
const vec3 RIM_COLOR = vec3(0.20, 0.28, 0.42);
const vec3 GROUND_COLOR = vec3(0.085, 0.098, 0.125);
const float BOUNCE_GAIN = 1.4; // for the later bounces, which have the same colours
const float BRIGHTEST_BOUNCE = 2.0; // of one sample; a brighter one would show as a speck

const int SATIN = 0, MATTE = 1, GLOSSY = 2, METAL = 3;

// How much of each light reaches a point, from 0 to 1 on average. One sample of the sky may stray below 0.
struct Exposure {
    float sun, sky;
    vec3 bounce; // the light that the shape sends back onto it
};

// One direction's estimate of the sky's exposure. Directions are drawn in proportion to 1 + 0.8 y, the sky's
// brightness, and counting what is blocked rather than what is open leaves open surfaces free of noise. A little
// is never blocked, so that no crease is black.
float sky_exposure(LightRig rig, vec3 normal, vec3 sky_direction, float blocked)
{
    return 1.0 - 0.88 * blocked * 4.0 * max(dot(normal, sky_direction), 0.0) / (1.0 + 0.5333 * dot(normal, rig.up));
}

// The same direction's estimate of one bounce: what blocks the sky there has a colour, and is lit in its turn.
vec3 bounced_light(LightRig rig, vec3 normal, vec3 sky_direction, vec3 blockers_color, vec3 blockers_normal, float blockers_sun)
{
    vec3 sky = mix(BOUNCE_COLOR, SKY_COLOR, 0.5 + 0.5 * dot(blockers_normal, rig.up));
    vec3 light = blockers_color * (0.6 * sky + SUN_COLOR * (max(dot(blockers_normal, rig.sun_direction), 0.0) * blockers_sun));
    light *= BOUNCE_GAIN * 4.0 * max(dot(normal, sky_direction), 0.0) / max(1.0 + 0.8 * dot(sky_direction, rig.up), 0.4);
    return light * (BRIGHTEST_BOUNCE / max(max(light.r, light.g), max(light.b, BRIGHTEST_BOUNCE)));
}

// What a mirror shows of the surroundings: a dark floor, a bright horizon under the sky, and a glow around the sun.
vec3 surroundings(LightRig rig, vec3 direction)
{
    float height = dot(direction, rig.up);
    return mix(BOUNCE_COLOR * (0.45 - 1.3 * height), SKY_COLOR * (2.0 - 1.3 * height), smoothstep(-0.25, 0.2, height)) +
           SUN_COLOR * (0.9 * smoothstep(0.45, 1.0, dot(direction, rig.sun_direction)));
}

vec3 shade_surface(LightRig rig, vec3 color, int finish, vec3 normal, vec3 direction, Exposure exposure)
{
    float facing = max(dot(normal, rig.sun_direction), 0.0);
    float edge = 1.0 - clamp(-dot(normal, direction), 0.0, 1.0), grazing = edge * edge * edge;
    float height = 0.5 + 0.5 * dot(normal, rig.up);

    // The highlight is a tight lobe on a broad one: the 128th and the 16th power.
    float aligned = max(dot(normal, normalize(rig.sun_direction - direction)), 0.0);
    float broad = aligned * aligned;
    broad *= broad, broad *= broad, broad *= broad;
    float tight = broad * broad;
    tight *= tight, tight *= tight;

    vec3 sun = color, sky = color * mix(BOUNCE_COLOR, SKY_COLOR, height);
    vec3 mirrored = surroundings(rig, reflect(direction, normal));
    if (finish == SATIN) {
        sun += 0.06 * broad + 0.32 * tight;
        sky += RIM_COLOR * (grazing * (0.25 + 0.75 * height));
    } else if (finish == MATTE) { // A rough surface is flatter, and brighter toward its outline.
        facing = mix(facing, sqrt(facing), 0.5) * 0.85;
        sky *= 1.1 + 0.5 * grazing;
    } else if (finish == GLOSSY) { // A clear coat shows the sun as a crisp spot.
        sun = 0.9 * color + 4.0 * smoothstep(0.25, 0.5, tight);
        sky += mirrored * (0.02 + 0.5 * grazing);
    } else {
        sun = color * (0.1 + 0.6 * broad) + (color + 0.25) * (1.6 * tight);
        sky = mirrored * mix(color, vec3(1.0), 0.5 * grazing);
    }
    return SUN_COLOR * sun * (facing * exposure.sun) + sky * exposure.sky + color * exposure.bounce;
}

// `place` runs from -1 to 1 across the picture and up it.
vec3 shade_backdrop(vec2 place)
{
    vec2 from_glow = place - vec2(0.0, 0.15);
    return vec3(0.012, 0.015, 0.023) + vec3(0.026, 0.032, 0.046) / (1.0 + 1.3 * dot(from_glow, from_glow));
}

// How much of the backdrop shows through what lies this far behind the focus. It makes a tangle's depth easy to read.
float haze(LightRig rig, float behind)
{
    return 0.7 * smoothstep(-0.2, 0.9, behind / rig.focus.w);
}

// The coverage of lines one pixel wide, `spacing` apart. They fade out before they crowd into a moire.
float grid_lines(vec2 place, vec2 pixel_width, float spacing)
{
    vec2 from_line = abs(fract(place / spacing + 0.5) - 0.5) * spacing;
    vec2 cover = max(1.0 - from_line / max(pixel_width, 1e-20), 0.0) * clamp(1.0 - 5.0 * pixel_width / spacing, 0.0, 1.0);
    return max(cover.x, cover.y);
}

vec3 shade_ground(float lines, Exposure exposure)
{
    return GROUND_COLOR * (1.0 + 0.75 * lines) * (0.5 * exposure.sun + 0.5 * exposure.sky + exposure.bounce);
}

// With no backdrop, the ground is only its shadow: black, with this opacity. The picture's sides do not cut it off.
float ground_shadow(Exposure exposure, vec2 place)
{
    vec2 inside = smoothstep(0.0, 0.12, 1.0 - abs(place));
    return inside.x * inside.y * (0.3 * (1.0 - exposure.sun) + 0.5 * (1.0 - exposure.sky));
}

// The ground is a pool of light that melts into the backdrop, so it has no horizon and no edge.
float ground_presence(LightRig rig, vec3 p, vec3 direction)
{
    vec3 offset = (p - rig.focus.xyz) / rig.focus.w;
    float falloff = 1.0 / (1.0 + 0.3 * max(dot(offset, offset) - dot(offset, rig.up) * dot(offset, rig.up), 0.0));
    return falloff * falloff * falloff * smoothstep(0.0, 0.12, -dot(direction, rig.up));
}
