#include "render/export/clip_data.h"

#include "base/allocate.h"
#include "render/export/literals.h"

enum { PATH_STEPS = 24 }; // from each key to the next

static const ScenePose *pose_at(const ClipData *data, const Scene *scene, uint32_t place)
{
    return data->poses[place] == POSE_REST ? NULL : &scene->animation->poses[data->poses[place]];
}

// Past the last if there is none.
static uint32_t place_of_pose(const ClipData *data, uint32_t pose)
{
    uint32_t place = 0;
    while (place < data->pose_count && data->poses[place] != pose)
        place++;
    return place;
}

static size_t span_count(const SceneClip *clip)
{
    return clip->key_count > 1 ? clip->key_count - 1 : 1;
}

// Lists the poses, and marks the nodes that they move in joint_of_slot.
static void find_moves(ClipData *data, const Scene *scene)
{
    for (size_t key = 0; key < data->clip->key_count; key++) {
        if (place_of_pose(data, data->clip->keys[key].pose) < data->pose_count)
            continue;
        data->poses[data->pose_count++] = data->clip->keys[key].pose;
        const ScenePose *pose = pose_at(data, scene, data->pose_count - 1);
        for (size_t i = 0; pose && i < pose->move_count; i++) {
            if (pose->moves[i].node >= scene->node_slots)
                continue;
            data->joint_of_slot[pose->moves[i].node] = 1;
            data->has_shifts = data->has_shifts || pose->moves[i].has_shift;
        }
    }
}

// Whether a carrier is a face that can bend. Otherwise its first node does for it.
static bool bends(const ClipData *data, const Anchor *carrier)
{
    const uint32_t *nodes = carrier->nodes, *joints = data->joint_of_slot;
    const Vec3 *rest = data->rig.rest;
    return carrier->count == 3 && (joints[nodes[0]] != joints[nodes[1]] || joints[nodes[0]] != joints[nodes[2]]) &&
           vec3_length(vec3_cross(vec3_sub(rest[nodes[1]], rest[nodes[0]]), vec3_sub(rest[nodes[2]], rest[nodes[0]]))) >
               0;
}

static uint32_t add_joint(ClipData *data, ClipJoint joint)
{
    if (data->joint_count < COUNT_OF(data->joints))
        data->joints[data->joint_count] = joint;
    data->face_count += joint.face != NULL;
    return data->joint_count++;
}

static void find_joints(ClipData *data)
{
    const Rig *rig = &data->rig;
    add_joint(data, (ClipJoint){.slot = NO_INDEX});
    for (uint32_t i = 0; i < rig->node_count; i++) {
        uint32_t slot = rig->order[i], leader = rig_leader(rig, slot);
        uint32_t above = leader == NO_INDEX ? 0 : data->joint_of_slot[leader];
        const Anchor *carrier = &rig->pieces[rig->piece_of[slot]].carrier;
        if (rig->parents[slot] == NO_INDEX && bends(data, carrier))
            above = add_joint(data, (ClipJoint){.slot = NO_INDEX, .face = carrier});
        data->joint_of_slot[slot] = data->joint_of_slot[slot] ? add_joint(data, (ClipJoint){slot, above, NULL}) : above;
    }
}

// Between two samples, a smooth path stays within its step's length of them.
static bool trace_paths(ClipData *data, PartGraph *graph, uint32_t clip)
{
    Vec3 *last = allocate_zeroed(graph->node_count, sizeof *last);
    const ClipKey *keys = data->clip->keys;
    for (size_t step = 0; last && step <= (data->clip->key_count - 1) * PATH_STEPS; step++) {
        size_t key = step / PATH_STEPS, within = step % PATH_STEPS;
        double seconds = mix(keys[key].seconds, keys[key + (within > 0)].seconds, (double)within / PATH_STEPS);
        rig_evaluate(&data->rig, graph->scene->animation, stance_of_clip(clip, seconds));
        for (uint32_t i = 0; i < graph->node_count; i++) {
            GraphEnd *end = &graph->ends[i];
            Vec3 p = data->rig.frames[end->slot].position;
            end->path =
                step == 0
                    ? (Box){p, p}
                    : box_union(end->path, box_of_sphere(vec3_mix(last[i], p, 0.5), 0.6 * vec3_distance(last[i], p)));
            last[i] = p;
        }
    }
    bool ok = last != NULL;
    free(last);
    return ok;
}

bool clip_data_build(ClipData *data, PartGraph *graph, uint32_t clip, Error *error)
{
    const Scene *scene = graph->scene;
    *data = (ClipData){.clip = &scene->animation->clips[clip]};
    if (data->clip->key_count > CLIP_DATA_MAX_KEYS)
        return error_set(error, "it has %zu keys, and a shader may play %d", data->clip->key_count, CLIP_DATA_MAX_KEYS);
    data->joint_of_slot = allocate_zeroed(scene->node_slots, sizeof *data->joint_of_slot);
    if (!data->joint_of_slot || !rig_build(&data->rig, scene))
        return error_out_of_memory(error);
    find_moves(data, scene);
    find_joints(data);
    if (data->joint_count > COUNT_OF(data->joints))
        return error_set(error, "it moves %u joints, and a shader may move %d", data->joint_count - 1,
                         CLIP_DATA_MAX_JOINTS);
    return trace_paths(data, graph, clip) || error_out_of_memory(error);
}

