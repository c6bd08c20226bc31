#include "viewer/analysis/driver_test.h"

static bool work(Job *job)
{
    DriverTest *test = job->request.context;
    SelftestReport report;
    spare_context_use(test->context);
    bool ok = selftest_run(test->options, &report, &job->error);
    spare_context_use(NULL);
    if (!ok)
        return false;
    test->passed = selftest_failures(&report) == 0;
    selftest_describe(&report, &test->report);
    if (!test->report.failed)
        return true;
    text_release(&test->report);
    return error_out_of_memory(&job->error);
}

void driver_test_start(DriverTest *test, TunedFor tuned_for, const char *shader_folder)
{
    Error error;
    JobRequest request = {work, .context = test};
    driver_test_release(test);
    test->options = (SelftestOptions){tuned_for, shader_folder, SELFTEST_SECONDS, job_progress(&test->job)};
    test->context = spare_context_create(&error);
    if (test->context)
        job_start(&test->job, request);
    else
        job_fail(&test->job, request, error.text);
}

bool driver_test_update(DriverTest *test, Editor *editor)
{
    if (!job_collect(&test->job, false))
        return false;
    spare_context_destroy(test->context);
    test->context = NULL;
    if (test->job.outcome == JOB_FAILED)
        editor_complain(editor, "No self-test: %s", test->job.error.text);
    else if (test->job.outcome != JOB_SUCCEEDED)
        editor_say(editor, "Cancelled the self-test");
    else if (test->passed)
        editor_say(editor, "The self-test passed: its report is under ?");
    else
        editor_complain(editor, "The self-test found a wrong picture: its report is under ?");
    return true;
}

void driver_test_release(DriverTest *test)
{
    job_release(&test->job);
    spare_context_destroy(test->context);
    test->context = NULL;
    text_release(&test->report);
}
