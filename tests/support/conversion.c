#include "conversion.h"

#include "base/warning_list.h"

static WarningList warnings;

const char *last_warnings(void)
{
    return scratch_printf("%s", warning_list_text(&warnings));
}

LoadedScene parse_text(const char *name, const char *text)
{
    Error error;
    warning_list_release(&warnings);
    LoadedScene loaded = scene_parse(name, text, strlen(text), warning_list_sink(&warnings), &error);
    if (!loaded.scene)
        fail_msg("%s", error.text);
    return loaded;
}

static const char *serialize_adding_warnings(const Scene *scene, const char *name)
{
    Error error;
    Text bytes = {0};
    if (!scene_serialize(scene, name, &bytes, warning_list_sink(&warnings), &error))
        fail_msg("%s", error.text);
    const char *text = scratch_printf("%s", bytes.bytes);
    text_release(&bytes);
    return text;
}

const char *serialize(const Scene *scene, const char *name)
{
    warning_list_release(&warnings);
    return serialize_adding_warnings(scene, name);
}

const char *convert_text(const char *from_name, const char *text, const char *to_name)
{
    Scene *scene = parse_text(from_name, text).scene;
    const char *converted = serialize_adding_warnings(scene, to_name);
    scene_destroy(scene);
    return converted;
}

const char *records_of(const char *name, const char *text)
{
    return convert_text(name, text, "out.seg") + strlen("segmarch 1\n");
}

const char *refusal_of_bytes(const char *name, const char *bytes, size_t size)
{
    Error error = {"accepted"};
    scene_destroy(scene_parse(name, bytes, size, (Warnings){0}, &error).scene);
    return scratch_printf("%s", error.text);
}

const char *refusal_of(const char *name, const char *text)
{
    return refusal_of_bytes(name, text, strlen(text));
}

const char *sample_path(const char *name)
{
    return scratch_printf("%s/tests/io/samples/%s", SOURCE_FOLDER, name);
}
