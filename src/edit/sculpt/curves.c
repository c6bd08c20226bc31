#include "edit/sculpt/curves.h"

#include "base/allocate.h"
#include "edit/session/hidden.h"
#include "edit/topology/node_along.h"
#include "geom/rotation.h"
#include "scene/graph/roots.h"

static const double TURN_PER_PIECE = 7 * PI / 180;
enum { FEWEST_PIECES = 2, MOST_PIECES = 12 };

// A cubic Hermite curve in place of a segment. Slopes are for a parameter that runs from 0 to 1.
typedef struct {
    uint32_t segment;
    Vec3 slopes[2];
    double radius_slopes[2];
} Spline;

// The segment that a chain goes on along, past one end of another, or NO_INDEX.
static uint32_t continuation(const EditSession *session, const IndexSet *chosen, uint32_t segment, uint32_t node)
{
    const Scene *scene = session->scene;
    uint32_t found = NO_INDEX, image = edit_session_twin_segment(session, segment);
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        if (s == segment || (scene->nodes[node].degree > 2 && (s == image || !index_set_has(chosen, s))))
            continue;
        if (found != NO_INDEX)
            return NO_INDEX;
        found = s;
    }
    return found;
}

// Along a segment toward one of its nodes.
typedef struct {
    Vec3 step;
    double length, radius_step;
} Stride;

static Stride stride_to(const Scene *scene, uint32_t segment, uint32_t node)
{
    int end = scene->segments[segment].nodes[1] == node;
    Vec3 step =
        vec3_sub(scene->nodes[node].data.position, scene->nodes[scene_other_end(scene, segment, node)].data.position);
    return (Stride){step, vec3_length(step),
                    scene_segment_radius(scene, segment, end) - scene_segment_radius(scene, segment, !end)};
}

// Where the chain goes on, it leaves along the bisector, and the radius has the harmonic mean of the two slopes, which
// keeps it monotone (Fritsch and Butland). A free end has no curvature.
static Spline fit_spline(const EditSession *session, const IndexSet *chosen, uint32_t segment)
{
    const Scene *scene = session->scene;
    const uint32_t *ends = scene->segments[segment].nodes;
    Stride own = stride_to(scene, segment, ends[1]);
    Spline spline = {segment, {own.step, own.step}, {own.radius_step, own.radius_step}};
    bool goes_on[2] = {false, false};
    for (int end = 0; end < 2 && own.length > 0; end++) {
        uint32_t next = continuation(session, chosen, segment, ends[end]);
        Stride other = next != NO_INDEX ? stride_to(scene, next, ends[end]) : (Stride){0};
        if (other.length == 0)
            continue;
        goes_on[end] = true;
        double scale = (end ? -own.length : own.length) / other.length, radius_step = other.radius_step * scale;
        spline.slopes[end] = vec3_scale(vec3_normalize(vec3_step(own.step, other.step, scale)), own.length);
        spline.radius_slopes[end] =
            radius_step * own.radius_step > 0 ? 2 * radius_step * own.radius_step / (radius_step + own.radius_step) : 0;
    }
    for (int end = 0; end < 2; end++) {
        if (goes_on[end] || !goes_on[!end])
            continue;
        spline.slopes[end] = vec3_step(vec3_scale(own.step, 1.5), spline.slopes[!end], -0.5);
        spline.radius_slopes[end] = 1.5 * own.radius_step - 0.5 * spline.radius_slopes[!end];
    }
    return spline;
}

// How far a Hermite curve is from the straight run `step` at t.
static double bulge(double step, double first_slope, double last_slope, double t)
{
    return t * (1 - t) * ((1 - t) * (first_slope - step) - t * (last_slope - step));
}

