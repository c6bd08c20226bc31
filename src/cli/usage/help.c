#include "cli/usage/help.h"

#include "io/scene_format.h"

enum { LINE_WIDTH = 80, MEANING_COLUMN = 24, SUMMARY_COLUMN = 11 };

static size_t column_of(const Text *text)
{
    size_t column = 0;
    while (column < text->size && text->bytes[text->size - 1 - column] != '\n')
        column++;
    return column;
}

// Pads to a column, on a new line if this one is already too long.
static void move_to_column(Text *text, size_t column)
{
    if (column_of(text) > 0 && column_of(text) + 2 > column)
        text_append(text, "\n");
    text_printf(text, "%*s", (int)(column - column_of(text)), "");
}

// Fills lines from a column on, and ends the last one. A '\n' starts a paragraph.
static void append_wrapped(Text *text, const char *words, size_t column)
{
    move_to_column(text, column);
    while (*words && !text->failed) {
        size_t size = strcspn(words, " \n");
        if (column_of(text) > column && column_of(text) + 1 + size > LINE_WIDTH)
            text_printf(text, "\n%*s", (int)column, "");
        else if (column_of(text) > column)
            text_append(text, " ");
        text_append_bytes(text, words, size);
        if (words[size] == '\n')
            text_printf(text, "\n\n%*s", (int)column, "");
        words += size + (words[size] != '\0');
    }
    text_append(text, "\n");
}

void help_usage(Text *text, const Command *command)
{
    text_printf(text, strcmp(command->name, "view") == 0 ? "segmarch [%s]" : "segmarch %s", command->name);
    if (command->operands[0])
        text_printf(text, " %s", command->operands[0]);
    for (size_t i = 0; command_flag(command, i); i++) {
        const Flag *flag = command_flag(command, i);
        if (flag->required && flag->letter)
            text_printf(text, " -%c %s", flag->letter, flag->value_name);
        else if (flag->required)
            text_printf(text, " --%s %s", flag->name, flag->value_name);
    }
    text_append(text, " [FLAGS]");
}

void help_flag_label(Text *text, const Flag *flag)
{
    if (flag->letter)
        text_printf(text, "-%c, ", flag->letter);
    text_printf(text, "--%s", flag->name);
    if (flag->value_name)
        text_printf(text, " %s", flag->value_name);
}

void help_flag_meaning(Text *text, const Flag *flag)
{
    text_append(text, flag->help);
    if (flag->file_types)
        text_printf(text, ": %s", file_types_phrase(flag->file_types).text);
    if (flag->fallback)
        text_printf(text, " (default: %s)", flag->fallback);
}

Message help_scene_formats(void)
{
    return message_format("Scenes are %s files, or - for standard input.", file_types_phrase(scene_file_type).text);
}

void help_overview(Text *text)
{
    text_append(text, "segmarch: a live editor for shapes made of line segments\n\n"
                      "Usage: segmarch [FILE...] [FLAGS]    opens the viewer\n"
                      "       segmarch COMMAND FILE... [FLAGS]\n"
                      "       segmarch COMMAND --help       lists a command's flags\n"
                      "       segmarch --version\n\n"
                      "Commands:\n");
    for (const Command *const *command = commands; *command; command++) {
        text_printf(text, "  %s", (*command)->name);
        append_wrapped(text, (*command)->summary, SUMMARY_COLUMN);
        text_printf(text, "%*s  %s\n", SUMMARY_COLUMN, "", (*command)->example);
    }
    text_append(text, "\n");
    append_wrapped(text, help_scene_formats().text, 0);
    text_append(text, "Exit status: 0 for success, 1 when check finds contacts, 2 for an error.\n");
}

void help_command(Text *text, const Command *command)
{
    text_append(text, "Usage: ");
    help_usage(text, command);
    text_printf(text, "\n\n%s.\n\n", command->summary);
    if (command->details) {
        append_wrapped(text, command->details, 0);
        text_append(text, "\n");
    }
    if (command->reads_scene) {
        append_wrapped(text, help_scene_formats().text, 0);
        text_append(text, "\n");
    }
    text_append(text, "Flags:\n");
    for (size_t i = 0; command_flag(command, i); i++) {
        Text meaning = {0};
        help_flag_meaning(&meaning, command_flag(command, i));
        text->failed = text->failed || meaning.failed;
        text_append(text, "  ");
        help_flag_label(text, command_flag(command, i));
        if (!text->failed)
            append_wrapped(text, meaning.bytes, MEANING_COLUMN);
        text_release(&meaning);
    }
    text_printf(text, "\nExample:\n  %s\n", command->example);
}
