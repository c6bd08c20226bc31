#include "edit/sculpt/spline.h"

#include "geom/rotation.h"

// What a segment's continuation at a branch point is judged by, in radians of bend.
static const double THICKNESS_COST = PI / 2; // for having none of the other's thickness
static const double GROUP_COST = PI / 6, UNSELECTED_COST = PI / 36, MAX_COST = 2 * PI / 3, TIE = 1e-6;
enum { MAX_BRANCHES = 32 }; // no chain runs through a hub with more

// A tangent is no longer than this many times the next segment, or a long segment would swing wide of a short one.
static const double MAX_TANGENT = 2;

// A cone's normal is the same all along it, so each joint is a step in the shading. Past about 1.5 degrees the steps
// show as bands in a highlight, unless they are much closer together than the tube is wide.
static const double TURN_PER_SUBSEGMENT = SPLINE_DEFAULT_DEGREES * PI / 180, SHORTEST_IN_RADII = 0.15;
static const double MAX_BEND = 2.5 * PI / 180; // of the axis at a joint, however short that makes the subsegments
enum { SAMPLES = 64 };

// A segment as seen from one of its nodes.
typedef struct {
    Vec3 offset; // to its other end
    double length, near_radius, far_radius;
} Branch;

static Branch branch_from(const Scene *scene, uint32_t segment, uint32_t node)
{
    int end = scene->segments[segment].nodes[1] == node;
    Vec3 offset =
        vec3_sub(scene->nodes[scene_other_end(scene, segment, node)].data.position, scene->nodes[node].data.position);
    return (Branch){offset, vec3_length(offset), scene_segment_radius(scene, segment, end),
                    scene_segment_radius(scene, segment, !end)};
}

static double continuation_cost(const Scene *scene, uint32_t from, uint32_t to, uint32_t node)
{
    Branch a = branch_from(scene, from, node), b = branch_from(scene, to, node);
    uint16_t groups[2] = {scene->segments[from].style.group, scene->segments[to].style.group};
    if (a.length == 0 || b.length == 0 || scene->groups[groups[0]].op != scene->groups[groups[1]].op)
        return INFINITY;
    double widths[2] = {a.near_radius + a.far_radius, b.near_radius + b.far_radius};
    double mismatch = widths[0] == widths[1] ? 0 : fabs(widths[0] - widths[1]) / max_of(widths[0], widths[1]);
    return PI - vec3_angle(a.offset, b.offset) + THICKNESS_COST * mismatch + (groups[0] != groups[1] ? GROUP_COST : 0);
}

// NO_INDEX when there is none, or when two match equally, as the arms of a Y do.
static uint32_t best_match(const EditSession *session, const IndexSet *smoothed, uint32_t segment, uint32_t node)
{
    const Scene *scene = session->scene;
    uint32_t best = NO_INDEX, twin = edit_session_twin_segment(session, segment);
    double least = MAX_COST;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        if (s == segment || s == twin)
            continue;
        double cost = continuation_cost(scene, segment, s, node) + (index_set_has(smoothed, s) ? 0 : UNSELECTED_COST);
        if (cost < least + TIE)
            best = cost < least - TIE ? s : NO_INDEX;
        least = min_of(least, cost);
    }
    return best;
}

// The segment that continues another past one of its nodes, or NO_INDEX.
static uint32_t continuation(const EditSession *session, const IndexSet *smoothed, uint32_t segment, uint32_t node)
{
    const Node *joint = &session->scene->nodes[node];
    if (joint->degree == 2)
        return joint->first_segment != segment ? joint->first_segment
                                               : scene_next_segment(session->scene, segment, node);
    uint32_t next = joint->degree <= MAX_BRANCHES ? best_match(session, smoothed, segment, node) : NO_INDEX;
    return next != NO_INDEX && best_match(session, smoothed, next, node) == segment ? next : NO_INDEX;
}

