// Iterative solvers (CCD, FABRIK) kink a chain near its tip, and can jump between solutions. This one has a single
// unknown: how far the chain is straightened or folded, which bisection sets so that its chord has the length wanted.
// The chain is then turned whole to point at the target. With two bones that is the usual closed form.
// A target nearer than folding can bring the tip is met by tucking the chain in, from the tip back.
#include "edit/pose/chain_solver.h"

// A chain that bends less than this, in radians, has no way of its own to fold.
static const double STRAIGHT_ANGLE = 0.02;
static const double SHORTEST_CHORD = 0.12; // that folding makes, as a fraction of the chain's length
static const double END_ON_COSINE = 0.8;

enum { FOLD_STEPS = 64, BISECTIONS = 48 };
enum { MOST_ZIGZAG_BONES = 4 }; // a longer chain curls evenly, where a leg would fold at each of its joints

// From -1 (straight) through 0 (as at first) to 1 (folded).
static Rotation bend_of(const Bone *bone, double amount)
{
    Vec3 turn = amount < 0 ? bone->straighten : bone->fold;
    return rotation_by_radians(vec3_normalize(turn), fabs(amount) * vec3_length(turn));
}

static Vec3 chord_at(const Chain *chain, double amount)
{
    Vec3 chord = {0};
    for (const Bone *bone = chain->bones; bone < chain->bones + chain->count; bone++)
        chord = vec3_add(chord, rotation_apply(bend_of(bone, amount), bone->offset));
    return chord;
}

// Each bone turns by its distance along the chain from the middle, about the axis that the chain mostly curls about.
static void fold_evenly(Chain *chain, Vec3 along, double length, bool is_straight)
{
    Vec3 area = {0};
    for (const Bone *bone = chain->bones; bone < chain->bones + chain->count; bone++)
        area = vec3_add(area, vec3_cross(vec3_sub(bone->start, chain->base), bone->offset));
    bool curls = !is_straight && vec3_length(area) > 1e-9 * length * length;
    Vec3 axis = curls ? vec3_normalize(area) : vec3_square_to(along, chain->facing);
    double from_tip = 0;
    for (Bone *bone = chain->bones; bone < chain->bones + chain->count; bone++) {
        double own = vec3_length(bone->offset);
        bone->fold = vec3_scale(axis, 2 * PI * (0.5 - (from_tip + own / 2) / length));
        from_tip += own;
    }
}

static void find_fold_limit(Chain *chain, double length)
{
    double last = vec3_length(chord_at(chain, 0));
    chain->fold_limit = 0;
    for (int step = 1; step <= FOLD_STEPS; step++) {
        double amount = (double)step / FOLD_STEPS, chord = vec3_length(chord_at(chain, amount));
        if (!(chord < last * (1 - 1e-12)) || chord < SHORTEST_CHORD * length)
            return;
        chain->fold_limit = amount;
        last = chord;
    }
}

static void find_reaches(Chain *chain)
{
    Vec3 near_end = chain->base;
    double length = 0, longest = 0;
    for (Bone *bone = chain->bones + chain->count; bone-- > chain->bones;) {
        bone->offset = vec3_sub(bone->start, near_end);
        near_end = bone->start;
        length += vec3_length(bone->offset);
        longest = max_of(longest, vec3_length(bone->offset));
        bone->least_reach = max_of(0, 2 * longest - length);
        bone->most_reach = length;
    }
}

void chain_prepare(Chain *chain, Vec3 facing)
{
    chain->facing = facing;
    Vec3 along = vec3_normalize(vec3_sub(chain->bones[0].start, chain->base));
    if (vec3_length(along) == 0)
        along = vec3_square_to(facing, (Vec3){0, 1, 0});
    find_reaches(chain);
    double length = 0, widest = 0;
    for (size_t i = 0; i < chain->count; i++) {
        Bone *bone = &chain->bones[i];
        double angle = vec3_angle(bone->offset, along);
        bone->straighten = vec3_scale(rotation_between(bone->offset, along, facing).axis, angle);
        length += vec3_length(bone->offset);
        widest = max_of(widest, angle);
    }
    if (widest >= STRAIGHT_ANGLE && chain->count <= MOST_ZIGZAG_BONES)
        for (Bone *bone = chain->bones; bone < chain->bones + chain->count; bone++)
            bone->fold = vec3_scale(bone->straighten, -PI / widest);
    else if (length > 0)
        fold_evenly(chain, along, length, widest < STRAIGHT_ANGLE);
    find_fold_limit(chain, length);
    chain->spins = fabs(vec3_dot(along, facing)) < END_ON_COSINE;
}

