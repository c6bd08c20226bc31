#include "io/seg/seg_poses.h"

#include "base/allocate.h"
#include "io/seg/seg_fields.h"
#include "scene/poses/parents.h"

#include <inttypes.h>

enum { MAX_KEYS = 1000000 }; // in all clips together

// One `turn` or one `shift`.
typedef struct WaitingMove {
    PoseMove move;
    int64_t id;
    uint32_t pose, line;
} WaitingMove;

typedef struct WaitingKey {
    Span pose; // in the reader's text
    uint32_t clip, place, line;
} WaitingKey;

bool seg_poses_has_record(Span record)
{
    return span_is(record, "pose") || span_is(record, "turn") || span_is(record, "shift") || span_is(record, "clip") ||
           span_is(record, "key");
}

static bool take_comments(Reader *reader, bool last_is_trailing, RecordComments *comments)
{
    Scene *scene = reader->scene;
    *comments = (RecordComments){.trailing = last_is_trailing ? scene->comments[--scene->comment_count].text : 0};
    size_t end = scene->comment_count;
    while (scene->comment_count > 0 && scene->comments[scene->comment_count - 1].place == COMMENT_AT_END)
        scene->comment_count--;
    for (size_t i = scene->comment_count; i < end; i++) {
        text_append(&reader->scratch, i > scene->comment_count ? "\n" : "");
        text_append(&reader->scratch, scene_text(scene, scene->comments[i].text));
    }
    return reader_keep_scratch(reader, &comments->above);
}

// Long enough to be refused for its length.
typedef struct {
    char text[ANIMATION_NAME_CAPACITY + 1];
} Name;

static Name name_of(Span word)
{
    Name name = {{0}};
    memcpy(name.text, word.bytes, word.size < ANIMATION_NAME_CAPACITY ? word.size : ANIMATION_NAME_CAPACITY);
    return name;
}

static bool check_name(const Reader *reader, Span word, const char *record, bool is_taken)
{
    const char *fault = animation_name_fault(name_of(word).text);
    if (fault)
        return reader_fail(reader, "a %s cannot be named \"%.*s\": %s", record, SPAN_SHOWN(word), fault);
    return !is_taken || reader_fail(reader, "two %ss are named \"%.*s\"", record, SPAN_SHOWN(word));
}

// `loops` is NULL for a record that has no such key.
static bool read_fields(Reader *reader, Span rest, bool *loops, uint32_t *unknown)
{
    bool has_loop = false;
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest)) {
        SegKey key;
        if (!seg_read_key(reader, field, &key))
            return false;
        if (!loops || !span_is(key.name, "loop")) {
            seg_keep_unknown_key(reader, key);
            continue;
        }
        if (has_loop)
            return reader_fail(reader, "loop is given twice");
        has_loop = true;
        *loops = span_is(key.value, "1");
        if (!*loops && !span_is(key.value, "0"))
            return reader_fail(reader, "loop must be 0 or 1, got \"%.*s\"", SPAN_SHOWN(key.value));
    }
    return reader_keep_scratch(reader, unknown);
}

static bool end_clip(SegPoses *poses, Reader *reader)
{
    if (poses->within != SEG_IN_CLIP)
        return true;
    const Animation *animation = reader->scene->animation;
    const SceneClip *clip = &animation->clips[animation->clip_count - 1];
    if (clip->key_count > 0 && (!clip->loops || span_equal(poses->keys[poses->key_count - 1].pose,
                                                           poses->keys[poses->key_count - clip->key_count].pose)))
        return true;
    reader->line = poses->clip_line;
    if (clip->key_count == 0)
        return reader_fail(reader, "the clip \"%s\" has no keys", clip->name);
    return reader_fail(reader, "the last key of a loop must repeat its first pose, \"%.*s\"",
                       SPAN_SHOWN(poses->keys[poses->key_count - clip->key_count].pose));
}

static bool read_pose(SegPoses *poses, Reader *reader, Span rest, RecordComments comments)
{
    Animation *animation = reader->scene->animation;
    Span word = span_take_word(&rest);
    Name name = name_of(word);
    Error error;
    if (!end_clip(poses, reader) ||
        !check_name(reader, word, "pose", animation_find_pose(animation, name.text) != NO_INDEX))
        return false;
    uint32_t pose = animation_add_pose(animation, name.text, &error);
    if (pose == NO_INDEX)
        return reader_fail(reader, "%s", error.text);
    poses->within = SEG_IN_POSE;
    animation->poses[pose].comments = comments;
    return read_fields(reader, rest, NULL, &animation->poses[pose].keys);
}

