// An edit is taken as a change of links, with every old node still at its old place, and then as moves of nodes, which
// need nothing done unless a whole figure has turned. For each pose, the old rig gives the frames that the nodes should
// keep, and the new rig gives the moves that lead to those frames.
#include "scene/poses/retarget.h"

#include "base/allocate.h"
#include "scene/poses/hosts.h"
#include "scene/poses/reorient.h"

typedef enum {
    LINK_KEPT,      // the node keeps its move
    LINK_INHERITED, // it keeps its parent or carrier, but that is turned anew
    LINK_CHANGED,
    LINK_JOINED, // it was in another piece, or rested on nothing: it follows, unless the pose had moved it
} Link;

typedef struct {
    const Scene *after;
    Rig old, now; // `now.rest` has the old nodes at their old places
    Anchor *hosts;
    Link *links;
    uint32_t *old_pieces; // the old piece that each node comes from, or hangs from; NO_INDEX for neither
} Retarget;

static bool is_old(const Retarget *retarget, uint32_t node)
{
    return node < retarget->old.node_slots && retarget->old.piece_of[node] != NO_INDEX;
}

static bool has_moved(const Retarget *retarget, uint32_t node)
{
    return node != NO_INDEX && !vec3_equal(retarget->old.rest[node], retarget->after->nodes[node].data.position);
}

static bool keeps_parent(const Retarget *retarget, uint32_t node)
{
    return retarget->after->nodes[node].alive && retarget->old.parents[node] == retarget->now.parents[node];
}

// For a node that was a root and still is. Moving a piece onto something, or that from under it, changes no move.
static Link link_of_root(const Retarget *retarget, uint32_t root)
{
    const Anchor *was = &retarget->old.pieces[retarget->old.piece_of[root]].carrier,
                 *is = &retarget->now.pieces[retarget->now.piece_of[root]].carrier;
    if (was->count == 0)
        return is->count == 0 ? LINK_KEPT : LINK_JOINED;
    bool same = was->count == is->count, moved = has_moved(retarget, root);
    for (int i = 0; i < was->count; i++) {
        if (!keeps_parent(retarget, was->nodes[i]))
            return LINK_CHANGED;
        same = same && was->nodes[i] == is->nodes[i];
        moved =
            moved || has_moved(retarget, was->nodes[i]) || has_moved(retarget, retarget->old.parents[was->nodes[i]]);
    }
    return same || moved ? LINK_KEPT : LINK_CHANGED;
}

static Link link_of(Retarget *retarget, uint32_t node)
{
    uint32_t parent = retarget->now.parents[node], above = parent == NO_INDEX ? NO_INDEX : retarget->old_pieces[parent];
    bool is_hosted = retarget->hosts[node].count > 0;
    if (!is_old(retarget, node) && !is_hosted) {
        retarget->old_pieces[node] = above;
        return LINK_KEPT;
    }
    retarget->old_pieces[node] = retarget->old.piece_of[is_hosted ? retarget->hosts[node].nodes[0] : node];
    if (is_hosted || !keeps_parent(retarget, node))
        return parent != NO_INDEX && above != retarget->old_pieces[node] ? LINK_JOINED : LINK_CHANGED;
    if (parent == NO_INDEX)
        return link_of_root(retarget, node);
    return retarget->links[parent] >= LINK_CHANGED ? LINK_INHERITED : LINK_KEPT;
}

// Whether any node needs a new move, or has lost its old one.
static bool find_links(Retarget *retarget)
{
    bool any = false;
    for (uint32_t i = 0; i < retarget->now.node_count; i++) {
        uint32_t node = retarget->now.order[i];
        retarget->links[node] = link_of(retarget, node);
        any = any || retarget->links[node] != LINK_KEPT;
    }
    for (uint32_t i = 0; i < retarget->old.node_count; i++) {
        uint32_t node = retarget->old.order[i];
        retarget->now.rest[node] = retarget->old.rest[node];
        any = any || !retarget->after->nodes[node].alive;
    }
    return any;
}

// A node's turn is that of the bone from its parent. Where that bone was there before, it keeps its twist.
static Quat turn_of_bone(const Retarget *retarget, uint32_t node, uint32_t parent)
{
    const Rig *now = &retarget->now;
    Quat turn = now->frames[node].turn;
    if (is_old(retarget, parent) && retarget->old.parents[parent] == node)
        turn = retarget->old.frames[parent].turn;
    else if (is_old(retarget, node) && retarget->hosts[parent].count == 2)
        turn = now->frames[parent].turn;
    return rig_aimed_turn(now, node, turn);
}

static bool is_at_rest(const Rig *rig, uint32_t node)
{
    PoseMove move = pose_move_none(node);
    pose_move_set(&move, rig->frames[node].turn, vec3_sub(rig->frames[node].position, rig->rest[node]),
                  rig_size_at(rig, node));
    return !move.has_turn && !move.has_shift;
}

