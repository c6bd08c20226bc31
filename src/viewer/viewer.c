// The main loop: take the input, do a frame's worth of the picture, and draw only if something changed. With nothing
// left to do it sleeps until the next event, or the next look at the file.
#include "viewer/viewer.h"

#include "base/allocate.h"
#include "render/gl/device/gl_context.h"
#include "viewer/animation/posing.h"
#include "viewer/files/file_report.h"
#include "viewer/link_options.h"
#include "viewer/swap_watch.h"
#include "viewer/ui/lesson_screen.h"
#include "viewer/ui/panel.h"

enum { PLACING_FRAMES = 3 };
static const double MOST_DENSE_PIXELS = 1920 * 1200;
static const double SEARCH_POLL_SECONDS = 0.1, PLAY_POLL_SECONDS = 0.001;
static const double GESTURE_PAUSE_SECONDS = 0.08; // before refining, since the cursor is likely to move on
static const double NOTICE_SECONDS = 2.5, PROBLEM_SECONDS = 8, NOTICE_SECONDS_PER_BYTE = 0.05;

typedef struct {
    App app;
    Warnings warnings;
    Message title;
    SwapWatch swap_watch;
    bool needs_drawing;
    unsigned scenes_drawn;
    unsigned linked_scene; // the count of scenes opened at which the link's options apply; 0 once they have
    int driver_test_permille;
    double wait_s; // the longest that the loop may sleep

    unsigned notice_serial;
    double notice_until_s;
} Viewer;

static void wake_within(Viewer *viewer, double seconds)
{
    viewer->wait_s = min_of(viewer->wait_s, seconds);
}

// False while the window has no size.
static bool measure_window(App *app)
{
    WindowSize size = window_size(app->window);
    if (size.width < 1 || size.height < 1)
        return false;
    app->size = size;
    if (app->interface_kind != INTERFACE_EMBEDDED)
        panel_set_interface(app, window_is_touched(app->window) ? INTERFACE_TOUCH : INTERFACE_DESKTOP);
    panel_place_view(app);
    if (platform_is_browser())
        app->workspace.editor.upright.height_per_width = (double)size.height / size.width;
    return true;
}

// The picture is made again when it is next wanted.
static void recover_from_lost_context(App *app)
{
    picture_release(&app->picture);
    ui_renew_objects();
    gl_forget_errors(); // Those come of releasing what was lost.
}

static void catch_up_recovery(Workspace *workspace)
{
    Error error;
    if (!recovery_catch_up(&workspace->recovery, saving_recovery_input(workspace), &error))
        editor_complain(&workspace->editor, "No recovery copy: %s", error.text);
}

static bool take_events(Viewer *viewer, Error *error)
{
    App *app = &viewer->app;
    for (Event event; !app->workspace.quit && window_next_event(app->window, &event);) {
        viewer->needs_drawing = true;
        if (event.kind == EVENT_INPUT && !panel_take_input(app, &event.input, error))
            return false;
        bool replaces_or_adds = event.kind == EVENT_DROP || event.kind == EVENT_ADD || event.kind == EVENT_CLOSE;
        if (replaces_or_adds && panel_is_typing())
            panel_finish_typing(app);
        if (event.kind == EVENT_DROP && event.path_count > 0)
            workspace_request_files(&app->workspace, event.paths, event.path_count);
        else if (event.kind == EVENT_ADD)
            workspace_add(&app->workspace, event.paths);
        else if (event.kind == EVENT_NEW_CONTEXT)
            recover_from_lost_context(app);
        else if (event.kind == EVENT_HIDDEN)
            catch_up_recovery(&app->workspace);
        else if (event.kind == EVENT_CLOSE)
            workspace_request(&app->workspace, PENDING_QUIT, NULL);
        if (!app_refresh(app, error))
            return false;
    }
    return true;
}

static void watch_shaders(Viewer *viewer, double now_s)
{
    App *app = &viewer->app;
    Picture *picture = &app->picture;
    if (picture->shaders.folder)
        wake_within(viewer, SHADER_WATCH_SECONDS);
    ShaderNews news = picture_watch_shaders(picture, now_s);
    viewer->needs_drawing |= news != SHADERS_UNCHANGED;
    if (news == SHADERS_LOADED)
        editor_say(&app->workspace.editor, "Loaded the shaders in %s", picture->shaders.folder);
    else if (news == SHADERS_BROKEN)
        warnings_add(viewer->warnings, "%s", picture->shader_problem.text);
}

