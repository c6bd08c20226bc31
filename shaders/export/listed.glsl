// A small scene's data is in the arrays above.
vec4 stored_node(int i) { return NODES[i]; }
ivec2 part_ends(int i) { return SEGMENTS[i]; }
float end_share(int i) { return SHARES[i]; }
vec4 end_color(int i) { return COLORS[i]; }
#ifdef WITH_FACES
int third_end(int i) { return THIRD_ENDS[i]; }
#endif
#ifdef WITH_COPIES
vec2 stored_copy(int i) { return COPIES[i]; }
#endif
#ifdef WITH_CLIP
int joint_of(int i) { return NODE_JOINTS[i]; }
#endif
