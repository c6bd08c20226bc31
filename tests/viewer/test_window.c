// The real program, in a real window.
#define _XOPEN_SOURCE 700

#include "hands.h"

#include "io/image/image_file.h"
#include "png_reader.h"
#include "window_driver.h"

#include <signal.h>
#include <stdlib.h>

enum { WIDTH = 640, HEIGHT = 480 };

static const char bone[] = "segmarch 1\ncamera 0 0 8 0 0 0 40\nnode 1 -1 0 0 0.2\nnode 2 0.5 0.5 1 0.2\nsegment 1 2\n";

static const char *path;

static int prepare(void **state)
{
    path = scratch_write("bone.seg", bone);
    return driver_prepare(state);
}

static void open_viewer(const char *size, const char *flag)
{
    driver_open("bone.seg", path, "--size", size, flag);
}

static NodeData saved_node(int64_t id)
{
    Scene *scene = scene_from_text(path, scratch_read(path, NULL));
    NodeData data = scene->nodes[scene_node_with_id(scene, id)].data;
    scene_destroy(scene);
    return data;
}

static Pixel saved_pixel(int64_t id, int width, int height)
{
    Camera camera = camera_make((Viewpoint){.eye = {0, 0, 8}, .fov_degrees = 40}, width, height);
    Projected seen = camera_project(&camera, saved_node(id).position);
    return (Pixel){seen.x_px, seen.y_px};
}

static void drag(Pixel from, int right, int down)
{
    xdotool("mousemove --window %s %d %d mousedown 1 mousemove --window %s %d %d mouseup 1", driver_window(),
            (int)from.x, (int)from.y, driver_window(), (int)from.x + right, (int)from.y + down);
    wait_until(driver_title_is("bone.seg [*]"));
}

static void save(void)
{
    xdotool("key ctrl+s");
    wait_until(driver_title_is("bone.seg"));
}

static void a_dragged_node_is_saved_where_it_was_dropped(void **state)
{
    open_viewer("640x480", NULL);
    for (int width = WIDTH, height = HEIGHT; width < 1000; width += 300, height += 100) {
        xdotool("windowsize --sync %s %d %d", driver_window(), width, height);
        Pixel from = saved_pixel(2, width, height);
        drag(from, -70, 45);
        save();
        assert_near(pixel_distance(saved_pixel(2, width, height), pixel_plus(from, -70, 45)), 0, 1e-6);
        assert_near(saved_node(2).position.z, 1, 0);
        assert_true(vec3_equal(saved_node(1).position, (Vec3){-1, 0, 0}));
    }
    driver_quit();
}

static void numbers_are_typed_in_gestures_and_nodes_pass_through_the_clipboard(void **state)
{
    open_viewer("900x600", NULL);
    Pixel node = saved_pixel(2, 900, 600);
    xdotool("mousemove --window %s %d %d click 1 type 'gx-3/2'", driver_window(), (int)node.x, (int)node.y);
    xdotool("key Return r 0 period 4 Return ctrl+c ctrl+d 2 Tab y 3 Return ctrl+v");
    wait_until(driver_shows("4 nodes"));
    driver_click("Pose");
    driver_click("Pin");
    save();
    assert_true(vec3_equal(saved_node(2).position, (Vec3){-1, 0.5, 1}));
    assert_true(vec3_equal(saved_node(3).position, (Vec3){-1, 3.5, 1}));
    assert_near(saved_node(4).style.radius, 0.4, 0);
    assert_true(saved_node(4).style.pinned);
    driver_quit();
}

static void keys_build_and_the_panel_takes_typed_values(void **state)
{
    open_viewer("900x600", NULL);
    Pixel node = saved_pixel(1, 900, 600);
    xdotool("mousemove --window %s %d %d click 1 key e mousemove --window %s 300 450 click 1 key greater",
            driver_window(), (int)node.x, (int)node.y, driver_window());
    // Into the field for the blend, from there into that for Z, where E is only text.
    driver_type_in("Blend", "0.1");
    driver_type_in("Z", "2.5e-1");
    driver_type_in("Radius", "9"); // which Esc leaves as it was
    xdotool("key Escape");
    wait_until(driver_title_is("bone.seg [*]"));
    save();
    assert_near(saved_node(3).style.radius, 0.23, 1e-12);
    assert_near(saved_node(3).position.z, 0.25, 0);
    assert_contains(scratch_read(path, NULL), "blend 0.1\n");
    driver_quit();
}

static void select_node(int64_t id, int width, int height)
{
    Pixel node = saved_pixel(id, width, height);
    xdotool("mousemove --window %s %d %d click 1", driver_window(), (int)node.x, (int)node.y);
}

