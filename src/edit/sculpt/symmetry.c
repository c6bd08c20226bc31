#include "edit/sculpt/symmetry.h"

#include "base/allocate.h"
#include "edit/pose/attachments.h"

static const double NEAR_PLANE = 0.3; // as a fraction of a node's radius

typedef struct {
    EditSession *session;
    IndexSet chosen;
    IndexSet order;    // the chosen nodes, as they were paired
    uint32_t *twin_of; // by node, plus 1; 0 while it has none
} Pairing;

// The selection, last node first, or else all that is shown.
static void choose(EditSession *session, IndexSet *chosen)
{
    const IndexSet *selected = &session->selection.nodes;
    for (size_t i = selected->count; i-- > 0;)
        index_set_add(chosen, selected->members[i]);
    for (uint32_t node = 0; selected->count == 0 && node < session->scene->node_slots; node++)
        if (selection_can_take(session->scene, node))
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
    return !pairing->twin_of[other] && selection_can_take(session->scene, other) && !is_central(session, other) &&
           (edit_session_position(session, node).x < 0) != (edit_session_position(session, other).x < 0) &&
           edit_session_style_at(session, node).group == edit_session_style_at(session, other).group;
}

// Visits a node's neighbours by segments and sides, some of them twice:
//     for (Neighbour n = first_neighbour(scene, node); n.member != NO_INDEX; n = next_neighbour(scene, n, node))
typedef struct {
    Member member;
    int step; // round the member, from the node
    uint32_t node;
} Neighbour;

static Neighbour neighbour_in(const Scene *scene, Member member, int step, uint32_t node)
{
    if (member == NO_INDEX)
        return (Neighbour){.member = NO_INDEX};
    int corner = (member_corner(scene, member, node) + step) % member_size(member);
    return (Neighbour){member, step, member_nodes(scene, member)[corner]};
}

static Neighbour first_neighbour(const Scene *scene, uint32_t node)
{
    return neighbour_in(scene, member_first(scene, node), 1, node);
}

