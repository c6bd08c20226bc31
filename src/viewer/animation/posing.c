#include "viewer/animation/posing.h"

#include "edit/animation/animation_edit.h"
#include "edit/animation/pose_fit.h"
#include "edit/animation/pose_flip.h"
#include "edit/session/commit.h"
#include "scene/poses/posed_scene.h"
#include "viewer/animation/posed_changes.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PREVIEWED_NODES = 20000 }; // Each preview fits the whole pose.

static const Animation *animation_of(const Editor *editor)
{
    const Scene *model = editor_model(editor)->scene; // The window is laid out before there is one.
    return animation_or_empty(model ? model->animation : NULL);
}

const SceneClip *posing_clip(const Editor *editor)
{
    const Animation *animation = animation_of(editor);
    return editor->posing.clip < animation->clip_count ? &animation->clips[editor->posing.clip] : NULL;
}

uint32_t posing_shown_key(const Editor *editor)
{
    Stance stance = editor->posing.stance;
    return stance.kind == STANCE_CLIP && !editor->posing.playing ? clip_key_at(posing_clip(editor), stance.seconds)
                                                                 : NO_INDEX;
}

uint32_t posing_edited_pose(const Editor *editor)
{
    uint32_t key = posing_shown_key(editor);
    if (key != NO_INDEX)
        return posing_clip(editor)->keys[key].pose;
    return editor->posing.stance.kind == STANCE_POSE ? editor->posing.stance.index : NO_INDEX;
}

static void drop_copy(Editor *editor)
{
    posing_drop_copy(&editor->posing, &editor->session);
}

static bool make_copy(Editor *editor)
{
    editor->contacts = NULL;
    return posing_make_copy(&editor->posing, &editor->session);
}

static void place_nodes(Editor *editor)
{
    Posing *posing = &editor->posing;
    rig_evaluate(&posing->rig, animation_of(editor), posing->stance);
    rig_place_nodes(&posing->rig, editor->session.scene);
}

// What is cached by session_version must see that the copy has changed, though it keeps no steps.
static void renew_version(Editor *editor)
{
    History *history = &editor->session.history;
    history_release(history);
    editor->posing.version += 2; // A step that has yet to be absorbed has the number between.
    *history = (History){.scene = editor->session.scene,
                         .last_serial = editor->posing.version,
                         .forgotten_serial = editor->posing.version};
}

// Undo may have taken away what was showing.
static void keep_stance_valid(Editor *editor)
{
    Posing *posing = &editor->posing;
    const Animation *animation = animation_of(editor);
    Stance *stance = &posing->stance;
    if (stance->index >= (stance->kind == STANCE_CLIP ? animation->clip_count : animation->pose_count))
        *stance = (Stance){0};
    if (stance->kind == STANCE_CLIP) {
        const SceneClip *clip = &animation->clips[posing->clip = stance->index];
        stance->seconds = stance->seconds == clip_duration(clip) ? stance->seconds : clip_wrap(clip, stance->seconds);
    }
    posing->clip = posing->clip < animation->clip_count ? posing->clip : 0;
    posing->playing &= stance->kind == STANCE_CLIP;
}

void posing_follow_animation(Editor *editor)
{
    Posing *posing = &editor->posing;
    keep_stance_valid(editor);
    if (posing->stance.kind == STANCE_REST) {
        drop_copy(editor);
    } else if (editor_is_posed(editor) || make_copy(editor)) {
        place_nodes(editor);
        renew_version(editor);
        index_set_clear(&posing->dragged);
        posing->stage = posing->stance.kind == STANCE_CLIP ? posing->stage : shape_bounds(posing->model.shape);
    } else {
        *posing = (Posing){.clip = posing->clip};
        editor_complain(editor, "The pose cannot be shown: out of memory");
    }
}

// For when the model itself has changed.
static void remake_copy(Editor *editor)
{
    bool bends = editor->session.posing, soft = editor->session.soft, was_posed = editor_is_posed(editor);
    drop_copy(editor);
    posing_follow_animation(editor);
    if (was_posed && editor_is_posed(editor)) {
        editor->session.posing = bends;
        editor->session.soft = soft;
    }
}

void posing_show(Editor *editor, Stance stance)
{
    editor_interrupt(editor);
    posing_refresh(editor);
    editor->posing.playing = false;
    editor->posing.stance = stance;
    posing_follow_animation(editor);
}

static bool commit_model(Editor *editor, const char *name)
{
    Error error;
    bool ok = edit_session_commit(editor_model(editor), name, &error);
    if (!ok)
        editor_complain(editor, "%s failed: %s", name, error.text);
    return ok;
}

void posing_commit(Editor *editor, const char *name, Stance stance)
{
    if (commit_model(editor, name))
        editor->posing.stance = stance;
    posing_follow_animation(editor);
}

