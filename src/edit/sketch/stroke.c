#include "edit/sketch/stroke.h"

#include "base/allocate.h"
#include "edit/groups/group_edit.h"
#include "edit/sketch/paint_pieces.h"
#include "edit/sketch/polyline.h"
#include "edit/topology/reroot.h"
#include "geom/capsule.h"

static const double FAT = 2;            // in the stroke's radii: a node that would make a cone of its first segment
static const double SOCKET_DEPTH = 0.8; // as a share of the furthest that a sphere can be buried from a node's centre

static void choose_paint_group(EditSession *session, const StrokeSettings *settings)
{
    SceneGroup group = session->scene->groups[session->group];
    bool is_empty = group_edit_is_empty(session->scene, session->group);
    if (group.has_color && group.color == settings->color && !(is_empty && settings->finish_is_open))
        return;
    group.has_color = true;
    group.color = settings->color;
    if (!is_empty || settings->finish_is_open)
        group.finish = settings->finish;
    if (is_empty) {
        group_edit_set(session, session->group, group);
        return;
    }
    group.keys = 0;
    group_edit_add(session, "paint", group);
}

static void prepare(Stroke *stroke, EditSession *session)
{
    StrokeSettings *settings = &stroke->settings;
    if (settings->style.radius > 0)
        edit_session_adopt_default_radius(session);
    if (settings->paints)
        choose_paint_group(session, settings);
    settings->style.group = settings->from != NO_INDEX ? edit_session_style_at(session, settings->from).group
                                                       : edit_session_group_for_new(session);
}

void stroke_begin(Stroke *stroke, EditSession *session, StrokeSettings settings)
{
    *stroke = (Stroke){settings, .first_group = session->group,
                       .from_twin = settings.from != NO_INDEX ? edit_session_twin(session, settings.from) : NO_INDEX};
    if (settings.from != NO_INDEX) {
        SegmentStyle at = edit_session_style_at(session, settings.from);
        stroke->from_radius = at.has_radii ? at.radii[0] : edit_session_radius(session, settings.from);
    }
    prepare(stroke, session);
}

static uint32_t add_node(Stroke *stroke, EditSession *session, Vec3 point, NodeStyle style)
{
    uint32_t node = history_add_node(&session->history, (NodeData){.position = point, .style = style});
    if (node != NO_INDEX)
        index_set_add(&stroke->nodes, node);
    return node;
}

// A node that is drawn only with own radii passes those on.
static void join(const Stroke *stroke, EditSession *session, uint32_t parent, uint32_t child)
{
    MemberData segment = {2, {parent, child}, .style.group = stroke->settings.style.group};
    if (session->history.failed || !member_is_valid(segment))
        return;
    double radii[2];
    for (int end = 0; end < 2; end++) {
        uint32_t node = segment.nodes[end];
        SegmentStyle at = edit_session_style_at(session, node);
        bool is_own = at.has_radii && !index_set_has(&stroke->nodes, node);
        radii[end] = is_own ? at.radii[0] : session->scene->nodes[node].data.style.radius;
        segment.style.has_radii |= is_own;
    }
    for (int end = 0; end < 2 && segment.style.has_radii; end++)
        segment.style.radii[end] = radii[end];
    member_add(&session->history, segment);
}

static void advance(Stroke *stroke, EditSession *session, uint32_t node, uint32_t twin)
{
    join(stroke, session, stroke->tip[0], node);
    join(stroke, session, stroke->tip[1], twin);
    stroke->tip[0] = node;
    stroke->tip[1] = twin;
}

static uint32_t add_twin(Stroke *stroke, EditSession *session, uint32_t node)
{
    if (!session->mirror || node == NO_INDEX)
        return NO_INDEX;
    NodeData data = session->scene->nodes[node].data;
    data.style = node_style_derive(data.style, INHERIT_COPY);
    data.style.group = stroke->settings.style.group;
    return data.position.x == 0 ? node : add_node(stroke, session, mirror_point(data.position), data.style);
}

// Where the node for a point goes.
static Vec3 place_of(const Stroke *stroke, size_t point)
{
    Vec3 p = stroke->points[point];
    if (fabs(p.x) < stroke->settings.mirror_reach && (point > 0 || stroke->settings.from == NO_INDEX))
        p.x = 0;
    return p;
}

