#include "viewer/files/shader_watch.h"

#include "base/os/platform.h"
#include "viewer/files/paths/path.h"

static uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

typedef struct {
    const char *folder;
    uint64_t fingerprint;
    bool is_top;
} FolderScan;

// The fingerprint is the sum of the files' hashes, so the order of the listing does not matter.
static void add_file(void *context, const char *name)
{
    FolderScan *scan = context;
    Path path = path_join(scan->folder, name);
    PathStatus status = platform_status(path.text);
    if (status.kind == PATH_FOLDER && scan->is_top) {
        FolderScan below = {.folder = path.text};
        platform_list_folder(path.text, add_file, &below, NULL);
        scan->fingerprint += below.fingerprint;
    }
    if (!path_has_extension(name, ".glsl.vert.frag"))
        return; // An editor's swap file changes at every key.
    uint64_t hash = hash_mix(hash_mix(0, status.size), (uint64_t)status.modified_ns);
    for (; *name; name++)
        hash = hash_mix(hash, (unsigned char)*name);
    scan->fingerprint += hash;
}

bool shader_watch_changed(ShaderWatch *watch, double now_s)
{
    if (!watch->folder || now_s < watch->next_poll_s)
        return false;
    watch->next_poll_s = now_s + SHADER_WATCH_SECONDS;
    FolderScan scan = {.folder = watch->folder, .fingerprint = 1, .is_top = true};
    platform_list_folder(watch->folder, add_file, &scan, NULL);
    bool changed = scan.fingerprint != watch->fingerprint;
    watch->fingerprint = scan.fingerprint;
    return changed;
}
