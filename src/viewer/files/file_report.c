#include "viewer/files/file_report.h"

bool report_unless_succeeded(Editor *editor, const Job *job, const char *name, const char *verb, const char *failure)
{
    if (job->outcome == JOB_FAILED)
        editor_complain(editor, "%s: %s", failure, job->error.text);
    else if (job->outcome != JOB_SUCCEEDED)
        editor_say(editor, "Cancelled: %s was not %s", name, verb);
    return job->outcome == JOB_SUCCEEDED;
}

void report_warnings(Editor *editor, const char *doing, const char *name, WarningList *warnings)
{
    warning_log_add(&editor->warnings, message_format("%s %s", doing, name).text, warnings);
}

const char *report_wrote(void)
{
    return platform_is_browser() ? "Downloaded" : "Wrote";
}
