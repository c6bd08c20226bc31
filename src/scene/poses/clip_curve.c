#include "scene/poses/clip_curve.h"

double clip_wrap(const SceneClip *clip, double seconds)
{
    double duration = clip_duration(clip);
    if (clip->loops && duration > 0)
        seconds = fmod(seconds, duration) + (fmod(seconds, duration) < 0 ? duration : 0);
    return clamp(seconds, 0, duration);
}

static double span_duration(const SceneClip *clip, size_t first_key)
{
    return clip->keys[first_key + 1].seconds - clip->keys[first_key].seconds;
}

ClipSpan clip_span_at(const SceneClip *clip, double seconds)
{
    const ClipKey *keys = clip->keys;
    size_t last = clip->key_count - 1, from = 0;
    if (last == 0)
        return (ClipSpan){.poses = {keys->pose, keys->pose, keys->pose, keys->pose}};
    seconds = clip_wrap(clip, seconds);
    for (size_t to = last; from + 1 < to;) {
        size_t middle = (from + to) / 2;
        *(keys[middle].seconds <= seconds ? &from : &to) = middle;
    }
    size_t before = from > 0 ? from - 1 : last - 1, after = from + 1 < last ? from + 1 : 0; // the neighbouring spans
    double duration = span_duration(clip, from);
    return (ClipSpan){{keys[before].pose, keys[from].pose, keys[from + 1].pose, keys[after + 1].pose},
                      from > 0 || clip->loops ? duration / span_duration(clip, before) : 0,
                      from + 1 < last || clip->loops ? duration / span_duration(clip, after) : 0,
                      (seconds - keys[from].seconds) / duration};
}

// Van Leer's limiter, for vectors: the harmonic mean of slopes that agree, and zero for opposite ones.
static inline Quat tangent(Quat in, double in_length, Quat out, double out_length)
{
    double sum = in_length + out_length, share = sum > 0 ? in_length / sum : 0;
    return quat_step(quat_scale(in, sum > 0 ? 1 - share : 0), out, share);
}

static inline Quat hermite(const ClipSpan *span, const Quat values[4])
{
    Quat in = quat_scale(quat_step(values[1], values[0], -1), span->before),
         across = quat_step(values[2], values[1], -1),
         out = quat_scale(quat_step(values[3], values[2], -1), span->after);
    double length = sqrt(quat_dot(across, across)), t = span->fraction, s = 1 - t;
    if (length == 0)
        return values[1];
    Quat value = quat_step(values[1], across, t * t * (3 - 2 * t));
    value = quat_step(value, tangent(in, sqrt(quat_dot(in, in)), across, length), t * s * s);
    return quat_step(value, tangent(across, length, out, sqrt(quat_dot(out, out))), -t * t * s);
}

LocalMove clip_span_move(const ClipSpan *span, const LocalMove moves[4])
{
    Quat turns[4], shifts[4];
    double sign = 1; // q and -q are one rotation, and the nearer of them gives the shorter arc.
    for (int i = 0; i < 4; i++) {
        sign = i > 0 && quat_dot(moves[i - 1].turn, moves[i].turn) < 0 ? -sign : sign;
        turns[i] = quat_scale(moves[i].turn, sign);
        shifts[i] = (Quat){moves[i].shift, 0};
    }
    bool shifts_differ = !vec3_equal(moves[1].shift, moves[2].shift);
    return (LocalMove){quat_normalize(hermite(span, turns)), shifts_differ ? hermite(span, shifts).v : moves[1].shift};
}

// Steps through a pose's moves as the slots go up.
typedef struct {
    const PoseMove *moves;
    size_t next, count;
} MoveCursor;

static MoveCursor cursor_of(const Animation *animation, uint32_t pose)
{
    return pose == POSE_REST ? (MoveCursor){0}
                             : (MoveCursor){animation->poses[pose].moves, 0, animation->poses[pose].move_count};
}

static inline bool take_move(MoveCursor *cursor, uint32_t node, LocalMove *move)
{
    if (cursor->next == cursor->count || cursor->moves[cursor->next].node != node) {
        *move = (LocalMove){.turn = QUAT_IDENTITY};
        return false;
    }
    const PoseMove *found = &cursor->moves[cursor->next++];
    *move = (LocalMove){found->turn, found->shift};
    return true;
}

void stance_local_moves(const Animation *animation, Stance stance, LocalMove *moves, uint32_t node_slots)
{
    ClipSpan span = {.poses[1] = stance.kind == STANCE_POSE ? stance.index : POSE_REST};
    if (stance.kind == STANCE_CLIP)
        span = clip_span_at(&animation->clips[stance.index], stance.seconds);
    if (span.fraction == 0 || span.fraction == 1) { // At a key, the clip is exactly that pose.
        MoveCursor cursor = cursor_of(animation, span.poses[span.fraction == 0 ? 1 : 2]);
        for (uint32_t node = 0; node < node_slots; node++)
            take_move(&cursor, node, &moves[node]);
        return;
    }
    MoveCursor cursors[4];
    for (int i = 0; i < 4; i++)
        cursors[i] = cursor_of(animation, span.poses[i]);
    for (uint32_t node = 0; node < node_slots; node++) {
        LocalMove at_keys[4];
        bool any = false;
        for (int i = 0; i < 4; i++)
            any |= take_move(&cursors[i], node, &at_keys[i]);
        moves[node] = any ? clip_span_move(&span, at_keys) : at_keys[0];
    }
}
