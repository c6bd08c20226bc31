// segmarch shader: the scene as a Shadertoy shader.
#include "base/os/platform.h"
#include "cli/output_path.h"
#include "cli/scene_input.h"
#include "render/camera.h"
#include "render/export/shadertoy.h"

#include <string.h>

enum { OUTPUT };

static bool check_output(const char *path, const Arguments *arguments, Error *error)
{
    if (scene_format_of_path(path) != FORMAT_UNKNOWN)
        return error_set(error, "%s: that is a scene's extension; name the shader something like scene.glsl", path);
    return strcmp(path, "-") == 0 || output_path_check(path, arguments, error);
}

static bool save(const Text *source, const char *path, Error *error)
{
    if (strcmp(path, "-") == 0) {
        printf("%s", source->bytes);
        return true;
    }
    AtomicFile file;
    if (!atomic_file_open(&file, path, error))
        return false;
    (void)fwrite(source->bytes, 1, source->size, file.stream); // The commit checks this.
    return atomic_file_commit(&file, error);
}

// Shaders get published, so they name the file but not the folders that it lay in.
static const char *title_of(const char *path)
{
    while (strpbrk(path, "/\\"))
        path = strpbrk(path, "/\\") + 1;
    return strcmp(path, "-") == 0 ? "A scene of capsules" : path;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const double shadertoy_aspect = 16.0 / 9;
    const char *input = arguments->file_count == 1 ? arguments->files[0] : "-",
               *output = arguments->values[OUTPUT].text;
    Scene *scene = check_output(output, arguments, error) ? scene_input_load(arguments, error).scene : NULL;
    Shape *shape = scene ? scene_input_shape(arguments, scene, (ShapeOptions){0}, error) : NULL;
    Text source = {0};
    bool ok =
        shape &&
        shadertoy_write(scene, shape,
                        (ShadertoyOptions){viewpoint_of_scene(scene, shape, shadertoy_aspect), title_of(input), NULL},
                        &source, error) &&
        save(&source, output, error);
    text_release(&source);
    shape_destroy(shape);
    scene_destroy(scene);
    return ok ? STATUS_OK : STATUS_ERROR;
}

_Static_assert(SHADERTOY_MAX_CAPSULES == 256, "the details below state this number");

const Command shader_command = {
    .name = "shader",
    .operands = {"FILE..."},
    .summary = "Write the scene as one Shadertoy shader",
    .details =
        "The shader has distanceToSegment, the scene's data, float map(vec3 p), and a mainImage that orbits from "
        "the scene's camera with the mouse. A scene may have up to 256 segments and lone nodes.",
    .example = "segmarch shader creature.seg -o creature.glsl",
    .reads_scene = true,
    .flags = {[OUTPUT] = {"output", FLAG_TEXT, "OUT", "The file to write, or - for standard output", .letter = 'o',
                          .required = true}},
    .run = run,
};
