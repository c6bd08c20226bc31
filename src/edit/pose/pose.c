#include "edit/pose/pose.h"

#include "base/allocate.h"
#include "edit/pose/attachments.h"
#include "edit/pose/head.h"
#include "edit/pose/limb.h"
#include "edit/session/hidden.h"
#include "edit/topology/reroot.h"
#include "scene/graph/roots.h"

static const uint64_t SCATTERING_PRIME = 2654435761;

static Limb limb_of(EditSession *session, Bones *bones, uint32_t node)
{
    Limb limb;
    if (!limb_find_in(&limb, bones, node))
        history_out_of_memory(&session->history);
    return limb;
}

void pose_select_limbs(EditSession *session)
{
    Selection *selection = &session->selection;
    IndexSet covered = {0};
    Bones bones = {.scene = session->scene};
    uint32_t last = selection_last_node(selection);
    for (size_t i = 0; i < selection->nodes.count && !session->history.failed; i++) {
        // Visit them in a scattered order: a path picked from its tip would take quadratic time.
        uint32_t node = selection->nodes.members[i * SCATTERING_PRIME % selection->nodes.count];
        if (index_set_has(&covered, node))
            continue;
        Limb limb = limb_of(session, &bones, node);
        for (size_t j = 0; j < limb.nodes.count; j++)
            index_set_add(&covered, limb.nodes.members[j]);
        limb_release(&limb);
    }
    if (selection->segments.count == 1) // A clicked segment stands for its inner end.
        last = scene_other_end(session->scene, selection->segments.members[0],
                               pose_outer_end(session->scene, selection->segments.members[0]));
    selection_clear(selection);
    for (size_t i = 0; i < covered.count; i++)
        if (covered.members[i] != last)
            selection_add_node(selection, session->scene, covered.members[i]);
    selection_add_node(selection, session->scene, last);
    index_set_release(&covered);
    bones_release(&bones);
}

// False when nothing joins the held nodes to others.
static bool find_joint(const DragSet *drag_set, const EditSession *session, bool segments_only, uint32_t *joint)
{
    const Scene *scene = session->scene;
    uint32_t inner = NO_INDEX, outer = NO_INDEX;
    bool one_inner = true, one_outer = true;
    for (const Held *held = drag_set->held; held < drag_set->held + drag_set->count; held++) {
        uint32_t node = held->node;
        for (Member m = member_first(scene, node); m != NO_INDEX; m = member_next(scene, m, node)) {
            if (segments_only && member_is_face(m))
                break;
            for (int end = 0; end < member_size(m); end++) {
                uint32_t other = member_nodes(scene, m)[end];
                if (index_set_has(&drag_set->moving, other) || !member_is_shown(scene, m))
                    continue;
                one_inner &= inner == NO_INDEX || inner == node;
                one_outer &= outer == NO_INDEX || outer == other;
                inner = node;
                outer = other;
            }
        }
    }
    if (inner == NO_INDEX)
        return false;
    bool is_chosen = inner == drag_set->held[0].node || selection_pick_count(&session->selection) > 0;
    *joint = one_inner && drag_set->count > 1 && (is_chosen || !one_outer) ? inner : one_outer ? outer : NO_INDEX;
    return true;
}

// A membrane stretches, so faces count only where no segment holds the nodes.
uint32_t pose_joint_of(const DragSet *drag_set, const EditSession *session)
{
    uint32_t joint = NO_INDEX;
    if (!find_joint(drag_set, session, true, &joint))
        find_joint(drag_set, session, false, &joint);
    return joint;
}

uint32_t pose_take_swing(DragSet *drag_set, EditSession *session, uint32_t anchor)
{
    uint32_t joint = NO_INDEX;
    if (session->selection.nodes.count == 1) {
        Limb limb;
        if (!limb_find(&limb, session->scene, anchor))
            history_out_of_memory(&session->history);
        drag_set_take_nodes(drag_set, session, &limb.nodes, anchor);
        joint = drag_set->count > 1 || limb.parents == 0 ? anchor : NO_INDEX;
        limb_release(&limb);
    } else {
        drag_set_take_selection(drag_set, session, anchor);
    }
    joint = joint != NO_INDEX ? joint : pose_joint_of(drag_set, session);
    drag_set_take_hanging(drag_set, session);
    if (joint == NO_INDEX && drag_set->bodies.locked.count == 1) // It hangs from something hidden.
        joint = drag_set->bodies.locked.members[0];
    drag_set->has_joint = index_set_has(&drag_set->moving, joint);
    drag_set->joint = joint;
    if (joint != NO_INDEX)
        attachments_take(drag_set, session, joint);
    return joint;
}