static void time_notice(Viewer *viewer, double now_s)
{
    const Notice *notice = &viewer->app.workspace.editor.notice;
    if (viewer->notice_serial != notice->serial) {
        viewer->notice_serial = notice->serial;
        viewer->notice_until_s = now_s + (notice->is_problem ? PROBLEM_SECONDS : NOTICE_SECONDS) +
                                 NOTICE_SECONDS_PER_BYTE * (double)strlen(notice->line.text);
        viewer->needs_drawing = true;
        if (notice->is_problem)
            warnings_add(viewer->warnings, "%s", notice->line.text);
    }
    bool shown = now_s < viewer->notice_until_s;
    viewer->needs_drawing |= shown != viewer->app.notice_shown;
    viewer->app.notice_shown = shown;
    if (shown)
        wake_within(viewer, viewer->notice_until_s - now_s);
}

// Frames would slow what the test is timing, so there is one only when its bar has moved.
static void follow_driver_test(Viewer *viewer)
{
    DriverTest *test = &viewer->app.driver_test;
    int permille = test->job.permille;
    viewer->needs_drawing |= driver_test_update(test, &viewer->app.workspace.editor);
    viewer->needs_drawing |= permille != viewer->driver_test_permille;
    viewer->driver_test_permille = permille;
    if (test->job.running)
        wake_within(viewer, SEARCH_POLL_SECONDS);
}

// Call it after a refresh, which resets some of the options for a new scene.
static bool follow_link(Viewer *viewer, Error *error)
{
    App *app = &viewer->app;
    if (app->workspace.share.text[0]) {
        link_options_share(app, app->workspace.share.text);
        app->workspace.share.text[0] = '\0';
        wake_within(viewer, 0);
    }
    if (viewer->linked_scene == 0 || app->scenes_seen < viewer->linked_scene)
        return true;
    viewer->linked_scene = 0;
    link_options_apply(app);
    return app_refresh(app, error);
}

// A new pose would abandon the picture under way, so that a slow machine never finished one. It skips ahead instead.
static void follow_clip(Viewer *viewer, double now_s)
{
    Editor *editor = &viewer->app.workspace.editor;
    if (!editor->posing.playing || viewer->app.picture.step.state == LIVE_PREPARING)
        return;
    posing_advance(editor, now_s);
    if (viewer->app.picture.step.is_replayed && editor->posing.playing) // Its pictures set the pace.
        return;
    viewer->needs_drawing = true;
    wake_within(viewer, PLAY_POLL_SECONDS);
}

// Advances what changes without input: the camera's flight, background jobs and watched files.
static bool follow_time(Viewer *viewer, Error *error)
{
    App *app = &viewer->app;
    Viewport *view = &app->workspace.editor.view;
    double now_s = platform_seconds();
    viewport_advance(view, now_s);
    follow_clip(viewer, now_s);
    if (!picture_follow_choice(&app->picture, error))
        return false;
    watch_shaders(viewer, now_s);
    bool was_busy = workspace_is_busy(&app->workspace), was_outdated = app->workspace.document.outdated;
    unsigned scenes_opened = app->workspace.scenes_opened, picture_changes = app->workspace.references.changes;
    if (!panel_is_typing()) // A reload would drop the typed text.
        workspace_watch_file(&app->workspace, now_s);
    wake_within(viewer, DOCUMENT_POLL_SECONDS); // This also bounds the wait of a request to stop.
    wake_within(viewer, workspace_update(&app->workspace, now_s));
    viewer->needs_drawing |=
        was_busy || workspace_is_busy(&app->workspace) || was_outdated != app->workspace.document.outdated ||
        scenes_opened != app->workspace.scenes_opened || picture_changes != app->workspace.references.changes;

    viewer->needs_drawing |= app->screenshot.job.running || app->stats.job.running;
    screenshot_update(&app->screenshot, &app->workspace.editor);
    follow_driver_test(viewer);

    viewer->needs_drawing |= app->tour.repair.job.running;
    LiveContactsState before = *contact_tour_state(&app->tour);
    if (!app_refresh(app, error) || !follow_link(viewer, error))
        return false;
    const LiveContactsState *contacts = contact_tour_state(&app->tour);
    viewer->needs_drawing |= contacts->revision != before.revision || contacts->searching != before.searching ||
                             contacts->progress != before.progress;
    if (contacts->searching || app->stats.job.running || app->tour.repair.job.running)
        wake_within(viewer, SEARCH_POLL_SECONDS);
    if (view->flight.under_way)
        wake_within(viewer, 0);
    time_notice(viewer, now_s);
    return true;
}

