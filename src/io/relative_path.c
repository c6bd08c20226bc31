#include "io/relative_path.h"

#include "base/os/platform.h"
#include "base/text/span.h"
#include "base/text/text.h"

#include <stdlib.h>

static bool is_absolute(const char *path)
{
    return path[0] == '/' || (path[0] && path[1] == ':' && (path[2] == '/' || path[2] == '\\'));
}

static char *take_string(Text *text)
{
    if (text->failed)
        text_release(text);
    return text->bytes;
}

static char *copy_of(const char *path)
{
    Text copy = {0};
    text_append(&copy, path);
    return take_string(&copy);
}

// Takes out each "/." and each repeated '/', in place. Two at the very start name a server on Windows.
static char *tidied(char *path)
{
    char *end = path;
    for (const char *c = path; c && *c; c++) {
        if (c[0] == '/' && c[1] == '.' && (c[2] == '/' || !c[2]))
            c++;
        else if (c[0] != '/' || c[1] != '/' || c == path)
            *end++ = *c;
    }
    if (end)
        *end = 0;
    return path;
}

// The absolute form of a path from a file's folder.
static char *beside(const char *file, const char *path)
{
    char *absolute = platform_absolute_path(file);
    const char *slash = absolute ? strrchr(absolute, '/') : NULL;
    Text joined = {0};
    if (slash)
        text_printf(&joined, "%.*s/%s", (int)(slash - absolute), absolute, path);
    char *result = slash && !joined.failed ? tidied(platform_absolute_path(joined.bytes)) : NULL;
    text_release(&joined);
    free(absolute);
    return result;
}

char *relative_path_resolve(const char *file, const char *path)
{
    return platform_is_browser() || is_absolute(path) ? copy_of(path) : beside(file, path);
}

// The system says where each ".." leads, since a folder may be a link.
char *relative_path_make(const char *file, const char *path)
{
    enum { MAX_DEPTH = 256 };
    Text up = {0};
    text_append(&up, "./");
    for (int depth = 0; depth < MAX_DEPTH && is_absolute(path) && !platform_is_browser() && !up.failed; depth++) {
        char *folder = beside(file, up.bytes);
        if (!folder) {
            text_release(&up);
            return NULL;
        }
        size_t size = strlen(folder);
        size -= size > 0 && folder[size - 1] == '/';
        bool contains = strncmp(path, folder, size) == 0 && path[size] == '/' && path[size + 1];
        free(folder);
        text_append(&up, contains ? path + size + 1 : "../");
        if (contains) {
            // A name such as "c:" must not come first.
            char *relative = up.failed ? NULL : copy_of(up.bytes + (is_absolute(up.bytes + 2) ? 0 : 2));
            text_release(&up);
            return relative;
        }
    }
    bool failed = up.failed;
    text_release(&up);
    return failed ? NULL : copy_of(path);
}