static Neighbour next_neighbour(const Scene *scene, Neighbour last, uint32_t node)
{
    return last.step + 1 < member_size(last.member)
               ? neighbour_in(scene, last.member, last.step + 1, node)
               : neighbour_in(scene, member_next(scene, last.member, node), 1, node);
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
    for (Neighbour n = first_neighbour(scene, hub); n.member != NO_INDEX; n = next_neighbour(scene, n, hub))
        if (n.node != node)
            consider(pairing, candidate.node, n.node, &rival);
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
    for (Neighbour n = first_neighbour(scene, node); n.member != NO_INDEX; n = next_neighbour(scene, n, node)) {
        uint32_t neighbour = n.node;
        uint32_t hub = is_central(session, neighbour) ? neighbour : pairing->twin_of[neighbour] - 1;
        if (hub == NO_INDEX)
            continue;
        if (best.node == NO_INDEX)
            best.distance = max_of(best.distance, vec3_distance(position, edit_session_position(session, neighbour)));
        for (Neighbour far = first_neighbour(scene, hub); far.member != NO_INDEX; far = next_neighbour(scene, far, hub))
            consider(pairing, node, far.node, &best);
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

static void match_style(EditSession *session, uint32_t node, NodeStyle model)
{
    NodeData data = session->scene->nodes[node].data;
    if (data.style.radius != model.radius)
        own_radius_protect_hidden(session, node);
    data.style = node_style_inherit(data.style, model, INHERIT_TWIN);
    data.style.radius = model.radius;
    if (history_keep_style(&session->history, node))
        scene_set_node(session->scene, node, data);
}

static void pair_node(Pairing *pairing, uint32_t node)
{
    EditSession *session = pairing->session;
    NodeData data = session->scene->nodes[node].data;
    uint32_t twin = is_central(session, node) ? node : find_counterpart(pairing, node);
    data.position = twin == node ? (Vec3){0, data.position.y, data.position.z} : mirror_point(data.position);
    if (twin == NO_INDEX) {
        data.style = node_style_derive(data.style, INHERIT_COPY);
        data.style.group = edit_session_style_at(session, node).group;
        twin = history_add_node(&session->history, data);
    } else {
        uint32_t image = twin == node ? edit_session_find_image(session, node) : NO_INDEX;
        if (image != NO_INDEX && image != node) // Both are about to be put on the plane.
            edit_session_note_twins(session, node, image);
        match_style(session, twin, data.style);
        drag_one_node(session, twin, data.position);
    }
    if (session->history.failed)
        return;
    pairing->twin_of[node] = twin + 1;
    pairing->twin_of[twin] = node + 1;
    index_set_add(&pairing->order, node);
}

// The pass in which a node is paired: 0 on the plane, 1 on the leading side, and 2 on the other.
static int pass_of(const EditSession *session, uint32_t node, bool left_leads)
{
    return is_central(session, node) ? 0 : (edit_session_position(session, node).x < 0) == left_leads ? 1 : 2;
}

static bool does_left_lead(const Pairing *pairing)
{
    long lead = 0;
    for (size_t i = 0; i < pairing->chosen.count && (lead == 0 || pairing->session->selection.nodes.count == 0); i++)
        lead += (int[]){0, 1, -1}[pass_of(pairing->session, pairing->chosen.members[i], true)];
    return lead > 0;
}

// Outward from the plane, so that each node can find its counterpart by way of the one before it.
static void pair_all(Pairing *pairing)
{
    EditSession *session = pairing->session;
    const Scene *scene = session->scene;
    bool left_leads = does_left_lead(pairing);
    for (int pass = 0; pass <= 2; pass++) {
        for (size_t seed = 0, i = 0; seed < pairing->chosen.count && !session->history.failed; seed++) {
            for (; pass > 0 && i < pairing->order.count; i++) {
                uint32_t node = pairing->order.members[i];
                for (Neighbour n = first_neighbour(scene, node); n.member != NO_INDEX;
                     n = next_neighbour(scene, n, node)) {
                    uint32_t next = n.node;
                    if (index_set_has(&pairing->chosen, next) && !pairing->twin_of[next] &&
                        pass_of(session, next, left_leads) == pass)
                        pair_node(pairing, next);
                }
            }
            uint32_t node = pairing->chosen.members[seed];
            if (!pairing->twin_of[node] && pass_of(session, node, left_leads) == pass)
                pair_node(pairing, node);
        }
    }
}

// A node that was not chosen has an image too, if it is central or has a counterpart.
static uint32_t image_of(const Pairing *pairing, uint32_t node)
{
    if (pairing->twin_of[node])
        return pairing->twin_of[node] - 1;
    return is_central(pairing->session, node) ? node : find_counterpart(pairing, node);
}

// Whether a face is half of a quad that spans the mirror. Such a quad is flat, and so symmetric however it is cut.
static bool is_half_of_central_quad(MemberData model, MemberData image)
{
    int shared = 0, fixed = 0;
    for (int i = 0; i < model.size; i++) {
        fixed += image.nodes[i] == model.nodes[i];
        for (int j = 0; j < model.size; j++)
            shared += image.nodes[i] == model.nodes[j];
    }
    return model.size == 3 && shared == 2 && fixed == 0;
}

static void mirror_member(const Pairing *pairing, Member member)
{
    EditSession *session = pairing->session;
    Scene *scene = session->scene;
    MemberData model = member_data(scene, member), image = model;
    if (!member_is_shown(scene, member))
        return;
    for (int i = 0; i < model.size; i++)
        image.nodes[i] = image_of(pairing, model.nodes[i]);
    Member twin = member_find(scene, image);
    if (twin == NO_INDEX && !is_half_of_central_quad(model, image))
        member_add(&session->history, image);
    if (twin == NO_INDEX || twin == member || !member_is_shown(scene, twin) ||
        !member_keep_style(&session->history, twin))
        return;
    for (int i = 0; i < model.size; i++)
        image.style.radii[member_corner(scene, twin, image.nodes[i])] = model.style.radii[i];
    member_set_style(scene, twin, image.style);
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
        for (Neighbour n = first_neighbour(scene, node); n.member != NO_INDEX; n = next_neighbour(scene, n, node))
            if (pairing.twin_of[node] != node + 1 || index_set_has(&pairing.order, n.node))
                mirror_member(&pairing, n.member);
    }
    index_set_release(&pairing.chosen);
    index_set_release(&pairing.order);
    free(pairing.twin_of);
}

static bool flip_selection(EditSession *session)
{
    DragSet drag_set = {.turns = true, .turn = {{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    bool mirror = session->mirror;
    session->mirror = false;
    drag_set_take_selection(&drag_set, session, selection_last_node(&session->selection));
    if (attachments_follow_selection(session))
        attachments_take(&drag_set, session, NO_INDEX);
    session->mirror = mirror;
    for (size_t i = 0; i < drag_set.count; i++)
        drag_set_place(&drag_set, session, i, mirror_point(drag_set.held[i].start));
    bool flipped_all = !drag_set_is_locked(&drag_set);
    drag_set_release(&drag_set);
    return flipped_all;
}

bool symmetry_flip(EditSession *session)
{
    if (session->selection.nodes.count > 0)
        return flip_selection(session);
    Scene *scene = session->scene;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && history_keep_position(&session->history, node))
            scene_move_node(scene, node, mirror_point(edit_session_position(session, node)));
    return true;
}