static void store_moves(Editor *editor)
{
    Posing *posing = &editor->posing;
    History *history = &posing->model.history;
    uint32_t pose = posing_edited_pose(editor);
    if (pose != NO_INDEX) {
        animation_edit_set_pose(history, pose, &posing->rig);
        return;
    }
    pose = animation_edit_add_pose(history, message_format("%.50s_1", posing_clip(editor)->name).text, &posing->rig);
    animation_edit_set_key(history, posing->clip, posing->stance.seconds, pose);
    if (!history->failed)
        editor_say(editor, "Added a key here, with the new pose %s", animation_of(editor)->poses[pose].name);
}

void posing_store(Editor *editor, const char *name)
{
    store_moves(editor);
    posing_commit(editor, name, editor->posing.stance);
}

const uint32_t *posing_twins(Editor *editor)
{
    Posing *posing = &editor->posing;
    posing->twins = posing->twins ? posing->twins : twins_find(posing->model.scene);
    editor->session.model_twins = posing->twins;
    if (!posing->twins)
        editor_complain(editor, "No mirror: out of memory");
    return posing->twins;
}

static bool fit_rig(Editor *editor)
{
    Posing *posing = &editor->posing;
    rig_evaluate(&posing->rig, animation_of(editor), posing->stance);
    return !posing->dragged.failed &&
           pose_fit(&posing->rig,
                    (FitRequest){editor->session.scene, posing->dragged.count > 0 ? &posing->dragged : NULL,
                                 &editor->session.selection.nodes,
                                 editor->session.mirror ? posing_twins(editor) : NULL});
}

// A gesture moves no twins, and goes by what touches in the pose, not by what rests in the model. This shows what its
// end will do.
static void preview_gesture(Editor *editor)
{
    Posing *posing = &editor->posing;
    EditSession *session = &editor->session;
    const IndexSet *moving = &editor->transform.drag_set.moving;
    if (!session->mirror && (posing->rig.piece_count == 1 || posing->rig.node_count > MOST_PREVIEWED_NODES))
        return;
    index_set_clear(&posing->dragged);
    for (size_t i = 0; i < moving->count; i++)
        index_set_add(&posing->dragged, moving->members[i]);
    if (session->history.open_count == 0 || !fit_rig(editor))
        return;
    for (uint32_t i = 0; i < posing->rig.node_count; i++) {
        uint32_t node = posing->rig.order[i];
        Vec3 position = scene_within_limits(posing->rig.frames[node].position);
        bool differs =
            vec3_distance(position, edit_session_position(session, node)) > 1e-6 * rig_size_at(&posing->rig, node);
        if (!differs)
            continue;
        if (index_set_has(moving, node) || index_set_has(&posing->previewed, node) ||
            history_keep_position(&session->history, node))
            scene_move_node(session->scene, node, position);
        index_set_add(&posing->previewed, node);
    }
}

static void absorb_step(Editor *editor)
{
    Posing *posing = &editor->posing;
    const History *scratch = &editor->session.history;
    const char *name = scratch->steps[scratch->done - 1].label.name;
    rig_evaluate(&posing->rig, animation_of(editor), posing->stance);
    PosedChanges changes = posed_changes_find(editor->session.scene, posing->model.scene, &posing->rig);
    if (changes.model) {
        posing_allows_modelling(editor, name);
        edit_session_undo(&editor->session); // The selection must lose what the model does not have.
    } else {
        if (changes.positions && fit_rig(editor))
            store_moves(editor);
        else if (changes.positions)
            history_out_of_memory(&posing->model.history);
        if (changes.settings)
            posed_changes_take_settings(&posing->model.history, editor->session.scene);
        commit_model(editor, name);
    }
    if (changes.model || changes.settings)
        remake_copy(editor);
    else
        posing_follow_animation(editor);
}

void posing_refresh(Editor *editor)
{
    Posing *posing = &editor->posing;
    if (!editor_is_posed(editor))
        return;
    if (editor->session.history.open_count == 0)
        index_set_clear(&posing->previewed);
    if (editor->session.history.done > 0)
        absorb_step(editor);
    else if (editor->mode == MODE_TRANSFORM)
        preview_gesture(editor);
    else if (posing->dragged.count > 0) // It was cancelled.
        posing_follow_animation(editor);
}

bool posing_begin_gesture(Editor *editor)
{
    posing_pause(editor);
    return !editor_is_posed(editor) ||
           (edit_session_refresh(&editor->session, NULL) && (!editor->session.mirror || posing_twins(editor)));
}

