// Reference pictures in the viewer: placing, dragging, saving and losing them.
#define _XOPEN_SOURCE 700

#include "hands.h"
#include "panel_driver.h"

#include "io/image/image_file.h"
#include "program.h"
#include "viewer/animation/posing.h"

static Editor *editor;
static double clock_s;

static void wait_for_files(void)
{
    do
        workspace_update(&app->workspace, clock_s += 2);
    while (workspace_is_busy(&app->workspace) || app->workspace.recovery.job.running);
    settle();
}

static const char *write_picture(const char *name, int width, int height)
{
    Image image = {width, height, scratch_memory((size_t)4 * width * height)};
    assert_true(png_save(&image, scratch_path(name), NULL));
    return scratch_path(name);
}

static void open_path(const char *path)
{
    open_app(path, 1200, 800);
    editor = &app->workspace.editor;
    wait_for_files();
}

static void drop(const char *path)
{
    workspace_request_files(&app->workspace, path, 1);
    wait_for_files();
}

static int start(void **state)
{
    static int tests;
    setenv("XDG_STATE_HOME", scratch_path(scratch_printf("state-%d", tests++)), 1);
    open_path(scratch_write("fox.seg", "segmarch 1\ncamera 0 0 9 0 0 0 35\nnode 1 0 0 0 0.2\n"));
    return 0;
}

static int finish(void **state)
{
    close_app();
    return 0;
}

static const ReferencePicture *picture_in(ReferenceView view)
{
    return &editor->session.scene->settings.references[view];
}

static Underlay shown(void)
{
    Underlay underlay = {0};
    assert_true(app_underlay(app, &underlay));
    return underlay;
}

static bool is_shown(void)
{
    return app_underlay(app, &(Underlay){0});
}

static void a_dropped_link_is_explained(void **state)
{
    drop("https://example.invalid/fox.png");
    assert_contains(editor->notice.line.text, "That is a link");
    assert_false(is_shown());
}

static void a_dropped_picture_shows_upright_in_its_own_view_alone(void **state)
{
    for (int z_up = 0; z_up < 2; z_up++) {
        for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++) {
            hands_key(editor, "137"[view], 0);
            assert_false(is_shown());
            drop(write_picture("fox.png", 30, 20));
            Underlay at = shown();
            assert_true(picture_in(view)->path && editor->view.viewpoint.orthographic);
            assert_true(at.left_px > 0 && at.left_px < at.right_px && at.right_px < 1200 && at.top_px > 0 &&
                        at.bottom_px < 800);
            assert_near((at.right_px - at.left_px) / (at.bottom_px - at.top_px), 1.5, 1e-9);
            viewport_orbit(&editor->view, (Pixel){0, 9}, (Pixel){9, 0});
            assert_false(is_shown());
            hands_key(editor, 'Z', WITH_CTRL);
            assert_int_equal(picture_in(view)->path, 0);
        }
        hands_key(editor, 'U', WITH_SHIFT);
    }
}

static void it_follows_the_cursor_until_the_shape_is_edited(void **state)
{
    drop(write_picture("fox.png", 30, 20));
    for (int round = 0; round < 3; round++) { // plain, flipped, and from behind
        Underlay before = shown();
        Pixel inside = {0.7 * before.left_px + 0.3 * before.right_px, before.top_px + 40};
        hands_drag(editor, inside, pixel_plus(inside, 30, 20));
        Underlay moved = shown();
        assert_near(moved.left_px, before.left_px + 30, 1);
        assert_near(moved.bottom_px, before.bottom_px + 20, 1);

        Pixel corner = {moved.right_px, moved.top_px};
        double inward = moved.right_px > moved.left_px ? -60 : 60;
        hands_drag(editor, corner, pixel_plus(corner, inward, 40));
        assert_near(shown().right_px, corner.x + inward, 1.5);
        assert_near(shown().top_px, corner.y + 40, 1.5);
        assert_near(shown().left_px, moved.left_px, 1.5);
        assert_near(shown().bottom_px, moved.bottom_px, 1.5);

        hands_key(editor, 'Z', WITH_CTRL);
        hands_key(editor, 'Z', WITH_CTRL);
        hands_press(editor, inside, BUTTON_LEFT);
        hands_move(editor, pixel_plus(inside, 50, 0));
        hands_key(editor, KEY_ESCAPE, 0);
        hands_release(editor, inside, BUTTON_LEFT);
        assert_near(shown().left_px, before.left_px, 1e-9);
        if (round == 0)
            click_at(control(CONTROL_BUTTON, "Flip").middle);
        else
            hands_key(editor, '9', 0);
    }
    Pixel node = pixel_of_node(editor, 1);
    hands_drag(editor, node, pixel_plus(node, 10, 0));
    ReferencePicture before = *picture_in(REFERENCE_FRONT);
    hands_drag(editor, pixel_plus(node, 90, 90), pixel_plus(node, 120, 90));
    assert_true(vec3_equal(picture_in(REFERENCE_FRONT)->center, before.center) && viewport_axis(&editor->view) < 0);
}

