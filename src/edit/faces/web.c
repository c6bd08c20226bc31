#include "edit/faces/web.h"

#include "base/allocate.h"
#include "edit/pose/limb.h"
#include "geom/rotation.h"
#include "scene/graph/shortest_paths.h"

static const double RADIUS_SHARE = 0.5;    // of the limbs' harmonic mean radius, which their thin parts decide
static const double WIDEST_LAST_GAP = 1.3; // in mean gaps: a fan that leaves no more open is closed, as an umbrella is

typedef struct {
    EditSession *session;
    uint32_t tips[WEB_MAX_TIPS];
    size_t tip_count;
    IndexSet tree; // the nodes on the paths between the tips
    Vec3 hub;
} Fan;

static int neighbours_among(const Scene *scene, uint32_t node, const IndexSet *nodes)
{
    int count = 0;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
        count += index_set_has(nodes, scene_other_end(scene, s, node));
    return count;
}

static FillOutcome find_tips(Fan *fan, const IndexSet *nodes)
{
    const Scene *scene = fan->session->scene;
    for (size_t i = 0; i < nodes->count; i++) {
        uint32_t node = nodes->members[i];
        if (scene->nodes[node].degree == 0 || neighbours_among(scene, node, nodes) > 1 ||
            !selection_can_take(scene, node))
            continue;
        if (fan->tip_count == WEB_MAX_TIPS)
            return FILL_TOO_MANY;
        fan->tips[fan->tip_count++] = node;
    }
    return fan->tip_count < 2 ? FILL_TOO_FEW : FILL_DONE;
}

static FillOutcome find_path(const Fan *fan, uint32_t from, uint32_t to, U32List *path)
{
    const Scene *scene = fan->session->scene;
    double length = shortest_path_between(scene, from, to, path);
    if (isnan(length))
        history_out_of_memory(&fan->session->history);
    for (size_t i = 1; i < path->count; i++)
        if (edge_segment(scene, path->items[i - 1], path->items[i]) == NO_INDEX)
            return FILL_NOT_JOINED;
    return !isfinite(length) ? FILL_NOT_JOINED : path->count > POLYGON_MAX_NODES ? FILL_TOO_MANY : FILL_DONE;
}

// The hub is the middle of the branch points. A tip that is on the way to another is dropped.
static FillOutcome find_hub(Fan *fan)
{
    const Scene *scene = fan->session->scene;
    IndexSet inner = {0};
    FillOutcome outcome = FILL_DONE;
    for (size_t i = 1; i < fan->tip_count && outcome == FILL_DONE; i++) {
        U32List path = {0};
        outcome = find_path(fan, fan->tips[0], fan->tips[i], &path);
        for (size_t j = 0; j < path.count; j++) {
            index_set_add(&fan->tree, path.items[j]);
            if (j > 0 && j + 1 < path.count)
                index_set_add(&inner, path.items[j]);
        }
        free(path.items);
    }
    if (neighbours_among(scene, fan->tips[0], &inner) > 1)
        index_set_add(&inner, fan->tips[0]);
    size_t kept = 0, forks = 0;
    for (size_t i = 0; i < fan->tip_count; i++)
        if (!index_set_has(&inner, fan->tips[i]))
            fan->tips[kept++] = fan->tips[i];
    fan->tip_count = kept;
    for (size_t i = 0; i < fan->tree.count; i++)
        if (neighbours_among(scene, fan->tree.members[i], &fan->tree) > 2)
            fan->hub =
                vec3_mix(fan->hub, edit_session_position(fan->session, fan->tree.members[i]), 1.0 / (double)++forks);
    edit_session_release_set(fan->session, &inner);
    return outcome;
}

static double gap_between(const Fan *fan, size_t i, size_t j)
{
    return vec3_angle(vec3_sub(edit_session_position(fan->session, fan->tips[i]), fan->hub),
                      vec3_sub(edit_session_position(fan->session, fan->tips[j]), fan->hub));
}

