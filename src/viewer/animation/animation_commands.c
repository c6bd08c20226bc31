// The commands that make, change and show poses and clips.
#include "viewer/animation/posing.h"

#include "edit/animation/animation_edit.h"
#include "edit/animation/pose_flip.h"

static History *model_history(Editor *editor)
{
    return &editor_model(editor)->history;
}

static const Animation *animation_of(const Editor *editor)
{
    return animation_or_empty(editor_model(editor)->scene->animation);
}

static bool need_pose(Editor *editor, const char *name)
{
    posing_pause(editor);
    if (!editor_is_posed(editor))
        editor_say(editor, "%s: choose a pose first", name);
    return editor_is_posed(editor);
}

void command_new_pose(Editor *editor)
{
    posing_pause(editor);
    uint32_t pose = animation_edit_add_pose(model_history(editor), "pose_1", NULL);
    editor_say(editor, "Drag a foot, a tail or a snout to pose it");
    posing_commit(editor, "New pose", stance_of_pose(pose));
}

void command_copy_pose(Editor *editor)
{
    if (!need_pose(editor, "Copy"))
        return;
    uint32_t from = posing_edited_pose(editor);
    Message name = message_format("%s", from == NO_INDEX ? "pose_1" : animation_of(editor)->poses[from].name);
    uint32_t pose = animation_edit_add_pose(model_history(editor), name.text, &editor->posing.rig);
    posing_commit(editor, "Copy the pose", stance_of_pose(pose));
}

void command_flip_pose(Editor *editor)
{
    const uint32_t *twins = need_pose(editor, "Flip") ? posing_twins(editor) : NULL;
    if (!twins)
        return;
    Rig *rig = &editor->posing.rig;
    size_t unmatched = 0;
    for (uint32_t i = 0; i < rig->node_count; i++)
        unmatched += twins[rig->order[i]] == NO_INDEX;
    if (unmatched > 0)
        editor_say(editor, "%zu of the model's nodes have no twin across X = 0, and so only turn the other way",
                   unmatched);
    if (!pose_flip(rig, twins))
        history_out_of_memory(model_history(editor));
    posing_store(editor, "Flip the pose");
}

// Of the selected nodes and their limbs, or of all.
void command_reset_pose(Editor *editor)
{
    if (!need_pose(editor, "Reset"))
        return;
    Rig *rig = &editor->posing.rig;
    const IndexSet *selected = &editor->session.selection.nodes;
    const uint32_t *twins = editor->session.mirror ? posing_twins(editor) : NULL;
    IndexSet limbs = {0};
    for (uint32_t i = 0; i < rig->node_count; i++) {
        uint32_t node = rig->order[i];
        if (selected->count == 0 || index_set_has(selected, node) || index_set_has(&limbs, rig_leader(rig, node)) ||
            (twins && index_set_has(selected, twins[node]))) {
            index_set_add(&limbs, node);
            rig->moves[node] = (LocalMove){.turn = QUAT_IDENTITY};
        }
    }
    edit_session_release_set(editor_model(editor), &limbs);
    posing_store(editor, "Reset");
}

void command_delete_pose(Editor *editor)
{
    uint32_t pose = posing_edited_pose(editor);
    Animation *animation = pose != NO_INDEX ? history_keep_animation(model_history(editor)) : NULL;
    Stance stance = editor->posing.stance;
    if (animation) {
        size_t keys = 0;
        for (uint32_t clip = 0; clip < animation->clip_count; clip++)
            for (size_t key = 0; key < animation->clips[clip].key_count; key++)
                keys += animation->clips[clip].keys[key].pose == pose;
        editor_say(editor, "Deleted %s%s", animation->poses[pose].name, keys > 0 ? ". Its keys are at rest now." : "");
        animation_remove_pose(animation, pose);
        stance = stance.kind == STANCE_CLIP ? stance : stance_of_pose(pose < animation->pose_count ? pose : pose - 1);
    }
    posing_commit(editor, "Delete the pose", stance);
}

void command_show_model(Editor *editor)
{
    posing_show(editor, (Stance){0});
}

void command_new_clip(Editor *editor)
{
    posing_pause(editor);
    uint32_t clip = animation_edit_add_clip(model_history(editor), "clip_1", posing_edited_pose(editor));
    editor_say(editor, "%sDrag in the timeline to scrub, and drag a key to retime it.",
               editor->latest.by_finger ? "" : "Space plays it. ");
    posing_commit(editor, "New clip", stance_of_clip(clip, 0));
}

void command_delete_clip(Editor *editor)
{
    Animation *animation = posing_clip(editor) ? history_keep_animation(model_history(editor)) : NULL;
    Stance stance = editor->posing.stance;
    if (animation) {
        editor_say(editor, "Deleted %s. Its poses are still there.", posing_clip(editor)->name);
        animation_remove_clip(animation, editor->posing.clip);
    }
    posing_commit(editor, "Delete the clip", stance.kind == STANCE_CLIP ? (Stance){0} : stance);
}

void command_play(Editor *editor)
{
    if (editor->posing.playing)
        posing_pause(editor);
    else if (posing_clip(editor))
        posing_play(editor);
    else
        editor_say(editor, "There is no clip to play. Make poses and then a clip, in the Pose menu.");
}

// Through the keys of the clip that shows, or else through the model and its poses.
static void step(Editor *editor, bool forward)
{
    Stance stance = editor->posing.stance;
    uint32_t count = animation_of(editor)->pose_count + 1;
    if (stance.kind != STANCE_CLIP) {
        uint32_t place = stance.kind == STANCE_POSE ? stance.index + 1 : 0;
        posing_show(editor, stance_of_pose((place + (forward ? 1 : count - 1)) % count - 1));
        if (count == 1)
            editor_say(editor, "There are no poses. Make one in the Pose menu.");
        return;
    }
    const SceneClip *clip = posing_clip(editor);
    size_t last = clip->key_count - 1, key = forward ? 0 : last;
    for (size_t i = 0; i <= last; i++) {
        size_t other = forward ? last - i : i;
        if (forward ? clip->keys[other].seconds > stance.seconds : clip->keys[other].seconds < stance.seconds)
            key = other;
    }
    posing_show(editor, stance_of_clip(stance.index, clip->keys[key].seconds));
}

void command_next_pose(Editor *editor)
{
    step(editor, true);
}

void command_previous_pose(Editor *editor)
{
    step(editor, false);
}