static void tab_moves_between_fields_and_elsewhere_hides_the_panel(void **state)
{
    open_viewer("900x400", NULL);
    select_node(1, 900, 400);
    driver_type_in("X", "-2");
    xdotool("key --delay 4 Tab 3 Tab Tab period 5 shift+Tab 4 Return");
    wait_until(driver_title_is("bone.seg [*]"));
    save();
    assert_true(vec3_equal(saved_node(1).position, (Vec3){-2, 3, 4}));
    assert_near(saved_node(1).style.radius, 0.5, 0);
    assert_true(driver_shows("Radius"));
    xdotool("key Tab");
    wait_until(!driver_shows("Radius"));
    xdotool("key Tab");
    wait_until(driver_shows("Radius"));
    driver_quit();
}

static void zeros_and_sums_go_into_the_fields_that_tab_reaches(void **state)
{
    open_viewer("900x400", NULL);
    select_node(2, 900, 400);
    driver_type_in("X", "0");
    xdotool("key --delay 4 Tab 1 0 Tab 0 Return");
    driver_type_in("Radius", "10/4");
    xdotool("key Return");
    wait_until(driver_title_is("bone.seg [*]"));
    save();
    assert_true(vec3_equal(saved_node(2).position, (Vec3){0, 10, 0}));
    assert_near(saved_node(2).style.radius, 2.5, 0);
    driver_quit();
}

static void a_tracing_is_joined_retyped_and_pruned_from_the_panel(void **state)
{
    path = scratch_write("cell.swc", "1 1 0 0 0 1 -1\n2 3 3 0 0 .1 1\n3 3 3 .5 0 .1 2\n4 3 9 0 0 .1 2\n"
                                     "5 3 -6 0 0 .1 -1\n6 3 -2 0 0 .1 5\n");
    driver_open("cell.swc", path, "--size", "820x760");
    wait_until(driver_shows("1 loose piece"));
    xdotool("mousemove --window %s 300 600 key n", driver_window());
    wait_until(driver_shows("2 nodes, gap 1"));
    driver_click("Join");
    driver_click("Skeleton");
    driver_type_in("Twigs under", "1");
    xdotool("key Return");
    driver_click("Prune");
    driver_type_in("Go to id", "6");
    xdotool("key Return");
    driver_click("Type");
    driver_click("axon");
    driver_click("Apply to limb");
    xdotool("key ctrl+s");
    driver_click("Renumber");
    wait_until(driver_title_is("cell.swc"));
    assert_string_equal(scratch_read(path, NULL), "1 1 0 0 0 1 -1\n2 3 3 0 0 0.1 1\n3 3 9 0 0 0.1 2\n"
                                                  "4 2 -2 0 0 0.1 1\n5 2 -6 0 0 0.1 4\n");
    driver_quit();
}

static void a_screenshot_has_its_own_size_and_may_be_transparent(void **state)
{
    open_viewer("500x400", "--scale-bar=mm");
    xdotool("mousemove --window %s 5 200 key F12", driver_window());
    driver_type_in("Width", "2*150");
    driver_type_in("Height", "240");
    driver_click("Transparent background");
    driver_click("Save");
    wait_until(driver_shows("Wrote bone.png"));
    Image image = picture_read_png(scratch_path("bone.png"));
    assert_true(image.width == 300 && image.height == 240);
    Pixel node = saved_pixel(2, 300, 240);
    assert_int_equal(image.rgba[4 * ((size_t)node.y * 300 + (size_t)node.x) + 3], 255);
    assert_int_equal(image.rgba[3], 0);
    assert_int_equal(image.rgba[4 * (225 * 300 + 280) + 3], 255); // the scale bar
    driver_quit();
}

static void a_reference_picture_is_in_no_screenshot(void **state)
{
    assert_true(png_save(&(Image){1, 1, (uint8_t[]){0, 255, 0, 255}}, scratch_path("green.png"), NULL));
    open_viewer("500x400", NULL);
    driver_click("File");
    driver_click("Reference picture...");
    wait_until(driver_shows("Place a reference picture"));
    xdotool("key ctrl+a type green.png");
    xdotool("key Return");
    wait_until(driver_title_is("bone.seg [*]"));
    save();
    assert_contains(scratch_read(path, NULL), "\nreference front green.png 0 0 0 ");
    xdotool("mousemove --window %s 5 200 key F12", driver_window());
    wait_until(driver_shows("Transparent background"));
    xdotool("key ctrl+a type traced.png");
    xdotool("key Return");
    wait_until(driver_shows("Wrote traced.png"));
    Image image = picture_read_png(scratch_path("traced.png"));
    for (const uint8_t *pixel = image.rgba; pixel < image.rgba + (size_t)4 * 500 * 400; pixel += 4)
        assert_true(pixel[1] < pixel[0] + 40 && pixel[3] == 255);
    driver_quit();
}

