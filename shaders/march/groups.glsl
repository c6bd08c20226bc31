// A scene is a list of groups, each with a blend of its own, that are added or cut in order.
// src/field/blend.h and field.h have the same functions in C.
#include "capsule.glsl"

const float FAR = 1e20; // the field before any group

struct Group {
    float blend, soft;
    bool cut;
    int finish;
};

// How near two fields are to each other, from 0 when they are `soft` apart to 1 when they are equal.
float smooth_overlap(float a, float b, float soft)
{
    return max(soft - abs(a - b), 0.0) / (soft + TINY);
}

// The lesser of two fields, with the crease between them filled in.
float smooth_min(float a, float b, float soft)
{
    float h = smooth_overlap(a, b, soft);
    return min(a, b) - 0.25 * soft * h * h;
}

// How much of smooth_min's slope comes from b, from 0 to 1. Colours mix by it too.
float smooth_share(float a, float b, float soft)
{
    float h = smooth_overlap(a, b, soft);
    return b < a ? 1.0 - 0.5 * h : 0.5 * h;
}

// The field once a group with the field `own` has been applied to those before it.
float field_combine(float before, float own, Group group)
{
    return group.cut ? -smooth_min(-before, own, group.soft) : smooth_min(before, own, group.soft);
}
