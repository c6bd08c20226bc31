// A large scene's data is packed into the bits of DATA, since Direct3D and Mesa allow a shader 4,096 rows of constants.
// render/export/packed_data.c writes it. A table is its first row, and the number of bits in each of its records.

// The bits from the start of a record, lowest first.
uvec3 record_at(ivec2 table, int i)
{
    int bit = i * table.y, row = table.x + (bit >> 7), word = (bit >> 5) & 3;
    if (table.y == 0)
        return uvec3(0u);
    uvec4 here = DATA[row], next = here;
    if ((table.y & (table.y - 1)) != 0) // Records run on into the next row, unless their size is a power of two.
        next = DATA[row + 1];
    uvec4 words = word == 0 ? here : word == 1 ? uvec4(here.yzw, next.x) : word == 2 ? uvec4(here.zw, next.xy) : uvec4(here.w, next.xyz);
    uint shift = uint(bit & 31);
    return (words.xyz >> shift) | ((words.yzw << (31u - shift)) << 1u);
}

// Removes a record's first number, which has up to 31 bits.
int take_number(inout uvec3 record, int bits)
{
    uint shift = uint(bits), number = record.x & ((1u << shift) - 1u);
    record = (record >> shift) | ((uvec3(record.yz, 0u) << (31u - shift)) << 1u);
    return int(number);
}

int number_at(ivec2 table, int i)
{
    uvec3 record = record_at(table, i);
    return take_number(record, min(table.y, 31));
}

vec4 stored_node(int i)
{
    uvec3 record = record_at(NODES, i);
    int x = take_number(record, NODE_BITS.x), y = take_number(record, NODE_BITS.y), z = take_number(record, NODE_BITS.z);
    return NODE_LEAST + NODE_STEP * vec4(x, y, z, take_number(record, NODE_BITS.w));
}

// The second end is stored as a step from the first, which is often small.
ivec2 part_ends(int i)
{
    uvec3 record = record_at(SEGMENTS, i);
    int a = take_number(record, END_BITS);
    return ivec2(a, a + LEAST_END_STEP + take_number(record, END_STEP_BITS));
}

// The table has each end's degree, or 0 for a share of 1.
float end_share(int i)
{
    int degree = number_at(SHARES, i);
    return degree > 0 ? 1.0 - 1.0 / float(degree) : 1.0;
}

// From 0xRRGGBB in sRGB. Bit 24 means no colour.
vec4 end_color(int i)
{
    int word = number_at(COLORS, PALETTE_PLACES.x < 0 ? i : number_at(PALETTE_PLACES, i));
    vec3 srgb = vec3((ivec3(word) >> ivec3(16, 8, 0)) & 255) / 255.0;
    return vec4(mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb)), float(1 - (word >> 24)));
}

#ifdef WITH_FACES
int third_end(int i) { return number_at(THIRD_ENDS, i) - 1; }
#endif
#ifdef WITH_COPIES
vec2 stored_copy(int i)
{
    uvec3 record = record_at(COPIES, i);
    int index = take_number(record, END_BITS), steps = take_number(record, NODE_BITS.w + 1) - 1;
    return vec2(float(index), steps < 0 ? -1.0 : NODE_LEAST.w + NODE_STEP * float(steps));
}
#endif
#ifdef WITH_CLIP
int joint_of(int i) { return number_at(NODE_JOINTS, i); }
#endif
