// The real program, in a real window on a display of its own, driven with xdotool.
#define _XOPEN_SOURCE 700

#include "hands.h"

#include "picture.h"
#include "platform.h"
#include "program.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { WIDTH = 640, HEIGHT = 480, PATIENCE_SECONDS = 120 };

static const char bone[] = "segmarch 1\ncamera 0 0 8 0 0 0 40\nnode 1 -1 0 0 0.2\nnode 2 0.5 0.5 1 0.2\nsegment 1 2\n";

static pid_t display, viewer;
static const char *window, *path;

static pid_t spawn(const char *const *words)
{
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (freopen(scratch_path(words[0][0] == '/' ? "viewer.log" : "display.log"), "w", stderr))
            execvp(words[0], (char *const *)words);
        _exit(127);
    }
    return child;
}

static int stop(pid_t *process, int signal)
{
    if (*process > 0 && kill(*process, signal) == 0)
        waitpid(*process, NULL, 0);
    *process = 0;
    return 0;
}

static int start_display(void **state)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    display = spawn((const char *[]){"Xvfb", "-displayfd", scratch_printf("%d", ends[1]), "-screen", "0",
                                     "1400x1100x24", "-noreset", "-nolisten", "tcp", NULL});
    close(ends[1]);
    FILE *numbers = fdopen(ends[0], "r");
    char number[16];
    if (!numbers || !fgets(number, sizeof number, numbers))
        fail_msg("Xvfb did not start");
    assert_int_equal(fclose(numbers), 0);
    unsetenv("WAYLAND_DISPLAY");
    return setenv("DISPLAY", scratch_printf(":%ld", strtol(number, NULL, 10)), 1);
}

static int stop_display(void **state)
{
    return stop(&display, SIGTERM);
}

static int prepare(void **state)
{
    static int tests;
    path = scratch_write("bone.seg", bone);
    return setenv("XDG_STATE_HOME", scratch_path(scratch_printf("state-%d", tests++)), 1);
}

static int kill_viewer(void **state)
{
    return stop(&viewer, SIGKILL);
}

static void pause_briefly(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
}

