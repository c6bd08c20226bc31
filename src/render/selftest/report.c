#include "render/selftest/report.h"

int selftest_failures(const SelftestReport *report)
{
    int failures = 0;
    for (int i = 0; i < report->check_count; i++)
        failures += report->checks[i].problem.text[0] != '\0';
    return failures;
}

const char *selftest_path_name(const SelftestReport *report)
{
    return report->tuned_for == TUNED_FOR_SOFTWARE ? "software" : "hardware";
}

void selftest_describe(const SelftestReport *report, Text *text)
{
    int failures = selftest_failures(report);
    text_printf(text, "segmarch %s self-test: ", SEGMARCH_VERSION);
    if (failures == 0)
        text_printf(text, "all %d pictures are right", report->check_count);
    else
        text_printf(text, "%d of %d pictures %s WRONG", failures, report->check_count, failures == 1 ? "is" : "are");
    text_printf(text, " (%.0f s)\n\n", report->seconds);
    text_printf(text, "Driver: %s\nVendor: %s\nOpenGL: %s\nTuned for: %s\n\n", report->renderer.text,
                report->vendor.text, report->version.text, selftest_path_name(report));

    int right = 0;
    for (const SelftestCheck *check = report->checks; check < report->checks + report->check_count; check++)
        if (!check->problem.text[0])
            text_printf(text, "%s%s", right++ == 0 ? "Right: " : ", ", check->name);
    text_append(text, right > 0 ? "\n" : "");
    for (const SelftestCheck *check = report->checks; check < report->checks + report->check_count; check++)
        if (check->problem.text[0])
            text_printf(text, "WRONG, %s: %s\n", check->name, check->problem.text);

    text_printf(text, "\nOne picture of a tree, at %dx%d:\n", SELFTEST_WIDTH, SELFTEST_HEIGHT);
    for (const SelftestTiming *timing = report->timings; timing < report->timings + SELFTEST_SIZES; timing++) {
        text_printf(text, "%u segments: ", timing->segments);
        if (timing->skipped.text[0])
            text_printf(text, "skipped: %s\n", timing->skipped.text);
        else
            text_printf(text, "whole frame %.1f ms, orbit %.1f ms, drag %.1f ms\n", timing->frame_ms, timing->orbit_ms,
                        timing->drag_ms);
    }
}