// The neighbour other than `from`, or NO_INDEX when there are none or several.
static uint32_t only_way_on(const Scene *scene, uint32_t node, uint32_t from)
{
    uint32_t found = NO_INDEX;
    for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node)) {
        uint32_t other = scene_other_end(scene, s, node);
        if (other == from)
            continue;
        if (found != NO_INDEX)
            return NO_INDEX;
        found = other;
    }
    return found;
}

static bool is_on_mirror(const EditSession *session, uint32_t node)
{
    return edit_session_twin(session, node) == node;
}

static bool ends_chain(const EditSession *session, uint32_t node, bool central)
{
    const NodeData *data = &session->scene->nodes[node].data;
    return data->style.pinned || data->style.is_root || is_on_mirror(session, node) != central;
}

static bool is_shown_between(const Scene *scene, uint32_t a, uint32_t b)
{
    uint32_t segment = scene_find_segment(scene, a, b);
    return segment != NO_INDEX ? segment_is_shown(scene, segment) : edge_is_shown(scene, a, b);
}

// Climbs from `node` by way of its parent, and returns the node where the chain ends. `run` gets the nodes in between.
// A face is a joint, as a branch point is.
static uint32_t climb(const EditSession *session, Bones *bones, uint32_t node, uint32_t parent, IndexSet *run)
{
    const Scene *scene = session->scene;
    bool central = is_on_mirror(session, node);
    uint32_t best = NO_INDEX; // the likeliest root among them
    while (!ends_chain(session, parent, central) && bones_parent_by_face(bones, node) == NO_INDEX &&
           bones_parent_by_face(bones, parent) == NO_INDEX) {
        uint32_t next = only_way_on(scene, parent, node);
        if (next == NO_INDEX || !is_shown_between(scene, parent, next))
            break;
        index_set_add(run, parent);
        if (best == NO_INDEX || root_rank_is_above(root_rank_of(scene, parent), root_rank_of(scene, best)))
            best = parent;
        node = parent;
        parent = next;
    }
    return best != NO_INDEX && root_is_at(scene, best) ? best : parent;
}

// A shoulder or a hip that is buried in a branch point's own ball is part of the trunk, and the limb bends from there.
static uint32_t socket_of(const EditSession *session, uint32_t base, const IndexSet *run)
{
    const Node *fork = &session->scene->nodes[base];
    if (fork->degree < 3 || fork->data.style.pinned)
        return base;
    for (size_t i = run->count; i-- > 0;) {
        if (vec3_distance(edit_session_position(session, run->members[i]), fork->data.position) >=
            fork->data.style.radius)
            break;
        base = run->members[i];
    }
    return base;
}

// Adds a bone that ends at `node`, and carries the held nodes from `first` on.
static void add_bone(Pose *pose, DragSet *drag_set, EditSession *session, uint32_t node, size_t first)
{
    Chain *chain = &pose->chain;
    if (!ARRAY_RESERVE(chain->bones, chain->capacity, chain->count + 1)) {
        history_out_of_memory(&session->history);
        return;
    }
    for (size_t i = first; i < drag_set->count; i++)
        drag_set->held[i].bone = (uint32_t)chain->count;
    chain->bones[chain->count++] = (Bone){.start = edit_session_position(session, node)};
}

// Adds to a set all that hangs from its nodes by faces.
static void add_hanging_faces(EditSession *session, Bones *bones, IndexSet *nodes)
{
    U32List ends = {0};
    for (size_t i = 0, count = nodes->count; i < count; i++) {
        uint32_t node = nodes->members[i];
        if (!bones_list(bones, node, &ends))
            history_out_of_memory(&session->history);
        for (size_t j = 0; j < ends.count; j++) {
            if (index_set_has(nodes, ends.items[j]) || bones_parent_by_face(bones, ends.items[j]) != node)
                continue;
            Limb limb = limb_of(session, bones, ends.items[j]);
            for (size_t k = 0; k < limb.nodes.count; k++)
                index_set_add(nodes, limb.nodes.members[k]);
            limb_release(&limb);
        }
    }
    free(ends.items);
}

