#include "report.h"

#include "text.h"

#include <stdarg.h>
#include <stdio.h>

static void format_line(Error *line, const char *format, va_list arguments)
{
    if (vsnprintf(line->text, sizeof line->text, format, arguments) < 0)
        line->text[0] = '\0';
    text_make_printable(line->text);
}

void error_write(Error *error, const char *format, ...)
{
    if (!error)
        return;
    Error line; // The old text may be one of the arguments.
    va_list arguments;
    va_start(arguments, format);
    format_line(&line, format, arguments);
    va_end(arguments);
    *error = line;
}

void warnings_add(Warnings warnings, const char *format, ...)
{
    if (!warnings.emit)
        return;
    Error line;
    va_list arguments;
    va_start(arguments, format);
    format_line(&line, format, arguments);
    va_end(arguments);
    warnings.emit(warnings.context, line.text);
}

bool progress_update(Progress progress, double fraction)
{
    return !progress.update || progress.update(progress.context, fraction);
}

bool progress_check(Progress progress, double fraction, Error *error)
{
    return progress_update(progress, fraction) || error_set(error, "cancelled");
}

static bool update_stage(void *context, double fraction)
{
    const ProgressStage *stage = context;
    return progress_update(stage->whole, stage->start + (stage->end - stage->start) * fraction);
}

Progress progress_of_stage(ProgressStage *stage)
{
    return (Progress){update_stage, stage};
}
