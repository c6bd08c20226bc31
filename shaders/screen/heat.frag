#version 330 core
// The heat map: how many steps all the marches at a pixel took together. Each colour is twice the work of the last.
// Cyan marks a march that ran out of steps.

uniform sampler2D step_sum;

out vec4 out_color;

const vec3 RAMP[8] = vec3[](vec3(0.05, 0.06, 0.09), vec3(0.16, 0.12, 0.40), vec3(0.40, 0.13, 0.52), vec3(0.66, 0.19, 0.47),
                            vec3(0.88, 0.33, 0.30), vec3(0.98, 0.58, 0.16), vec3(0.98, 0.85, 0.32), vec3(1.0, 1.0, 0.95));

void main()
{
    vec2 steps = texelFetch(step_sum, ivec2(gl_FragCoord.xy), 0).xy;
    float level = min(log2(1.0 + steps.x), 6.999);
    vec3 color = mix(RAMP[int(level)], RAMP[int(level) + 1], fract(level));
    out_color = vec4(steps.y > 0.0 ? vec3(0.0, 1.0, 1.0) : color, 1.0);
}
