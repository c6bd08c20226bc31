#include "edit/sculpt/symmetry.h"

#include "base/allocate.h"
#include "edit/session/drag_set.h"
#include "edit/topology/own_radius.h"

static const double NEAR_PLANE = 0.3; // as a share of a node's radius

typedef struct {
    EditSession *session;
    IndexSet chosen;
    IndexSet order;    // the chosen nodes, as they were paired
    uint32_t *twin_of; // by node, plus 1; 0 while it has none
} Pairing;

static void choose(EditSession *session, IndexSet *chosen)
{
    const Scene *scene = session->scene;
    const IndexSet *selected = &session->selection.nodes;
    for (size_t i = selected->count; i-- > 0;)
        index_set_add(chosen, selected->members[i]);
    for (uint32_t node = 0; selected->count == 0 && node < scene->node_slots; node++)
        if (scene->nodes[node].alive && !scene_is_folded(scene, node))
            index_set_add(chosen, node);
    if (chosen->failed)
        history_out_of_memory(&session->history);
}

static bool is_central(const EditSession *session, uint32_t node)
{
    double x = fabs(edit_session_position(session, node).x), radius = own_radius_at(session, node);
    return x <= NEAR_PLANE * radius;
}

static bool is_free_opposite(const Pairing *pairing, uint32_t node, uint32_t other)
{
    const EditSession *session = pairing->session;
    return !pairing->twin_of[other] && !scene_is_folded(session->scene, other) && !is_central(session, other) &&
           (edit_session_position(session, node).x < 0) != (edit_session_position(session, other).x < 0) &&
           edit_session_style_at(session, node).group == edit_session_style_at(session, other).group;
}

typedef struct {
    uint32_t node;
    double distance;
} Candidate;

static void consider(const Pairing *pairing, uint32_t node, uint32_t other, Candidate *best)
{
    const EditSession *session = pairing->session;
    double distance =
        vec3_distance(mirror_point(edit_session_position(session, node)), edit_session_position(session, other));
    if (distance <= best->distance && is_free_opposite(pairing, node, other))
        *best = (Candidate){other, distance};
}

// Whether another of a hub's neighbours is still free, and nearer to a candidate's image.
static bool has_rival(const Pairing *pairing, uint32_t hub, uint32_t node, Candidate candidate)
{
    const Scene *scene = pairing->session->scene;
    Candidate rival = {NO_INDEX, candidate.distance};
    for (uint32_t s = scene->nodes[hub].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, hub))
        if (scene_other_end(scene, s, hub) != node)
            consider(pairing, candidate.node, scene_other_end(scene, s, hub), &rival);
    return rival.distance < candidate.distance;
}

// A node's counterpart hangs from the twin of one of its neighbours, and is within that segment's length of its image.
// With no such twin, it is whatever lies within a radius of the image.
static uint32_t find_counterpart(const Pairing *pairing, uint32_t node)
{
    const EditSession *session = pairing->session;
    const Scene *scene = session->scene;
    Vec3 position = edit_session_position(session, node);
    Candidate best = {NO_INDEX, own_radius_at(session, node)};
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t neighbour = scene_other_end(scene, s, node);
        uint32_t hub = is_central(session, neighbour) ? neighbour : pairing->twin_of[neighbour] - 1;
        if (hub == NO_INDEX)
            continue;
        if (best.node == NO_INDEX)
            best.distance = max_of(best.distance, vec3_distance(position, edit_session_position(session, neighbour)));
        for (uint32_t t = scene->nodes[hub].first_segment; t != NO_INDEX; t = scene_next_segment(scene, t, hub))
            consider(pairing, node, scene_other_end(scene, t, hub), &best);
        if (best.node != NO_INDEX && has_rival(pairing, neighbour, node, best))
            best.node = NO_INDEX;
    }
    if (best.node != NO_INDEX)
        return best.node;
    best.distance = own_radius_at(session, node);
    TreeWalk walk;
    tree_walk_start(&walk, &session->shape->tree, box_of_sphere(mirror_point(position), best.distance));
    for (uint32_t part; tree_walk_next(&walk, &part);)
        for (int end = 0; end < 2 && session->shape->parts[part].alive; end++)
            consider(pairing, node, session->shape->parts[part].nodes[end], &best);
    return best.node;
}

static void place_with_sides(EditSession *session, uint32_t node, Vec3 position)
{
    Scene *scene = session->scene;
    Vec3 shift = vec3_sub(position, edit_session_position(session, node));
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t side = scene_other_end(scene, s, node);
        if (scene_is_folded(scene, side) && history_keep_position(&session->history, side))
            scene_move_node(scene, side, scene_within_limits(vec3_add(edit_session_position(session, side), shift)));
    }
    if (history_keep_position(&session->history, node))
        scene_move_node(scene, node, position);
}

