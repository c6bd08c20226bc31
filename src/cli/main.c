// Picks the command, runs it, and turns its outcome into a message and an exit status.
#include "base/os/platform.h"
#include "cli/console.h"
#include "cli/usage/arguments.h"
#include "cli/usage/help.h"
#include "cli/usage/suggest.h"

#include <errno.h>
#include <string.h>

static bool is_word(const char *word, const char *wanted)
{
    return word && strcmp(word, wanted) == 0;
}

// The overview when `command` is NULL.
static ExitStatus print_help(const Command *command, Error *error)
{
    Text text = {0};
    if (command)
        help_command(&text, command);
    else
        help_overview(&text);
    bool ok = !text.failed || error_out_of_memory(error);
    if (ok)
        printf("%s", text.bytes);
    text_release(&text);
    return ok ? STATUS_OK : STATUS_ERROR;
}

static ExitStatus refuse_command(const char *word, Error *error)
{
    Suggestion close = {.typed = word, .typed_size = strlen(word)};
    for (const Command *const *command = commands; *command; command++)
        suggestion_offer(&close, (*command)->name, strlen((*command)->name));
    suggestion_offer(&close, "help", strlen("help"));
    if (close.best)
        error_write(error, "no command or file is named \"%s\"; did you mean %s?", word, close.best);
    else
        error_write(error, "no command or file is named \"%s\"; see segmarch --help", word);
    return STATUS_ERROR;
}

// A bare word that names no file is more likely a mistyped command than something for the viewer.
static bool is_meant_as_command(const char *word)
{
    return word && word[0] != '-' && !strpbrk(word, "./\\") && platform_status(word).kind == PATH_MISSING;
}

static ExitStatus run(char *const *words, Error *error)
{
    for (size_t i = 0; words[i] && !is_word(words[i], "--"); i++) {
        if (is_word(words[i], "--version")) {
            printf("segmarch %s\n", SEGMARCH_VERSION);
            return STATUS_OK;
        }
    }
    if (is_word(words[0], "help") && words[1] && words[1][0] != '-')
        return command_find(words[1]) ? print_help(command_find(words[1]), error) : refuse_command(words[1], error);
    if (is_word(words[0], "help") || is_word(words[0], "--help") || is_word(words[0], "-h"))
        return print_help(NULL, error);

    const Command *command = words[0] ? command_find(words[0]) : NULL;
    if (command)
        words++;
    else if (is_meant_as_command(words[0]))
        return refuse_command(words[0], error);
    else
        command = command_find("view");

    Arguments arguments;
    Parsed parsed = arguments_parse(command, words, &arguments, error);
    if (parsed == PARSED_HELP)
        return print_help(command, error);
    return parsed == PARSED_RUN ? command->run(&arguments, error) : STATUS_ERROR;
}

int main(int count, char **words)
{
    platform_start();
    Error error = {"failed"};
    ExitStatus status = run(count > 0 ? words + 1 : words, &error);
    errno = 0;
    if ((fflush(stdout) != 0 || ferror(stdout)) && status != STATUS_ERROR) {
        error_write(&error, "cannot write to standard output: %s", strerror(errno ? errno : EIO));
        status = STATUS_ERROR;
    }
    if (status == STATUS_ERROR)
        console_note("%s", error.text);
    platform_stop_if_requested();
    return (int)status;
}