// Joins the tips into one row, the narrowest gap first: the greedy edge heuristic for a shortest path. Returns the
// number of pairs.
static size_t pair_neighbours(const Fan *fan, size_t pairs[WEB_MAX_TIPS][2])
{
    size_t far_end[WEB_MAX_TIPS], count = 0; // of the row that a tip is an end of; SIZE_MAX inside one
    for (size_t i = 0; i < fan->tip_count; i++)
        far_end[i] = i;
    double total = 0;
    for (; count < fan->tip_count; count++) {
        bool closes = count + 1 == fan->tip_count;
        double least = INFINITY;
        for (size_t i = 0; i < fan->tip_count; i++) {
            for (size_t j = 0; j < i; j++) {
                if (far_end[i] != SIZE_MAX && far_end[j] != SIZE_MAX && (far_end[i] == j) == closes &&
                    gap_between(fan, i, j) < least) {
                    least = gap_between(fan, i, j);
                    pairs[count][0] = i;
                    pairs[count][1] = j;
                }
            }
        }
        if (least == INFINITY || (closes && (count < 2 || least > WIDEST_LAST_GAP * total / (double)count)))
            break;
        total += least;
        size_t i = pairs[count][0], j = pairs[count][1], a = far_end[i], b = far_end[j];
        far_end[i] = far_end[j] = SIZE_MAX;
        far_end[a] = b;
        far_end[b] = a;
    }
    return count;
}

// To two digits. 0 when the limbs have no radii.
static double membrane_radius(const Fan *fan)
{
    double count = 0, sum = 0;
    for (size_t i = 0; i < fan->tree.count && scene_has_radii(fan->session->scene); i++) {
        SegmentStyle style = edit_session_style_at(fan->session, fan->tree.members[i]);
        double radius = style.has_radii ? style.radii[0] : edit_session_radius(fan->session, fan->tree.members[i]);
        count += radius > 0;
        sum += radius > 0 ? 1 / radius : 0;
    }
    double radius = count > 0 ? RADIUS_SHARE * count / sum : 0;
    if (!(radius > 1e-100))
        return 0;
    double per_unit = pow(10, 1 - floor(log10(radius)));
    return round(radius * per_unit) / per_unit;
}

static FillOutcome fill_fan(const Fan *fan)
{
    const Scene *scene = fan->session->scene;
    size_t pairs[WEB_MAX_TIPS][2] = {{0}}, count = pair_neighbours(fan, pairs);
    Outlines outlines = {0};
    FillOutcome outcome = FILL_DONE;
    for (size_t i = 0; i < count && outcome == FILL_DONE; i++) {
        Polygon outline = {.scene = scene};
        outcome = find_path(fan, fan->tips[pairs[i][0]], fan->tips[pairs[i][1]], &outline.nodes);
        if (outcome != FILL_DONE || vec3_length(polygon_plane_of(scene, outline.nodes.items, outline.nodes.count)) == 0)
            free(outline.nodes.items);
        else if (!outlines_add(&outlines, outline))
            history_out_of_memory(&fan->session->history);
    }
    if (outcome == FILL_DONE)
        outcome = outlines.count == 0
                      ? FILL_IN_LINE
                      : fill_outlines(fan->session, &outlines,
                                      (FillOptions){.is_membrane = true, .radius = membrane_radius(fan)});
    outlines_release(&outlines);
    return outcome;
}

FillOutcome web_selection(EditSession *session)
{
    const IndexSet *selected = &session->selection.nodes;
    Fan fan = {.session = session};
    Limb limb = {0};
    if (selected->count == 1 && !limb_find(&limb, session->scene, selected->members[0]))
        history_out_of_memory(&session->history);
    FillOutcome outcome = find_tips(&fan, selected->count == 1 ? &limb.nodes : selected);
    if (outcome == FILL_DONE)
        outcome = find_hub(&fan);
    if (outcome == FILL_DONE)
        outcome = fill_fan(&fan);
    limb_release(&limb);
    edit_session_release_set(session, &fan.tree);
    return session->history.failed ? FILL_DONE : outcome;
}
