#include "viewer/ui/panels/sliders.h"

#include "edit/groups/group_edit.h"
#include "field/shape/blend_budget.h"
#include "scene/measure.h"
#include "viewer/commands/properties.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/imgui/ui_frame.h"

// A fillet levels off at a few radii, so the slider ends there.
static const double RANGE_IN_RADII = 5;

enum { FEW_GROUPS = 32 }; // With more, the budget is checked for the whole scene and not group by group.

void sliders_commit(Sliders *sliders, Editor *editor)
{
    if (sliders->open_step && !ui_is_dragging()) {
        editor_commit(editor, sliders->open_step);
        sliders->open_step = NULL;
    }
}

static double slider_range(Sliders *sliders, const EditSession *session)
{
    bool is_current =
        sliders->shape_serial == session->shape->serial && sliders->shape_revision == session->shape->journal.revision;
    if (!is_current && session->history.open_count == 0) {
        sliders->shape_serial = session->shape->serial;
        sliders->shape_revision = session->shape->journal.revision;
        sliders->range = RANGE_IN_RADII * scene_typical_radius(session->scene);
    }
    return sliders->range;
}

bool sliders_length(Sliders *sliders, const EditSession *session, const char *id, double *length)
{
    double range = max_of(slider_range(sliders, session), *length);
    double fraction = range > 0 ? sqrt(*length / range) : 0; // Finer where it is small.
    ui_next_width(0);
    if (!ui_slider(id, &fraction))
        return false;
    sliders->range = range; // It must not shrink under the drag.
    *length = fraction * fraction * range;
    if (*length > 0)
        *length = min_of(snap_round(*length, pow(10, floor(log10(*length)) - 1)), min_of(range, SCENE_MAX_VALUE));
    return true;
}

static double budget_limit(const EditSession *session, uint32_t slot, double wanted)
{
    const Scene *scene = session->scene;
    if (slot != NO_INDEX)
        return blend_budget_limit(session->shape, group_edit_place(scene, slot), wanted);
    if (scene->settings.group_count > FEW_GROUPS)
        return blend_budget_limit(session->shape, NO_INDEX, wanted);
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        if (!scene->groups[scene->settings.group_order[place]].has_blend)
            wanted = blend_budget_limit(session->shape, place, wanted);
    return wanted;
}

static void set_blend(Editor *editor, uint32_t slot, double wanted, double stop)
{
    if (wanted > stop)
        editor_say(editor, "The blend stops at %g: any wider and this %s's segments have too many neighbours", stop,
                   slot == NO_INDEX ? "scene" : "group");
    if (slot == NO_INDEX) {
        property_set_blend(&editor->session, min_of(wanted, stop));
        return;
    }
    SceneGroup settings = editor->session.scene->groups[slot];
    settings.has_blend = true;
    settings.blend = min_of(wanted, stop);
    group_edit_set(&editor->session, slot, settings);
}

void sliders_blend(Sliders *sliders, Editor *editor, Form form, uint32_t slot)
{
    const EditSession *session = &editor->session;
    bool own = slot != NO_INDEX;
    double blend = own ? scene_group_blend(session->scene, slot) : session->scene->settings.blend;
    NumberField field = {own ? "Joints" : "Blend",
                         own ? "This group's own blend: how far its joints are smoothed"
                             : "How far the joints are smoothed; 0 is sharp",
                         .least = 0};
    if (number_field(form, field, &blend)) {
        set_blend(editor, slot, blend, budget_limit(session, slot, blend));
        editor_commit(editor, "Blend");
    }
    if (!sliders_length(sliders, session, own ? "##joints slider" : "##blend slider", &blend))
        return;
    if (!sliders->open_step) // Once for each drag.
        sliders->blend_limit = budget_limit(session, slot, sliders->range);
    set_blend(editor, slot, blend, sliders->blend_limit);
    sliders->open_step = "Blend";
}
