#version 330 core
// Stretches a picture over the screen.

uniform sampler2D picture;

in vec2 place;
out vec4 out_color;

void main()
{
    out_color = texture(picture, place);
}