static void subdivide(EditSession *session, const Spline *spline, bool select)
{
    Scene *scene = session->scene;
    Segment old = scene->segments[spline->segment];
    NodeData from = scene->nodes[old.nodes[0]].data, to = scene->nodes[old.nodes[1]].data;
    Stride own = stride_to(scene, spline->segment, old.nodes[1]);
    const Vec3 *slopes = spline->slopes;
    double turn = vec3_angle(slopes[0], own.step) + vec3_angle(own.step, slopes[1]);
    int pieces = (int)clamp(ceil(turn / TURN_PER_PIECE - 1e-3), FEWEST_PIECES, MOST_PIECES);
    history_remove_segment(&session->history, spline->segment);
    SegmentStyle style = old.style;
    uint32_t previous = old.nodes[0];
    for (int piece = 1; piece < pieces && !session->history.failed; piece++) {
        double t = (double)piece / pieces;
        NodeData data = node_along_line(&from, &to, &scene->groups[style.group], t);
        data.position =
            scene_within_limits(vec3_add(data.position, (Vec3){bulge(own.step.x, slopes[0].x, slopes[1].x, t),
                                                               bulge(own.step.y, slopes[0].y, slopes[1].y, t),
                                                               bulge(own.step.z, slopes[0].z, slopes[1].z, t)}));
        double swell = bulge(own.radius_step, spline->radius_slopes[0], spline->radius_slopes[1], t);
        if (style.has_radii)
            style.radii[1] = clamp(mix(old.style.radii[0], old.style.radii[1], t) + swell, 0, SCENE_MAX_VALUE);
        else
            data.style.radius = clamp(data.style.radius + swell, 0, SCENE_MAX_VALUE);
        uint32_t node = history_add_node(&session->history, data);
        history_add_segment(&session->history, previous, node, old.keys, style);
        if (select && node != NO_INDEX)
            selection_add_node(&session->selection, scene, node);
        style.radii[0] = style.radii[1];
        previous = node;
    }
    style.radii[1] = old.style.radii[1];
    history_add_segment(&session->history, previous, old.nodes[1], old.keys, style);
}

bool curve_smooth(EditSession *session)
{
    IndexSet segments = {0};
    selection_gather_segments(&session->selection, session->scene, &segments);
    size_t selected = segments.count;
    edit_session_add_twin_segments(session, &segments);
    Spline *splines = allocate_zeroed(segments.count, sizeof *splines);
    if (!splines || segments.failed)
        history_out_of_memory(&session->history);
    for (size_t i = 0; splines && i < segments.count; i++)
        splines[i] = fit_spline(session, &segments, segments.members[i]);
    uint32_t last = selection_last_node(&session->selection);
    for (size_t i = 0; splines && i < segments.count; i++)
        subdivide(session, &splines[i], i < selected);
    if (selected > 0) { // It stays the last, since a limb turns about that.
        index_set_clear(&session->selection.segments);
        index_set_remove(&session->selection.nodes, last);
        selection_add_node(&session->selection, session->scene, last);
    }
    free(splines);
    index_set_release(&segments);
    return selected > 0 || session->history.failed;
}

static void dissolve(EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    uint32_t up = segment_from_parent(scene, node);
    up = up != NO_INDEX ? up : scene->nodes[node].first_segment;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t parent = scene_other_end(scene, up, node), other = scene_other_end(scene, s, node);
        SegmentStyle style = scene->segments[s].style;
        if (style.has_radii) {
            style.radii[0] = scene_segment_radius(scene, up, scene->segments[up].nodes[1] == parent);
            style.radii[1] = scene_segment_radius(scene, s, scene->segments[s].nodes[1] == other);
        }
        if (s != up && scene_find_segment(scene, parent, other) == NO_INDEX)
            history_add_segment(&session->history, parent, other, scene->segments[s].keys, style);
    }
    history_remove_node(&session->history, node);
}

bool curve_dissolve(EditSession *session)
{
    IndexSet nodes = {0};
    for (size_t i = 0; i < session->selection.nodes.count; i++) {
        uint32_t node = session->selection.nodes.members[i], twin = edit_session_twin(session, node);
        index_set_add(&nodes, node);
        if (twin != NO_INDEX)
            index_set_add(&nodes, twin);
    }
    bool dissolved_all = true;
    for (size_t i = 0; i < nodes.count; i++) {
        if (hidden_needs_node(session->scene, nodes.members[i]))
            dissolved_all = false;
        else
            dissolve(session, nodes.members[i]);
    }
    edit_session_release_set(session, &nodes);
    selection_clear(&session->selection);
    return dissolved_all;
}
