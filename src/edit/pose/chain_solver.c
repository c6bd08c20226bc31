// Iterative solvers (CCD, FABRIK) kink a chain near its tip, and can jump between solutions. This one has a single
// unknown: how far the chain is straightened or folded, which bisection sets so that its chord has the length wanted.
// The chain is then turned whole to point at the target. With two bones that is the usual closed form.
#include "edit/pose/chain_solver.h"

// A chain that bends less than this, in radians, has no way of its own to fold.
static const double STRAIGHT_ANGLE = 0.02;
static const double SHORTEST_CHORD = 0.12; // as a share of the chain's length; a shorter one has no steady direction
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

void chain_prepare(Chain *chain, Vec3 facing)
{
    chain->facing = facing;
    Vec3 along = vec3_normalize(vec3_sub(chain->bones[0].start, chain->base));
    if (vec3_length(along) == 0)
        along = vec3_square_to(facing, (Vec3){0, 1, 0});
    double length = 0, widest = 0;
    for (size_t i = 0; i < chain->count; i++) {
        Bone *bone = &chain->bones[i];
        bone->offset = vec3_sub(bone->start, i + 1 < chain->count ? bone[1].start : chain->base);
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

static Vec3 turn_with(const Chain *chain, const Bone *bone, Vec3 v)
{
    return rotation_apply(chain->swing, rotation_apply(chain->spin, rotation_apply(bone->bend, v)));
}

void chain_solve(Chain *chain, Vec3 target)
{
    Vec3 wanted = vec3_sub(target, chain->base), facing = chain->facing;
    double amount = amount_for(chain, vec3_length(wanted));
    Vec3 chord = chord_at(chain, amount);

    // The shortest rotation would twist wildly on passing the point opposite the start. So spin across the view first.
    Vec3 from = vec3_across(chord, facing), to = vec3_across(wanted, facing);
    double spin = atan2(vec3_dot(vec3_cross(from, to), facing), vec3_dot(from, to) + 0);
    chain->spin = rotation_by_radians(facing, chain->spins ? spin : 0);
    chain->swing = rotation_between(rotation_apply(chain->spin, chord), wanted, facing);

    Vec3 position = chain->base;
    for (Bone *bone = chain->bones + chain->count; bone-- > chain->bones;) {
        bone->bend = bend_of(bone, amount);
        position = bone->position = vec3_add(position, turn_with(chain, bone, bone->offset));
    }
}

Vec3 chain_carry(const Chain *chain, size_t bone, Vec3 start)
{
    const Bone *own = &chain->bones[bone];
    return vec3_add(own->position, turn_with(chain, own, vec3_sub(start, own->start)));
}
