#include "edit/animation/pose_fit.h"

#include "base/allocate.h"
#include "edit/animation/pose_flip.h"

static const double RIGID = 1e-9;     // the share by which a length may change and count as kept
static const double COLLINEAR = 1e-3; // the sine of an angle too small to show a twist

typedef struct {
    NodeFrame before;
    Vec3 target;
    uint32_t witness; // a node of its limb that moved as one with its bone, off that line; or NO_INDEX
    uint32_t first_child, next_sibling; // by rig_leader
    Quat children_change;               // how the last of its children that turned did so, if has_children_change
    bool has_children_change, changed;
    bool is_chosen; // for a root: its piece has a chosen node
} NodeFit;

typedef struct {
    Rig *rig;
    NodeFit *nodes;
} Fit;

static Vec3 offset_before(const Fit *fit, uint32_t from, uint32_t to)
{
    return vec3_sub(fit->nodes[to].before.position, fit->nodes[from].before.position);
}

static Vec3 offset_now(const Fit *fit, uint32_t from, uint32_t to)
{
    return vec3_sub(fit->nodes[to].target, fit->nodes[from].target);
}

static double tolerance(const Fit *fit, uint32_t from, uint32_t to)
{
    return RIGID * vec3_length(offset_before(fit, from, to)) + 1e-14 * vec3_length(fit->nodes[to].target);
}

static bool keeps_distance(const Fit *fit, uint32_t a, uint32_t b)
{
    return fabs(vec3_length(offset_before(fit, a, b)) - vec3_length(offset_now(fit, a, b))) <= tolerance(fit, a, b);
}

// Whether a rotation does to the line between two nodes what the gesture did.
static bool explains(const Fit *fit, Quat change, uint32_t from, uint32_t to)
{
    return vec3_distance(quat_apply(change, offset_before(fit, from, to)), offset_now(fit, from, to)) <=
           tolerance(fit, from, to);
}

static bool shows_twist(const Fit *fit, uint32_t parent, uint32_t node, uint32_t other)
{
    return other != NO_INDEX && keeps_distance(fit, parent, other) && keeps_distance(fit, node, other) &&
           sin(vec3_angle(offset_before(fit, parent, node), offset_before(fit, parent, other))) > COLLINEAR;
}

static void find_witnesses(Fit *fit)
{
    const Rig *rig = fit->rig;
    for (uint32_t i = rig->node_count; i-- > 0;) {
        uint32_t child = rig->order[i], node = rig_leader(rig, child);
        if (node == NO_INDEX)
            continue;
        NodeFit *held = &fit->nodes[node];
        fit->nodes[child].next_sibling = held->first_child;
        held->first_child = child;
        uint32_t parent = rig->parents[node], further = fit->nodes[child].witness;
        if (parent != NO_INDEX && shows_twist(fit, parent, node, child))
            held->witness = child;
        else if (parent != NO_INDEX && held->witness == NO_INDEX && shows_twist(fit, parent, node, further))
            held->witness = further;
    }
}

static Quat change_by_witness(const Fit *fit, uint32_t parent, uint32_t node, uint32_t witness)
{
    return quat_between_pairs(offset_before(fit, parent, node), offset_before(fit, parent, witness),
                              offset_now(fit, parent, node), offset_now(fit, parent, witness));
}

static bool explains_children(const Fit *fit, Quat change, uint32_t node)
{
    for (uint32_t child = fit->nodes[node].first_child; child != NO_INDEX; child = fit->nodes[child].next_sibling)
        if (!explains(fit, change, node, child))
            return false;
    return true;
}

// For a bone that has stayed in line. It twists if all that it leads has turned about it as one, as a head does with
// its ears and eyes. A lone child takes the turn itself.
static Quat twist_of_bone(const Fit *fit, uint32_t node, Quat inherited)
{
    const NodeFit *held = &fit->nodes[node];
    if (held->witness == NO_INDEX || fit->nodes[held->first_child].next_sibling == NO_INDEX)
        return inherited;
    Quat twist = change_by_witness(fit, fit->rig->parents[node], node, held->witness);
    return !explains(fit, inherited, node, held->witness) && explains_children(fit, twist, node) ? twist : inherited;
}

// `inherited` is the rotation that the node gets with its move as it is.
static Quat change_of_bone(Fit *fit, uint32_t node, Quat inherited)
{
    uint32_t parent = fit->rig->parents[node], witness = fit->nodes[node].witness;
    NodeFit *above = &fit->nodes[parent];
    if (!keeps_distance(fit, parent, node))
        return inherited;
    if (explains(fit, inherited, parent, node))
        return twist_of_bone(fit, node, inherited);
    if (witness != NO_INDEX)
        above->children_change = change_by_witness(fit, parent, node, witness);
    else if (explains(fit, QUAT_IDENTITY, parent, node))
        return QUAT_IDENTITY;
    else if (!above->has_children_change || !explains(fit, above->children_change, parent, node))
        above->children_change = quat_after(
            quat_between(quat_apply(inherited, offset_before(fit, parent, node)), offset_now(fit, parent, node)),
            inherited);
    above->has_children_change = true;
    return above->children_change;
}