// So that no foot goes through the ground. A large scene gets fewer samples.
static void widen_stage_for_clip(Editor *editor)
{
    const uint32_t MOST_SAMPLES = 24, MOST_NODES_SAMPLED = 100000;
    Posing *posing = &editor->posing;
    EditSession *session = &editor->session;
    uint32_t samples = (uint32_t)min_of(MOST_SAMPLES, MOST_NODES_SAMPLED / (posing->rig.node_count + 1.0));
    posing->stage = shape_bounds(posing->model.shape);
    for (uint32_t i = 0; i < samples; i++) {
        double seconds = clip_duration(posing_clip(editor)) * (i + 1) / samples;
        rig_evaluate(&posing->rig, animation_of(editor), stance_of_clip(posing->clip, seconds));
        rig_place_nodes(&posing->rig, session->scene);
        if (edit_session_refresh(session, NULL))
            posing->stage = box_union(posing->stage, shape_bounds(session->shape));
    }
    place_nodes(editor);
}

void posing_play(Editor *editor)
{
    Posing *posing = &editor->posing;
    const SceneClip *clip = posing_clip(editor);
    bool resumes = posing->stance.kind == STANCE_CLIP && posing->stance.seconds < clip_duration(clip);
    posing_show(editor, stance_of_clip(posing->clip, resumes ? posing->stance.seconds : 0));
    posing->playing = editor_is_posed(editor);
    posing->clock_s = NAN;
    if (posing->playing)
        widen_stage_for_clip(editor);
}

// On a hundredth of a second, so that a key added there has a tidy time.
void posing_pause(Editor *editor)
{
    Posing *posing = &editor->posing;
    if (!posing->playing)
        return;
    posing->playing = false;
    posing->stance.seconds = min_of(round(100 * posing->stance.seconds) / 100, clip_duration(posing_clip(editor)));
    posing_follow_animation(editor);
}

void posing_advance(Editor *editor, double now_s)
{
    Posing *posing = &editor->posing;
    if (!posing->playing)
        return;
    const SceneClip *clip = posing_clip(editor);
    posing->stance.seconds =
        clip_wrap(clip, posing->stance.seconds + (isnan(posing->clock_s) ? 0 : now_s - posing->clock_s));
    posing->clock_s = now_s;
    posing->playing = posing->stance.seconds < clip_duration(clip) || (clip->loops && clip_duration(clip) > 0);
    if (posing->playing || editor->session.history.open_count > 0)
        place_nodes(editor);
    else
        posing_follow_animation(editor);
}

// Keeps to the same pose or clip though others have come or gone, but turns to a pose that alone has changed.
static Stance stance_after_undo(Stance stance, const Animation *before, const Animation *now)
{
    if (stance.kind == STANCE_CLIP && before->clip_count != now->clip_count)
        stance.index = animation_find_clip(now, before->clips[stance.index].name);
    if (stance.kind == STANCE_POSE && before->pose_count != now->pose_count)
        stance.index = animation_find_pose(now, before->poses[stance.index].name);
    for (uint32_t pose = 0;
         stance.kind != STANCE_CLIP && before->pose_count == now->pose_count && pose < now->pose_count; pose++)
        if (!pose_equal(&before->poses[pose], &now->poses[pose]))
            return stance_of_pose(pose);
    return stance;
}

const char *posing_undo(Editor *editor, bool redo)
{
    Posing *posing = &editor->posing;
    EditSession *model = editor_model(editor);
    Animation *before = scene_is_animated(model->scene) ? animation_copy(model->scene->animation) : NULL;
    uint64_t revision = model->scene->journal.revision;
    const char *name = redo ? edit_session_redo(model) : edit_session_undo(model);
    bool has_remodelled = revision != model->scene->journal.revision;
    if (before && name) {
        Stance stance = stance_after_undo(posing->stance, before, animation_of(editor));
        bool counts_differ = before->pose_count != animation_of(editor)->pose_count;
        posing->stance = !has_remodelled || counts_differ ? stance : posing->stance;
    }
    bool only_poses = before && !has_remodelled && !animation_equal(before, model->scene->animation);
    animation_destroy(before);
    if (only_poses)
        posing_follow_animation(editor);
    else if (name)
        remake_copy(editor);
    return name;
}

Message posing_shown_name(const Editor *editor)
{
    Stance stance = editor->posing.stance;
    if (stance.kind == STANCE_CLIP)
        return message_format("%s at %.2f s", posing_clip(editor)->name, stance.seconds);
    return message_format("%s", stance.kind == STANCE_POSE ? animation_of(editor)->poses[stance.index].name : "");
}

bool posing_allows_modelling(Editor *editor, const char *name)
{
    if (editor_is_posed(editor))
        editor_say(editor, "%s is for the model, and a pose is showing: click Model first", name);
    return !editor_is_posed(editor);
}
