#define _XOPEN_SOURCE 700

#include "program.h"

#include "base/allocate.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static bool redirect(int target, const char *path, int mode)
{
    int file = open(path, mode | O_CLOEXEC, 0600);
    return file >= 0 && dup2(file, target) >= 0;
}

static void change_environment(const char *setting)
{
    const char *equals = strchr(setting, '=');
    if (equals)
        setenv(scratch_printf("%.*s", (int)(equals - setting), setting), equals + 1, 1);
    else
        unsetenv(setting);
}

Outcome program_run(RunOptions options, const char *const *words)
{
    const char *in = scratch_write(".stdin", options.input ? options.input : "");
    const char *out = scratch_write(".stdout", ""), *err = scratch_write(".stderr", "");
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        for (size_t i = 0; i < COUNT_OF(options.environment) && options.environment[i]; i++)
            change_environment(options.environment[i]);
        if (chdir(scratch_folder()) == 0 && redirect(STDIN_FILENO, in, O_RDONLY) &&
            redirect(STDOUT_FILENO, options.output_path ? options.output_path : out, O_WRONLY | O_CREAT | O_TRUNC) &&
            redirect(STDERR_FILENO, err, O_WRONLY))
            execvp(words[0], (char *const *)words);
        _exit(127);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), scratch_read(out, NULL),
                     scratch_read(err, NULL)};
}