// A root turns only if all that it leads has turned as one.
static Quat change_of_root(const Fit *fit, uint32_t root, Quat inherited)
{
    uint32_t first = fit->nodes[root].first_child;
    if (explains_children(fit, inherited, root))
        return inherited;
    uint32_t witness = fit->nodes[first].witness;
    for (uint32_t other = fit->nodes[first].next_sibling; other != NO_INDEX; other = fit->nodes[other].next_sibling)
        witness = shows_twist(fit, root, first, other) ? other : witness;
    Quat change = witness != NO_INDEX ? change_by_witness(fit, root, first, witness)
                                      : quat_between(offset_before(fit, root, first), offset_now(fit, root, first));
    return explains_children(fit, change, root) ? change : inherited;
}

static bool is_displaced(const Fit *fit, uint32_t node)
{
    return !vec3_equal(fit->nodes[node].target, fit->nodes[node].before.position);
}

static NodeFit *root_of(const Fit *fit, uint32_t node)
{
    const Rig *rig = fit->rig;
    return &fit->nodes[rig->order[rig->pieces[rig->piece_of[node]].first]];
}

// A piece that was only taken along is left to the rig, and so is one on a face that stretches, which no gesture can
// follow.
static bool only_rides(const Fit *fit, uint32_t node)
{
    const Anchor *carrier = &fit->rig->pieces[fit->rig->piece_of[node]].carrier;
    if (carrier->count > 0 && !root_of(fit, node)->is_chosen)
        return true;
    return carrier->count == 3 && (is_displaced(fit, carrier->nodes[0]) || is_displaced(fit, carrier->nodes[1]) ||
                                   is_displaced(fit, carrier->nodes[2]));
}

static void fit_node(Fit *fit, uint32_t node)
{
    Rig *rig = fit->rig;
    NodeFit *held = &fit->nodes[node];
    NodeFrame unchanged = rig->frames[node] = rig_frame_from_move(rig, node);
    if (only_rides(fit, node)) {
        held->target = unchanged.position;
        return;
    }
    bool is_root = rig->parents[node] == NO_INDEX;
    if (!is_root && vec3_equal(unchanged.position, held->target) &&
        (held->witness == NO_INDEX || !is_displaced(fit, held->witness)))
        return;
    Quat inherited = quat_after(unchanged.turn, quat_inverse(held->before.turn));
    Quat change = is_root ? change_of_root(fit, node, inherited) : change_of_bone(fit, node, inherited);
    rig->frames[node] = (NodeFrame){quat_normalize(quat_after(change, held->before.turn)), held->target};
    LocalMove move = rig_move_from_frames(rig, node), *old = &rig->moves[node];
    bool turns = quat_angle(quat_after(quat_inverse(old->turn), move.turn)) > RIGID;
    bool shifts = vec3_distance(old->shift, move.shift) > RIGID * rig_size_at(rig, node);
    *old = (LocalMove){turns ? move.turn : old->turn, shifts ? move.shift : old->shift};
    held->changed = turns || shifts;
}

bool pose_fit(Rig *rig, FitRequest request)
{
    Fit fit = {rig, allocate_zeroed(rig->node_slots, sizeof(NodeFit))};
    if (!fit.nodes)
        return false;
    for (uint32_t node = 0; node < rig->node_slots; node++) {
        bool counts = !request.moved || index_set_has(request.moved, node);
        fit.nodes[node] =
            (NodeFit){rig->frames[node], counts ? request.posed->nodes[node].data.position : rig->frames[node].position,
                      .witness = NO_INDEX, .first_child = NO_INDEX, .next_sibling = NO_INDEX};
    }
    for (size_t i = 0; i < request.chosen->count; i++)
        root_of(&fit, request.chosen->members[i])->is_chosen |=
            !request.moved || index_set_has(request.moved, request.chosen->members[i]);
    find_witnesses(&fit);
    for (uint32_t i = 0; i < rig->node_count; i++)
        fit_node(&fit, rig->order[i]);
    for (uint32_t i = 0; request.twins && i < rig->node_count; i++) {
        uint32_t node = rig->order[i], twin = request.twins[node];
        if (fit.nodes[node].changed && twin != NO_INDEX && !fit.nodes[twin].changed && !is_displaced(&fit, twin) &&
            twins_hang_alike(rig, request.twins, node))
            rig->moves[twin] = local_move_mirrored(rig->moves[node]);
    }
    rig_apply_moves(rig);
    free(fit.nodes);
    return true;
}
