// Running segmarch, or another program, as a user would.
#pragma once

#include "scratch.h"
#include "testing.h"

#include <string.h>

#define SEGMARCH_PROGRAM (BUILD_FOLDER "/segmarch")

// The strings live until the test program ends.
typedef struct {
    int status; // 128 plus the signal's number if one killed it; 127 if it could not be started
    const char *out, *err;
} Outcome;

typedef struct {
    const char *input;          // standard input, which is otherwise empty
    const char *output_path;    // where standard output goes, in place of Outcome.out
    const char *environment[8]; // "NAME=value" sets a variable, and "NAME" removes it
} RunOptions;

// Runs in the scratch folder and waits. `words` begin with the program and end with NULL.
Outcome program_run(RunOptions options, const char *const *words);

// run_segmarch("info", path, "--json")
#define run_segmarch(...) run_segmarch_with((RunOptions){0}, __VA_ARGS__)
// Put the options in a variable, or their literal in parentheses.
#define run_segmarch_with(options, ...) program_run(options, (const char *[]){SEGMARCH_PROGRAM, __VA_ARGS__, NULL})

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        const char *text_ = (text), *part_ = (part);                                                                   \
        if (!strstr(text_, part_))                                                                                     \
            fail_msg("\"%s\" is not in \"%s\"", part_, text_);                                                         \
    } while (0)

// Shows standard error when the status is another.
#define assert_status(outcome, expected)                                                                               \
    do {                                                                                                               \
        Outcome outcome_ = (outcome);                                                                                  \
        if (outcome_.status != (expected))                                                                             \
            fail_msg("exit status %d, not %d: %s", outcome_.status, expected, outcome_.err);                           \
    } while (0)

// Exit status 2, nothing on standard output, and a message that has `part` in it.
#define assert_refused(outcome, part)                                                                                  \
    do {                                                                                                               \
        Outcome refusal_ = (outcome);                                                                                  \
        assert_status(refusal_, 2);                                                                                    \
        assert_string_equal(refusal_.out, "");                                                                         \
        assert_contains(refusal_.err, part);                                                                           \
    } while (0)