static void several_go_to_the_views_that_they_name(void **state)
{
    const char *top = write_picture("fox-Top.png", 10, 20), *side = write_picture("fox side.png", 40, 10);
    char *both = (char *)scratch_printf("%s\n%s", top, side);
    *strchr(both, '\n') = '\0';
    workspace_request_files(&app->workspace, both, 2);
    wait_for_files();
    assert_true(editor->reference.aspects[REFERENCE_TOP] == 0.5 && editor->reference.aspects[REFERENCE_SIDE] == 4);
    assert_int_equal(picture_in(REFERENCE_FRONT)->path, 0);
}

static void one_that_is_dropped_with_a_scene_is_placed_unless_the_scene_names_it(void **state)
{
    const char *scene = scratch_write("cat.seg", "segmarch 3\nreference front cat.png 0 0 0 3\nnode 1 0 0 0 1\n");
    char *all = (char *)scratch_printf("%s\n%s\n%s", write_picture("cat.png", 10, 20), scene,
                                       write_picture("tail.png", 40, 10));
    for (char *end = all; (end = strchr(end, '\n')); end++)
        *end = '\0';
    workspace_request_files(&app->workspace, all, 3);
    wait_for_files();
    assert_string_equal(app->workspace.document.name.text, "cat.seg");
    assert_true(editor->reference.aspects[REFERENCE_FRONT] == 0.5 && editor->reference.aspects[REFERENCE_SIDE] == 4);
    hands_key(editor, 'Z', WITH_CTRL);
    assert_false(workspace_is_unsaved(&app->workspace));
}

static void a_replaced_picture_comes_back_with_undo(void **state)
{
    drop(write_picture("first.png", 30, 20));
    double height = picture_in(REFERENCE_FRONT)->height;
    drop(write_picture("second.png", 10, 20));
    assert_true(shown().image->width == 10 && picture_in(REFERENCE_FRONT)->height == height);
    click_at(control(CONTROL_BUTTON, "Remove").middle);
    assert_false(is_shown());
    for (int width = 10; width <= 30; width += 20) {
        hands_key(editor, 'Z', WITH_CTRL);
        wait_for_files();
        assert_int_equal(shown().image->width, width);
    }
}

static void one_dropped_on_a_pose_goes_to_the_model(void **state)
{
    open_path(
        scratch_write("posed.seg", "segmarch 3\ncamera 0 0 9 0 0 0 35\nnode 1 0 0 0 0.2\npose up\nshift 1 0 1 0\n"));
    posing_show(editor, stance_of_pose(0));
    drop(write_picture("fox.png", 30, 20));
    assert_true(!editor_is_posed(editor) && workspace_is_unsaved(&app->workspace) && is_shown());
    posing_show(editor, stance_of_pose(0));
    wait_for_files();
    assert_true(editor_is_posed(editor) && is_shown());
}

static void a_bad_picture_changes_nothing(void **state)
{
    drop(write_picture("fox.png", 30, 20));
    uint64_t before = history_state(&editor->session.history);
    drop(scratch_write("photo.heic", "ftypheic"));
    assert_contains(editor->notice.line.text, "Not placed: photo.heic: this is no PNG or JPEG");
    assert_true(history_state(&editor->session.history) == before && shown().image->width == 30);
}

static void it_survives_save_as_and_a_crash(void **state)
{
    drop(write_picture("fox.png", 30, 20));
    assert_true(platform_make_folders(scratch_path("other"), NULL));
    saving_start(&app->workspace, path_of(scratch_path("other/copy.seg")));
    wait_for_files();
    assert_contains(scratch_read(scratch_path("other/copy.seg"), NULL), "\nreference front ../fox.png 0 0 0 ");
    open_path(scratch_path("other/copy.seg"));
    assert_int_equal(shown().image->width, 30);

    click_at(control(CONTROL_BUTTON, "Flip").middle);
    assert_true(workspace_rescue(&app->workspace, NULL));
    open_path(scratch_path("fox.seg"));
    workspace_request(&app->workspace, PENDING_RECOVER, NULL);
    wait_for_files();
    assert_true(shown().image->width == 30 && picture_in(REFERENCE_FRONT)->flipped);
}

