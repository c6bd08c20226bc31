// The mesh that the dialog previews is the one that is written, and its settings stay with their scene.
#define _XOPEN_SOURCE 700

#include "hands.h"

#include "base/allocate.h"
#include "io/mesh/mesh_file.h"
#include "program.h"
#include "viewer/animation/posing.h"
#include "viewer/files/workspace.h"

static Workspace *workspace;
static MeshTask *task;
static MeshSettings *settings;

static void finish_jobs(void)
{
    do {
        job_wait(&task->job);
        workspace_update(workspace, 0);
    } while (workspace_is_busy(workspace));
}

static int open_bone(void **state)
{
    setenv("XDG_STATE_HOME", scratch_path("state"), 1);
    const char *path = scratch_write("bone.seg", "segmarch 1\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nsegment 1 2\n");
    workspace = allocate_zeroed(1, sizeof *workspace);
    task = &workspace->mesh;
    settings = &workspace->editor.tools.mesh;
    viewport_resize(&workspace->editor.view, 800, 600, 1);
    return workspace_start(workspace, scene_load(path, (Warnings){0}, NULL), path, NULL, NULL) ? 0 : -1;
}

static int close_workspace(void **state)
{
    workspace_release(workspace);
    free(workspace);
    return 0;
}

// Opens the dialog, and shows one frame of it.
static void start_preview(const char *name)
{
    workspace_ask_path(workspace, PURPOSE_MESH, ".stl");
    workspace->browser.typed = path_of(scratch_path(name));
    mesh_task_preview(task, &workspace->editor, name);
}

static void press_export(void)
{
    workspace_answer(workspace, ANSWER_YES);
    if (workspace->prompt == PROMPT_REPLACE) {
        workspace_update(workspace, 0);
        workspace_answer(workspace, ANSWER_YES);
    }
}

static double longest_side_of_stl(const char *name)
{
    size_t size;
    const char *bytes = scratch_read(scratch_path(name), &size);
    Box box = box_empty();
    for (size_t at = 84; at < size; at += 50) {
        float corner[3];
        memcpy(corner, bytes + at + 12, sizeof corner);
        box = box_union(box, box_of_sphere((Vec3){corner[0], corner[1], corner[2]}, 0));
    }
    return vec3_largest(box_size(box));
}

// The move bypasses the history, so only a second build could see it.
static void export_writes_the_preview_whether_or_not_it_is_finished(void **state)
{
    for (int finished = 0; finished < 2; finished++) {
        scene_move_node(workspace->editor.session.scene, 1, (Vec3){3, 0, 0});
        start_preview("once.stl");
        if (finished)
            finish_jobs();
        scene_move_node(workspace->editor.session.scene, 1, (Vec3){9, 0, 0});
        press_export(); // The second time, it asks before replacing the file.
        finish_jobs();
        assert_near(longest_side_of_stl("once.stl"), 4, 0.02);
        assert_null(task->asset);
    }
}

static void set_length(double x)
{
    EditSession *session = &workspace->editor.session;
    assert_true(history_keep_position(&session->history, 1));
    scene_move_node(session->scene, 1, (Vec3){x, 0, 0});
    editor_commit(&workspace->editor, "Move");
}

static void a_stale_preview_is_never_written(void **state)
{
    for (int finished = 0; finished < 2; finished++) {
        for (int change = 0; change < 3; change++) {
            *settings = (MeshSettings){0};
            set_length(3);
            start_preview("fresh.stl");
            if (finished)
                finish_jobs();
            if (change == 0)
                set_length(7);
            else if (change == 1)
                settings->fit_mm = 8;
            else
                workspace->browser.typed = path_of(scratch_path("fresh.ply"));
            press_export();
            set_length(20); // too late to count
            finish_jobs();
            if (change < 2) {
                assert_near(longest_side_of_stl("fresh.stl"), 8, 0.04);
                continue;
            }
            set_length(3);
            MeshExport direct = {scratch_path("direct.ply"), .options.mesh.upright = true};
            assert_true(mesh_export(workspace->editor.session.scene, direct, &(MeshReport){0}, NULL));
            size_t size, expected_size;
            const char *bytes = scratch_read(scratch_path("fresh.ply"), &size);
            const char *expected = scratch_read(direct.path, &expected_size);
            assert_int_equal(size, expected_size);
            assert_memory_equal(bytes, expected, size);
        }
    }
}

static void a_cancelled_export_writes_nothing_even_if_its_mesh_was_finished(void **state)
{
    start_preview("bone.obj");
    job_wait(&task->job);
    task->exporting = true; // as if Export had been pressed just before the build ended
    task->path = path_of(scratch_path("bone.obj"));
    job_cancel(&task->job);
    finish_jobs();
    assert_string_equal(workspace->editor.notice.line.text, "Cancelled: bone.obj was not written");
    assert_int_equal(platform_status(scratch_path("bone.obj")).kind, PATH_MISSING);
}

