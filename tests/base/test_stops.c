// What a signal does to a process that is writing a file.
#define _XOPEN_SOURCE 700

#include "base/allocate.h"
#include "base/os/platform.h"
#include "program.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void count_temporary(void *count, const char *name)
{
    *(int *)count += strstr(name, ".tmp") != NULL;
}

static int temporaries(void)
{
    int count = 0;
    platform_list_folder(scratch_folder(), count_temporary, &count, NULL);
    return count;
}

static void wait_for_the_end(int signal_number)
{
    (void)signal_number;
    sleep(20);
}

// Runs `then` in a process that has been sent a signal halfway through replacing a file. Returns its wait status.
static int signal_a_writer(int signal_number, void (*inherited)(int), bool defers, void (*then)(int signal_number))
{
    const char *path = scratch_write("kept.txt", "old");
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        (void)signal(signal_number, inherited);
        platform_start();
        if (defers)
            platform_defer_stops();
        AtomicFile file;
        if (!atomic_file_open(&file, path, NULL) || fputs("new", file.stream) < 0 || temporaries() != 1)
            _exit(1);
        kill(getpid(), signal_number);
        then(signal_number);
        atomic_file_abandon(&file);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_string_equal(scratch_read(path, NULL), "old");
    assert_int_equal(temporaries(), 0);
    return status;
}

static void assert_died_of(int status, int signal_number)
{
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), signal_number);
}

static void a_stop_leaves_the_old_file_and_no_temporary(void **state)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        assert_died_of(signal_a_writer(signals[i], SIG_DFL, false, wait_for_the_end), signals[i]);
}

static void keep_work_and_stop(int signal_number)
{
    for (double until_s = platform_seconds() + 20; !platform_stop_requested() && platform_seconds() < until_s;)
        continue;
    scratch_write("rescued.txt", "work");
    platform_stop_if_requested();
}

static void a_deferred_stop_waits_for_the_work_to_be_kept(void **state)
{
    assert_died_of(signal_a_writer(SIGTERM, SIG_DFL, true, keep_work_and_stop), SIGTERM);
    assert_string_equal(scratch_read(scratch_path("rescued.txt"), NULL), "work");
}

static void insist(int signal_number)
{
    for (int second = 0; second < 20; second++) {
        sleep(1);
        kill(getpid(), signal_number);
    }
}

static void a_later_stop_does_not_wait(void **state)
{
    assert_died_of(signal_a_writer(SIGINT, SIG_DFL, true, insist), SIGINT);
}

static void carry_on(int signal_number)
{
    (void)signal_number;
    sleep(1);
}

static void a_signal_that_nohup_ignores_stays_ignored(void **state)
{
    assert_int_equal(signal_a_writer(SIGHUP, SIG_IGN, false, carry_on), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stop_leaves_the_old_file_and_no_temporary),
        cmocka_unit_test(a_deferred_stop_waits_for_the_work_to_be_kept),
        cmocka_unit_test(a_later_stop_does_not_wait),
        cmocka_unit_test(a_signal_that_nohup_ignores_stays_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
