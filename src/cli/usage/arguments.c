#include "cli/usage/arguments.h"

#include "base/image.h"
#include "base/text/number.h"
#include "cli/usage/suggest.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

bool arguments_read_number(const char *text, size_t size, double *number)
{
    // Files may have a decimal comma, but whoever types 1,000 may well mean a thousand.
    if (memchr(text, ',', size) || !number_parse((Span){text, size}, number))
        return false;
    *number += 0.0; // turns -0 into 0
    return true;
}

static bool parse_number(const Flag *flag, FlagValue *value, Error *error)
{
    double limit = flag->limit > 0 ? flag->limit : SCENE_MAX_VALUE;
    bool ok = arguments_read_number(value->text, strlen(value->text), &value->number) && value->number <= limit;
    const char *wanted = "a number from 0 to";
    if (flag->kind == FLAG_SIGNED)
        return (ok && value->number >= -limit) ||
               error_set(error, "--%s must be a number from -%.12g to %.12g, got \"%s\"", flag->name, limit, limit,
                         value->text);
    if (flag->kind == FLAG_POSITIVE) {
        wanted = "a number above 0, up to";
        ok = ok && value->number > 0;
    } else if (flag->kind == FLAG_COUNT) {
        wanted = "a whole number from 1 to";
        ok = ok && value->number >= 1 && value->number == floor(value->number);
    }
    return (ok && value->number >= 0) ||
           error_set(error, "--%s must be %s %.12g, got \"%s\"", flag->name, wanted, limit, value->text);
}

static bool parse_choice(const Flag *flag, FlagValue *value, Error *error)
{
    Suggestion close = {.typed = value->text, .typed_size = strlen(value->text)};
    value->choice = 0;
    for (const char *word = flag->value_name; *word; value->choice++) {
        size_t size = strcspn(word, "|");
        if (size == close.typed_size && memcmp(word, value->text, size) == 0)
            return true;
        suggestion_offer(&close, word, size);
        word += size + (word[size] == '|');
    }
    error_write(error, "--%s must be one of %s, got \"%s\"", flag->name, flag->value_name, value->text);
    if (close.best)
        error_write(error, "%s; did you mean %.*s?", error->text, (int)close.best_size, close.best);
    return false;
}

static bool parse_size(const Flag *flag, FlagValue *value, Error *error)
{
    const char *text = value->text, *cross = text + strspn(text, DIGITS);
    bool shaped = cross > text && (*cross == 'x' || *cross == 'X') && cross[1 + strspn(cross + 1, DIGITS)] == '\0';
    long width = shaped ? strtol(text, NULL, 10) : 0, height = shaped ? strtol(cross + 1, NULL, 10) : 0;
    if (width < 1 || height < 1)
        return error_set(error, "--%s must be a width and a height in pixels, such as 1280x720, got \"%s\"", flag->name,
                         text);
    if (width > IMAGE_MAX_SIDE || height > IMAGE_MAX_SIDE)
        return error_set(error, "--%s %s is past the limit of %dx%d", flag->name, text, IMAGE_MAX_SIDE, IMAGE_MAX_SIDE);
    value->width = (int)width;
    value->height = (int)height;
    return true;
}

static bool parse_unit(const Flag *flag, FlagValue *value, Error *error)
{
    value->choice = (int)unit_parse(span_of(value->text));
    return value->choice != UNIT_UNKNOWN ||
           error_set(error, "--%s must be a unit such as " UNIT_USUAL_NAMES ", got \"%s\"", flag->name, value->text);
}

static bool parse_value(const Flag *flag, const char *text, FlagValue *value, Error *error)
{
    if (!text || !*text)
        return error_set(error, "--%s needs a value: --%s %s", flag->name, flag->name, flag->value_name);
    value->text = text;
    switch (flag->kind) {
    case FLAG_NUMBER:
    case FLAG_SIGNED:
    case FLAG_POSITIVE:
    case FLAG_COUNT:
        return parse_number(flag, value, error);
    case FLAG_CHOICE:
        return parse_choice(flag, value, error);
    case FLAG_UNIT:
        return parse_unit(flag, value, error);
    case FLAG_SIZE:
        return parse_size(flag, value, error);
    default:
        return true;
    }
}

// `word` starts with a dash, and its first `size` bytes name the flag.
static bool find_flag(const Command *command, const char *word, size_t size, size_t *index, Error *error)
{
    size_t dashes = word[1] == '-' ? 2 : 1;
    Suggestion close = {.typed = word + dashes, .typed_size = size - dashes};
    for (*index = 0; command_flag(command, *index); ++*index) {
        const Flag *flag = command_flag(command, *index);
        bool by_name = strlen(flag->name) == close.typed_size && memcmp(flag->name, close.typed, close.typed_size) == 0;
        if (dashes == 2 ? by_name : size == 2 && flag->letter == word[1])
            return true;
        suggestion_offer(&close, flag->name, strlen(flag->name));
    }
    suggestion_offer(&close, "help", strlen("help"));
    suggestion_offer(&close, "version", strlen("version"));
    if (close.best)
        return error_set(error, "unknown flag %.*s; did you mean --%s?", (int)size, word, close.best);
    return error_set(error, "unknown flag %.*s; see segmarch %s --help", (int)size, word, command->name);
}