static Dab dab_of(const Stroke *stroke, size_t point, bool starts_chain)
{
    double radius = hypot(stroke->settings.style.radius, stroke->depths[point]);
    return (Dab){place_of(stroke, point), min_of(radius, SCENE_MAX_VALUE), starts_chain};
}

static void lay_dab(Stroke *stroke, EditSession *session, Dab dab, bool is_from)
{
    NodeStyle style = stroke->settings.style;
    style.radius = dab.radius;
    uint32_t node = is_from ? stroke->settings.from : add_node(stroke, session, dab.center, style);
    uint32_t twin = is_from && stroke->from_twin != NO_INDEX ? stroke->from_twin : add_twin(stroke, session, node);
    if (dab.starts_piece) {
        stroke->tip[0] = stroke->tip[1] = NO_INDEX;
        stroke->head[0] = node;
        stroke->head[1] = twin;
    }
    advance(stroke, session, node, twin);
}

static void lay_point(Stroke *stroke, EditSession *session, size_t point, bool starts_chain)
{
    lay_dab(stroke, session, dab_of(stroke, point, starts_chain), point == 0 && stroke->settings.from != NO_INDEX);
}

static void lay_pieces(Stroke *stroke, EditSession *session, const Dabs *chain)
{
    Dabs pieces =
        chain->failed ? (Dabs){.failed = true} : paint_pieces(session->shape, chain, stroke->settings.tolerance);
    if (pieces.failed)
        history_out_of_memory(&session->history);
    for (size_t i = 0; i < pieces.count && !session->history.failed; i++)
        lay_dab(stroke, session, pieces.items[i], false);
    free(pieces.items);
}

// A thin stroke from a fat node has a node inside that, a socket, so that all that shows is as thick as the pen.
static bool is_past_socket(const Stroke *stroke, size_t point)
{
    double radius = stroke->settings.style.radius;
    return stroke->from_radius > FAT * radius &&
           vec3_distance(stroke->points[0], stroke->points[point]) >= SOCKET_DEPTH * (stroke->from_radius - radius);
}

// The socket's point, or 0 if the stroke needs none or hardly leaves the node.
static size_t find_socket(const Stroke *stroke, size_t end)
{
    size_t socket = 0, outside = 0;
    while (socket < end && !is_past_socket(stroke, socket))
        socket++;
    while (outside < end && vec3_distance(stroke->points[0], stroke->points[outside]) <
                                stroke->from_radius + 2 * stroke->settings.style.radius)
        outside++;
    return socket < outside && outside < end ? socket : 0;
}

// The preview moves its tip for as long as one segment will do: the opening window method.
void stroke_extend(Stroke *stroke, EditSession *session, Vec3 point, double depth, bool lifted)
{
    uint32_t last = (uint32_t)stroke->count;
    lifted |= last == 0;
    if (!ARRAY_RESERVE(stroke->points, stroke->capacity, last + 1) ||
        !ARRAY_RESERVE(stroke->depths, stroke->depth_capacity, last + 1) ||
        (lifted && !u32_list_append(&stroke->starts, &last, 1)))
        history_out_of_memory(&session->history);
    if (session->history.failed)
        return;
    stroke->depths[last] = depth;
    stroke->points[stroke->count++] = scene_within_limits(point);
    point = place_of(stroke, last);
    Polyline line = {stroke->points, stroke->count, stroke->settings.tolerance};
    bool tip_can_move = !lifted && stroke->tip[0] != stroke->head[0] &&
                        !(stroke->anchor == 0 && is_past_socket(stroke, last - 1)) &&
                        (!session->mirror || (point.x == 0) == (stroke->tip[0] == stroke->tip[1]));
    if (tip_can_move && polyline_fits(line, stroke->anchor, last)) {
        scene_move_node(session->scene, stroke->tip[0], point);
        if (stroke->tip[1] != NO_INDEX)
            scene_move_node(session->scene, stroke->tip[1], mirror_point(point));
        return;
    }
    stroke->anchor = lifted ? last : last - 1;
    lay_point(stroke, session, last, lifted);
}

void stroke_set_radius(Stroke *stroke, EditSession *session, double radius, double tolerance)
{
    stroke->settings.style.radius = radius;
    stroke->settings.tolerance = tolerance;
    for (size_t i = 0; i < stroke->nodes.count; i++) {
        NodeData data = session->scene->nodes[stroke->nodes.members[i]].data;
        data.style.radius = radius;
        scene_set_node(session->scene, stroke->nodes.members[i], data);
    }
}

