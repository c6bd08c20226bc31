// Playing the clip. src/scene/poses/clip_curve.c and rig.c do the same in C.

// Where each joint has taken a point of the scene at rest. Joint 0 stands still.
mat4x3 joint_frames[JOINT_COUNT];

vec4 carry_node(int i)
{
    vec4 rest = stored_node(i);
    return vec4(joint_frames[joint_of(i)] * vec4(rest.xyz, 1.0), rest.w);
}

#ifdef WITH_TREE
vec4 posed_node(int i) { return carry_node(i); }
#else
vec4 posed_nodes[NODE_COUNT]; // Every step of a ray reads them all.
vec4 posed_node(int i) { return posed_nodes[i]; }
#endif

// Van Leer's limiter: the harmonic mean of slopes that agree, and zero for opposite ones.
vec4 clip_tangent(vec4 before, vec4 after)
{
    return (before * length(after) + after * length(before)) / (length(before) + length(after) + TINY);
}

// A cubic from b to c, with no jump in speed from the spans that end at b and start at c.
vec4 clip_hermite(vec4 a, vec4 b, vec4 c, vec4 d, vec2 paces, float t)
{
    float s = 1.0 - t;
    return b + t * t * (3.0 - 2.0 * t) * (c - b) + t * s * s * clip_tangent(paces.x * (b - a), c - b) -
           t * t * s * clip_tangent(c - b, paces.y * (d - c));
}

// q and -q are one rotation, and the one nearer to the last gives the shorter arc.
vec4 nearer_turn(vec4 q, vec4 last)
{
    return dot(q, last) < 0.0 ? -q : q;
}

mat3 turn_matrix(vec4 q)
{
    mat3 crossing = mat3(0.0, q.z, -q.y, -q.z, 0.0, q.x, q.y, -q.x, 0.0);
    return mat3(1.0) + 2.0 * (q.w * crossing + crossing * crossing);
}

// Turns about `from`, and takes that point to `to`.
mat4x3 frame_of(mat3 turn, vec3 from, vec3 to)
{
    return mat4x3(turn[0], turn[1], turn[2], to - turn * from);
}

#ifdef WITH_RIDERS
mat3 face_axes(mat3 corners)
{
    vec3 median = normalize(corners[1] + corners[2] - 2.0 * corners[0]), normal = cross(median, corners[2] - corners[1]);
    normal /= length(normal) + TINY;
    return mat3(median, cross(normal, median), normal);
}

// The frame of what rests on a face, whose corners start at `first` in CARRIERS.
mat4x3 carried_frame(int first, vec3 weights)
{
    mat3 rest, posed;
    for (int i = 0; i < 3; i++) {
        vec4 corner = CARRIERS[first + i];
        rest[i] = corner.xyz;
        posed[i] = joint_frames[int(corner.w)] * vec4(corner.xyz, 1.0);
    }
    return frame_of(face_axes(posed) * transpose(face_axes(rest)), rest * weights, posed * weights);
}

#endif
// Poses the scene. Call it before anything reads a node.
void play_clip(float seconds)
{
    seconds = CLIP_LOOPS ? mod(seconds, CLIP_SECONDS) : clamp(seconds, 0.0, CLIP_SECONDS);
    int span = ZERO;
    while (span + 1 < SPANS.length() && SPANS[span].y <= seconds)
        span++;
    vec4 times = SPANS[span];
    float t = (seconds - times.x) / (times.y - times.x);
    joint_frames[0] = mat4x3(1.0);
    for (int j = 1 + ZERO; j < JOINT_COUNT; j++) {
        vec4 joint = JOINTS[j];
#ifdef WITH_RIDERS
        if (joint.w < 0.0) {
            joint_frames[j] = carried_frame(-1 - int(joint.w), joint.xyz);
            continue;
        }
#endif
        ivec4 rows = SPAN_POSES[span] * JOINT_COUNT + j;
        vec4 a = TURNS[rows.x], b = nearer_turn(TURNS[rows.y], a), c = nearer_turn(TURNS[rows.z], b);
        mat3 turn = turn_matrix(normalize(clip_hermite(a, b, c, nearer_turn(TURNS[rows.w], c), times.zw, t)));
        vec3 to = joint.xyz;
#ifdef WITH_SHIFTS
        to += clip_hermite(SHIFTS[rows.x], SHIFTS[rows.y], SHIFTS[rows.z], SHIFTS[rows.w], times.zw, t).xyz;
#endif
        mat4x3 above = joint_frames[int(joint.w)];
        joint_frames[j] = frame_of(mat3(above) * turn, joint.xyz, above * vec4(to, 1.0));
    }
#ifndef WITH_TREE
    for (int i = ZERO; i < NODE_COUNT; i++)
        posed_nodes[i] = carry_node(i);
#endif
}
