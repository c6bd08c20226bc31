#include "scene/poses/rig.h"

#include "base/allocate.h"
#include "scene/poses/parents.h"
#include "scene/poses/resting.h"

bool rig_build(Rig *rig, const Scene *scene)
{
    uint32_t slots = scene->node_slots;
    *rig = (Rig){.node_slots = slots,
                 .order = allocate_zeroed(slots, sizeof *rig->order),
                 .parents = allocate_zeroed(slots, sizeof *rig->parents),
                 .piece_of = allocate_zeroed(slots, sizeof *rig->piece_of),
                 .ranks = allocate_zeroed(slots, sizeof *rig->ranks),
                 .rest = allocate_zeroed(slots, sizeof *rig->rest),
                 .moves = allocate_zeroed(slots, sizeof *rig->moves),
                 .frames = allocate_zeroed(slots, sizeof *rig->frames)};
    if (!rig->order || !rig->parents || !rig->piece_of || !rig->ranks || !rig->rest || !rig->moves || !rig->frames)
        return false;
    for (uint32_t node = 0; node < slots; node++) {
        rig->parents[node] = rig->piece_of[node] = NO_INDEX;
        rig->rest[node] = scene->nodes[node].data.position;
        rig->moves[node].turn = QUAT_IDENTITY;
        rig->frames[node] = (NodeFrame){QUAT_IDENTITY, rig->rest[node]};
    }
    return parents_find(rig, scene) && resting_find_carriers(rig, scene);
}

void rig_release(Rig *rig)
{
    free(rig->order);
    free(rig->pieces);
    free(rig->parents);
    free(rig->piece_of);
    free(rig->ranks);
    free(rig->rest);
    free(rig->moves);
    free(rig->frames);
    *rig = (Rig){0};
}

uint32_t rig_leader(const Rig *rig, uint32_t node)
{
    if (rig->parents[node] != NO_INDEX || rig->piece_of[node] == NO_INDEX)
        return rig->parents[node];
    const Anchor *carrier = &rig->pieces[rig->piece_of[node]].carrier;
    return carrier->count > 0 ? carrier->nodes[0] : NO_INDEX;
}

NodeFrame rig_carried_frame(const Rig *rig, uint32_t node)
{
    uint32_t parent = rig->parents[node];
    if (parent != NO_INDEX)
        return (NodeFrame){rig->frames[parent].turn,
                           frame_carry(rig->frames[parent], rig->rest[parent], rig->rest[node])};
    const Anchor *carrier = &rig->pieces[rig->piece_of[node]].carrier;
    return carrier->count > 0 ? anchor_carry(carrier, rig->rest, rig->frames, rig->rest[node])
                              : (NodeFrame){QUAT_IDENTITY, rig->rest[node]};
}

static inline NodeFrame frame_from_move(const Rig *rig, uint32_t node)
{
    uint32_t parent = rig->parents[node], pivot = parent == NO_INDEX ? node : parent;
    NodeFrame above = parent == NO_INDEX ? rig_carried_frame(rig, node) : rig->frames[parent];
    const LocalMove *move = &rig->moves[node];
    NodeFrame turned = {quat_after(above.turn, move->turn), above.position};
    return (NodeFrame){turned.turn, vec3_add(frame_carry(turned, rig->rest[pivot], rig->rest[node]),
                                             quat_apply(above.turn, move->shift))};
}

NodeFrame rig_frame_from_move(const Rig *rig, uint32_t node)
{
    return frame_from_move(rig, node);
}

void rig_apply_moves(Rig *rig)
{
    enum { AHEAD = 12 }; // The order jumps about in memory, which would take most of the time.
    for (uint32_t i = 0; i < rig->node_count; i++) {
        uint32_t later = rig->order[i + AHEAD < rig->node_count ? i + AHEAD : i];
        __builtin_prefetch(&rig->parents[later]);
        __builtin_prefetch(&rig->rest[later]);
        __builtin_prefetch(&rig->moves[later]);
        __builtin_prefetch(&rig->moves[later].shift.z);
        __builtin_prefetch(&rig->frames[later]);
        __builtin_prefetch(&rig->frames[later].position.z);
        rig->frames[rig->order[i]] = frame_from_move(rig, rig->order[i]);
    }
}

void rig_evaluate(Rig *rig, const Animation *animation, Stance stance)
{
    stance_local_moves(animation, stance, rig->moves, rig->node_slots);
    rig_apply_moves(rig);
}

LocalMove rig_move_from_frames(const Rig *rig, uint32_t node)
{
    uint32_t parent = rig->parents[node], pivot = parent == NO_INDEX ? node : parent;
    NodeFrame above = parent == NO_INDEX ? rig_carried_frame(rig, node) : rig->frames[parent], own = rig->frames[node];
    Vec3 unshifted = frame_carry((NodeFrame){own.turn, above.position}, rig->rest[pivot], rig->rest[node]);
    Quat back = quat_inverse(above.turn);
    return (LocalMove){quat_normalize(quat_after(back, own.turn)), quat_apply(back, vec3_sub(own.position, unshifted))};
}

Quat rig_aimed_turn(const Rig *rig, uint32_t node, Quat turn)
{
    uint32_t parent = rig->parents[node];
    Vec3 bone = quat_apply(turn, vec3_sub(rig->rest[node], rig->rest[parent]));
    return quat_after(quat_between(bone, vec3_sub(rig->frames[node].position, rig->frames[parent].position)), turn);
}

bool rig_store_moves(const Rig *rig, ScenePose *pose)
{
    ScenePose stored = {0};
    for (uint32_t node = 0; node < rig->node_slots; node++) {
        if (rig->piece_of[node] == NO_INDEX)
            continue;
        PoseMove move = pose_move_of(pose, node);
        pose_move_update(&move, rig->moves[node], rig_size_at(rig, node));
        if (!pose_append_move(&stored, move)) {
            free(stored.moves);
            return false;
        }
    }
    free(pose->moves);
    pose->moves = stored.moves;
    pose->move_count = stored.move_count;
    pose->move_capacity = stored.move_capacity;
    return true;
}

double rig_size_at(const Rig *rig, uint32_t node)
{
    uint32_t leader = rig_leader(rig, node);
    // Rounded turns err in proportion to the limb, and doubles, far less, in proportion to the coordinates.
    return (leader == NO_INDEX ? 0 : 10 * vec3_distance(rig->rest[node], rig->rest[leader])) +
           1e-3 * (vec3_length(rig->rest[node]) + vec3_length(rig->frames[node].position));
}