static bool read_clip(SegPoses *poses, Reader *reader, Span rest, RecordComments comments)
{
    Animation *animation = reader->scene->animation;
    Span word = span_take_word(&rest);
    Name name = name_of(word);
    Error error;
    if (!end_clip(poses, reader) ||
        !check_name(reader, word, "clip", animation_find_clip(animation, name.text) != NO_INDEX))
        return false;
    uint32_t clip = animation_add_clip(animation, name.text, &error);
    if (clip == NO_INDEX)
        return reader_fail(reader, "%s", error.text);
    poses->within = SEG_IN_CLIP;
    poses->clip_line = reader->line;
    animation->clips[clip].comments = comments;
    return read_fields(reader, rest, &animation->clips[clip].loops, &animation->clips[clip].unknown_keys);
}

static bool read_move(SegPoses *poses, Reader *reader, bool turns, Span rest, RecordComments comments)
{
    const char *record = turns ? "turn" : "shift";
    if (poses->within != SEG_IN_POSE)
        return reader_fail(reader, "a %s must follow a pose", record);
    WaitingMove waiting = {pose_move_none(0), 0, reader->scene->animation->pose_count - 1, (uint32_t)reader->line};
    Span fields[4];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = span_take_word(&rest);
    Vec3 vector;
    double degrees = 0;
    if (!reader_integer(reader, fields[0], "the node's id", &waiting.id) ||
        !reader_position(reader, fields + 1, &vector) ||
        (turns && !reader_number(reader, span_take_word(&rest), "the angle", &degrees)) ||
        !seg_expect_end(reader, rest, record))
        return false;
    if (turns && vec3_equal(vector, (Vec3){0, 0, 0}))
        return reader_fail(reader, "a turn's axis cannot be zero");
    if (turns)
        pose_move_set_axis(&waiting.move, vector, degrees);
    else
        waiting.move.shift = vector;
    waiting.move.has_shift = !turns;
    *(turns ? &waiting.move.turn_comments : &waiting.move.shift_comments) = comments;
    if (poses->move_count == 2 * (size_t)ANIMATION_MAX_MOVES)
        return reader_fail(reader, "the poses move more than the limit of 1,000,000 nodes in all");
    if (!ARRAY_RESERVE(poses->moves, poses->move_capacity, poses->move_count + 1))
        return reader_out_of_memory(reader);
    poses->moves[poses->move_count++] = waiting;
    return true;
}

static bool check_time(const Reader *reader, const SceneClip *clip, double seconds)
{
    if (clip->key_count == 0)
        return seconds == 0 ||
               reader_fail(reader, "a clip's first key must be at 0, got %s", number_text(seconds).text);
    if (seconds > CLIP_MAX_SECONDS)
        return reader_fail(reader, "a key at %s is past the limit of 86,400 seconds", number_text(seconds).text);
    if (seconds - clip_duration(clip) < 0.999 * CLIP_MIN_STEP)
        return reader_fail(reader, "keys must be in order of time, at least 0.001 apart; got %s after %s",
                           number_text(seconds).text, number_text(clip_duration(clip)).text);
    return clip->key_count < CLIP_MAX_KEYS || reader_fail(reader, "more than the limit of 10,000 keys in a clip");
}

static bool read_key(SegPoses *poses, Reader *reader, Span rest, RecordComments comments)
{
    if (poses->within != SEG_IN_CLIP)
        return reader_fail(reader, "a key must follow a clip");
    uint32_t index = reader->scene->animation->clip_count - 1;
    SceneClip *clip = &reader->scene->animation->clips[index];
    ClipKey key = {.pose = POSE_REST, .comments = comments};
    if (!reader_length(reader, span_take_word(&rest), "the key's time", &key.seconds))
        return false;
    WaitingKey waiting = {span_take_word(&rest), index, (uint32_t)clip->key_count, (uint32_t)reader->line};
    if (waiting.pose.size == 0)
        return reader_fail(reader, "a key needs a time and a pose");
    if (!seg_expect_end(reader, rest, "key") || !check_time(reader, clip, key.seconds))
        return false;
    if (poses->key_count == MAX_KEYS)
        return reader_fail(reader, "more than the limit of 1,000,000 keys in all");
    if (!ARRAY_RESERVE(poses->keys, poses->key_capacity, poses->key_count + 1) ||
        !clip_insert_key(clip, clip->key_count, key))
        return reader_out_of_memory(reader);
    poses->keys[poses->key_count++] = waiting;
    poses->clip_line = reader->line;
    return true;
}

