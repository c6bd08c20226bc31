#include "render/selftest/selftest.h"

#include "base/os/platform.h"
#include "render/gl/device/gl_context.h"
#include "render/selftest/checks.h"
#include "render/selftest/timing.h"

#include <glad/gl.h>
#include <string.h>

enum { CHECK_COUNT = TEST_SCENE_COUNT + 3, FIRST_SEGMENTS = 10000, GROWTH = 10 };
_Static_assert((int)CHECK_COUNT <= (int)SELFTEST_MAX_CHECKS, "the report has no room");
static const double CHECKS_SHARE = 0.5; // of the progress bar

typedef struct {
    SelftestOptions options;
    SelftestReport *report;
    Renderer *gpu, *cpu;
    LiveRun live;
    double start_s, fraction;
    bool cancelled;
} Selftest;

// The bar moves from one check to the next. Within one, a report of progress only asks whether to go on.
static bool goes_on(void *context, double fraction_of_check)
{
    (void)fraction_of_check;
    Selftest *test = context;
    test->cancelled = test->cancelled || !progress_update(test->options.progress, test->fraction);
    return !test->cancelled;
}

static Message driver_string(GLenum name)
{
    const char *text = (const char *)glGetString(name);
    return message_format("%s", text ? text : "unknown");
}

static bool run_check(Selftest *test, int index, SelftestCheck *check)
{
    Error *problem = &check->problem;
    if (index < TEST_SCENE_COUNT) {
        check->name = test_scene_names[index];
        return check_scene(test->gpu, test->cpu, (TestScene)index, test->live.progress, problem);
    }
    if (index == TEST_SCENE_COUNT) {
        check->name = "heat map";
        return check_heat_map(test->gpu, problem);
    }
    if (index == TEST_SCENE_COUNT + 1) {
        check->name = "slice";
        return check_slice(test->gpu, problem);
    }
    check->name = "redraw after a drag";
    return check_redraw(test->live, test->gpu, problem);
}

static void run_checks(Selftest *test)
{
    for (int index = 0; index < CHECK_COUNT && goes_on(test, 0); index++) {
        SelftestCheck *check = &test->report->checks[test->report->check_count++];
        gl_forget_errors();
        if (run_check(test, index, check))
            check->problem.text[0] = '\0';
        test->fraction = CHECKS_SHARE * (index + 1) / CHECK_COUNT;
    }
}

// Each tree is larger than the last, whose times say whether it would end in time. The first is timed however long the
// checks took, and those that follow have at least half of the time.
static void run_timings(Selftest *test)
{
    double seconds = test->options.seconds, needs_s = 0;
    double end_s = max_of(test->start_s + seconds, platform_seconds() + 0.5 * seconds);
    uint32_t segments = FIRST_SEGMENTS;
    for (int size = 0; size < SELFTEST_SIZES && goes_on(test, 0); size++, segments *= GROWTH) {
        SelftestTiming *timing = &test->report->timings[size];
        double setup_s = 0;
        timing->segments = segments;
        if (platform_seconds() + needs_s > end_s + 0.2 * seconds || seconds == 0)
            error_write(&timing->skipped, "it would take too long");
        else if (size > 0 && timing[-1].skipped.text[0])
            timing->skipped = timing[-1].skipped;
        else if (time_tree(test->live, test->gpu, timing, &setup_s, &timing->skipped))
            timing->skipped.text[0] = '\0';
        needs_s = max_of(needs_s, GROWTH * setup_s + TIMING_SECONDS);
        test->fraction = mix(CHECKS_SHARE, 1, (size + 1.0) / (SELFTEST_SIZES + 1));
    }
}

// A driver that cannot compile the shaders draws no picture right.
static bool load_shaders(Selftest *test, Error *problem)
{
    const char *folder = test->options.shader_folder;
    test->live.view = live_view_create(RENDERER_GPU, test->options.tuned_for, problem);
    return test->live.view && (!folder || (live_view_load_shaders(test->live.view, folder, problem) &&
                                           renderer_load_shaders(test->gpu, folder, problem)));
}

static void run_all(Selftest *test)
{
    SelftestReport *report = test->report;
    report->tuned_for = renderer_tuned_for(test->gpu);
    Error problem;
    if (load_shaders(test, &problem)) {
        run_checks(test);
        run_timings(test);
        return;
    }
    report->checks[report->check_count++] = (SelftestCheck){"shaders", problem};
    uint32_t segments = FIRST_SEGMENTS;
    for (int size = 0; size < SELFTEST_SIZES; size++, segments *= GROWTH)
        report->timings[size] = (SelftestTiming){.segments = segments, .skipped = {"there are no shaders"}};
}

bool selftest_run(SelftestOptions options, SelftestReport *report, Error *error)
{
    memset(report, 0, sizeof *report);
    report->renderer = driver_string(GL_RENDERER);
    report->vendor = driver_string(GL_VENDOR);
    report->version = driver_string(GL_VERSION);
    Selftest test = {.options = options, .report = report, .start_s = platform_seconds()};
    test.live.progress = (Progress){goes_on, &test};
    test.gpu = renderer_create(RENDERER_GPU, (RenderLimits){.tuned_for = options.tuned_for}, error);
    test.cpu = test.gpu ? renderer_create(RENDERER_CPU, (RenderLimits){0}, error) : NULL;
    bool started = test.cpu != NULL;
    if (started)
        run_all(&test);
    live_view_destroy(test.live.view);
    renderer_destroy(test.gpu);
    renderer_destroy(test.cpu);
    report->seconds = platform_seconds() - test.start_s;
    return started && (!test.cancelled || error_set(error, "cancelled"));
}
