#include "mesh/brep/crease.h"

#include "geom/capsule_ray.h"
#include "geom/gap.h"

#define MOST_SINE 0.36  // between a chord and a tangent
#define MOST_SAG 0.08   // of the lesser radius
#define AIM 0.85        // of those, for the next step
#define SETTLED 1e-4    // of the step: Newton's next correction would be about the square of this
#define LEAST_STEP 1e-9 // of the radius
enum { MOST_CORRECTIONS = 10, MOST_HALVINGS = 64 };

// Moves a point onto the crease by Newton's method, at right angles to it. `scale` is the size of what must be
// resolved.
static bool settle(const Crease *crease, Vec3 p, double scale, Knot *knot)
{
    for (int i = 0; i < MOST_CORRECTIONS; i++) {
        Graded power = body_power(crease->own, p), lead = body_lead(crease->own, crease->other, crease->joint, p);
        Vec3 tangent = vec3_cross(lead.gradient, power.gradient);
        double size_sq = vec3_dot(tangent, tangent);
        if (!(size_sq > 0))
            return false;
        Vec3 mixed = vec3_step(vec3_scale(lead.gradient, power.value), power.gradient, -lead.value);
        Vec3 correction = vec3_scale(vec3_cross(mixed, tangent), 1 / size_sq);
        p = vec3_add(p, correction);
        if (vec3_dot(correction, correction) < SETTLED * SETTLED * scale * scale) {
            *knot = (Knot){p, vec3_scale(tangent, 1 / sqrt(size_sq)), 0};
            return true;
        }
    }
    return false;
}

static double lesser_radius(const Crease *crease, Vec3 p)
{
    return min_of(body_radius_at(crease->own, body_foot(crease->own, p)),
                  body_radius_at(crease->other, body_foot(crease->other, p)));
}

// Halves the way over the surface from a bare point to a covered one, until Newton's method can finish.
static bool find_start(const Crease *crease, Vec3 bare, Vec3 covered, Knot *start)
{
    Vec3 ends[2] = {bare, covered};
    Graded leads[2];
    for (int i = 0; i < 2; i++)
        leads[i] = body_lead(crease->own, crease->other, crease->joint, ends[i]);
    for (int i = 0; i < MOST_HALVINGS && leads[0].value > 0 && leads[1].value <= 0; i++) {
        Vec3 way = vec3_sub(ends[0], ends[1]);
        double length = vec3_length(way), rise = leads[0].value - leads[1].value;
        if (fabs(vec3_dot(vec3_sub(leads[0].gradient, leads[1].gradient), way)) < 0.5 * rise &&
            length < lesser_radius(crease, ends[0])) {
            Vec3 guess = body_project(crease->own, vec3_mix(ends[0], ends[1], leads[0].value / rise));
            if (settle(crease, guess, length, start) && vec3_distance(guess, start->position) < 0.25 * length)
                return true;
        }
        Vec3 middle = body_project(crease->own, vec3_mix(ends[0], ends[1], 0.5));
        Graded lead = body_lead(crease->own, crease->other, crease->joint, middle);
        ends[lead.value <= 0] = middle;
        leads[lead.value <= 0] = lead;
    }
    return false;
}

// The point of the ball at one end of a capsule that is furthest out of another, and how far.
static Deepest furthest_out(const Capsule *capsule, int end, const Capsule *other)
{
    Vec3 center = end ? capsule->b : capsule->a;
    double radius = end ? capsule->rb : capsule->ra;
    CapsuleSample sample = capsule_sample(center, other);
    return (Deepest){vec3_step(center, sample.normal, radius), sample.distance + radius};
}

static Vec3 tip_out_of(const Capsule *capsule, const Capsule *other)
{
    Deepest first = furthest_out(capsule, 0, other), second = furthest_out(capsule, 1, other);
    return first.distance > second.distance ? first.position : second.position;
}

// Where along a capsule another holds its whole width, with both its ends sticking out. Negative if nowhere.
static double where_swallowed(const Capsule *capsule, const Capsule *other, double gap)
{
    if (gap > -2 * min_of(capsule->ra, capsule->rb) || furthest_out(capsule, 0, other).distance <= 0 ||
        furthest_out(capsule, 1, other).distance <= 0)
        return -1;
    Gap inside = gap_between(&(Capsule){capsule->a, capsule->b, -capsule->ra, -capsule->rb}, other, 0);
    return inside.gap < 0 ? inside.at[0] : -1;
}

// The loop between one end of `own` and the ring at `at`, which the other body swallows.
static bool find_loop_beside(const Crease *crease, double at, int end, Knot *start)
{
    const Body *body = crease->own;
    Capsule own = body_capsule(body), other = body_capsule(crease->other);
    Vec3 tip = furthest_out(&own, end, &other).position, offset = vec3_sub(tip, own.a);
    Vec3 across = vec3_normalize(vec3_step(offset, body->axis, -vec3_dot(offset, body->axis)));
    Vec3 normal = vec3_step(vec3_scale(across, 1 / body->secant), body->axis, -body->slope);
    return find_start(crease, tip, vec3_step(vec3_mix(own.a, own.b, at), normal, mix(own.ra, own.rb, at)), start);
}