static void fields_edit_copy_and_paste(void **state)
{
    open_viewer("900x400", NULL);
    select_node(1, 900, 400);
    driver_type_in("X", "71.29");
    xdotool("key BackSpace Home Delete End Left 0 ctrl+a ctrl+c Tab ctrl+v Return");
    wait_until(driver_title_is("bone.seg [*]"));
    save();
    assert_true(vec3_equal(saved_node(1).position, (Vec3){1.02, 1.02, 0}));
    driver_quit();
}

static void menus_lead_to_dialogs_that_take_a_name_at_once(void **state)
{
    open_viewer("640x400", NULL);
    driver_click("File");
    driver_click("Save As...");
    xdotool("key --delay 4 c o p y period s e g Return");
    wait_until(driver_title_is("copy.seg"));
    assert_contains(scratch_read(scratch_path("copy.seg"), NULL), "segment 1 2");
    driver_click("File");
    driver_click("Examples");
    driver_click("Crossing");
    wait_until(driver_title_is("[Cc]rossing.*"));
    driver_quit();
}

static void the_panel_joins_one_contact_and_repairs_the_rest(void **state)
{
    path = scratch_write("bone.seg", "segmarch 1\nnode 1 0 0 0 0\nnode 2 9 0 0 0\nnode 3 2 -1 0 0\nnode 4 2 1 0 0\n"
                                     "node 5 6 0.1 0 0\nnode 6 6 2 0 0\nsegment 1 2\nsegment 3 4\nsegment 5 6\n");
    open_viewer("1100x720", NULL);
    driver_click("cross  2, 4");
    driver_click("Join here");
    wait_until(driver_shows("7 nodes, 5 segments"));
    driver_type_in("Weld", "0.2");
    xdotool("key Return");
    driver_click("Repair all");
    wait_until(driver_shows("Made 1 split"));
    save();
    assert_contains(scratch_read(path, NULL), "segment 7 5\nsegment 5 2\n");
    driver_quit();
}

static void work_survives_a_kill(void **state)
{
    open_viewer("640x480", NULL);
    Pixel from = saved_pixel(2, WIDTH, HEIGHT);
    drag(from, 30, 60);
    wait_until(platform_status(scratch_printf("%s/segmarch/recovery-1.seg", getenv("XDG_STATE_HOME"))).kind ==
               PATH_FILE);
    driver_kill(NULL);
    assert_string_equal(scratch_read(path, NULL), bone);

    open_viewer("640x480", NULL);
    driver_click("Recover");
    wait_until(driver_title_is("bone.seg [*]"));
    save();
    assert_near(pixel_distance(saved_pixel(2, WIDTH, HEIGHT), pixel_plus(from, 30, 60)), 0, 1e-6);
    driver_quit();
}

static void a_stop_just_after_an_edit_keeps_it(void **state)
{
    open_viewer("640x480", NULL);
    Pixel from = saved_pixel(2, WIDTH, HEIGHT);
    drag(from, 30, 60);
    assert_int_equal(kill(driver_process(), SIGTERM), 0);
    wait_until(strstr(driver_log(), "the next start will offer the unsaved work"));
    path = scratch_printf("%s/segmarch/recovery-1.seg", getenv("XDG_STATE_HOME"));
    assert_near(pixel_distance(saved_pixel(2, WIDTH, HEIGHT), pixel_plus(from, 30, 60)), 0, 1e-6);
}

static void a_change_on_disk_is_loaded_or_asked_about(void **state)
{
    open_viewer("640x480", NULL);
    scratch_write("bone.seg", scratch_printf("%snode 3 0 -1 0 0.2\n", bone));
    wait_until(driver_shows("Reloaded bone.seg"));
    Pixel from = saved_pixel(3, WIDTH, HEIGHT);
    drag(from, 30, 20);
    scratch_write("bone.seg", bone);
    driver_click("Keep editing");
    xdotool("key ctrl+s");
    driver_click("Overwrite");
    wait_until(driver_title_is("bone.seg"));
    assert_near(pixel_distance(saved_pixel(3, WIDTH, HEIGHT), pixel_plus(from, 30, 20)), 0, 1e-6);
    driver_quit();
}

// Through the dialog. The brightness is that of the picture's middle, where the bone is.
static int screenshot_brightness(const char *name)
{
    xdotool("mousemove --window %s 5 70 key F12 type %s", driver_window(), name);
    xdotool("key Return");
    wait_until(platform_status(scratch_path(name)).kind == PATH_FILE);
    Image image = picture_read_png(scratch_path(name));
    assert_int_equal(image.width, 480);
    Pixel middle = saved_pixel(2, image.width, image.height);
    return image.rgba[4 * ((size_t)middle.y * (size_t)image.width + (size_t)middle.x)];
}