static Message window_title(const char *name, bool unsaved)
{
    return message_format("%s%s - segmarch", name, unsaved ? " *" : "");
}

static void update_title(Viewer *viewer)
{
    const Workspace *workspace = &viewer->app.workspace;
    Message title = window_title(workspace->document.name.text, workspace_is_unsaved(workspace));
    if (strcmp(title.text, viewer->title.text) != 0)
        window_set_title(viewer->app.window, title.text);
    viewer->title = title;
}

// The picture's textures take memory and time for each pixel, so on a large dense screen it has fewer than the window,
// though never fewer than one to a point. The panels and handles over it keep them all.
static RenderSettings picture_settings(RenderSettings window, double scale)
{
    double shrink = clamp(sqrt(MOST_DENSE_PIXELS / window.width / window.height), 1 / scale, 1);
    RenderSettings settings = window;
    settings.height = (int)max_of(1, round(window.height * shrink));
    settings.width = (int)max_of(1, round((double)window.width * settings.height / window.height));
    settings.line_width_px *= shrink;
    return settings;
}

// A screenshot has no handles, panels or reference picture. At the picture's size it is read from the finished picture,
// and otherwise drawn off screen.
static void take_screenshot(Viewer *viewer, const RenderSettings *settings)
{
    App *app = &viewer->app;
    Workspace *workspace = &app->workspace;
    ScreenshotOptions options = workspace->editor.tools.screenshot;
    bool is_gif = path_has_extension(workspace->screenshot.text, ".gif");
    bool off_screen = is_gif || app_underlay(app, &(Underlay){0}) || options.width > 0 || options.transparent ||
                      live_view_is_timed(app->picture.live) ||
                      picture_settings(*settings, app->size.scale).height != settings->height;
    LiveState state = app->picture.step.state;
    if (off_screen ? app->screenshot.job.running : state == LIVE_PREPARING || state == LIVE_REFINING)
        return;
    ScreenshotRequest request = {workspace->screenshot, screenshot_settings(*settings, options), app->figure.options,
                                 workspace->shader_folder, .renderer = app->picture.choice.renderer};
    if (is_gif)
        screenshot_make_gif(&request, *settings, workspace->editor.tools.gif);
    Image image = {0};
    Error error = app->picture.problem;
    if (off_screen)
        screenshot_start(&app->screenshot, &workspace->editor, &request);
    else if (state == LIVE_FINISHED && live_view_read(app->picture.live, &image, &error) &&
             screenshot_write(&request, &app->figure.coloring.legend, &image, &error))
        editor_say(&workspace->editor, "%s %s", report_wrote(), path_name(request.path.text));
    else
        editor_complain(&workspace->editor, "No screenshot: %s", error.text);
    free(image.rgba);
    workspace->screenshot.text[0] = '\0';
    wake_within(viewer, 0);
}

static LiveClip playing_loop(const App *app)
{
    const Editor *editor = &app->workspace.editor;
    const Posing *posing = &editor->posing;
    if (!posing->playing || !posing_clip(editor)->loops || editor->session.history.open_count > 0)
        return (LiveClip){0};
    return (LiveClip){posing->model.scene, posing->clip, posing->stance.seconds,
                      posing->version << 8 | app->figure.coloring.by};
}

