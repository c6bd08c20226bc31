#include "viewer/transform/transform_mode.h"

#include "edit/session/hidden.h"
#include "edit/topology/own_radius.h"
#include "scene/solids.h"
#include "viewer/animation/posing.h"

// The height of the lowest solid sphere, which is where feet stand.
static double ground_under(const EditSession *model)
{
    const Scene *scene = model->scene;
    double ground = INFINITY;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && node_is_solid(scene, node))
            ground = min_of(ground, to_y_up(edit_session_position(model, node), scene->settings.z_up).y -
                                        own_radius_at(model, node));
    return ground;
}

void transform_mode_begin(Editor *editor, TransformKind kind, Pixel cursor, Pick grabbed)
{
    Transform *transform = &editor->transform;
    EditSession *session = &editor->session;
    if (!posing_begin_gesture(editor))
        return;
    kind = kind == TRANSFORM_MOVE && session->posing ? TRANSFORM_POSE : kind;
    transform_begin(transform, kind, session, &editor->view, cursor, grabbed);
    if (editor_is_posed(editor)) {
        transform->ground = ground_under(editor_model(editor));
        transform->has_ground = isfinite(transform->ground);
    }
    editor->mode = MODE_TRANSFORM;
    bool swings_nothing =
        kind == TRANSFORM_ROTATE && session->selection.nodes.count == 1 && transform->joint == NO_INDEX;
    if (session->history.failed) {
        transform_mode_finish(editor);
    } else if (transform->drag_set.count == 0 && kind == TRANSFORM_FILLET) {
        editor_interrupt(editor);
        editor_say(editor, "Round corners: select nodes where a chain or a sheet's rim bends");
    } else if (transform->drag_set.count == 0 || swings_nothing) {
        bool is_hidden = transform->anchor != NO_INDEX && hidden_needs_node(session->scene, transform->anchor);
        editor_interrupt(editor);
        editor_say(editor, is_hidden ? HELD_BY_HIDDEN_GROUP
                                     : "That node is in a loop, which cannot bend without stretching: pose the node "
                                       "that the loop hangs from");
    } else if (transform_has(transform, MAKES_NODES | BENDS_EDGES) || transform_is_pattern(transform)) {
        transform_update(transform, session, &editor->view, cursor, false);
    }
}

void transform_mode_update(Editor *editor)
{
    transform_update(&editor->transform, &editor->session, &editor->view, editor->latest.cursor,
                     editor->latest.modifiers & WITH_CTRL);
}

void transform_mode_toggle_lock(Editor *editor, Lock lock)
{
    if (editor->mode != MODE_TRANSFORM)
        return;
    Transform *transform = &editor->transform;
    transform_toggle_lock(transform, &editor->session, &editor->view, editor->latest.cursor, lock);
    if (lock == LOCK_LINE && transform_has(transform, SLIDES) && transform->line_count == 0)
        editor_say(editor, "There is no segment here to slide along");
    transform_mode_update(editor);
}

void transform_mode_finish(Editor *editor)
{
    Error error;
    Transform *transform = &editor->transform;
    editor->button_down = false;
    if (!transform_check_typed(transform, &error)) {
        editor_say(editor, "%s. Correct it with Backspace, or cancel with Esc", error.text);
        return;
    }
    if (transform->held_back && transform_is_move(transform))
        editor_say(editor, HELD_BY_MIRROR);
    else if (drag_set_is_locked(&transform->drag_set))
        editor_say(editor, HELD_BY_HIDDEN_GROUP);
    if (transform_would_stack(transform, &editor->session, &editor->view)) {
        editor_say(editor, "%s added nothing: move the cursor, or type an amount", transform_name(transform));
        transform_cancel(transform, &editor->session);
    } else if (!transform_commit(transform, &editor->session, &error)) {
        editor_complain(editor, "%s failed: %s", transform_name(transform), error.text);
    }
    editor->mode = MODE_IDLE;
}

void transform_mode_move_to(Editor *editor, int axis, double value)
{
    const EditSession *session = &editor->session;
    Transform *transform = &editor->transform;
    transform_mode_begin(editor, TRANSFORM_MOVE, editor->latest.cursor, (Pick){0});
    if (editor->mode != MODE_TRANSFORM)
        return;
    uint32_t node = selection_last_node(&session->selection);
    double distance = value - vec3_component(edit_session_position(session, node), axis);
    transform->lock = (Lock)(LOCK_X + axis);
    transform->typed = (TypedValue){.given = true, .value = distance};
    transform_mode_update(editor);
    posing_refresh(editor);
    double reached = vec3_component(edit_session_position(session, node), axis);
    if (fabs(reached - value) > 1e-3 * fabs(distance))
        editor_say(editor, "The node reaches only %c = %.4g", 'X' + axis, reached);
    transform_mode_finish(editor);
    editor_interrupt(editor); // A refused amount would leave the gesture open.
}
