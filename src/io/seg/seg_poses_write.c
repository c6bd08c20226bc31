#include "io/seg/seg_poses.h"

#include "base/allocate.h"
#include "io/seg/seg_fields.h"
#include "scene/poses/animation.h"

typedef struct {
    int64_t id;
    const PoseMove *move;
} MoveById;

static void start_record(Writer *writer, const Scene *scene, RecordComments comments, const char *record)
{
    Text line = {0};
    for (Span above = span_of(scene_text(scene, comments.above)); above.size > 0;) {
        Span comment = span_take_until(&above, '\n');
        line.size = 0;
        text_append_bytes(&line, comment.bytes, comment.size);
        if (line.failed)
            writer_fail(writer, "out of memory");
        writer_foreign_text(writer, line.failed ? "" : line.bytes);
        writer_end_line(writer);
    }
    text_release(&line);
    writer_text(writer, record);
}

static void end_record(Writer *writer, const Scene *scene, RecordComments comments)
{
    seg_write_rest(writer, scene_text(scene, comments.trailing));
    writer_end_line(writer);
}

static void write_move(Writer *writer, const Scene *scene, MoveById entry, bool turn)
{
    RecordComments comments = turn ? entry.move->turn_comments : entry.move->shift_comments;
    start_record(writer, scene, comments, turn ? "turn" : "shift");
    writer_integer(writer, ' ', entry.id);
    for (int axis = 0; axis < 3; axis++)
        writer_number(writer, ' ', vec3_component(turn ? entry.move->axis : entry.move->shift, axis));
    if (turn)
        writer_number(writer, ' ', entry.move->degrees);
    end_record(writer, scene, comments);
}

static int compare_ids(const void *first, const void *second)
{
    const MoveById *a = first, *b = second;
    return (a->id > b->id) - (a->id < b->id);
}

// The moves go in order of id, since saving may change the order of the nodes.
static void write_pose(Writer *writer, const Scene *scene, const ScenePose *pose)
{
    start_record(writer, scene, pose->comments, "pose");
    seg_write_rest(writer, pose->name);
    seg_write_rest(writer, scene_text(scene, pose->keys));
    end_record(writer, scene, pose->comments);
    MoveById *sorted = allocate_zeroed(pose->move_count, sizeof *sorted);
    if (!sorted) {
        writer_fail(writer, "out of memory");
        return;
    }
    size_t count = 0;
    for (size_t i = 0; i < pose->move_count; i++)
        if (scene->nodes[pose->moves[i].node].alive)
            sorted[count++] = (MoveById){scene->nodes[pose->moves[i].node].data.id, &pose->moves[i]};
    qsort(sorted, count, sizeof *sorted, compare_ids);
    for (size_t i = 0; i < count; i++) {
        if (sorted[i].move->has_turn)
            write_move(writer, scene, sorted[i], true);
        if (sorted[i].move->has_shift)
            write_move(writer, scene, sorted[i], false);
    }
    free(sorted);
}

static void write_clip(Writer *writer, const Scene *scene, const SceneClip *clip)
{
    start_record(writer, scene, clip->comments, "clip");
    seg_write_rest(writer, clip->name);
    seg_write_rest(writer, clip->loops ? "loop=1" : "");
    seg_write_rest(writer, scene_text(scene, clip->unknown_keys));
    end_record(writer, scene, clip->comments);
    for (const ClipKey *key = clip->keys; key < clip->keys + clip->key_count; key++) {
        start_record(writer, scene, key->comments, "key");
        writer_number(writer, ' ', key->seconds);
        seg_write_rest(writer, animation_pose_name(scene->animation, key->pose));
        end_record(writer, scene, key->comments);
    }
}

void seg_poses_write(Writer *writer, const Scene *scene)
{
    for (uint32_t pose = 0; pose < scene_pose_count(scene); pose++)
        write_pose(writer, scene, &scene->animation->poses[pose]);
    for (uint32_t clip = 0; clip < scene_clip_count(scene); clip++)
        write_clip(writer, scene, &scene->animation->clips[clip]);
}
