#include "viewer/files/paths/browser.h"

#include "base/allocate.h"
#include "base/os/platform.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_DOWNLOAD_NAME = 240 }; // in bytes, with room for an extension

static void add_entry(Browser *browser, const char *name, bool is_folder)
{
    size_t size = strlen(name) + 1;
    char *copy = allocate_zeroed(size, 1);
    if (copy && ARRAY_RESERVE(browser->entries, browser->capacity, browser->count + 1)) {
        browser->entries[browser->count++] = (BrowserEntry){memcpy(copy, name, size), is_folder};
    } else {
        free(copy);
        error_write(&browser->problem, "out of memory");
    }
}

static void consider(void *context, const char *name)
{
    Browser *browser = context;
    bool is_folder = platform_status(path_join(browser->folder.text, name).text).kind == PATH_FOLDER;
    if (name[0] != '.' && (is_folder || path_has_extension(name, browser->extensions.text)))
        add_entry(browser, name, is_folder);
}

static int compare_entries(const void *first, const void *second)
{
    const BrowserEntry *a = first, *b = second;
    if (a->is_folder != b->is_folder)
        return b->is_folder - a->is_folder;
    const unsigned char *p = (const unsigned char *)a->name, *q = (const unsigned char *)b->name;
    size_t i = 0;
    while (p[i] && tolower(p[i]) == tolower(q[i]))
        i++;
    return tolower(p[i]) != tolower(q[i]) ? tolower(p[i]) - tolower(q[i]) : strcmp(a->name, b->name);
}

void browser_release(Browser *browser)
{
    for (size_t i = 0; i < browser->count; i++)
        free(browser->entries[i].name);
    free(browser->entries);
    browser->entries = NULL;
    browser->count = browser->capacity = 0;
}

void browser_show(Browser *browser, const char *folder)
{
    browser->folder = path_absolute(folder);
    browser->problem.text[0] = '\0';
    browser->focused = false;
    browser_release(browser);
    if (path_name(browser->folder.text)[0])
        add_entry(browser, "..", true);
    size_t first = browser->count;
    platform_list_folder(browser->folder.text, consider, browser, &browser->problem);
    if (browser->count > first)
        qsort(browser->entries + first, browser->count - first, sizeof *browser->entries, compare_entries);
}

static Path resolve(const Browser *browser)
{
    const char *typed = browser->typed.text;
    char *home = typed[0] == '~' && (typed[1] == '/' || !typed[1]) ? platform_home_folder() : NULL;
    bool is_absolute =
        typed[0] == '/' || strncmp(typed, "\\\\", 2) == 0 || (isalpha((unsigned char)typed[0]) && typed[1] == ':');
    Path path = home          ? path_join(home, typed + 1)
                : is_absolute ? path_of(typed)
                              : path_join(browser->folder.text, typed);
    free(home);
    return path.text[0] ? path_absolute(path.text) : path;
}

// A download has a name and no folder, so whatever comes before a slash is dropped.
static bool name_download(Browser *browser, Path *chosen)
{
    const char *name = browser->typed.text;
    while (strpbrk(name, "/\\"))
        name = strpbrk(name, "/\\") + 1;
    if (!name[strspn(name, ". ")])
        return error_set(&browser->problem, "Type a name for the download");
    *chosen = path_join(browser->folder.text, name);
    return strlen(name) <= LONGEST_DOWNLOAD_NAME || error_set(&browser->problem, "That name is too long");
}

bool browser_submit(Browser *browser, Path *chosen)
{
    if (platform_is_browser())
        return name_download(browser, chosen);
    *chosen = resolve(browser);
    if (!chosen->text[0])
        return error_set(&browser->problem, "That path is too long");
    if (platform_status(chosen->text).kind != PATH_FOLDER)
        return true;
    browser->typed.text[0] = '\0';
    browser_show(browser, chosen->text);
    return false;
}
