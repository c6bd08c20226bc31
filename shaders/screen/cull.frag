#version 330 core
// Occlusion culling: copies a list of runs, and empties each that lies behind all that is drawn in its rectangle.
// The vertex shader returns at once for an empty run, and the host never has to wait for the answer.

uniform usampler2D draw_list, far_depths;

out uvec4 out_run;

void main()
{
    ivec2 place = ivec2(gl_FragCoord.xy) & ivec2(~1, ~0);
    uvec4 run = texelFetch(draw_list, place, 0), bounds = texelFetch(draw_list, place + ivec2(1, 0), 0);
    ivec2 low = ivec2(bounds.x & 0xffffu, bounds.x >> 16), size = ivec2(bounds.y & 0xffffu, bounds.y >> 16); // in squares
    bool shows = size.x > 32 || size.y > 32; // too large to be worth looking through
    for (int i = 0; !shows && i < size.x * size.y; i++) // Floats that are not negative sort as their bits do.
        shows = texelFetch(far_depths, low + ivec2(i % size.x, i / size.x), 0).x >= bounds.z;
    out_run = shows ? run : uvec4(0u);
}
