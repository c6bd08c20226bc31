#include "viewer/ui/panels/blend_control.h"

#include "edit/groups/group_edit.h"
#include "field/shape/blend_budget.h"
#include "scene/measure.h"
#include "viewer/ui/imgui/ui.h"
#include "viewer/ui/number_field.h"

// A fillet levels off at a few radii, so the slider ends there.
static const double RANGE_IN_RADII = 5;

enum { FEW_GROUPS = 32 }; // Among more, the scene's blend is tried on all at once, whether or not they take it.

static double slider_range(App *app)
{
    PanelState *panel = &app->panel;
    const EditSession *session = &app->workspace.editor.session;
    bool is_current =
        panel->blend_serial == session->shape->serial && panel->blend_revision == session->shape->journal.revision;
    if (!is_current && session->history.open_count == 0) {
        panel->blend_serial = session->shape->serial;
        panel->blend_revision = session->shape->journal.revision;
        panel->blend_range = RANGE_IN_RADII * scene_typical_radius(session->scene);
    }
    return panel->blend_range;
}

bool blend_slider(App *app, const char *id, double *length)
{
    double range = max_of(slider_range(app), *length);
    double fraction = range > 0 ? sqrt(*length / range) : 0; // Finer where it is small.
    ui_next_width(0);
    if (!ui_slider(id, &fraction))
        return false;
    app->panel.blend_range = range; // It must not shrink under the drag.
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

void blend_control_show(App *app, uint32_t slot, double label_width)
{
    PanelState *panel = &app->panel;
    Editor *editor = &app->workspace.editor;
    const EditSession *session = &editor->session;
    bool own = slot != NO_INDEX;
    double blend = own ? scene_group_blend(session->scene, slot) : session->scene->settings.blend;
    NumberField field = {own ? "Joints" : "Blend", label_width, 0,
                         own ? "This group's own blend: how far its joints are smoothed"
                             : "How far the joints are smoothed; 0 is sharp"};
    if (number_field(app, field, &blend)) {
        set_blend(editor, slot, blend, budget_limit(session, slot, blend));
        editor_commit(editor, "Blend");
    }
    if (!blend_slider(app, own ? "##joints slider" : "##blend slider", &blend))
        return;
    if (!panel->open_step) // Once for each drag.
        panel->blend_stop = budget_limit(session, slot, panel->blend_range);
    set_blend(editor, slot, blend, panel->blend_stop);
    panel->open_step = "Blend";
}