void stroke_withdraw(Stroke *stroke, EditSession *session)
{
    if (session->history.failed) // The commit reports it.
        return;
    history_cancel(&session->history);
    session->group = stroke->first_group;
    index_set_clear(&stroke->nodes);
    if (!shape_update(session->shape, session->scene, NULL))
        history_out_of_memory(&session->history);
}

static void select_tip(const Stroke *stroke, EditSession *session)
{
    if (!stroke->settings.paints && !session->history.failed)
        selection_add_node(&session->selection, session->scene, stroke->tip[0]);
}

// Whether a node was only for a wobble across the mirror, which putting it and its neighbours there has taken out.
static bool is_wobble(const Stroke *stroke, size_t before, size_t point, size_t after)
{
    Vec3 a = place_of(stroke, before), p = place_of(stroke, point), b = place_of(stroke, after);
    return stroke->settings.mirror_reach > 0 && a.x == 0 && p.x == 0 && b.x == 0 &&
           distanceToSegment(p, a, b) <= stroke->settings.tolerance;
}

// Lays down the points from `first` up to `end`. Unless `joined` is NULL, the last one is at those nodes.
static void lay_chain(Stroke *stroke, EditSession *session, size_t first, size_t end, const uint32_t *joined)
{
    U32List kept = {0};
    Dabs paint = {0};
    size_t socket = first == 0 ? find_socket(stroke, end) : 0;
    if (socket > 0) {
        lay_point(stroke, session, 0, true);
        select_tip(stroke, session);
        first = socket;
    }
    if (!polyline_simplify((Polyline){stroke->points + first, end - first, stroke->settings.tolerance}, &kept))
        history_out_of_memory(&session->history);
    for (size_t i = 0, laid = first; i + (joined != NULL) < kept.count && !session->history.failed; i++) {
        if (i > 0 && i + 1 < kept.count && is_wobble(stroke, laid, first + kept.items[i], first + kept.items[i + 1]))
            continue;
        laid = first + kept.items[i];
        if (stroke->settings.paints && !joined)
            dabs_append(&paint, dab_of(stroke, laid, false));
        else
            lay_point(stroke, session, laid, i == 0 && socket == 0);
        select_tip(stroke, session);
    }
    if (paint.count > 0 || paint.failed)
        lay_pieces(stroke, session, &paint);
    free(paint.items);
    free(kept.items);
    if (!joined || session->history.failed)
        return;
    for (int side = 0; side < 2; side++) { // A tracing must still hang from its soma.
        uint32_t tip = stroke->tip[side], other = joined[side];
        if (!member_is_valid((MemberData){2, .nodes = {tip, other}}) ||
            scene_find_segment(session->scene, tip, other) != NO_INDEX)
            continue;
        uint32_t parent = reroot_prepare_join(&session->history, tip, other);
        join(stroke, session, parent, parent == tip ? other : tip);
    }
    stroke->tip[0] = joined[0];
    select_tip(stroke, session);
}

void stroke_finish(Stroke *stroke, EditSession *session, StrokeEnd end)
{
    if (session->history.failed || stroke->count == 0)
        return;
    uint32_t target[2] = {end.to, end.to != NO_INDEX ? edit_session_twin(session, end.to) : NO_INDEX};
    const uint32_t *joined = end.closes ? stroke->head : end.to != NO_INDEX ? target : NULL;
    const U32List *starts = &stroke->starts;
    if (starts->count > 1 || stroke->count < 2)
        joined = NULL;
    if (joined)
        stroke->points[stroke->count - 1] = end.closes ? stroke->points[0] : edit_session_position(session, end.to);
    prepare(stroke, session);
    selection_clear(&session->selection);
    for (size_t i = 0; i < starts->count; i++)
        lay_chain(stroke, session, starts->items[i], i + 1 < starts->count ? starts->items[i + 1] : stroke->count,
                  joined);
    if (stroke->nodes.failed)
        history_out_of_memory(&session->history);
}

void stroke_release(Stroke *stroke)
{
    free(stroke->points);
    free(stroke->depths);
    free(stroke->starts.items);
    index_set_release(&stroke->nodes);
    *stroke = (Stroke){0};
}
