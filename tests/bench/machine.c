#include "machine.h"

#include "base/os/platform.h"
#include "base/tasks/parallel.h"

#include <string.h>

void machine_print(void)
{
    char line[256];
    const char *name = NULL;
    FILE *file = platform_open("/proc/cpuinfo", "r");
    while (file && !name && fgets(line, sizeof line, file))
        name = strncmp(line, "model name", strlen("model name")) == 0 ? strstr(line, ": ") : NULL;
    if (file)
        (void)fclose(file);
    name = name ? name + 2 : "Unknown processor";
    printf("%.*s, %d threads", (int)strcspn(name, "\n"), name, parallel_thread_count());
}
