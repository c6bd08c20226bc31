// The Groups and Planes sections, in a real window.
#include "window_driver.h"

static const char bone[] = "segmarch 1\nnode 1 -1 0 0 0.2\nnode 2 1 0 0 0.2\nsegment 1 2\nnode 3 0 0 0.2 0.1\n";

static const char *saved(const char *path)
{
    wait_until(driver_title_is("bone.seg [*]"));
    xdotool("key ctrl+s");
    wait_until(driver_title_is("bone.seg"));
    return scratch_read(path, NULL);
}

static void every_key_of_a_group_and_a_plane_can_be_set(void **state)
{
    const char *path = scratch_write("bone.seg", bone);
    driver_open("bone.seg", path, "--size", "900x760");
    xdotool("key ctrl+a ctrl+g");
    driver_type_in("group name", "my hole\n");
    driver_click("Cuts");
    driver_click("Has its own blend");
    driver_type_in("Joints", "0.02\n");
    driver_type_in("Soft", "0.05\n");
    driver_click("Metal");
    driver_click("Has a colour");
    driver_click("Hide my hole");
    const char *text = saved(path);
    static const char *const words[] = {"group my%20hole", "op=cut", "blend=0.02", "soft=0.05",
                                        "finish=metal",    "color=", "hidden=1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        assert_contains(text, words[i]);

    driver_click("Show my hole");
    driver_click("Adds");
    driver_click("Up");
    driver_click("main");
    driver_click("Remove");
    driver_click("Planes");
    driver_click("Flat base");
    driver_click("+X");
    driver_type_in("Plane at", "0.5\n");
    text = saved(path);
    assert_contains(text, "plane 1 0 0 0.5");
    assert_contains(text, "segment 1 2");
    assert_true(!strstr(text, "group main") && !strstr(text, "hidden"));
    driver_quit();
}

static void files_named_together_are_listed_as_groups(void **state)
{
    driver_open("a[+]b.seg", scratch_write("a.swc", "1 1 0 0 0 1 -1\n"), scratch_write("b.swc", "1 1 3 0 0 1 -1\n"),
                "--size", "900x600");
    driver_click("b");
    driver_click("Export");
    driver_click("The active group alone...");
    xdotool("key Return");
    wait_until(driver_shows("Replace b.swc?"));
    driver_click("Cancel");
    driver_quit();
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, driver_prepare, driver_kill)
    const struct CMUnitTest tests[] = {
        TEST(every_key_of_a_group_and_a_plane_can_be_set),
        TEST(files_named_together_are_listed_as_groups),
    };
    return cmocka_run_group_tests(tests, driver_start_display, driver_stop_display);
}
