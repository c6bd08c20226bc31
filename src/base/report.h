// How the lower layers talk to the user without printing: errors, warnings and progress.
#pragma once

#include <stdarg.h>
#include <stdbool.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_LIKE(format_at) __attribute__((format(gnu_printf, format_at, (format_at) + 1)))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at)
#endif

enum { MESSAGE_CAPACITY = 1024 };

// One line for a person to read: valid UTF-8 with no control characters, cut to fit. Zeroed, it is empty.
typedef struct {
    char text[MESSAGE_CAPACITY];
} Message;

// Both make any text from a file harmless.
Message message_format(const char *format, ...) PRINTF_LIKE(1);
Message message_format_list(const char *format, va_list arguments);

// Why something failed, as one line like a Message's: `arm.seg:12: what is wrong`.
typedef struct {
    char text[MESSAGE_CAPACITY];
} Error;

// Writes the message, making any text from a file harmless. `error` may be NULL.
void error_write(Error *error, const char *format, ...) PRINTF_LIKE(2);

// The same as an expression that is false, for `return error_set(error, ...)`.
#define error_set(...) (error_write(__VA_ARGS__), error_failure())
#define error_out_of_memory(error) error_set(error, "out of memory")

static inline bool error_failure(void)
{
    return false;
}

// Where warnings go, each as one line like a Message's. A zeroed struct drops them.
typedef struct {
    void (*emit)(void *context, const char *line);
    void *context;
} Warnings;

void warnings_add(Warnings warnings, const char *format, ...) PRINTF_LIKE(2);

// Where long work reports how far it is, from 0 to 1. The callback returns false to cancel, and is never run by two
// threads at once. A zeroed struct ignores the reports.
typedef struct {
    bool (*update)(void *context, double fraction);
    void *context;
} Progress;

// False when the work should stop.
bool progress_update(Progress progress, double fraction);
// The same, with the error "cancelled".
bool progress_check(Progress progress, double fraction, Error *error);

// One stage of longer work, which reports from 0 to 1 and so moves the whole from `start` to `end`.
typedef struct {
    Progress whole;
    double start, end;
} ProgressStage;

// Valid for as long as the stage is.
Progress progress_of_stage(ProgressStage *stage);
