#define _DEFAULT_SOURCE
#define _DARWIN_C_SOURCE

#include "subprocess.h"

#include "base/os/platform.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
enum { RESIDENT_UNIT = 1 };
#else
enum { RESIDENT_UNIT = 1024 };
#endif

bool subprocess_run(const char *const *words, const char *log_path, ProcessCost *cost, Error *error)
{
    double start = platform_seconds();
    pid_t child = fork();
    if (child == 0) {
        int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
        if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 && chdir(WORK_FOLDER) == 0)
            execvp(words[0], (char *const *)words);
        _exit(127);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || wait4(child, &status, 0, &usage) != child || (WIFEXITED(status) && WEXITSTATUS(status) == 127))
        return error_set(error, "cannot run %s", words[0]);
    *cost = (ProcessCost){platform_seconds() - start, (double)usage.ru_maxrss * RESIDENT_UNIT,
                          (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                              1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec)};
    return status == 0 || error_set(error, "%s failed; see %s", words[0], log_path);
}
