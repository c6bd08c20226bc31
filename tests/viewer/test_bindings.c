#include "base/text/text.h"
#include "program.h"
#include "viewer/commands/bindings.h"

static void every_action_has_a_key_of_its_own(void **state)
{
    for (Action action = ACTION_NONE + 1; action <= ACTION_QUIT; action++) {
        const Binding *row = binding_for_action(action);
        assert_int_equal(row->action, action);
        assert_ptr_equal(binding_for_key(row->chord, row->group == GROUP_MOVING), row);
        if (row->also.key)
            assert_ptr_equal(binding_for_key(row->also, row->group == GROUP_MOVING), row);
    }
    assert_null(binding_for_key((Chord){0, 0}, false));
}

// On failure the message has the table as it should be, ready to paste.
static void the_manual_has_the_same_tables(void **state)
{
    const char *manual = scratch_read(SOURCE_FOLDER "/docs/controls.md", NULL);
    for (int group = 0; group < GROUP_COUNT; group++) {
        Text table = {0};
        text_printf(&table, "## %s\n\n| Input | Does |\n| --- | --- |\n", group_titles[group]);
        for (const Binding *row = bindings; row < bindings + binding_count; row++)
            if (row->group == (Group)group)
                text_printf(&table, row->also.key ? "| `%s` | %s (%s) |\n" : "| `%s` | %s%s |\n",
                            binding_label(row).text, row->text, binding_alternative(row).text);
        text_append(&table, "\n");
        const char *expected = scratch_printf("%s", table.bytes);
        text_release(&table);
        if (!strstr(manual, expected))
            fail_msg("docs/controls.md should have:\n%s", expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_action_has_a_key_of_its_own),
        cmocka_unit_test(the_manual_has_the_same_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