static void a_missing_one_is_a_note_and_stays_in_the_file(void **state)
{
    const char *record = "\nreference front art/lost.png 1 2 0 3 opacity=0.5\n";
    const char *path = scratch_write("lost.seg", scratch_printf("segmarch 3%snode 1 0 0 0 1\n", record));
    open_path(path);
    hands_key(editor, '1', 0);
    assert_false(is_shown());
    assert_contains(editor->notice.line.text, "lost.png is not shown: there is no such file");
    workspace_save(&app->workspace);
    wait_for_files();
    assert_contains(scratch_read(path, NULL), record);

    assert_true(platform_make_folders(scratch_path("art"), NULL));
    write_picture("art/lost.png", 7, 5);
    wait_for_files();
    assert_int_equal(shown().image->width, 7);

    assert_true(platform_remove(scratch_path("art/lost.png")));
    wait_for_files();
    hands_key(editor, '7', 0);
    drop(write_picture("lost.png", 9, 5));
    assert_true(shown().image->width == 9 && picture_in(REFERENCE_FRONT)->height == 3 &&
                !picture_in(REFERENCE_TOP)->path);
}

static void its_controls_work_beside_many_groups_and_in_a_pose(void **state)
{
    write_picture("fox.png", 30, 20);
    const char *text = "segmarch 3\nreference front fox.png 0 0 0 3\n";
    for (int group = 1; group <= 10; group++)
        text = scratch_printf("%sgroup g%d\nnode %d %d 0 0 0.2\n", text, group, group, group);
    for (int posed = 0; posed < 2; posed++) {
        open_path(scratch_write("many.seg", scratch_printf("%spose up\nshift 1 0 1 0\n", text)));
        resize(1100, 700);
        hands_key(editor, '1', 0);
        settle();
        click(CONTROL_ROW, "g10");
        if (posed)
            posing_show(editor, stance_of_pose(0));
        settle();
        click(CONTROL_BUTTON, "Place");
        for (int height = 4; height < 6; height++) {
            type_over("Height", scratch_printf("%d", height));
            press_key(KEY_ENTER, 0);
            assert_true(editor_model(editor)->scene->settings.references[REFERENCE_FRONT].height == height);
        }
        click(CONTROL_BUTTON, "Remove");
        assert_false(editor_model(editor)->scene->settings.references[REFERENCE_FRONT].path);
        assert_int_equal(editor->session.scene->settings.group_count, 10);
        assert_int_equal(editor_is_posed(editor), posed);
    }
}

// In a narrow window they are all in one panel. The driver fails on any two controls that share an id.
static void sections_may_use_the_same_labels(void **state)
{
    drop(write_picture("fox.png", 30, 20));
    resize(600, 1200);
    settle();
    static const char *const sections[] = {"Groups", "Planes", "Reference"};
    for (size_t i = 0; i < 3; i++)
        if (!control(CONTROL_SECTION, sections[i]).value[0])
            click(CONTROL_SECTION, sections[i]);
    click(CONTROL_BUTTON, "New");
    click(CONTROL_BUTTON, "Remove");
    assert_false(picture_in(REFERENCE_FRONT)->path);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, start, finish)
    const struct CMUnitTest tests[] = {
        TEST(a_dropped_link_is_explained),
        TEST(a_dropped_picture_shows_upright_in_its_own_view_alone),
        TEST(it_follows_the_cursor_until_the_shape_is_edited),
        TEST(several_go_to_the_views_that_they_name),
        TEST(one_that_is_dropped_with_a_scene_is_placed_unless_the_scene_names_it),
        TEST(a_replaced_picture_comes_back_with_undo),
        TEST(one_dropped_on_a_pose_goes_to_the_model),
        TEST(its_controls_work_beside_many_groups_and_in_a_pose),
        TEST(sections_may_use_the_same_labels),
        TEST(a_bad_picture_changes_nothing),
        TEST(it_survives_save_as_and_a_crash),
        TEST(a_missing_one_is_a_note_and_stays_in_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