#define wait_until(condition)                                                                                          \
    for (double deadline_ = platform_seconds() + PATIENCE_SECONDS; !(condition); pause_briefly())                      \
        if (platform_seconds() > deadline_)                                                                            \
    fail_msg("waited in vain for %s\n%s", #condition, scratch_read(scratch_path("viewer.log"), NULL))

// One call sends its events back to back, so the viewer often gets them in one batch.
#define xdotool(...)                                                                                                   \
    program_run((RunOptions){0}, (const char *[]){"sh", "-c", scratch_printf("xdotool " __VA_ARGS__), NULL})

static bool title_is(const char *title)
{
    Outcome found = xdotool("search --onlyvisible --name '^%s - segmarch$'", title);
    window = scratch_printf("%ld", strtol(found.out, NULL, 10));
    return found.status == 0;
}

static void open_viewer(const char *size, const char *flag)
{
    viewer = spawn((const char *[]){SEGMARCH_PROGRAM, path, "--size", size, flag, NULL});
    wait_until(title_is("bone.seg"));
}

static void quit_viewer(void)
{
    xdotool("key ctrl+q");
    int status = -1;
    wait_until(waitpid(viewer, &status, WNOHANG) == viewer);
    viewer = 0;
    if (status != 0)
        fail_msg("status %d: %s", status, scratch_read(scratch_path("viewer.log"), NULL));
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
    xdotool("mousemove --window %s %d %d mousedown 1 mousemove --window %s %d %d mouseup 1", window, (int)from.x,
            (int)from.y, window, (int)from.x + right, (int)from.y + down);
    wait_until(title_is("bone.seg [*]"));
}

static void save(void)
{
    xdotool("key ctrl+s");
    wait_until(title_is("bone.seg"));
}

static void a_dragged_node_is_saved_where_it_was_dropped(void **state)
{
    open_viewer("640x480", NULL);
    for (int width = WIDTH, height = HEIGHT; width < 1000; width += 300, height += 100) {
        xdotool("windowsize --sync %s %d %d", window, width, height);
        Pixel from = saved_pixel(2, width, height);
        drag(from, -70, 45);
        save();
        assert_near(pixel_distance(saved_pixel(2, width, height), pixel_plus(from, -70, 45)), 0, 1e-6);
        assert_near(saved_node(2).position.z, 1, 0);
        assert_true(vec3_equal(saved_node(1).position, (Vec3){-1, 0, 0}));
    }
    quit_viewer();
}

static void keys_build_and_the_panel_takes_typed_values(void **state)
{
    open_viewer("900x600", NULL);
    Pixel node = saved_pixel(1, 900, 600);
    xdotool("mousemove --window %s %d %d click 1 key e mousemove --window %s 300 450 click 1 key greater", window,
            (int)node.x, (int)node.y, window);
    // Into the field for the blend, from there into that for Z, where E is only text, and then away.
    xdotool("mousemove --window %s 820 73 click 1 type 0.1", window);
    xdotool("mousemove --window %s 820 204 click 1 type 2.5e-1", window);
    xdotool("mousemove --window %s 820 230 click 1 type 9", window); // The radius, which Esc leaves as it was.
    xdotool("key Escape");
    xdotool("mousemove --window %s 100 300 click 1", window);
    wait_until(title_is("bone.seg [*]"));
    save();
    assert_near(saved_node(3).radius, 0.23, 1e-12);
    assert_near(saved_node(3).position.z, 0.25, 0);
    assert_contains(scratch_read(path, NULL), "blend 0.1\n");
    quit_viewer();
}

static void work_survives_a_kill(void **state)
{
    open_viewer("640x480", NULL);
    Pixel from = saved_pixel(2, WIDTH, HEIGHT);
    drag(from, 30, 60);
    wait_until(platform_status(scratch_printf("%s/segmarch/recovery-1.seg", getenv("XDG_STATE_HOME"))).kind ==
               PATH_FILE);
    kill_viewer(NULL);
    assert_string_equal(scratch_read(path, NULL), bone);

    open_viewer("640x480", NULL);
    xdotool("mousemove --window %s 50 128 click 1", window); // Recover
    wait_until(title_is("bone.seg [*]"));
    save();
    assert_near(pixel_distance(saved_pixel(2, WIDTH, HEIGHT), pixel_plus(from, 30, 60)), 0, 1e-6);
    quit_viewer();
}

// Through the dialog. The brightness is that of the picture's middle, where the bone is.
static int screenshot_brightness(const char *name)
{
    xdotool("mousemove --window %s 5 70 key F12 type %s", window, name);
    xdotool("key Return");
    wait_until(platform_status(scratch_path(name)).kind == PATH_FILE);
    Image image = picture_read_png(scratch_path(name));
    assert_int_equal(image.width, 160);
    Pixel middle = saved_pixel(2, image.width, image.height);
    return image.rgba[4 * ((size_t)middle.y * (size_t)image.width + (size_t)middle.x)];
}

static bool log_has(const char *text)
{
    return strstr(scratch_read(scratch_path("viewer.log"), NULL), text) != NULL;
}

static void a_broken_shader_is_reported_and_the_last_good_one_stays(void **state)
{
    const char *shaders = SOURCE_FOLDER "/shaders";
    assert_status(program_run((RunOptions){0}, (const char *[]){"cp", "-R", shaders, "shaders", NULL}), 0);
    const char *good = scratch_read(scratch_path("shaders/capsule.glsl"), NULL);
    open_viewer("160x160", scratch_printf("--shaders=%s", scratch_path("shaders")));
    int lit = screenshot_brightness("first.png");
    assert_true(lit > 100);
    scratch_write("shaders/capsule.glsl", scratch_printf("\n\nthis is not GLSL;\n%s", good));
    wait_until(log_has("capsule.glsl:3"));
    assert_int_equal(screenshot_brightness("second.png"), lit);
    quit_viewer();
}

static void what_cannot_start_says_why_in_one_line(void **state)
{
    RunOptions no_display = {.environment = {"DISPLAY"}}, old_gl = {.environment = {"MESA_GL_VERSION_OVERRIDE=3.1"}};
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
#define TEST(name) cmocka_unit_test_setup_teardown(name, prepare, kill_viewer)
    const struct CMUnitTest tests[] = {
        TEST(a_dragged_node_is_saved_where_it_was_dropped),
        TEST(keys_build_and_the_panel_takes_typed_values),
        TEST(work_survives_a_kill),
        TEST(a_broken_shader_is_reported_and_the_last_good_one_stays),
        TEST(what_cannot_start_says_why_in_one_line),
    };
    return cmocka_run_group_tests(tests, start_display, stop_display);
}
