// A node's centre and radius. The distance and the colour read every node here, so this is the place to move one.
vec4 node(int i)
{
#ifdef WITH_CLIP
    vec4 sphere = posed_node(i);
#else
    vec4 sphere = stored_node(i);
#endif
    return sphere;
}

#ifdef WITH_COPIES
// The sphere at one end of a part: a node, or a copy that follows one.
vec4 end_sphere(int i)
{
    vec2 copy = vec2(float(i), -1.0);
    if (i >= NODE_COUNT)
        copy = stored_copy(i - NODE_COUNT);
    vec4 sphere = node(int(copy.x));
    return vec4(sphere.xyz, copy.y < 0.0 ? sphere.w : copy.y);
}

#endif
// The distance from p to the shape, negative inside.
float map(vec3 p)
{
    float field = FAR;
    for (int g = ZERO; g < GROUP_COUNT; g++) {
#ifdef WITH_PAINT
        if (PAINTS[g])
            continue;
#endif
        Group group = GROUPS[g];
        float hard = FAR, sum = 0.0;
#ifdef WITH_TREE
        ivec2 walk = NEW_WALK, parts;
        while (next_leaf(walk, g, p, max(group.blend, min(hard, group_reach(field, group))), parts))
        for (int i = parts.x; i < parts.y; i++) {
#else
        for (int i = GROUP_STARTS[g]; i < GROUP_STARTS[g + 1]; i++) {
#endif
            ivec2 ends = part_ends(i);
            vec4 a = end_sphere(ends.x), b = end_sphere(ends.y);
#ifdef WITH_FACES
            int third = third_end(i);
            if (third >= 0) {
                vec4 c = end_sphere(third);
                float to_slab = slab_distance(p, a, b, c);
                hard = min(hard, to_slab);
                if (group.blend > 0.0 && to_slab < group.blend)
                    sum += slab_term(p, a, b, c, to_slab, group.blend);
                continue;
            }
#endif
            float d = capsule_distance(p, a, b);
            hard = min(hard, d);
            if (group.blend > 0.0 && d < group.blend)
                sum += blend_term(p, a, b, vec2(end_share(ends.x), end_share(ends.y)), d, group.blend);
        }
        field = field_combine(field, blend_field(hard, sum, group.blend), group);
    }
    return max(field, beyond_planes(p));
}

// One group's field, gradient and colour. Colours mix with the same weights as the distances.
#ifdef WITH_TREE
Surface own_surface(vec3 p, int g, float reach)
#else
Surface own_surface(vec3 p, int g)
#endif
{
    Group group = GROUPS[g];
    GroupSum sum = NO_GROUP;
#ifdef WITH_TREE
    ivec2 walk = NEW_WALK, parts;
    while (next_leaf(walk, g, p, max(group.blend, min(sum.nearest.distance, reach)), parts))
    for (int i = parts.x; i < parts.y; i++) {
#else
    for (int i = GROUP_STARTS[g]; i < GROUP_STARTS[g + 1]; i++) {
#endif
        ivec2 ends = part_ends(i);
        vec4 a = end_sphere(ends.x), b = end_sphere(ends.y), color_a = end_color(ends.x), color_b = end_color(ends.y);
#ifdef WITH_FACES
        int third = third_end(i);
        if (third >= 0) {
            add_slab_to_group(sum, p, Slab(a, b, end_sphere(third), color_a, color_b, end_color(third)), group);
            continue;
        }
#endif
        add_to_group(sum, p, Part(a, b, vec2(end_share(ends.x), end_share(ends.y)), color_a, color_b), group);
    }
    return group_surface(sum, group);
}

#ifdef WITH_PAINT
// The groups in order. Their paint is looked up at `below`, and grown by `skin`; it is left out for a negative skin.
Surface layered_surface(vec3 p, vec3 below, float skin)
#else
// The colour and finish of the surface at or near p.
Surface map_surface(vec3 p)
#endif
{
    Layers layers = Layers(NO_SURFACE, NO_SURFACE);
    for (int g = ZERO; g < GROUP_COUNT; g++) {
        Group group = GROUPS[g];
#ifdef WITH_PAINT
        bool paints = PAINTS[g];
        if (paints && skin < 0.0)
            continue;
#ifdef WITH_TREE
        Surface own = own_surface(paints ? below : p, g, paints ? group.soft + skin : group_reach(layers.surface.distance, group));
#else
        Surface own = own_surface(paints ? below : p, g);
#endif
        if (paints) {
            own.distance -= group.soft > 0.0 ? 0.0 : skin;
            paint_layers(layers, own, group);
            continue;
        }
#else
#ifdef WITH_TREE
        Surface own = own_surface(p, g, group_reach(layers.surface.distance, group));
#else
        Surface own = own_surface(p, g);
#endif
#endif
        own.distance += g > 0 && !group.cut ? ROUNDING : 0.0; // Where two groups share a surface, the earlier colours it.
#ifdef WITH_CUTS
        add_layer(layers, own, group);
#else
        layers.surface = combine_surfaces(layers.surface, own, layers.surface, group);
#endif
    }
#ifdef WITH_CUTS
    if (beyond_planes(p) > layers.surface.distance)
        return Surface(layers.surface.distance, layers.surface.gradient, layers.under.color, layers.under.finish);
#endif
    return layers.surface;
}
#ifdef WITH_PAINT

// The colour and finish of the surface at or near p. A march may stop short of the surface, and so of paint that lies
// exactly on it. So a first pass finds the surface below p.
Surface map_surface(vec3 p)
{
    Surface surface = NO_SURFACE;
    vec3 below = p;
    float skin = -1.0;
    for (int i = ZERO; i < 2; i++) {
        surface = layered_surface(p, below, skin);
        float outside = max(surface.distance, 0.0);
        below = p - outside * surface.gradient / (length(surface.gradient) + TINY);
        skin = 0.25 * outside + ROUNDING;
    }
    return surface;
}
#endif
