#include "viewer/app.h"

#include "viewer/animation/posing.h"
#include "viewer/ui/lesson_screen.h"

void app_place_slice(App *app, int axis)
{
    const EditSession *session = &app->workspace.editor.session;
    bool has_selection = session->selection.nodes.count > 0;
    Vec3 through = has_selection ? box_center(selection_bounds(&session->selection, session->scene))
                                 : app->workspace.editor.view.viewpoint.target;
    app->slice = (Slice){true, axis, .position = vec3_component(through, axis)};
}

void app_choose_picture(App *app)
{
    if (!window_pick_files(app->window, file_types_filter(image_read_file_type).text, false))
        workspace_ask_path(&app->workspace, PURPOSE_REFERENCE, ".png");
}

bool app_underlay(const App *app, Underlay *underlay)
{
    const Editor *editor = &app->workspace.editor;
    ReferenceFrame frame;
    if (app->heat_map || !reference_frame(&editor->reference, editor->session.scene, &editor->view, &frame))
        return false;
    const ReferenceFile *file = &app->workspace.references.files[frame.view];
    double opacity = editor->session.scene->settings.references[frame.view].opacity;
    *underlay =
        (Underlay){&file->loaded.image,  file->serial,         frame.top_left.x, frame.top_left.y,
                   frame.bottom_right.x, frame.bottom_right.y, opacity,          editor->reference.shape_opacity};
    return file->loaded.image.rgba && opacity > 0;
}

bool app_shows_skeleton(const App *app)
{
    return app->skeleton_chosen ? app->show_skeleton
                                : app->workspace.editor.session.scene->node_count <= PICK_SPARSE_NODES;
}

void app_open_lesson(App *app, int index)
{
    app->show_help = false;
    posing_pause(&app->workspace.editor);
    if (lesson_open(&app->lesson, index))
        lesson_screen_place(&app->lesson, app->size); // Its picture can be begun before the panel's next frame.
    else
        editor_complain(&app->workspace.editor, "Out of memory");
}

// Whatever needs the user's attention ends a lesson.
static bool interrupts_lesson(const App *app)
{
    const Workspace *workspace = &app->workspace;
    return workspace->prompt != PROMPT_NONE || (workspace->load.job.running && workspace->loading != PENDING_RELOAD) ||
           (app->scenes_seen != workspace->scenes_opened && !workspace->reloaded);
}

bool app_refresh(App *app, Error *error)
{
    if (app->lesson.plan && interrupts_lesson(app))
        lesson_close(&app->lesson);
    if (app->scenes_seen != app->workspace.scenes_opened) {
        contact_tour_release(&app->tour);
        app->gap_tour = (GapTour){0};
        if (!app->workspace.reloaded)
            app->slice.shown = app->skeleton_chosen = false;
        if (!app->workspace.reloaded && app->scenes_seen > 0) // The first scene's unit comes from the command line.
            app->figure.options.unit[0] = '\0';
        app->scenes_seen = app->workspace.scenes_opened;
    }
    if (app->workspace.prompt != PROMPT_NONE) // An export takes the pose that shows.
        posing_pause(&app->workspace.editor);
    posing_refresh(&app->workspace.editor);
    repair_task_update(&app->tour.repair, &app->workspace.editor);
    app->workspace.editor.markers_hidden = app->hide_markers;
    if (!editor_refresh(&app->workspace.editor, error))
        return false;
    skeleton_stats_update(&app->stats, editor_model(&app->workspace.editor));
    live_figure_update(&app->figure, &app->workspace.editor);
    contact_tour_update(&app->tour, &app->workspace.editor);
    return true;
}