// Each of these two draws a frame's worth of its picture, and returns its settings at the window's size.
static RenderSettings step_scene_picture(App *app)
{
    const Editor *editor = &app->workspace.editor;
    RenderSettings settings = {.viewpoint = editor->view.viewpoint,
                               .width = editor->view.camera.width,
                               .height = editor->view.camera.height,
                               .hide_ground = app->hide_ground,
                               .sun = sun_of_scene(editor->session.scene),
                               .line_width_px = app->figure.options.line_width * app->size.scale,
                               .heat_map = app->heat_map,
                               .slice = app->slice,
                               .seconds = app->picture.seconds};
    app->picture.in_gesture =
        editor->mode != MODE_IDLE || editor->posing.playing || app->panel.timeline.drag != TIMELINE_IDLE;
    app->picture.stage = editor_is_posed(editor) ? &editor->posing.stage : NULL;
    app->picture.clip = playing_loop(app);
    RenderSettings capped = picture_settings(settings, app->size.scale);
    capped.background = app_underlay(app, &(Underlay){0}) ? BACKGROUND_UNDERLAY : capped.background;
    const EditSession *session = &editor->session;
    if (session->slow_swell > 0 && session->shape->swell >= session->slow_swell)
        picture_refuse(&app->picture, session->slow_reason.text);
    else
        picture_step(&app->picture, session->shape, &capped);
    return settings;
}

static RenderSettings step_lesson_picture(App *app)
{
    RenderSettings settings = lesson_screen_settings(&app->lesson);
    RenderSettings capped = picture_settings(settings, app->size.scale);
    app->picture.in_gesture = false;
    app->picture.stage = NULL;
    app->picture.clip = (LiveClip){0};
    picture_step(&app->picture, app->lesson.shape, &capped);
    return settings;
}

static void draw(Viewer *viewer, double start_s)
{
    App *app = &viewer->app;
    const Editor *editor = &app->workspace.editor;
    if (app->picture.step.state == LIVE_FAILED && !viewer->needs_drawing && !editor->view.flight.under_way)
        return;
    bool yields_to_test = app->driver_test.job.running && app->show_help && app->picture.step.state == LIVE_REFINING;
    if (yields_to_test && !viewer->needs_drawing)
        return;
    RenderSettings settings = app->lesson.plan ? step_lesson_picture(app) : step_scene_picture(app);
    LiveStep step = app->picture.step;
    bool is_quick = step.changed && step.progress == 0;
    if (step.state == LIVE_PREPARING || step.state == LIVE_REFINING)
        wake_within(viewer, is_quick && editor->mode != MODE_IDLE ? GESTURE_PAUSE_SECONDS : step.wait_s);
    if (app->workspace.screenshot.text[0] && !app->lesson.plan)
        take_screenshot(viewer, &settings);
    bool awaits_device = step.state == LIVE_PREPARING && step.wait_s > 0; // A frame now would only add to its work.
    if (!step.changed && (!viewer->needs_drawing || awaits_device) && !app->picture.is_late)
        return;
    viewer->needs_drawing = false;
    panel_frame(app, false); // A panel learns its size a frame late.
    Tile place = {0, app->size.height - settings.height, settings.width, settings.height};
    Underlay underlay;
    if (!app->lesson.plan && app_underlay(app, &underlay))
        live_view_present_over(app->picture.live, place, &underlay);
    else
        live_view_present(app->picture.live, place);
    panel_frame(app, true);
    swap_watch_swap(&viewer->swap_watch, app->window);
    if (is_quick) // A scene's first frame also loads it, and so says nothing of the rest.
        app->frame_s = viewer->scenes_drawn == app->scenes_seen ? platform_seconds() - start_s : 0;
    viewer->scenes_drawn = app->scenes_seen;
}

static bool loop(Viewer *viewer, Error *error)
{
    App *app = &viewer->app;
    while (!app->workspace.quit && !platform_stop_requested()) {
        window_wait(app->window, viewer->wait_s);
        double start_s = platform_seconds();
        viewer->wait_s = INFINITY;
        bool visible = measure_window(app);
        if (!take_events(viewer, error) || !follow_time(viewer, error))
            return false;
        update_title(viewer);
        if (app->interface_kind == INTERFACE_EMBEDDED)
            window_set_over_node(app->window, app->lesson.plan ? app->lesson.hovered >= 0
                                                               : app->workspace.editor.hover.kind == PICK_NODE);
        if (visible && !app->workspace.quit)
            draw(viewer, start_s);
    }
    return true;
}

static void keep_unsaved_work(Viewer *viewer)
{
    Error error;
    if (!workspace_rescue(&viewer->app.workspace, &error))
        warnings_add(viewer->warnings, "the unsaved work is lost: %s", error.text);
    else if (workspace_is_unsaved(&viewer->app.workspace))
        warnings_add(viewer->warnings, "the next start will offer the unsaved work");
}

