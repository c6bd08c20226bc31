// segmarch selftest: whether this machine's driver draws the right pictures, and how fast.
#include "cli/commands/drawing.h"
#include "cli/console.h"
#include "cli/json.h"
#include "render/selftest/selftest.h"

#include <stdio.h>

enum { TUNED_FOR, SHADERS, SECONDS, JSON };

static const ExitStatus STATUS_WRONG_PICTURE = STATUS_CONTACTS;

// null for an empty one.
static void print_text_field(const char *name, const char *text)
{
    printf(", \"%s\": ", name);
    if (text[0])
        json_print_string(text);
    else
        printf("null");
}

static void print_json(const SelftestReport *report)
{
    printf("{\"passed\": %s, \"version\": \"%s\", \"seconds\": %.1f", selftest_failures(report) == 0 ? "true" : "false",
           SEGMARCH_VERSION, report->seconds);
    print_text_field("gl_renderer", report->renderer.text);
    print_text_field("gl_vendor", report->vendor.text);
    print_text_field("gl_version", report->version.text);
    print_text_field("tuned_for", selftest_path_name(report));
    printf(",\n \"pictures\": [");
    for (int i = 0; i < report->check_count; i++) {
        const SelftestCheck *check = &report->checks[i];
        printf("%s\n  {\"name\": \"%s\", \"passed\": %s", i > 0 ? "," : "", check->name,
               check->problem.text[0] ? "false" : "true");
        print_text_field("problem", check->problem.text);
        printf("}");
    }
    printf("],\n \"width\": %d, \"height\": %d, \"timings\": [", SELFTEST_WIDTH, SELFTEST_HEIGHT);
    for (int i = 0; i < SELFTEST_SIZES; i++) {
        const SelftestTiming *timing = &report->timings[i];
        printf("%s\n  {\"segments\": %u", i > 0 ? "," : "", timing->segments);
        if (timing->skipped.text[0])
            printf(", \"frame_ms\": null, \"orbit_ms\": null, \"drag_ms\": null");
        else
            printf(", \"frame_ms\": %.3f, \"orbit_ms\": %.3f, \"drag_ms\": %.3f", timing->frame_ms, timing->orbit_ms,
                   timing->drag_ms);
        print_text_field("skipped", timing->skipped.text);
        printf("}");
    }
    printf("]}\n");
}

static bool print_text(const SelftestReport *report, Error *error)
{
    Text text = {0};
    selftest_describe(report, &text);
    bool ok = !text.failed || error_out_of_memory(error);
    if (ok)
        printf("%s", text.bytes);
    text_release(&text);
    return ok;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const FlagValue *values = arguments->values;
    Error from_egl, from_window;
    HeadlessContext *context = headless_context_create(&from_egl);
    Window *hidden_window = context ? NULL : window_create(1, 1, NULL, &from_window);
    ProgressBar bar;
    SelftestOptions options = {(TunedFor)values[TUNED_FOR].choice, values[SHADERS].text, values[SECONDS].number,
                               progress_bar_start(&bar, "Testing")};
    SelftestReport report;
    bool ok = context || hidden_window ? selftest_run(options, &report, error)
                                       : error_set(error, "%s, and %s", from_egl.text, from_window.text);
    progress_bar_finish(&bar);
    headless_context_destroy(context);
    window_destroy(hidden_window);
    if (ok && values[JSON].given)
        print_json(&report);
    else if (!ok || !print_text(&report, error))
        return STATUS_ERROR;
    return selftest_failures(&report) == 0 ? STATUS_OK : STATUS_WRONG_PICTURE;
}

const Command selftest_command = {
    .name = "selftest",
    .summary = "Test and time this machine's graphics driver",
    .details = "Draws a built-in scene of each feature with the gpu and cpu renderers, and compares the pictures. Then "
               "times a whole frame, an orbit and a drag, in trees of up to a million segments. The report names the "
               "driver. The exit status is 1 if a picture is wrong.\n"
               "The JSON has passed, version, seconds, gl_renderer, gl_vendor, gl_version, tuned_for, width, height, "
               "pictures (each with name, passed and problem) and timings (each with segments, frame_ms, orbit_ms, "
               "drag_ms and skipped).",
    .example = "segmarch selftest",
    .flags =
        {
            [TUNED_FOR] = TUNED_FOR_FLAG,
            [SHADERS] = {"shaders", FLAG_TEXT, "DIR", .help = "Test the shaders in this folder"},
            [SECONDS] = {"seconds", FLAG_NUMBER, "S", "Skip the timings that would end much later; 0 skips all",
                         .fallback = "10", .limit = 3600},
            [JSON] = {"json", FLAG_SWITCH, .help = "Print JSON"},
        },
    .run = run,
};