static void settings_survive_a_reload_but_not_another_scene(void **state)
{
    ToolSettings *tools = &workspace->editor.tools;
    *tools = (ToolSettings){
        1, true, 1, 1, {80, 1, 1, 1, 1, .as_in_scene = true}, .screenshot = {640, 480, .transparent = true}};
    workspace_reload(workspace);
    assert_int_equal(workspace->scenes_opened, 2);
    assert_near(settings->fit_mm, 80, 0);

    workspace_request(workspace, PENDING_EXAMPLE, "hook.seg");
    assert_true(tools->clearance == 0 && !tools->between_groups && tools->weld == 0 && tools->twig_length == 0 &&
                tools->screenshot.width == 0);
    start_preview("hook.stl");
    press_export();
    finish_jobs();
    MeshExport direct = {.path = scratch_path("direct.stl")};
    MeshReport unscaled;
    assert_true(mesh_export(workspace->editor.session.scene, direct, &unscaled, NULL));
    assert_near(longest_side_of_stl("hook.stl"), vec3_largest(unscaled.size), 0.05);
}

static void an_export_keeps_all_its_warnings_until_it_is_made_again(void **state)
{
    const WarningLog *log = &workspace->editor.warnings;
    workspace_request(workspace, PENDING_OPEN,
                      scratch_write("two.seg", "segmarch 1\nnode 1 0 0 0 0.1\nnode 2 1 0 0 0.1\n"));
    start_preview("two.stl");
    press_export();
    finish_jobs();
    assert_int_equal(warning_log_total(log), 2); // thin walls, and loose pieces
    assert_string_equal(log->entries[0].title.text, "Exporting two.stl");
    settings->as_in_scene = true;
    start_preview("two.stl");
    press_export();
    finish_jobs();
    assert_int_equal(log->count, 0);
}

static void the_nozzle_can_set_the_least_radius_of_a_print(void **state)
{
    *settings = (MeshSettings){.nozzle_mm = 0.8, .thickens_for_nozzle = true};
    for (int as_in_scene = 0; as_in_scene < 2; as_in_scene++) {
        settings->as_in_scene = as_in_scene;
        start_preview("thick.stl");
        press_export();
        finish_jobs();
        assert_near(longest_side_of_stl("thick.stl"), as_in_scene ? 4 : 4.6, 0.02);
    }
}

static void a_glb_gets_a_rig_when_asked_and_is_not_prepared_for_printing(void **state)
{
    for (int rig = 0; rig < 2; rig++) {
        *settings = (MeshSettings){.nozzle_mm = 2, .thickens_for_nozzle = true, .rig = rig};
        start_preview("bone.glb");
        job_wait(&task->job);
        assert_true(mesh_task_preview(task, &workspace->editor, "bone.glb"));
        assert_int_equal(task->asset->skin.joint_count, rig ? 3 : 0);
        assert_near(task->asset->mesh->report.size.x, 4, 0.02);
        press_export();
        finish_jobs();
        assert_memory_equal(scratch_read(scratch_path("bone.glb"), NULL), "glTF", 4);
    }
}

static void in_a_pose_a_print_is_posed_and_a_glb_is_the_model_with_its_clips(void **state)
{
    workspace_request(workspace, PENDING_OPEN,
                      scratch_write("long.seg", "segmarch 3\nnode 1 0 0 0 0.5\nnode 2 3 0 0 0.5\nsegment 1 2\n"
                                                "pose long\nshift 2 2 0 0\nclip grow\nkey 0 rest\nkey 1 long\n"));
    posing_show(&workspace->editor, stance_of_pose(0));
    for (int glb = 0; glb < 2; glb++) {
        const char *name = glb ? "long.glb" : "long.stl";
        start_preview(name);
        job_wait(&task->job);
        assert_true(mesh_task_preview(task, &workspace->editor, name));
        assert_near(task->asset->mesh->report.size.x, glb ? 4 : 6, 0.02);
        assert_int_equal(task->asset->skin.clip_count, glb);
        press_export();
        finish_jobs();
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, open_bone, close_workspace)
    const struct CMUnitTest tests[] = {
        TEST(export_writes_the_preview_whether_or_not_it_is_finished),
        TEST(a_stale_preview_is_never_written),
        TEST(a_cancelled_export_writes_nothing_even_if_its_mesh_was_finished),
        TEST(settings_survive_a_reload_but_not_another_scene),
        TEST(an_export_keeps_all_its_warnings_until_it_is_made_again),
        TEST(the_nozzle_can_set_the_least_radius_of_a_print),
        TEST(a_glb_gets_a_rig_when_asked_and_is_not_prepared_for_printing),
        TEST(in_a_pose_a_print_is_posed_and_a_glb_is_the_model_with_its_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
