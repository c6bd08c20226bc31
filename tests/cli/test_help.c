// --help, --version and the manuals, all held to the tables of commands.
#include "base/allocate.h"
#include "cli/usage/arguments.h"
#include "cli/usage/help.h"
#include "program.h"

#include <stdio.h>

static const char *kept(Text *text)
{
    const char *copy = scratch_printf("%s", text->bytes);
    text_release(text);
    return copy;
}

static const char *label_of(const Flag *flag)
{
    Text text = {0};
    help_flag_label(&text, flag);
    return kept(&text);
}

static const char *replaced(const char *words, char old, const char *replacement)
{
    Text text = {0};
    for (; *words; words++)
        text_append_bytes(&text, *words == old ? replacement : words, *words == old ? strlen(replacement) : 1);
    return kept(&text);
}

static void version_is_one_line(void **state)
{
    Outcome outcome = run_segmarch("--version");
    assert_status(outcome, 0);
    assert_string_equal(outcome.out, "segmarch " SEGMARCH_VERSION "\n");
}

static void help_shows_every_flag_and_an_example(void **state)
{
    Outcome overview = run_segmarch("--help");
    assert_status(overview, 0);
    assert_string_equal(run_segmarch("help").out, overview.out);
    for (const Command *const *command = commands; *command; command++) {
        Outcome help = run_segmarch((*command)->name, "--help");
        assert_status(help, 0);
        assert_string_equal(run_segmarch("help", (*command)->name).out, help.out);
        assert_contains(overview.out, (*command)->example);
        assert_contains(help.out, (*command)->example);
        for (size_t i = 0; command_flag(*command, i); i++)
            assert_contains(help.out, label_of(command_flag(*command, i)));
    }
}

static void every_example_parses(void **state)
{
    for (const Command *const *command = commands; *command; command++) {
        char *words[32] = {0}, *line = (char *)scratch_printf("%s", (*command)->example);
        size_t count = 0;
        for (char *word = strtok(line, " "); word && count + 1 < COUNT_OF(words); word = strtok(NULL, " "))
            words[count++] = word;
        assert_string_equal(words[0], "segmarch");
        bool named = count > 1 && strcmp(words[1], (*command)->name) == 0;
        assert_true(named || *command == command_find("view"));
        Arguments arguments;
        Error error = {""};
        if (arguments_parse(*command, words + 1 + named, &arguments, &error) != PARSED_RUN)
            fail_msg("%s: %s", (*command)->example, error.text);
    }
}

static void a_mistyped_command_gets_a_suggestion(void **state)
{
    assert_refused(run_segmarch("rendre", "a.seg", "-o", "a.png"), "did you mean render?");
    assert_refused(run_segmarch("help", "shadertoy"), "did you mean shader?");
    assert_refused(run_segmarch("marmalade"), "see segmarch --help");
    assert_refused(run_segmarch("--verison"), "did you mean --version?");
    assert_refused(run_segmarch("render", "a.seg", "--smaples", "4"), "did you mean --samples?");
}

static void the_man_page_has_every_flag(void **state)
{
    const char *page = scratch_read(BUILD_FOLDER "/packaging/segmarch.1", NULL);
    for (const Command *const *command = commands; *command; command++) {
        const char *section = strstr(page, scratch_printf(".SS %s\n", (*command)->name));
        assert_non_null(section);
        for (size_t i = 0; command_flag(*command, i); i++)
            assert_contains(section, replaced(label_of(command_flag(*command, i)), '-', "\\-"));
    }
}

// How a command's section must begin: the usage, then a table of its own flags and no others.
static const char *section_opening(const Command *command)
{
    Text text = {0};
    text_printf(&text, "## %s\n\n    ", command->name);
    help_usage(&text, command);
    text_append(&text, command->flags[0].name ? "\n\n| Flag | Meaning |\n| --- | --- |\n" : "\n");
    for (size_t i = 0; i < COMMAND_MAX_FLAGS && command->flags[i].name; i++) {
        text_printf(&text, "| `%s` | ", replaced(label_of(&command->flags[i]), '|', "\\|"));
        help_flag_meaning(&text, &command->flags[i]);
        text_append(&text, " |\n");
    }
    text_append(&text, "\n");
    return kept(&text);
}

static void the_manual_has_the_same_flags(void **state)
{
    const char *manual = scratch_read(SOURCE_FOLDER "/docs/commands.md", NULL);
    int stale = 0;
    for (const Command *const *command = commands; *command; command++) {
        if (!strstr(manual, section_opening(*command))) {
            printf("docs/commands.md should have:\n\n%s", section_opening(*command));
            stale++;
        }
    }
    assert_int_equal(stale, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(version_is_one_line),         cmocka_unit_test(help_shows_every_flag_and_an_example),
        cmocka_unit_test(every_example_parses),        cmocka_unit_test(a_mistyped_command_gets_a_suggestion),
        cmocka_unit_test(the_man_page_has_every_flag), cmocka_unit_test(the_manual_has_the_same_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
