#include "viewer/animation/posing_state.h"

#include "scene/poses/posed_scene.h"

#include <stdlib.h>

// The selection and the mirror belong to whichever session shows.
static void hand_over(EditSession *to, EditSession *from)
{
    Selection selection = to->selection;
    to->selection = from->selection;
    from->selection = selection;
    to->mirror = from->mirror;
    to->group = from->group;
    edit_session_end_step(to, NO_INDEX);
}

bool posing_make_copy(Posing *posing, EditSession *shown)
{
    PosedScene posed;
    EditSession session;
    bool ok = posed_scene_start(&posed, shown->scene, NULL) && edit_session_refresh(shown, NULL);
    if (ok) {
        posed_scene_show(&posed, shown->scene->animation, posing->stance);
        ok = edit_session_start(&session, posed.scene, NULL);
        posed.scene = NULL;
    }
    if (!ok) {
        posed_scene_release(&posed);
        return false;
    }
    posing->rig = posed.rig;
    posing->model = *shown;
    posing->stage = shape_bounds(shown->shape);
    session.posing = true;
    session.soft_reach = shown->soft_reach;
    session.slow_swell = shown->slow_swell;
    session.slow_reason = shown->slow_reason;
    hand_over(&session, &posing->model);
    *shown = session;
    return true;
}

void posing_drop_copy(Posing *posing, EditSession *shown)
{
    if (!posing->model.scene)
        return;
    hand_over(&posing->model, shown);
    edit_session_release(shown);
    *shown = posing->model;
    posing->model = (EditSession){0};
    rig_release(&posing->rig);
    free(posing->twins);
    posing->twins = NULL;
    index_set_release(&posing->dragged);
    index_set_release(&posing->previewed);
}

void posing_release(Posing *posing, EditSession *shown)
{
    posing_drop_copy(posing, shown);
    *posing = (Posing){0};
}