// What cannot wait for a swap to end. A save that has begun needs nothing: it has a thread of its own.
static void protect_work(void *context)
{
    Viewer *viewer = context;
    Workspace *workspace = &viewer->app.workspace;
    if (platform_stop_requested()) {
        keep_unsaved_work(viewer);
        platform_stop_if_requested();
    }
    Error error = {""};
    recovery_update(&workspace->recovery, saving_recovery_input(workspace), platform_seconds(), &error);
    if (error.text[0])
        editor_complain(&workspace->editor, "No recovery copy: %s", error.text);
}

static bool run_in_window(Viewer *viewer, ViewerOptions options, Error *error)
{
    App *app = &viewer->app;
    app->size = (WindowSize){1, 1, 1};
    viewport_resize(&app->workspace.editor.view, 1, 1, 1);
    const char *embed = window_link_option(app->window, "embed");
    if (embed && strcmp(embed, "0") != 0) {
        panel_set_interface(app, INTERFACE_EMBEDDED);
        app->workspace.recovery.is_off = true;
    }
    const char *exact = window_link_option(app->window, "exact-camera");
    app->workspace.editor.upright.ignores_panels = options.exact_camera || (exact && strcmp(exact, "0") != 0);
    measure_window(app);
    if (!loaded_scene_override(&options.loaded, options.overrides, error)) {
        scene_destroy(options.loaded.scene);
        return false;
    }
    if (!workspace_start(&app->workspace, options.loaded, options.path, options.name, error))
        return false;
    app->workspace.document.overrides = options.overrides;
    if (options.source_count > 0 &&
        !workspace_set_sources(&app->workspace, options.sources, options.source_count, error))
        return false;
    if (options.load_warnings)
        warning_log_add(&app->workspace.editor.warnings,
                        message_format("Opening %s", app->workspace.document.name.text).text, options.load_warnings);
    app->workspace.shader_folder = options.shader_folder;
    if (!picture_follow_choice(&app->picture, error) || !app_refresh(app, error))
        return false;
    ui_start(app->window);
    for (int frame = 0; frame < PLACING_FRAMES; frame++) // The view and the first input must find the panels in place.
        panel_frame(app, false);
    editor_start_view(&app->workspace.editor);
    posing_show(&app->workspace.editor, options.stance);
    if (options.plays && editor_is_posed(&app->workspace.editor))
        posing_play(&app->workspace.editor);
    platform_defer_stops();
    swap_watch_start(&viewer->swap_watch, protect_work, viewer);
    bool ok = loop(viewer, error);
    swap_watch_stop(&viewer->swap_watch);
    if (ok && panel_is_typing())
        panel_finish_typing(app);
    ui_stop();
    if (!app->workspace.quit)
        keep_unsaved_work(viewer);
    platform_stop_if_requested(); // It does not wait for the jobs that are left.
    return ok;
}

void app_release(App *app)
{
    lesson_close(&app->lesson);
    skeleton_stats_release(&app->stats);
    screenshot_stop(&app->screenshot);
    driver_test_release(&app->driver_test);
    coloring_release(&app->figure.coloring);
    contact_tour_release(&app->tour);
    markers_release(&app->panel.markers.markers);
    workspace_release(&app->workspace);
    picture_release(&app->picture);
}

bool viewer_run(ViewerOptions options, Error *error)
{
    Viewer *viewer = allocate_zeroed(1, sizeof *viewer);
    Message title = window_title(options.path ? path_name(options.path) : options.name, false);
    Window *window = viewer ? window_create(options.width, options.height, title.text, error) : NULL;
    if (!viewer)
        error_write(error, "out of memory");
    if (!window) {
        scene_destroy(options.loaded.scene);
        free(viewer);
        return false;
    }
    viewer->app.window = window;
    viewer->app.picture = (Picture){.choice = options.picture, .shaders.folder = options.shader_folder};
    viewer->warnings = options.warnings;
    viewer->linked_scene = options.expects_scene ? 2 : 1;
    viewer->app.figure.options = options.figure;
    viewer->app.show_figure = options.figure.scale_bar || options.figure.line_width > 0;
    bool ok = run_in_window(viewer, options, error);
    app_release(&viewer->app);
    window_destroy(window);
    free(viewer);
    return ok;
}