// The axis leaves a joint along the bisector. The radius has the harmonic mean of the two slopes there, which keeps it
// monotone (Fritsch and Butland). A free end has no curvature.
Spline spline_fit(const EditSession *session, const IndexSet *smoothed, uint32_t segment)
{
    const Scene *scene = session->scene;
    const uint32_t *ends = scene->segments[segment].nodes;
    Branch own = branch_from(scene, segment, ends[0]);
    double change = own.far_radius - own.near_radius;
    Spline spline = {edit_session_position(session, ends[0]),
                     own.offset,
                     {own.offset, own.offset},
                     own.near_radius,
                     change,
                     {change, change}};
    bool continues[2] = {false, false};
    for (int end = 0; end < 2 && own.length > 0; end++) {
        uint32_t next = continuation(session, smoothed, segment, ends[end]);
        Branch other = next != NO_INDEX ? branch_from(scene, next, ends[end]) : (Branch){0};
        if (other.length == 0)
            continue;
        continues[end] = true;
        double scale = (end ? own.length : -own.length) / other.length;
        double other_change = (other.far_radius - other.near_radius) * scale;
        spline.tangents[end] = vec3_scale(vec3_normalize(vec3_step(own.offset, other.offset, scale)),
                                          min_of(own.length, MAX_TANGENT * other.length));
        spline.radius_slopes[end] = other_change * change > 0 ? 2 * other_change * change / (other_change + change) : 0;
    }
    for (int end = 0; end < 2; end++) {
        if (continues[end] || !continues[!end])
            continue;
        spline.tangents[end] = vec3_step(vec3_scale(own.offset, 1.5), spline.tangents[!end], -0.5);
        spline.radius_slopes[end] = 1.5 * change - 0.5 * spline.radius_slopes[!end];
    }
    return spline;
}

// A cubic that goes from 0 to `change`, with these slopes at its ends.
static double hermite(double change, double first_slope, double last_slope, double t)
{
    return t * change + t * (1 - t) * ((1 - t) * (first_slope - change) - t * (last_slope - change));
}

SplinePoint spline_at(const Spline *spline, double t)
{
    Vec3 chord = spline->chord, first = spline->tangents[0], last = spline->tangents[1];
    Vec3 offset = {hermite(chord.x, first.x, last.x, t), hermite(chord.y, first.y, last.y, t),
                   hermite(chord.z, first.z, last.z, t)};
    double length_sq = vec3_dot(chord, chord), h = length_sq > 0 ? clamp(vec3_dot(offset, chord) / length_sq, 0, 1) : t;
    double growth = hermite(spline->radius_change, spline->radius_slopes[0], spline->radius_slopes[1], h);
    return (SplinePoint){scene_within_limits(vec3_add(spline->start, offset)),
                         clamp(spline->start_radius + growth, 0, SCENE_MAX_VALUE), h};
}

// Fills in how many subsegments are needed up to each sample.
static void measure_turning(const Spline *spline, double coarseness, double needed[SAMPLES + 1])
{
    SplinePoint from = spline_at(spline, 0);
    Vec3 last_step = {0};
    double last_taper = 0;
    needed[0] = 0;
    for (int i = 1; i <= SAMPLES; i++) {
        SplinePoint to = spline_at(spline, (double)i / SAMPLES);
        Vec3 step = vec3_sub(to.position, from.position);
        double length = vec3_length(step), growth = to.radius - from.radius;
        double taper = fabs(growth) < length ? asin(growth / length) : copysign(PI / 2, growth);
        double bend = vec3_angle(last_step, step);
        double by_turn = i > 1 ? (bend + fabs(taper - last_taper)) / TURN_PER_SUBSEGMENT : 0;
        double by_length = to.radius > 0 ? length / (SHORTEST_IN_RADII * to.radius) : by_turn;
        needed[i] = needed[i - 1] + max_of(min_of(by_turn, by_length), bend / MAX_BEND) / coarseness;
        from = to;
        last_step = step;
        last_taper = taper;
    }
}

int spline_place_cuts(const Spline *spline, double degrees, double cuts[SPLINE_MAX_SUBSEGMENTS])
{
    const double straight = 1e-3; // of a subsegment
    double needed[SAMPLES + 1];
    measure_turning(spline, degrees / SPLINE_DEFAULT_DEGREES, needed);
    if (!(needed[SAMPLES] > straight))
        return 1;
    int count = (int)clamp(ceil(needed[SAMPLES] - straight), 2, SPLINE_MAX_SUBSEGMENTS);
    for (int cut = 1, i = 0; cut < count; cut++) {
        double goal = needed[SAMPLES] * cut / count;
        while (needed[i + 1] < goal)
            i++;
        cuts[cut - 1] = (i + (goal - needed[i]) / (needed[i + 1] - needed[i])) / SAMPLES;
    }
    return count;
}
