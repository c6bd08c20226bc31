// For vertex shaders: which part or fillet this vertex belongs to.
#include "march/data.glsl"

uniform usampler2D draw_list;
uniform int draw_first;
uniform int vertex_bits; // each item is a point of 1 vertex, a wide line of 2, or a quad of 4
uniform bool as_lod_proxies;

// drawn_index() is the item, and negative when there is nothing to draw. An LOD proxy represents several parts, so it is
// drawn wider. The two are no struct, since Adreno's drivers keep an int in a struct in 16 bits.
#ifndef FOR_SOFTWARE
// A run is 1, 4, 16 or 64 evenly spaced items, with a bit for each that is drawn (render/gl/march/runs.c). Each instance
// has 64 quads, so it takes one run or several.
uniform int run_count, run_bits;

uvec4 own_run()
{
    int index = (64 * gl_InstanceID + (gl_VertexID >> 2)) >> run_bits;
    return index < run_count ? data_at(draw_list, 2 * index) : uvec4(0u);
}

int drawn_index()
{
    uvec4 run = own_run();
    int slot = (gl_VertexID >> 2) & ((1 << run_bits) - 1);
    bool is_drawn = ((slot < 32 ? run.z : run.w) >> (slot & 31) & 1u) != 0u;
    return is_drawn ? int(run.x) + slot * int(run.y & 255u) : -1;
}

bool is_lod_proxy() { return own_run().y > 255u; }
#else
// The host has picked the items one by one (render/gl/software/cull.c).
uint own_item() { return data_at(draw_list, draw_first + (gl_VertexID >> vertex_bits)).x; }
int drawn_index() { return int(vertex_bits == 1 ? own_item() & 0xffffffu : own_item()); }
bool is_lod_proxy() { return as_lod_proxies; }

// Of a line: the share of its axis that is hidden at this vertex's end. It is negative if that end's cap shows.
float hidden_share() { return (float(own_item() >> (24 + 4 * (gl_VertexID & 1)) & 15u) - 1.0) / 15.0; }
#endif