static bool add_to_list(const char **list, size_t *count, const char *word, const char *what, Error *error)
{
    if (*count == COMMAND_MAX_LIST)
        return error_set(error, "more than the limit of 2,000 %s", what);
    list[(*count)++] = word;
    return true;
}

// Returns how many words the flag took, or 0 on failure.
static size_t parse_flag(const Command *command, char *const *words, Arguments *arguments, Error *error)
{
    size_t size = strcspn(words[0], "="), index = 0;
    if (!find_flag(command, words[0], size, &index, error))
        return 0;
    const Flag *flag = command_flag(command, index);
    FlagValue *value = command_flag_value(command, arguments, index);
    bool attached = words[0][size] == '=';
    value->given = true;
    value->follows_a_file = arguments->file_count > 0;
    if (flag->kind == FLAG_SWITCH)
        return !attached || error_set(error, "--%s takes no value", flag->name) ? 1 : 0;
    // Otherwise `-o --json` would write a file named "--json".
    bool next_is_flag = words[1] && strncmp(words[1], "--", 2) == 0;
    if (!attached && flag->implied && (!words[1] || words[1][0] == '-'))
        return parse_value(flag, flag->implied, value, error) ? 1 : 0;
    if (!parse_value(flag,
                     attached       ? words[0] + size + 1
                     : next_is_flag ? NULL
                                    : words[1],
                     value, error) ||
        (value == &arguments->group &&
         !add_to_list(arguments->groups, &arguments->group_count, value->text, "groups", error)))
        return 0;
    return attached ? 1 : 2;
}

static bool add_input(const Command *command, const char *word, Arguments *arguments, Error *error)
{
    if (!command->operands[0] || (arguments->operands[0] && !strstr(command->operands[0], "...")))
        return error_set(error, "unexpected argument \"%s\"; see segmarch %s --help", word, command->name);
    if (!arguments->operands[0])
        arguments->operands[0] = word;
    return add_to_list(arguments->files, &arguments->file_count, word, "files", error);
}

// In `IN... OUT`, the latest word is OUT so far, and the word that it displaces becomes one more input.
static bool add_operand(const Command *command, const char *word, Arguments *arguments, Error *error)
{
    if (!*word)
        return error_set(error, "a file's name cannot be empty");
    const char *input = word;
    if (arguments->operands[0] && command->operands[1]) {
        input = arguments->operands[1];
        arguments->operands[1] = word;
    }
    return !input || add_input(command, input, arguments, error);
}

// With -o, the last word is an input after all.
static bool settle_output(const Command *command, Arguments *arguments, Error *error)
{
    const char *last = arguments->operands[1];
    if (!arguments->output.given) {
        arguments->output.text = last;
        return true;
    }
    arguments->operands[1] = arguments->output.text;
    return !last || add_input(command, last, arguments, error);
}

// Fills in the defaults, and sees that nothing required is missing.
static bool complete(const Command *command, Arguments *arguments, Error *error)
{
    if (command->operands[0] && !arguments->operands[0] && command->operands[0][0] != '[')
        return error_set(error, "%s needs %s, as in: %s", command->name, command->operands[0], command->example);
    for (size_t i = 0; command_flag(command, i); i++) {
        const Flag *flag = command_flag(command, i);
        FlagValue *value = command_flag_value(command, arguments, i);
        if (value->given || value->text)
            continue;
        if (flag->required && flag->letter)
            return error_set(error, "%s needs -%c %s, as in: %s", command->name, flag->letter, flag->value_name,
                             command->example);
        if (flag->required)
            return error_set(error, "%s needs --%s, as in: %s", command->name, flag->name, command->example);
        if (flag->fallback && !parse_value(flag, flag->fallback, value, error))
            return false;
    }
    return true;
}

static bool check_stance(const Command *command, const Arguments *arguments, Error *error)
{
    if (arguments->pose.given && arguments->clip.given)
        return error_set(error, "give --pose or --clip, not both");
    if (arguments->time.given && !arguments->clip.given && !command->times_shaders)
        return error_set(error, "--time needs --clip NAME");
    return !arguments->clip.given || arguments->time.given || command->plays_clips ||
           error_set(error, "%s takes one moment of a clip: add --time SECONDS", command->name);
}

Parsed arguments_parse(const Command *command, char *const *words, Arguments *arguments, Error *error)
{
    *arguments = (Arguments){0};
    for (size_t i = 0; words[i] && strcmp(words[i], "--") != 0; i++)
        if (strcmp(words[i], "--help") == 0 || strcmp(words[i], "-h") == 0)
            return PARSED_HELP;

    bool flags_ended = false;
    while (*words) {
        size_t taken = 1;
        if (flags_ended || words[0][0] != '-' || words[0][1] == '\0')
            taken = add_operand(command, words[0], arguments, error) ? 1 : 0;
        else if (strcmp(words[0], "--") == 0)
            flags_ended = true;
        else
            taken = parse_flag(command, words, arguments, error);
        if (taken == 0)
            return PARSED_ERROR;
        words += taken;
    }
    return settle_output(command, arguments, error) && complete(command, arguments, error) &&
                   check_stance(command, arguments, error)
               ? PARSED_RUN
               : PARSED_ERROR;
}
