// A save must survive a power cut: the file is synced before its rename, and the folder after it.
#define _XOPEN_SOURCE 700

#include "base/os/platform.h"
#include "program.h"

#include <sys/stat.h>

static const char *target, *events = "";

// This takes the place of the system's.
int fsync(int descriptor)
{
    struct stat synced, folder;
    bool is_folder =
        fstat(descriptor, &synced) == 0 && stat(scratch_folder(), &folder) == 0 && synced.st_ino == folder.st_ino;
    events = scratch_printf("%s%s %s;", events, is_folder ? "folder" : "file",
                            platform_status(target).kind == PATH_FILE ? "after" : "before");
    return 0;
}

static void the_folder_is_synced_after_the_rename(void **state)
{
#ifdef __APPLE__
    skip_because("macOS syncs with fcntl");
#endif
    AtomicFile file;
    assert_true(atomic_file_open(&file, target = scratch_path("new.seg"), NULL));
    assert_true(atomic_file_commit(&file, NULL));
    assert_string_equal(events, "file before;folder after;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_folder_is_synced_after_the_rename)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