static double amount_for(const Chain *chain, double distance)
{
    double at_first = vec3_distance(chain->bones[0].start, chain->base);
    double near = 0, far = distance > at_first ? -1 : chain->fold_limit;
    if (distance == at_first)
        return 0;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (near + far) / 2;
        bool passed = (vec3_length(chord_at(chain, middle)) > distance) == (distance > at_first);
        *(passed ? &far : &near) = middle;
    }
    return far;
}

// Sets the bones' positions from their turns, and returns the chord.
static Vec3 lay_out(Chain *chain)
{
    Vec3 chord = {0};
    for (Bone *bone = chain->bones + chain->count; bone-- > chain->bones;) {
        chord = vec3_add(chord, basis_apply(&bone->turn, bone->offset));
        bone->position = vec3_add(chain->base, chord);
    }
    return chord;
}

// The angle between two vectors of lengths a and b whose sum has length c, by the half-angle law of cosines.
static double angle_for_sum(double a, double b, double c)
{
    return 2 * atan2(sqrt(max_of(0, (a + b - c) * (a + b + c))), sqrt(max_of(0, (c - a + b) * (c + a - b))));
}

// Chooses each joint's distance from the base: the tip's is given, and each of the others changes only as much as the
// triangle inequality demands.
static void choose_reaches(Chain *chain, double distance)
{
    Bone *bones = chain->bones;
    bones[0].reach = clamp(distance, bones[0].least_reach, bones[0].most_reach);
    for (size_t i = 1; i < chain->count; i++) {
        double length = vec3_length(bones[i - 1].offset), beyond = bones[i - 1].reach;
        double reach = clamp(vec3_distance(bones[i].position, chain->base), fabs(beyond - length), beyond + length);
        bones[i].reach = clamp(reach, bones[i].least_reach, bones[i].most_reach);
    }
}

// Each bone makes a triangle with the base. This reshapes those triangles to the chosen distances, and keeps the angles
// between their planes.
static void tuck(Chain *chain, double distance)
{
    choose_reaches(chain, distance);
    double tiny = 1e-12 * chain->bones[0].most_reach;
    Basis carried = basis_scaling(1); // turns the old direction of the last joint into its new one
    Vec3 old_joint = {0}, joint = {0};
    for (Bone *bone = chain->bones + chain->count; bone-- > chain->bones;) {
        Vec3 old = basis_apply(&bone->turn, bone->offset), offset = basis_apply(&carried, old);
        Vec3 old_end = basis_apply(&carried, vec3_add(old_joint, old));
        old_joint = vec3_add(old_joint, old);
        bone->turn = basis_after(&carried, bone->turn);
        Vec3 axis = chain->facing;
        if (vec3_length(joint) > tiny && vec3_length(offset) > 0) {
            axis = rotation_between(joint, offset, chain->facing).axis;
            double angle = angle_for_sum(vec3_length(joint), vec3_length(offset), bone->reach);
            bone->turn = basis_rotated(bone->turn, rotation_by_radians(axis, angle - vec3_angle(joint, offset)));
        }
        joint = vec3_add(joint, basis_apply(&bone->turn, bone->offset));
        if (vec3_length(joint) > tiny && vec3_length(old_end) > tiny)
            carried = basis_rotated(carried, rotation_between(old_end, joint, axis));
    }
}

void chain_solve(Chain *chain, Vec3 target)
{
    Vec3 wanted = vec3_sub(target, chain->base), facing = chain->facing;
    double distance = vec3_length(wanted), amount = amount_for(chain, distance);
    for (Bone *bone = chain->bones; bone < chain->bones + chain->count; bone++)
        bone->turn = basis_rotated(basis_scaling(1), bend_of(bone, amount));
    Vec3 chord = lay_out(chain);
    if (vec3_length(chord) > distance + 1e-12 * chain->bones[0].most_reach) {
        tuck(chain, distance);
        chord = lay_out(chain);
    }

    // The shortest rotation would twist wildly on passing the point opposite the start. So spin across the view first.
    Vec3 from = vec3_across(chord, facing), to = vec3_across(wanted, facing);
    double angle = atan2(vec3_dot(vec3_cross(from, to), facing), vec3_dot(from, to) + 0);
    Rotation spin = rotation_by_radians(facing, chain->spins ? angle : 0);
    Rotation swing = rotation_between(rotation_apply(spin, chord), wanted, facing);
    for (Bone *bone = chain->bones; bone < chain->bones + chain->count; bone++)
        bone->turn = basis_rotated(basis_rotated(bone->turn, spin), swing);
    lay_out(chain);
    if (vec3_distance(chain->bones[0].position, target) < 1e-14 * chain->bones[0].most_reach)
        chain->bones[0].position = target; // So that the panel shows 0, not 2e-16.
}

Vec3 chain_carry(const Chain *chain, size_t bone, Vec3 start)
{
    const Bone *own = &chain->bones[bone];
    return vec3_add(own->position, basis_apply(&own->turn, vec3_sub(start, own->start)));
}