void clip_data_release(ClipData *data)
{
    rig_release(&data->rig);
    free(data->joint_of_slot);
    *data = (ClipData){0};
}

size_t clip_data_rows(const ClipData *data)
{
    return data->joint_count * (1 + (size_t)data->pose_count * (data->has_shifts ? 2 : 1)) +
           (size_t)3 * data->face_count + 2 * span_count(data->clip);
}

static void write_spans(const ClipData *data, Text *text)
{
    const SceneClip *clip = data->clip;
    size_t count = span_count(clip);
    ClipSpan spans[CLIP_DATA_MAX_KEYS];
    begin_array(
        text, "vec4", "SPANS", count,
        "From each key to the next: their times, and this span's length over the last one's and the next one's.");
    for (size_t i = 0; i < count; i++) {
        double from = clip->keys[i].seconds, to = clip->key_count > 1 ? clip->keys[i + 1].seconds : 1;
        spans[i] = clip_span_at(clip, 0.5 * (from + to));
        next_item(text, i, 3);
        append_vec4(text, (Vec3){from, to, spans[i].before}, spans[i].after);
    }
    end_array(text);
    begin_array(text, "ivec4", "SPAN_POSES", count, "The poses before each span, at its two ends, and after it.");
    for (size_t i = 0; i < count; i++) {
        const uint32_t *poses = spans[i].poses;
        next_item(text, i, 5);
        text_printf(text, "ivec4(%u, %u, %u, %u)", place_of_pose(data, poses[0]), place_of_pose(data, poses[1]),
                    place_of_pose(data, poses[2]), place_of_pose(data, poses[3]));
    }
    end_array(text);
}

static void write_joints(const ClipData *data, const PartGraph *graph, Text *text)
{
    const Rig *rig = &data->rig;
    text_printf(text, "const int JOINT_COUNT = %u;\n", data->joint_count);
    begin_array(text, "vec4", "JOINTS", data->joint_count, "Each joint's pivot, and the joint that carries it.");
    for (uint32_t i = 0, faces = 0; i < data->joint_count; i++) {
        const ClipJoint *joint = &data->joints[i];
        next_item(text, i, 1);
        if (joint->face) {
            const double *weights = joint->face->weights;
            text_append(text, "/* a place on a face: its corners' weights, and -1 - where they are in CARRIERS */ ");
            append_vec4(text, (Vec3){weights[0], weights[1], weights[2]}, -1.0 - 3 * faces++);
        } else if (joint->slot == NO_INDEX) {
            text_append(text, "vec4(0.0)");
        } else {
            uint32_t pivot = rig->parents[joint->slot] == NO_INDEX ? joint->slot : rig->parents[joint->slot];
            text_printf(text, "/* id %lld */ ", (long long)graph->scene->nodes[joint->slot].data.id);
            append_vec4(text, in_frame(graph->frame, rig->rest[pivot]), joint->above);
        }
    }
    end_array(text);
    if (data->face_count == 0)
        return;
    begin_array(text, "vec4", "CARRIERS", (size_t)3 * data->face_count, "Those faces' corners, each with its joint.");
    for (uint32_t i = 0, written = 0; i < data->joint_count; i++) {
        for (int corner = 0; data->joints[i].face && corner < 3; corner++) {
            uint32_t slot = data->joints[i].face->nodes[corner];
            next_item(text, written++, 3);
            append_vec4(text, in_frame(graph->frame, rig->rest[slot]), data->joint_of_slot[slot]);
        }
    }
    end_array(text);
}

static void write_moves(const ClipData *data, const PartGraph *graph, bool shifts, Text *text)
{
    begin_array(text, "vec4", shifts ? "SHIFTS" : "TURNS", (size_t)data->pose_count * data->joint_count,
                shifts ? "Each joint's shift, pose by pose." : "Each joint's turn as a quaternion, pose by pose.");
    for (uint32_t place = 0; place < data->pose_count; place++) {
        for (uint32_t i = 0; i < data->joint_count; i++) {
            uint32_t slot = data->joints[i].slot;
            PoseMove move = pose_move_of(slot == NO_INDEX ? NULL : pose_at(data, graph->scene, place), slot);
            text_append(text, place > 0 && i == 0 ? "," : "");
            next_item(text, i, 2);
            append_vec4(text, shifts ? vec3_scale(move.shift, 1 / graph->frame.unit) : move.turn.v,
                        shifts ? 0 : move.turn.w);
        }
    }
    end_array(text);
}

void clip_data_write(const ClipData *data, const PartGraph *graph, Text *text)
{
    const SceneClip *clip = data->clip;
    append_comment(text, message_format("---- The clip \"%s\" ----", clip->name).text);
    text_printf(text, "\nconst bool CLIP_LOOPS = %s;\n", clip->loops ? "true" : "false");
    declare_float(text, "CLIP_SECONDS", clip->key_count > 1 ? clip_duration(clip) : 1, "its length");
    text_append(text, "\n");
    write_spans(data, text);
    write_joints(data, graph, text);
    write_moves(data, graph, false, text);
    if (data->has_shifts)
        write_moves(data, graph, true, text);
}
