// cmocka's exit status hides a skip, and its output gives no reason. This adds both.
#include "testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct CMUnitTest *group;
static size_t started, skipped;
static Text reasons;

// Counts the tests as they start, which is how a skip finds its test's name.
static int start_test(void **state)
{
    const struct CMUnitTest *test = &group[started++];
    return test->setup_func ? test->setup_func(state) : 0;
}

void record_skip(const char *reason)
{
    print_message("Skipped because %s\n", reason);
    text_printf(&reasons, "    %s: %s\n", group[started - 1].name, reason);
    skipped++;
}

// ctest prints this file when all programs have run: see tests/CMakeLists.txt.
static bool log_skips(const char *source, size_t count, size_t failed)
{
    const char *name = strrchr(source, '/') ? strrchr(source, '/') + 1 : source;
    FILE *log = fopen(SKIP_LOG, "a");
    if (!log)
        return false;
    (void)fprintf(log, "%.*s: %zu passed, %zu failed, %zu skipped\n%s", (int)strcspn(name, "."), name,
                  count - failed - skipped, failed, skipped, reasons.bytes);
    return fclose(log) == 0;
}

int run_test_group(const char *source, const struct CMUnitTest *tests, size_t count, CMFixtureFunction setup,
                   CMFixtureFunction teardown)
{
    static bool has_returned_skipped;
    struct CMUnitTest *counted = malloc(count * sizeof *counted);
    if (!counted)
        return EXIT_FAILURE;
    for (size_t i = 0; i < count; i++) {
        counted[i] = tests[i];
        counted[i].setup_func = start_test;
    }
    group = tests;
    started = skipped = 0;
    int failed = _cmocka_run_group_tests("tests", counted, count, setup, teardown);
    bool logged = skipped == 0 || log_skips(source, count, (size_t)failed);
    text_release(&reasons);
    free(counted);
    if (failed != 0 || !logged)
        return EXIT_FAILURE;
    if (skipped == 0 || has_returned_skipped)
        return EXIT_SUCCESS;
    has_returned_skipped = true;
    return SKIP_STATUS;
}