bool seg_poses_read(SegPoses *poses, Reader *reader, Span record, Span rest, bool last_comment_is_trailing)
{
    Scene *scene = reader->scene;
    scene->animation = scene->animation ? scene->animation : animation_copy(NULL);
    RecordComments comments;
    if (!scene->animation)
        return reader_out_of_memory(reader);
    if (!take_comments(reader, last_comment_is_trailing, &comments))
        return false;
    if (span_is(record, "pose"))
        return read_pose(poses, reader, rest, comments);
    if (span_is(record, "clip"))
        return read_clip(poses, reader, rest, comments);
    if (span_is(record, "key"))
        return read_key(poses, reader, rest, comments);
    return read_move(poses, reader, span_is(record, "turn"), rest, comments);
}

static int compare_waiting(const void *first, const void *second)
{
    const WaitingMove *a = first, *b = second;
    if (a->pose != b->pose)
        return a->pose > b->pose ? 1 : -1;
    return a->move.node != b->move.node ? (a->move.node > b->move.node ? 1 : -1)
                                        : (a->line > b->line) - (a->line < b->line);
}

// Gives a node's turn the shift from another record, or the other way round.
static bool join_records(const Reader *reader, PoseMove *move, const WaitingMove *other)
{
    if (other->move.has_turn ? move->has_turn : move->has_shift)
        return reader_fail(reader, "the pose %s node %" PRId64 " twice", other->move.has_turn ? "turns" : "shifts",
                           other->id);
    PoseMove shift = other->move.has_turn ? *move : other->move;
    *move = other->move.has_turn ? other->move : *move;
    move->has_shift = true;
    move->shift = shift.shift;
    move->shift_comments = shift.shift_comments;
    return true;
}

static bool finish_moves(SegPoses *poses, Reader *reader)
{
    for (size_t i = 0; i < poses->move_count; i++) {
        WaitingMove *waiting = &poses->moves[i];
        reader->line = waiting->line;
        waiting->move.node = reader_find_node(reader, waiting->id);
        if (waiting->move.node == NO_INDEX)
            return reader_fail(reader, "the %s names node %" PRId64 ", which is missing",
                               waiting->move.has_turn ? "turn" : "shift", waiting->id);
    }
    if (poses->move_count > 0)
        qsort(poses->moves, poses->move_count, sizeof *poses->moves, compare_waiting);
    for (size_t i = 0, count = 0; i < poses->move_count; i++) {
        const WaitingMove *waiting = &poses->moves[i];
        ScenePose *pose = &reader->scene->animation->poses[waiting->pose];
        reader->line = waiting->line;
        if (pose->move_count > 0 && pose->moves[pose->move_count - 1].node == waiting->move.node) {
            if (!join_records(reader, &pose->moves[pose->move_count - 1], waiting))
                return false;
        } else if (++count > ANIMATION_MAX_MOVES) {
            return reader_fail(reader, "the poses move more than the limit of 1,000,000 nodes in all");
        } else if (!pose_append_move(pose, waiting->move)) {
            return reader_out_of_memory(reader);
        }
    }
    return true;
}

static bool finish_keys(const SegPoses *poses, Reader *reader)
{
    Animation *animation = reader->scene->animation;
    for (size_t i = 0; i < poses->key_count; i++) {
        const WaitingKey *waiting = &poses->keys[i];
        uint32_t pose = animation_find_pose(animation, name_of(waiting->pose).text);
        reader->line = waiting->line;
        if (pose != NO_INDEX)
            animation->clips[waiting->clip].keys[waiting->place].pose = pose;
        else if (!span_is(waiting->pose, POSE_REST_NAME))
            return reader_fail(reader, "the key names the pose \"%.*s\", which is missing", SPAN_SHOWN(waiting->pose));
    }
    return true;
}

static bool mark_roots(Reader *reader)
{
    Scene *scene = reader->scene;
    bool *is_root = parents_find_roots(scene);
    if (!is_root)
        return reader_out_of_memory(reader);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        scene->nodes[node].data.style.is_root |= is_root[node];
    free(is_root);
    return true;
}

bool seg_poses_finish(SegPoses *poses, Reader *reader)
{
    return !reader->scene->animation ||
           (end_clip(poses, reader) && finish_moves(poses, reader) && finish_keys(poses, reader) &&
            (scene_pose_count(reader->scene) == 0 || mark_roots(reader)));
}

void seg_poses_release(SegPoses *poses)
{
    free(poses->moves);
    free(poses->keys);
    *poses = (SegPoses){0};
}
