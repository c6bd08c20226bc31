#version 330 core
// Covers the screen with two triangles, a form that llvmpipe recognises and copies quickly.

out vec2 place;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));

void main()
{
    place = CORNERS[gl_VertexID];
    gl_Position = vec4(2.0 * place - 1.0, 0.0, 1.0);
}
