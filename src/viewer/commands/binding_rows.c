// Expands command_table.h into the array of bindings.h, with the conditions that its rows name.
#include "viewer/commands/bindings.h"

#include "base/allocate.h"
#include "viewer/animation/posing.h"
#include "viewer/app.h"

static const EditSession *session_of(const App *app)
{
    return &app->workspace.editor.session;
}

static bool has_nodes(const App *app)
{
    return session_of(app)->scene->node_count > 0;
}

static bool has_several_selected(const App *app)
{
    return session_of(app)->selection.nodes.count > 1;
}

static bool can_delete(const App *app)
{
    return session_of(app)->selection.nodes.count > 0 || app->workspace.editor.planes.chosen != NO_INDEX;
}

static bool can_undo(const App *app)
{
    return editor_model(&app->workspace.editor)->history.done > 0;
}

static bool can_redo(const App *app)
{
    const History *history = &editor_model(&app->workspace.editor)->history;
    return history->done < history->step_count;
}

static bool is_posed(const App *app)
{
    return editor_is_posed(&app->workspace.editor);
}

static bool edits_pose(const App *app)
{
    return posing_edited_pose(&app->workspace.editor) != NO_INDEX;
}

static bool has_clips(const App *app)
{
    return posing_clip(&app->workspace.editor) != NULL;
}

static bool is_playing(const App *app)
{
    return app->workspace.editor.posing.playing;
}

static bool can_join(const App *app)
{
    return contact_tour_target(&app->tour, &app->workspace.editor) != NULL;
}

static bool can_repair(const App *app)
{
    return has_nodes(app) && !app->tour.repair.job.running;
}

// The keys for contacts serve the loose pieces while their list is open, or there is no contact.
static bool tours_gaps(const App *app)
{
    const Findings *findings = skeleton_stats_peek(&app->stats, session_of(app));
    const LiveContactsState *contacts = contact_tour_state(&app->tour);
    bool wanted = checks_section_shows(&app->panel.checks, CHECKS_PIECES) ||
                  (contacts->places.count == 0 && !contacts->searching);
    return wanted && findings && findings->gaps.count > 0;
}

static bool is_at_gap(const App *app)
{
    return tours_gaps(app) &&
           gap_tour_current(&app->gap_tour, &skeleton_stats_peek(&app->stats, session_of(app))->gaps);
}

static bool is_mirrored(const App *app)
{
    return session_of(app)->mirror;
}

static bool is_posing(const App *app)
{
    return session_of(app)->posing;
}

static bool has_pen(const App *app)
{
    return app->workspace.editor.sketch.on && !editor_has_brush(&app->workspace.editor);
}

static bool has_brush(const App *app)
{
    return editor_has_brush(&app->workspace.editor);
}

static bool is_soft(const App *app)
{
    return session_of(app)->soft;
}

static bool is_pinned(const App *app)
{
    uint32_t last = selection_last_node(&session_of(app)->selection);
    return last != NO_INDEX && session_of(app)->scene->nodes[last].data.style.pinned;
}

static bool is_group_hidden(const App *app)
{
    return session_of(app)->scene->groups[session_of(app)->group].hidden;
}

static bool is_z_up(const App *app)
{
    return session_of(app)->scene->settings.z_up;
}

static bool is_orthographic(const App *app)
{
    return app->workspace.editor.view.viewpoint.orthographic;
}

static bool shows_probe(const App *app)
{
    return app->workspace.editor.probe.shown;
}

static bool shows_slice(const App *app)
{
    return app->slice.shown;
}

static bool shows_sun(const App *app)
{
    return app->show_sun;
}

static bool shows_heat_map(const App *app)
{
    return app->heat_map;
}

static bool shows_panel(const App *app)
{
    return !app->hide_panel;
}

const Binding bindings[] = {
#define COMMAND(action, function, ...) {action, .run = (function), .topic = __VA_ARGS__},
#define APP_COMMAND(action, function, ...) {action, .run_in_app = (function), .topic = __VA_ARGS__},
#define GESTURE(action, kind, ...) {action, .transform = (kind), .topic = __VA_ARGS__},
#define MOUSE(...) {ACTION_NONE, .topic = __VA_ARGS__},
#include "viewer/commands/command_table.h"
};

const size_t binding_count = COUNT_OF(bindings);

bool binding_is_enabled(const Binding *binding, const App *app)
{
    if ((binding->flags & NEEDS_SELECTION) && session_of(app)->selection.nodes.count == 0)
        return false;
    if (is_posed(app) && !binding_works_in_poses(binding))
        return false;
    return !binding->enabled || binding->enabled(app);
}

bool binding_is_checked(const Binding *binding, const App *app)
{
    return binding->checked && binding->checked(app);
}