static void pair_node(Pairing *pairing, uint32_t node)
{
    EditSession *session = pairing->session;
    NodeData data = session->scene->nodes[node].data;
    uint32_t twin = is_central(session, node) ? node : find_counterpart(pairing, node);
    data.position = twin == node ? (Vec3){0, data.position.y, data.position.z} : mirror_point(data.position);
    if (twin == NO_INDEX) {
        data.style.group = edit_session_style_at(session, node).group;
        data.style.is_root = data.style.soma_side = false;
        twin = history_add_node(&session->history, data);
    } else if (history_keep_style(&session->history, twin)) {
        NodeData other = session->scene->nodes[twin].data;
        other.style.radius = data.style.radius;
        other.style.color = data.style.color;
        other.style.has_color = data.style.has_color;
        other.style.pinned = data.style.pinned;
        scene_set_node(session->scene, twin, other);
        place_with_sides(session, twin, data.position);
    }
    if (session->history.failed)
        return;
    pairing->twin_of[node] = twin + 1;
    pairing->twin_of[twin] = node + 1;
    index_set_add(&pairing->order, node);
}

// 0 on the plane, 1 on the side that leads, and 2 on the other.
static int turn_of(const EditSession *session, uint32_t node, bool left_leads)
{
    return is_central(session, node) ? 0 : (edit_session_position(session, node).x < 0) == left_leads ? 1 : 2;
}

static bool does_left_lead(const Pairing *pairing)
{
    long lead = 0;
    for (size_t i = 0; i < pairing->chosen.count && (lead == 0 || pairing->session->selection.nodes.count == 0); i++)
        lead += (int[]){0, 1, -1}[turn_of(pairing->session, pairing->chosen.members[i], true)];
    return lead > 0;
}

// Outward from the plane, so that each node can find its counterpart by way of the one before it.
static void pair_all(Pairing *pairing)
{
    EditSession *session = pairing->session;
    const Scene *scene = session->scene;
    bool left_leads = does_left_lead(pairing);
    for (int turn = 0; turn <= 2; turn++) {
        for (size_t seed = 0, i = 0; seed < pairing->chosen.count && !session->history.failed; seed++) {
            for (; turn > 0 && i < pairing->order.count; i++) {
                uint32_t node = pairing->order.members[i];
                for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX;
                     s = scene_next_segment(scene, s, node)) {
                    uint32_t next = scene_other_end(scene, s, node);
                    if (index_set_has(&pairing->chosen, next) && !pairing->twin_of[next] &&
                        turn_of(session, next, left_leads) == turn)
                        pair_node(pairing, next);
                }
            }
            uint32_t node = pairing->chosen.members[seed];
            if (!pairing->twin_of[node] && turn_of(session, node, left_leads) == turn)
                pair_node(pairing, node);
        }
    }
}

// A neighbour that was not chosen still holds both images if it is central, or has a counterpart.
static uint32_t image_of(const Pairing *pairing, uint32_t node)
{
    if (pairing->twin_of[node])
        return pairing->twin_of[node] - 1;
    if (scene_is_folded(pairing->session->scene, node))
        return NO_INDEX;
    return is_central(pairing->session, node) ? node : find_counterpart(pairing, node);
}

static void mirror_segment(const Pairing *pairing, uint32_t segment)
{
    EditSession *session = pairing->session;
    Scene *scene = session->scene;
    Segment model = scene->segments[segment];
    uint32_t a = image_of(pairing, model.nodes[0]), b = image_of(pairing, model.nodes[1]);
    if (a == NO_INDEX || b == NO_INDEX || a == b)
        return;
    uint32_t twin = scene_find_segment(scene, a, b);
    if (twin == NO_INDEX) {
        history_add_segment(&session->history, a, b, model.keys, model.style);
    } else if (twin != segment && history_keep_segment_style(&session->history, twin)) {
        int first = scene->segments[twin].nodes[0] != a;
        scene_set_segment_style(scene, twin,
                                (SegmentStyle){{model.style.radii[first], model.style.radii[!first]},
                                               model.style.group,
                                               model.style.has_radii});
    }
}

void symmetry_complete(EditSession *session)
{
    const Scene *scene = session->scene;
    Pairing pairing = {session, .twin_of = allocate_zeroed(2 * (size_t)scene->node_slots, sizeof(uint32_t))};
    choose(session, &pairing.chosen);
    if (pairing.twin_of)
        pair_all(&pairing);
    if (!pairing.twin_of || pairing.order.failed)
        history_out_of_memory(&session->history);
    for (size_t i = 0; pairing.twin_of && i < pairing.order.count && !session->history.failed; i++) {
        uint32_t node = pairing.order.members[i];
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
            uint32_t other = scene_other_end(scene, s, node);
            if (pairing.twin_of[node] != node + 1 || index_set_has(&pairing.order, other))
                mirror_segment(&pairing, s);
        }
    }
    index_set_release(&pairing.chosen);
    index_set_release(&pairing.order);
    free(pairing.twin_of);
}

void symmetry_flip(EditSession *session)
{
    IndexSet chosen = {0};
    choose(session, &chosen);
    for (size_t i = 0; i < chosen.count; i++)
        place_with_sides(session, chosen.members[i], mirror_point(edit_session_position(session, chosen.members[i])));
    index_set_release(&chosen);
}
