#include "scene_text.h"

#include "io/scene_file.h"
#include "scratch.h"
#include "testing.h"

#include <stdlib.h>
#include <string.h>

Scene *scene_from_text(const char *name, const char *text)
{
    if (scene_format_of_path(name) == FORMAT_SEG && strncmp(text, "segmarch", strlen("segmarch")) != 0)
        text = scratch_printf("segmarch 1\n%s", text);
    Error error;
    Scene *scene = scene_parse(name, text, strlen(text), (Warnings){0}, &error).scene;
    if (!scene)
        fail_msg("%s", error.text);
    return scene;
}

static const char *keep(Text *text)
{
    assert_false(text->failed);
    const char *kept = scratch_printf("%s", text->bytes ? text->bytes : "");
    text_release(text);
    return kept;
}

const char *scene_to_text(const Scene *scene)
{
    Scene *copy = scene_copy(scene);
    assert_non_null(copy);
    copy->has_viewpoint = false;
    Text text = {0};
    assert_true(scene_serialize(copy, "scene.seg", &text, (Warnings){0}, NULL));
    scene_destroy(copy);
    return keep(&text);
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *scene_outline(const Scene *scene)
{
    const char *words[256];
    size_t count = 0;
    assert_in_range(scene->node_count + scene->segment_count, 0, 256);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            words[count++] = scratch_printf("%lld>%lld", (long long)scene->nodes[scene->segments[s].nodes[0]].data.id,
                                            (long long)scene->nodes[scene->segments[s].nodes[1]].data.id);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && scene->nodes[node].degree == 0)
            words[count++] = scratch_printf("%lld", (long long)scene->nodes[node].data.id);
    qsort(words, count, sizeof *words, compare_strings);
    Text text = {0};
    for (size_t i = 0; i < count; i++)
        text_printf(&text, "%s%s", i > 0 ? " " : "", words[i]);
    return keep(&text);
}

uint32_t scene_node_with_id(const Scene *scene, int64_t id)
{
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive && scene->nodes[node].data.id == id)
            return node;
    fail_msg("there is no node %lld", (long long)id);
    return 0;
}
