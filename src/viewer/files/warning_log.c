#include "viewer/files/warning_log.h"

#include "base/allocate.h"

#include <string.h>

void warning_log_add(WarningLog *log, const char *title, WarningList *warnings)
{
    WarningLogEntry entry = {message_format("%s", title), warning_list_take(warnings)};
    size_t kept = 0;
    for (size_t i = 0; i < log->count; i++) {
        if (strcmp(log->entries[i].title.text, entry.title.text) == 0)
            warning_list_release(&log->entries[i].warnings);
        else
            log->entries[kept++] = log->entries[i];
    }
    log->count = kept;
    if (entry.warnings.count > 0 && ARRAY_RESERVE(log->entries, log->capacity, log->count + 1))
        log->entries[log->count++] = entry;
    else
        warning_list_release(&entry.warnings);
}

size_t warning_log_total(const WarningLog *log)
{
    size_t total = 0;
    for (size_t i = 0; i < log->count; i++)
        total += log->entries[i].warnings.count;
    return total;
}

void warning_log_release(WarningLog *log)
{
    for (size_t i = 0; i < log->count; i++)
        warning_list_release(&log->entries[i].warnings);
    free(log->entries);
    *log = (WarningLog){0};
}