// Sets the frame that a node should have, and changes its move to match.
static void retarget_move(Retarget *retarget, PoseMove *move)
{
    Rig *now = &retarget->now;
    uint32_t node = move->node, parent = now->parents[node];
    Link link = retarget->links[node];
    if (is_old(retarget, node))
        now->frames[node] = retarget->old.frames[node];
    else if (retarget->hosts[node].count > 0)
        now->frames[node] =
            anchor_carry(&retarget->hosts[node], retarget->old.rest, retarget->old.frames, now->rest[node]);
    else
        now->frames[node] = rig_carried_frame(now, node);
    if (link == LINK_KEPT)
        return;
    if (link == LINK_JOINED && is_at_rest(now, node)) {
        pose_move_set(move, QUAT_IDENTITY, (Vec3){0, 0, 0}, 0);
        return;
    }
    if (link != LINK_INHERITED && parent != NO_INDEX)
        now->frames[node].turn = turn_of_bone(retarget, node, parent);
    pose_move_update(move, rig_move_from_frames(now, node), rig_size_at(now, node));
}

static bool retarget_pose(Retarget *retarget, Animation *animation, uint32_t index)
{
    ScenePose *pose = &animation->poses[index], result = *pose;
    result.moves = NULL;
    result.move_count = result.move_capacity = 0;
    rig_evaluate(&retarget->old, animation, stance_of_pose(index));
    for (uint32_t i = 0; i < retarget->now.node_count; i++) {
        PoseMove move = pose_move_of(pose, retarget->now.order[i]);
        retarget_move(retarget, &move);
        if (!pose_append_move(&result, move)) {
            free(result.moves);
            return false;
        }
    }
    pose_sort_moves(&result);
    free(pose->moves);
    *pose = result;
    return true;
}

bool animation_retarget(Animation *animation, const Scene *before, const Scene *after, Error *error)
{
    if (animation_move_count(animation) == 0)
        return true;
    Retarget retarget = {after, .links = allocate_zeroed(after->node_slots, sizeof(Link)),
                         .old_pieces = allocate_zeroed(after->node_slots, sizeof(uint32_t))};
    bool ok =
        retarget.links && retarget.old_pieces && rig_build(&retarget.old, before) && rig_build(&retarget.now, after);
    retarget.hosts = ok ? hosts_find(&retarget.old, before, after) : NULL;
    ok = retarget.hosts || error_out_of_memory(error);
    uint32_t count = ok && find_links(&retarget) ? animation->pose_count : 0;
    for (uint32_t pose = 0; ok && pose < count; pose++)
        ok = (retarget_pose(&retarget, animation, pose) || error_out_of_memory(error)) &&
             (animation_move_count(animation) <= ANIMATION_MAX_MOVES ||
              error_set(error, "the poses would move more than the limit of 1,000,000 nodes"));
    ok = ok && (animation_reorient(animation, &retarget.old, after) || error_out_of_memory(error));
    rig_release(&retarget.old);
    rig_release(&retarget.now);
    free(retarget.hosts);
    free(retarget.links);
    free(retarget.old_pieces);
    return ok;
}

static void remove_other_groups(Scene *part, const Scene *whole, const bool *keep)
{
    for (uint32_t s = 0; s < part->segment_slots; s++)
        if (part->segments[s].alive && !keep[part->segments[s].style.group])
            scene_set_segment_alive(part, s, false);
    for (uint32_t f = 0; f < part->face_slots; f++)
        if (part->faces[f].alive && !keep[part->faces[f].style.group])
            scene_set_face_alive(part, f, false);
    for (uint32_t node = 0; node < part->node_slots; node++)
        if (node_is_lone(&part->nodes[node]) &&
            !(node_is_lone(&whole->nodes[node]) && keep[part->nodes[node].data.style.group]))
            scene_set_node_alive(part, node, false);
    uint32_t count = 0; // The groups' blends decide what rests on what.
    for (uint32_t place = 0; place < whole->settings.group_count; place++)
        if (keep[whole->settings.group_order[place]])
            part->settings.group_order[count++] = whole->settings.group_order[place];
    part->settings.group_count = count;
}

Animation *animation_for_groups(const Scene *scene, const bool *keep, Error *error)
{
    Scene *part = scene_copy(scene);
    Animation *animation = part ? animation_copy(scene->animation) : NULL;
    if (animation)
        remove_other_groups(part, scene, keep);
    if (!(animation || error_out_of_memory(error)) || !animation_retarget(animation, scene, part, error)) {
        animation_destroy(animation);
        animation = NULL;
    }
    scene_destroy(part);
    return animation;
}
