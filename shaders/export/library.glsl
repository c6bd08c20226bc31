// The colour of the surface at or near p, in linear light.
vec3 color(vec3 p)
{
    return map_surface(p).color.rgb;
}

// Its finish: 0 for satin, 1 for matte, 2 for glossy and 3 for metal.
int finish(vec3 p)
{
    return map_surface(p).finish;
}

// The centre and radius of a sphere that holds the shape as it was exported.
vec4 bounds()
{
    return vec4(CENTER, REACH);
}