// Takes the run of nodes above a node that has been taken, with a bone for each.
static void take_run(Pose *pose, DragSet *drag_set, EditSession *session, Bones *bones, uint32_t node, uint32_t parent)
{
    IndexSet run = {0}, carried = {0};
    pose->base = socket_of(session, climb(session, bones, node, parent, &run), &run);
    for (size_t i = 0; i < run.count && run.members[i] != pose->base; i++) {
        size_t first = drag_set->count;
        index_set_clear(&carried);
        index_set_add(&carried, run.members[i]);
        add_hanging_faces(session, bones, &carried);
        drag_set_take_nodes(drag_set, session, &carried, run.members[i]);
        add_bone(pose, drag_set, session, run.members[i], first);
    }
    edit_session_release_set(session, &run);
    edit_session_release_set(session, &carried);
}

// Takes a node's limb, and the run of nodes above it.
static void take_limb(Pose *pose, DragSet *drag_set, EditSession *session, Bones *bones, const Limb *limb,
                      uint32_t node)
{
    size_t first = drag_set->count;
    drag_set_take_nodes(drag_set, session, &limb->nodes, node);
    pose->base = node;
    if (limb->parent == NO_INDEX)
        return;
    add_bone(pose, drag_set, session, node, first);
    take_run(pose, drag_set, session, bones, node, limb->parent);
}

// A limb that holds both sides can keep its symmetry only by hanging from the mirror and moving within it.
static bool suits_mirror(const EditSession *session, const Limb *limb, uint32_t node)
{
    if (limb->parent == NO_INDEX || (is_on_mirror(session, node) && is_on_mirror(session, limb->parent)))
        return true;
    for (size_t i = 0; session->mirror && i < limb->nodes.count; i++)
        if (index_set_has(&limb->nodes, edit_session_twin(session, limb->nodes.members[i])))
            return false;
    return true;
}

// Whether a limb hangs from one shown bone, which can swing.
static bool can_swing(const Scene *scene, const Limb *limb, uint32_t node)
{
    return limb->parents == 1 && is_shown_between(scene, node, limb->parent);
}

static void pass_forks(Pose *pose, DragSet *drag_set, EditSession *session, Bones *bones, PoseRequest request)
{
    bool central = is_on_mirror(session, request.node);
    for (bool is_head = pose->turns_head;; is_head = false) {
        pose->can_pass_more = pose->chain.count > 0 && !ends_chain(session, pose->base, central);
        if (!pose->can_pass_more || (!is_head && pose->forks_passed >= request.forks_to_pass) ||
            session->history.failed)
            return;
        Limb limb = limb_of(session, bones, pose->base);
        pose->can_pass_more = can_swing(session->scene, &limb, pose->base) && suits_mirror(session, &limb, pose->base);
        if (pose->can_pass_more)
            take_limb(pose, drag_set, session, bones, &limb, pose->base);
        limb_release(&limb);
        if (!pose->can_pass_more)
            return;
        pose->forks_passed += !is_head;
    }
}

// The outermost head that dragging a node turns, or NO_INDEX. A snout may have branch points of its own.
static uint32_t find_head(EditSession *session, Bones *bones, uint32_t dragged, uint32_t parent, IndexSet *nodes)
{
    uint32_t head = NO_INDEX;
    for (uint32_t node = dragged; parent != NO_INDEX && !session->history.failed;) {
        IndexSet run = {0};
        uint32_t fork = climb(session, bones, node, parent, &run);
        uint32_t branch = run.count > 0 ? run.members[run.count - 1] : node;
        edit_session_release_set(session, &run);
        if (is_on_mirror(session, fork) != is_on_mirror(session, dragged) ||
            bones_parent_by_face(bones, branch) != NO_INDEX || !head_find(session, fork, branch, dragged, nodes))
            break;
        head = node = fork;
        Limb limb = limb_of(session, bones, fork);
        parent = can_swing(session->scene, &limb, fork) ? limb.parent : NO_INDEX;
        limb_release(&limb);
    }
    return head;
}

// A head is one bone, from its centre to the dragged node. False, having taken nothing, when the node is no snout.
static bool take_head(Pose *pose, DragSet *drag_set, EditSession *session, Bones *bones, uint32_t node, uint32_t parent)
{
    IndexSet nodes = {0};
    uint32_t head = find_head(session, bones, node, parent, &nodes);
    if (head != NO_INDEX) {
        add_hanging_faces(session, bones, &nodes);
        drag_set_take_nodes(drag_set, session, &nodes, node);
        add_bone(pose, drag_set, session, node, 0);
        pose->base = head;
    }
    edit_session_release_set(session, &nodes);
    return head != NO_INDEX;
}

