#include "io/scene_format.h"

#define AS_DECLARATION(constant, info) extern const SceneFormatInfo info;
SCENE_FORMATS(AS_DECLARATION)

const SceneFormatInfo *scene_format_info(SceneFormat format)
{
    static const SceneFormatInfo unknown = {.type = {.extension = ".unknown", .title = "an unknown format"}};
#define AS_ADDRESS(constant, info) &(info),
    static const SceneFormatInfo *const formats[] = {&unknown, SCENE_FORMATS(AS_ADDRESS)};
    return formats[format];
}

const FileType *scene_file_type(size_t index)
{
    return index + 1 < FORMAT_END ? &scene_format_info((SceneFormat)(index + 1))->type : NULL;
}

const FileType *scene_export_file_type(size_t index)
{
    _Static_assert(FORMAT_SEG == 1, "the native format is the first row");
    return scene_file_type(index + 1);
}

SceneFormat scene_format_of_path(const char *path)
{
    size_t index;
    return file_types_find(scene_file_type, path, &index) ? (SceneFormat)(index + 1) : FORMAT_UNKNOWN;
}

const char *scene_format_name(SceneFormat format)
{
    return scene_format_info(format)->type.extension + 1;
}
