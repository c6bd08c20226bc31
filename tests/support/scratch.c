#define _XOPEN_SOURCE 700
#define _DARWIN_C_SOURCE

#include "scratch.h"

#include "testing.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct Kept {
    struct Kept *next;
    char bytes[];
} Kept;

// The list keeps every string reachable, so none counts as a leak.
static Kept *kept;
static char folder[1024];

void *scratch_memory(size_t size)
{
    Kept *block = calloc(1, sizeof *block + size + 1);
    if (!block)
        abort();
    block->next = kept;
    kept = block;
    return block->bytes;
}

const char *scratch_printf(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *string = scratch_memory(size);
    va_start(arguments, format);
    (void)vsnprintf(string, size + 1, format, arguments);
    va_end(arguments);
    return string;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)remove(path);
    return 0;
}

static void remove_folder(void)
{
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_folder(void)
{
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        (void)snprintf(folder, sizeof folder, "%s/segmarch-test-XXXXXX", parent && *parent ? parent : "/tmp");
        assert_non_null(mkdtemp(folder));
        assert_int_equal(atexit(remove_folder), 0);
    }
    return folder;
}

const char *scratch_path(const char *name)
{
    return scratch_printf("%s/%s", scratch_folder(), name);
}

const char *scratch_write_bytes(const char *name, const void *bytes, size_t size)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *scratch_write(const char *name, const char *text)
{
    return scratch_write_bytes(name, text, strlen(text));
}

const char *scratch_read(const char *path, size_t *size)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot read %s", path);
    // The size is the open file's, since a running viewer may put another in its place at any time.
    struct stat status;
    assert_int_equal(fstat(fileno(file), &status), 0);
    size_t length = (size_t)status.st_size;
    char *bytes = scratch_memory(length);
    assert_int_equal(fread(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    if (size)
        *size = length;
    return bytes;
}
