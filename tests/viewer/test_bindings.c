#include "base/text/text.h"
#include "program.h"
#include "viewer/commands/bindings.h"

static void every_key_leads_to_its_own_row(void **state)
{
    for (const Binding *row = bindings; row < bindings + binding_count; row++) {
        if (row->action)
            assert_ptr_equal(binding_for_action(row->action), row);
        if (row->chord.key)
            assert_ptr_equal(binding_for_key(row->chord, row->flags & DURING_GESTURE), row);
        if (row->also.key)
            assert_ptr_equal(binding_for_key(row->also, row->flags & DURING_GESTURE), row);
    }
    assert_null(binding_for_key((Chord){0, 0}, false));
}

static void every_command_can_be_reached(void **state)
{
    for (const Binding *row = bindings; row < bindings + binding_count; row++) {
        bool borrows_key = false;
        for (const Binding *other = bindings; other < bindings + binding_count; other++)
            borrows_key |= other->lends_key_to == row->action;
        assert_true(!row->action || row->chord.key || row->menu.menu != MENU_NONE || borrows_key);
        if (row->menu.menu != MENU_NONE)
            assert_in_range(row->menu.block, 1, MENU_MAX_BLOCKS);
        if (row->chord.key)
            assert_non_null(row->text);
        if (row->lends_key_to)
            assert_true(row->run_in_app && binding_for_action(row->lends_key_to)->run_in_app);
    }
}

// On failure the message has the table as it should be, ready to paste.
static void the_manual_has_the_same_tables(void **state)
{
    const char *manual = scratch_read(SOURCE_FOLDER "/docs/controls.md", NULL);
    for (int topic = 0; topic < TOPIC_COUNT; topic++) {
        Text table = {0};
        text_printf(&table, "## %s\n\n| Input | Does |\n| --- | --- |\n", topic_titles[topic]);
        for (const Binding *row = bindings; row < bindings + binding_count; row++)
            if (row->topic == (Topic)topic && row->text)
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
        cmocka_unit_test(every_key_leads_to_its_own_row),
        cmocka_unit_test(every_command_can_be_reached),
        cmocka_unit_test(the_manual_has_the_same_tables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