bool pose_take(Pose *pose, DragSet *drag_set, EditSession *session, PoseRequest request)
{
    Bones bones = {.scene = session->scene};
    Limb limb = limb_of(session, &bones, request.node);
    bool hangs = limb.parents == 0 || can_swing(session->scene, &limb, request.node), mirror = session->mirror;
    if (hangs) {
        session->mirror &= suits_mirror(session, &limb, request.node);
        pose->turns_head = take_head(pose, drag_set, session, &bones, request.node, limb.parent);
        if (!pose->turns_head)
            take_limb(pose, drag_set, session, &bones, &limb, request.node);
        pass_forks(pose, drag_set, session, &bones, request);
        drag_set->has_joint = pose->chain.count > 0 && index_set_has(&drag_set->moving, pose->base);
        drag_set->joint = pose->base;
        attachments_take(drag_set, session, pose->base);
        session->mirror = mirror;
    }
    limb_release(&limb);
    bones_release(&bones);
    pose->chain.base = edit_session_position(session, hangs ? pose->base : request.node);
    if (pose->chain.count > 0)
        chain_prepare(&pose->chain, drag_set->straddles ? (Vec3){1, 0, 0} : request.facing);
    return hangs;
}

void pose_reach(Pose *pose, DragSet *drag_set, EditSession *session, Vec3 target)
{
    Vec3 start = drag_set->held[0].start;
    target.x = drag_set->straddles ? start.x : target.x;
    bool bends = pose->chain.count > 0 && !vec3_equal(target, start);
    if (bends)
        chain_solve(&pose->chain, target);
    drag_set->turns = bends;
    for (size_t i = 0; i < drag_set->count; i++) {
        const Held *held = &drag_set->held[i];
        if (bends)
            drag_set->turn = pose->chain.bones[held->bone].turn;
        drag_set_place(drag_set, session, i,
                       bends ? chain_carry(&pose->chain, held->bone, held->start)
                             : vec3_add(held->start, vec3_sub(target, start)));
    }
}

void pose_release(Pose *pose)
{
    free(pose->chain.bones);
    *pose = (Pose){0};
}

uint32_t pose_outer_end(const Scene *scene, uint32_t segment)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    Limb limb;
    bool points_inward = limb_find(&limb, scene, ends[1]) && index_set_has(&limb.nodes, ends[0]);
    limb_release(&limb);
    return ends[!points_inward];
}

static void set_marks(EditSession *session, uint32_t node, bool is_root, bool pinned)
{
    NodeData data = session->scene->nodes[node].data;
    if ((data.style.is_root == is_root && data.style.pinned == pinned) || !history_keep_style(&session->history, node))
        return;
    data.style.is_root = is_root;
    data.style.pinned = pinned;
    scene_set_node(session->scene, node, data);
}

bool pose_toggle_pins(EditSession *session)
{
    const IndexSet *selected = &session->selection.nodes;
    const Node *nodes = session->scene->nodes;
    bool pinned = false;
    for (size_t i = 0; i < selected->count; i++)
        pinned |= !nodes[selected->members[i]].data.style.pinned;
    for (size_t i = 0; i < selected->count; i++) {
        uint32_t node = selected->members[i], twin = edit_session_twin(session, node);
        set_marks(session, node, nodes[node].data.style.is_root, pinned);
        if (twin != NO_INDEX)
            set_marks(session, twin, nodes[twin].data.style.is_root, pinned);
    }
    return pinned;
}

void pose_set_root(EditSession *session, uint32_t node)
{
    const Scene *scene = session->scene;
    uint32_t root = root_of_piece(scene, node);
    for (; root != NO_INDEX && scene->nodes[root].data.style.is_root && !session->history.failed;
         root = root_of_piece(scene, node))
        set_marks(session, root, false, scene->nodes[root].data.style.pinned);
    if (scene->nodes[node].data.style.has_type) {
        reroot_at(&session->history, node);
        root = root_of_piece(scene, node);
    }
    if (root == NO_INDEX)
        history_out_of_memory(&session->history);
    if (root != node || !scene->nodes[node].data.style.has_type)
        set_marks(session, node, true, scene->nodes[node].data.style.pinned);
}
