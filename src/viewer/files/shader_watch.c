#include "shader_watch.h"

#include "path.h"
#include "platform.h"

static uint64_t stir(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

// The files' own hashes are added up, since they are listed in no order.
static void add_file(void *context, const char *name)
{
    ShaderWatch *watch = context;
    if (!path_has_extension(name, ".glsl.vert.frag"))
        return; // An editor's swap file changes at every key.
    PathStatus status = platform_status(path_join(watch->folder, name).text);
    uint64_t hash = stir(stir(0, status.size), (uint64_t)status.modified_ns);
    for (; *name; name++)
        hash = stir(hash, (unsigned char)*name);
    watch->fingerprint += hash;
}

bool shader_watch_changed(ShaderWatch *watch, double now_s)
{
    if (!watch->folder || now_s < watch->next_look_s)
        return false;
    uint64_t before = watch->fingerprint;
    watch->fingerprint = 1;
    watch->next_look_s = now_s + SHADER_WATCH_SECONDS;
    platform_list_folder(watch->folder, add_file, watch, NULL);
    return watch->fingerprint != before;
}