// One body goes right through the other, so there is a loop on each side of where it is swallowed. If each goes through
// the other, they share the loop between those two places.
static int find_loops_around(const Crease *crease, double own_at, double other_at, Knot starts[CREASE_MOST_LOOPS])
{
    Capsule own = body_capsule(crease->own), other = body_capsule(crease->other);
    int count = 0, shared_end = segment_projection(vec3_mix(own.a, own.b, own_at), other.a, other.b) > other_at;
    for (int end = 0; end < 2; end++) {
        if (own_at >= 0 && !find_loop_beside(crease, own_at, end, &starts[count++]))
            return -1;
        if (other_at < 0 || (own_at >= 0 && end == shared_end))
            continue;
        if (!find_loop_beside(&(Crease){crease->other, crease->own, {0}}, other_at, end, &starts[count]))
            return -1;
        starts[count].tangent = vec3_scale(starts[count].tangent, -1);
        count++;
    }
    return count;
}

// Two convex surfaces meet in one loop fewer than the number of pieces of each that stick out of the other.
int crease_find_loops(const Crease *crease, Knot starts[CREASE_MOST_LOOPS])
{
    Capsule own = body_capsule(crease->own), other = body_capsule(crease->other);
    Vec3 common = crease->joint.ends[0] ? own.b : own.a;
    if (!crease->joint.exists) {
        Gap gap = gap_between(&own, &other, 0);
        if (gap.gap >= 0)
            return 0;
        double own_at = where_swallowed(&own, &other, gap.gap), other_at = where_swallowed(&other, &own, gap.gap);
        if (own_at >= 0 || other_at >= 0)
            return find_loops_around(crease, own_at, other_at, starts);
        double own_radius = mix(own.ra, own.rb, gap.at[0]), other_radius = mix(other.ra, other.rb, gap.at[1]);
        common = vec3_mix(vec3_mix(own.a, own.b, gap.at[0]), vec3_mix(other.a, other.b, gap.at[1]),
                          own_radius / (own_radius + other_radius));
    }
    Ray ray = {common, vec3_normalize(vec3_sub(tip_out_of(&other, &own), common))};
    SeenCapsule seen = capsule_seen(&own, ray);
    return find_start(crease, tip_out_of(&own, &other), ray_at(ray, seen_capsule_exit(&seen)), starts) ? 1 : -1;
}

// How much of its limits a step takes. Where two stretches of a crease come close they run opposite ways, so a step
// that jumps across is over them.
static double strain_of(const Knot *from, const Knot *to, double radius)
{
    Vec3 chord = vec3_sub(to->position, from->position);
    if (!(vec3_dot(chord, from->tangent) > 0 && vec3_dot(chord, to->tangent) > 0))
        return INFINITY;
    Bow bow = bow_of(from, to);
    return max_of(max_of(bow.sines[0], bow.sines[1]) / MOST_SINE, sqrt(bow_sag(bow) / (MOST_SAG * radius)));
}

size_t crease_follow(const Crease *crease, Knot knots[CREASE_MOST_KNOTS])
{
    double radius = lesser_radius(crease, knots[0].position), step = 0.4 * radius;
    Vec3 curvature = {0, 0, 0};
    for (size_t count = 1; count < CREASE_MOST_KNOTS && step > LEAST_STEP * radius;) {
        const Knot *last = &knots[count - 1];
        Vec3 home = vec3_sub(knots[0].position, last->position);
        if (count > 2 && vec3_dot(home, home) < 2 * step * step && vec3_dot(home, last->tangent) > 0 &&
            vec3_dot(last->tangent, knots[0].tangent) > 0) {
            if (strain_of(last, knots, radius) <= 1) {
                knots[count] = knots[0];
                return count + 1;
            }
            step = min_of(step, 0.5 * vec3_length(home));
        }
        Vec3 guess = vec3_step(vec3_step(last->position, last->tangent, step), curvature, 0.5 * step * step);
        Knot *next = &knots[count];
        double strain = settle(crease, guess, min_of(step, radius), next) &&
                                vec3_distance(guess, next->position) < 0.4 * min_of(step, radius)
                            ? strain_of(last, next, radius)
                            : INFINITY;
        if (strain <= 1) {
            curvature = vec3_scale(vec3_sub(next->tangent, last->tangent), 1 / step);
            radius = lesser_radius(crease, next->position);
            count++;
        }
        step *= clamp(AIM / strain, 0.4, 2.5);
    }
    return 0;
}

bool crease_between(const Crease *crease, const Knot *from, const Knot *to, double share, Knot *knot)
{
    double length = vec3_distance(from->position, to->position), rest = 1 - share;
    Vec3 guess = vec3_mix(from->position, to->position, share * share * (3 - 2 * share));
    guess = vec3_step(guess, vec3_step(vec3_scale(from->tangent, rest), to->tangent, -share), length * share * rest);
    double radius = lesser_radius(crease, guess);
    Vec3 chord = vec3_sub(to->position, from->position);
    if (settle(crease, guess, clamp(length, 1e-5 * radius, radius), knot) && vec3_dot(knot->tangent, chord) > 0 &&
        vec3_distance(guess, knot->position) <=
            0.25 * max_of(length, 1e-5 * radius) * min_of(1, 4 * share * rest + 0.01))
        return true;
    // Where the surfaces are nearly tangent, Newton's method needs a closer start.
    Vec3 left = vec3_scale(vec3_cross(body_normal(crease->own, guess), chord), 0.5);
    return find_start(crease, body_project(crease->own, vec3_add(guess, left)),
                      body_project(crease->own, vec3_sub(guess, left)), knot);
}
