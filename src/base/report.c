#include "base/report.h"

#include "base/os/platform.h"
#include "base/text/printable.h"

#include <stdio.h>
#include <string.h>

static void leave_out_page_folders(char *text)
{
    for (char *start = text; (start = strstr(start, PLATFORM_PAGE_FOLDER));) {
        const char *name = start + strlen(PLATFORM_PAGE_FOLDER);
        for (size_t size; name[size = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")] == '/';)
            name += size + 1;
        memmove(start, name, strlen(name) + 1);
    }
}

Message message_format_list(const char *format, va_list arguments)
{
    Message message;
    if (vsnprintf(message.text, sizeof message.text, format, arguments) < 0)
        message.text[0] = '\0';
    if (platform_is_browser())
        leave_out_page_folders(message.text);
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
