#include "scene/poses/reorient.h"

#include "base/allocate.h"

static const double TOLERANCE = 1e-7;   // of a piece's size
static const double LEAST_WIDTH = 1e-3; // likewise; a thinner piece cannot show how it has turned

// A rotation and then a scale, which is negative if the piece was flipped. Zeroed, it stands for none.
typedef struct {
    Vec3 from, to; // one point
    Quat turn;
    double scale, size;
} Similarity;

typedef struct {
    const Rig *rig;
    const Scene *after;
    const uint32_t *nodes;
    uint32_t count;
} MovedPiece;

static Vec3 position_after(MovedPiece piece, uint32_t node)
{
    return piece.after->nodes[node].data.position;
}

static Vec3 map_offset(const Similarity *map, Vec3 offset)
{
    return vec3_scale(quat_apply(map->turn, offset), map->scale);
}

static bool obeys(MovedPiece piece, const Similarity *map)
{
    for (const uint32_t *node = piece.nodes; node < piece.nodes + piece.count; node++) {
        Vec3 expected = vec3_add(map->to, map_offset(map, vec3_sub(piece.rig->rest[*node], map->from)));
        if (!(vec3_distance(expected, position_after(piece, *node)) <= TOLERANCE * map->size))
            return false;
    }
    return true;
}

// From the line through the root along `direction`, or for zero from the root itself.
static uint32_t furthest_node(MovedPiece piece, Vec3 direction, double *distance)
{
    uint32_t furthest = piece.nodes[0];
    *distance = 0;
    for (const uint32_t *node = piece.nodes; node < piece.nodes + piece.count; node++) {
        Vec3 offset = vec3_sub(piece.rig->rest[*node], piece.rig->rest[piece.nodes[0]]);
        double away = vec3_length(vec3_sub(offset, vec3_scale(direction, vec3_dot(offset, direction))));
        furthest = away > *distance ? *node : furthest;
        *distance = max_of(*distance, away);
    }
    return furthest;
}

static Similarity similarity_of(MovedPiece piece)
{
    double length, width;
    Vec3 from = piece.rig->rest[piece.nodes[0]], to = position_after(piece, piece.nodes[0]);
    uint32_t tip = furthest_node(piece, (Vec3){0, 0, 0}, &length);
    Vec3 along = vec3_sub(piece.rig->rest[tip], from), new_along = vec3_sub(position_after(piece, tip), to);
    if (length == 0 || vec3_length(new_along) == 0)
        return (Similarity){0};
    uint32_t side = furthest_node(piece, vec3_normalize(along), &width);
    Vec3 across = vec3_sub(piece.rig->rest[side], from), new_across = vec3_sub(position_after(piece, side), to);
    if (width <= LEAST_WIDTH * length || obeys(piece, &(Similarity){from, to, QUAT_IDENTITY, 1, length}))
        return (Similarity){0};
    // A flat figure fits both a flip and a turn, so the flip across X = 0 is tried first.
    Similarity map = {from, to, quat_by_degrees((Vec3){1, 0, 0}, 180), -1, vec3_length(new_along)};
    if (obeys(piece, &map))
        return map;
    for (int sign = 1; sign >= -1; sign -= 2) {
        map.scale = sign * map.size / length;
        map.turn = quat_between_pairs(along, across, vec3_scale(new_along, sign), vec3_scale(new_across, sign));
        if (obeys(piece, &map))
            return map;
    }
    return (Similarity){0};
}

bool animation_reorient(Animation *animation, const Rig *before, const Scene *after)
{
    Similarity *maps = allocate_zeroed(before->piece_count, sizeof *maps);
    if (!maps)
        return false;
    for (uint32_t i = 0; i < before->piece_count; i++) {
        const RigPiece *own = &before->pieces[i];
        MovedPiece piece = {before, after, before->order + own->first, own->count};
        const Similarity *carrier = own->carrier.count > 0 ? &maps[before->piece_of[own->carrier.nodes[0]]] : NULL;
        maps[i] = carrier && carrier->scale != 0 && obeys(piece, carrier) ? *carrier : similarity_of(piece);
    }
    for (ScenePose *pose = animation->poses; pose < animation->poses + animation->pose_count; pose++) {
        for (size_t i = 0; i < pose->move_count; i++) {
            PoseMove *move = &pose->moves[i];
            uint32_t piece = move->node < before->node_slots ? before->piece_of[move->node] : NO_INDEX;
            if (piece == NO_INDEX || maps[piece].scale == 0)
                continue;
            const Similarity *map = &maps[piece];
            LocalMove mapped = {{quat_apply(map->turn, move->turn.v), move->turn.w}, map_offset(map, move->shift)};
            pose_move_update(move, mapped, map->size);
        }
    }
    free(maps);
    return true;
}
