#include "cli/scene_output.h"

#include "base/allocate.h"
#include "cli/console.h"
#include "cli/output_path.h"

#include <ctype.h>
#include <string.h>

// A pipe does not name its source. Assume it is this file if the sizes match and both would lose the same thing.
static bool was_piped_in(const char *path, LoadedScene input)
{
    if (input.source.kind != PATH_OTHER || platform_status(path).size != input.source.size)
        return false;
    LoadedScene existing = scene_load(path, (Warnings){0}, NULL);
    scene_destroy(existing.scene);
    return existing.left_behind && strcmp(existing.left_behind, input.left_behind) == 0;
}

static bool has_format_of(const char *path, const char *other)
{
    return scene_format_of_path(path) == scene_format_of_path(other);
}

// A shell sorts by bytes, or in most locales by letters and digits alone, in any case.
static bool may_sort_before(const char *a, const char *b)
{
    if (strcmp(a, b) < 0)
        return true;
    for (;; a++, b++) {
        while (ispunct((unsigned char)*a) || *a == ' ')
            a++;
        while (ispunct((unsigned char)*b) || *b == ' ')
            b++;
        if (!*a || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return tolower((unsigned char)*a) <= tolower((unsigned char)*b);
    }
}

// Whether the output may be one more input, as from `convert *.swc`, `convert -o *.swc`, or `convert *` among several
// formats.
static bool may_be_an_input(const Arguments *arguments, const char *output)
{
    size_t alike = 0, count = arguments->file_count;
    bool sorted = true;
    for (size_t i = 0; i < count; i++) {
        alike += has_format_of(arguments->files[i], output);
        sorted = sorted && may_sort_before(arguments->files[i], i + 1 < count ? arguments->files[i + 1] : output);
    }
    if (platform_status(output).kind != PATH_FILE)
        return false;
    if (arguments->output.given)
        return !arguments->output.follows_a_file && alike == count && may_sort_before(output, arguments->files[0]);
    return alike == count || (alike > 0 && sorted);
}

static bool already_holds(const char *path, const Scene *scene)
{
    Text bytes = {0};
    bool same = scene_serialize(scene, path, &bytes, (Warnings){0}, NULL) && bytes.size == platform_status(path).size;
    FILE *stream = same ? platform_open(path, "rb") : NULL;
    char block[4096];
    for (size_t at = 0, size; stream && same && at < bytes.size; at += size) {
        size = fread(block, 1, sizeof block, stream);
        same = size > 0 && size <= bytes.size - at && memcmp(block, bytes.bytes + at, size) == 0;
    }
    same = stream && fclose(stream) == 0 && same;
    text_release(&bytes);
    return same;
}

// A reader may take in more than its format's writer puts out. The flags' own effects do not count, so read it afresh.
static bool check_nothing_is_lost(const char *path, Error *error)
{
    LoadedScene file = scene_load(path, (Warnings){0}, NULL);
    Error why;
    bool ok =
        !file.scene || scene_format_holds(file.scene, file.format, &why) ||
        error_set(error, "%s: writing over the input would lose some of it, as %s; name another file", path, why.text);
    scene_destroy(file.scene);
    return ok;
}

// Some phrases bring their own article.
static const char *possessive(const char *phrase)
{
    static const char *const starts[] = {"its ", "the ", "each "};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(span_of(phrase), starts[i]))
            return "";
    return "its ";
}

bool scene_output_save(LoadedScene loaded, const Arguments *arguments, const char *output, Error *error)
{
    bool is_input = output_path_is_input(output, arguments);
    if (is_input && arguments->file_count > 1)
        return error_set(error, "%s: this is one of the input files; name another for the output", output);
    if (loaded.left_behind && (is_input || was_piped_in(output, loaded)))
        return error_set(error, "%s: writing over the input would destroy %s%s; name another file", output,
                         possessive(loaded.left_behind), loaded.left_behind);
    if (is_input && loaded.format != FORMAT_SEG && platform_status(output).kind == PATH_FILE &&
        !check_nothing_is_lost(output, error))
        return false;
    if (!is_input && may_be_an_input(arguments, output) && !already_holds(output, loaded.scene))
        return error_set(error, "%s exists, and looks like one more input; to write over it, end with -o %s", output,
                         output);
    return scene_save(loaded.scene, output, console_warnings(), error);
}