static bool log_has(const char *text)
{
    return strstr(driver_log(), text) != NULL;
}

static void a_broken_shader_is_reported_and_the_last_good_one_stays(void **state)
{
    const char *shaders = SOURCE_FOLDER "/shaders";
    assert_status(program_run((RunOptions){0}, (const char *[]){"cp", "-R", shaders, "shaders", NULL}), 0);
    const char *good = scratch_read(scratch_path("shaders/capsule.glsl"), NULL);
    open_viewer("480x400", scratch_printf("--shaders=%s", scratch_path("shaders")));
    int lit = screenshot_brightness("first.png");
    assert_true(lit > 100);
    scratch_write("shaders/capsule.glsl", scratch_printf("\n\nthis is not GLSL;\n%s", good));
    wait_until(log_has("capsule.glsl:3"));
    assert_int_equal(screenshot_brightness("second.png"), lit);
    driver_quit();
}

static void an_edited_distance_function_offers_the_textbook_shader(void **state)
{
    const char *shaders = SOURCE_FOLDER "/shaders";
    assert_status(program_run((RunOptions){0}, (const char *[]){"cp", "-R", shaders, "edited", NULL}), 0);
    const char *source = scratch_read(scratch_path("edited/capsule.glsl"), NULL),
               *at = strstr(source, "float distanceToSegment");
    open_viewer("480x400", scratch_printf("--shaders=%s", scratch_path("edited")));
    int thin = screenshot_brightness("thin.png");
    assert_false(driver_shows("You have edited"));

    // This puts every untapered capsule far away.
    scratch_write("edited/capsule.glsl",
                  scratch_printf("%.*sfloat distanceToSegment(vec3 p, vec3 a, vec3 b) { return 1e3; }\n"
                                 "float unused%s",
                                 (int)(at - source), source, strchr(at, '(')));
    driver_click("Use the textbook shader");
    wait_until(!driver_shows("You have edited"));
    assert_true(screenshot_brightness("gone.png") < thin / 2);

    scratch_write("edited/capsule.glsl", source);
    driver_click("View");
    driver_click("Renderer");
    driver_click("Tuned for hardware");
    assert_near(screenshot_brightness("back.png"), thin, 2);
    driver_quit();
}

static void what_cannot_start_says_why_in_one_line(void **state)
{
    RunOptions no_display = {.environment = {"DISPLAY", "XDG_RUNTIME_DIR"}},
               old_gl = {.environment = {"MESA_GL_VERSION_OVERRIDE=3.1"}};
    Outcome outcomes[] = {run_segmarch_with(no_display, path), run_segmarch_with(old_gl, path),
                          run_segmarch(scratch_write("bad.seg", "segmarch 1\nnode 1\n")),
                          run_segmarch(path, "--shaders", "missing")};
    static const char *const reasons[] = {"no display", "OpenGL 3.3", "bad.seg:2:", "no folder"};
    for (int i = 0; i < 4; i++) {
        assert_refused(outcomes[i], reasons[i]);
        assert_string_equal(strchr(outcomes[i].err, '\n'), "\n");
    }
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, prepare, driver_kill)
    const struct CMUnitTest tests[] = {
        TEST(a_dragged_node_is_saved_where_it_was_dropped),
        TEST(numbers_are_typed_in_gestures_and_nodes_pass_through_the_clipboard),
        TEST(keys_build_and_the_panel_takes_typed_values),
        TEST(tab_moves_between_fields_and_elsewhere_hides_the_panel),
        TEST(zeros_and_sums_go_into_the_fields_that_tab_reaches),
        TEST(a_tracing_is_joined_retyped_and_pruned_from_the_panel),
        TEST(a_screenshot_has_its_own_size_and_may_be_transparent),
        TEST(a_reference_picture_is_in_no_screenshot),
        TEST(fields_edit_copy_and_paste),
        TEST(menus_lead_to_dialogs_that_take_a_name_at_once),
        TEST(the_panel_joins_one_contact_and_repairs_the_rest),
        TEST(work_survives_a_kill),
        TEST(a_stop_just_after_an_edit_keeps_it),
        TEST(a_change_on_disk_is_loaded_or_asked_about),
        TEST(a_broken_shader_is_reported_and_the_last_good_one_stays),
        TEST(an_edited_distance_function_offers_the_textbook_shader),
        TEST(what_cannot_start_says_why_in_one_line),
    };
    return cmocka_run_group_tests(tests, driver_start_display, driver_stop_display);
}
