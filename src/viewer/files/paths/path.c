#include "viewer/files/paths/path.h"

#include "base/os/platform.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Concatenates the first `size` bytes of `head` and the other two strings.
static Path assemble(const char *head, size_t size, const char *middle, const char *tail)
{
    Path path;
    int length = snprintf(path.text, sizeof path.text, "%.*s%s%s", (int)size, head, middle, tail);
    if (length < 0 || length >= PATH_CAPACITY)
        path.text[0] = '\0';
    return path;
}

Path path_of(const char *text)
{
    return assemble("", 0, "", text);
}

Path path_append(const char *path, const char *ending)
{
    return assemble("", 0, path, ending);
}

Path path_join(const char *folder, const char *name)
{
    size_t size = strlen(folder);
    return assemble(folder, size, size > 0 && folder[size - 1] == '/' ? "" : "/", name);
}

Path path_absolute(const char *path)
{
    char *absolute = platform_absolute_path(path);
    if (!absolute)
        return path_of(path);
    size_t size = strncmp(absolute, "//", 2) == 0 ? 1 : strcspn(absolute, "/"); // Windows has //server/share and C:/
    Path tidy = assemble(absolute, size, "/", "");
    for (char *part = absolute + size, *end; *part; part = end) {
        part += strspn(part, "/");
        end = part + strcspn(part, "/");
        Path name = assemble(part, (size_t)(end - part), "", "");
        if (strcmp(name.text, "..") == 0)
            tidy = path_folder(tidy.text);
        else if (name.text[0] && strcmp(name.text, ".") != 0 && tidy.text[0])
            tidy = path_join(tidy.text, name.text);
    }
    free(absolute);
    return tidy;
}

Path path_folder(const char *path)
{
    const char *last = strrchr(path, '/');
    return last ? assemble(path, (size_t)(last - path), last == strchr(path, '/') ? "/" : "", "") : path_of(".");
}

const char *path_name(const char *path)
{
    const char *last = strrchr(path, '/');
    return last ? last + 1 : path;
}

const char *path_extension(const char *path)
{
    const char *name = path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

Path path_with_extension(const char *path, const char *extension)
{
    return assemble(path, (size_t)(path_extension(path) - path), "", extension);
}

bool path_has_extension(const char *path, const char *extensions)
{
    const char *own = path_extension(path);
    for (const char *listed = extensions; listed && *own; listed = strchr(listed + 1, '.')) {
        size_t same = 0;
        while (own[same] && tolower((unsigned char)own[same]) == listed[same])
            same++;
        if (!own[same] && (listed[same] == '.' || !listed[same]))
            return true;
    }
    return false;
}
