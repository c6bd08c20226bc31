#include "base/report.h"

#include "base/message_filter.h"
#include "base/text/printable.h"

#include <stdio.h>
#include <string.h>

void (*message_filter)(char *text);

Message message_format_list(const char *format, va_list arguments)
{
    Message message;
    if (vsnprintf(message.text, sizeof message.text, format, arguments) < 0)
        message.text[0] = '\0';
    if (message_filter)
        message_filter(message.text);
    text_make_printable(message.text);
    return message;
}

Message message_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Message message = message_format_list(format, arguments);
    va_end(arguments);
    return message;
}

void error_write(Error *error, const char *format, ...)
{
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    Message message = message_format_list(format, arguments); // The old text may be one of the arguments.
    va_end(arguments);
    memcpy(error->text, message.text, strlen(message.text) + 1);
}

void warnings_add(Warnings warnings, const char *format, ...)
{
    if (!warnings.emit)
        return;
    va_list arguments;
    va_start(arguments, format);
    Message message = message_format_list(format, arguments);
    va_end(arguments);
    warnings.emit(warnings.context, message.text);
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
