// segmarch shader: the scene as a Shadertoy shader, or as a library of functions.
#include "base/os/platform.h"
#include "cli/console.h"
#include "cli/output_path.h"
#include "cli/scene_input.h"
#include "render/camera.h"
#include "render/export/scene_shader.h"

#include <string.h>

enum { OUTPUT, LIBRARY };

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

// A library is still, so it takes --clip only with --time.
static bool check_clip(const Arguments *arguments, ShaderKind kind, Error *error)
{
    return kind == SHADER_SHADERTOY || !arguments->clip.given || arguments->time.given ||
           error_set(error, "a library takes one moment of a clip: add --time SECONDS");
}

static bool write_source(const Arguments *arguments, const Scene *scene, ShaderOptions options, Text *source,
                         Error *error)
{
    const double shadertoy_aspect = 16.0 / 9;
    if (arguments->clip.given && !arguments->time.given && !scene_input_stance(arguments, scene, &options.clip, error))
        return false;
    Shape *shape = scene_input_shape(arguments, scene, (ShapeOptions){0}, error);
    if (!shape)
        return false;
    options.viewpoint = viewpoint_of_scene(scene, shape, shadertoy_aspect);
    options.frame_aspect = scene->has_viewpoint ? 0 : shadertoy_aspect;
    bool ok = scene_shader_write(scene, shape, &options, source, error);
    shape_destroy(shape);
    return ok;
}

static ExitStatus run(const Arguments *arguments, Error *error)
{
    const char *input = arguments->file_count == 1 ? arguments->files[0] : "-",
               *output = arguments->values[OUTPUT].text;
    ShaderOptions options = {.name = title_of(input), .warnings = console_warnings()};
    bool ok = scene_shader_choose_kind(&options, output, arguments->values[LIBRARY].text, error) &&
              check_clip(arguments, options.kind, error) && check_output(output, arguments, error);
    Scene *scene = ok ? scene_input_load(arguments, error).scene : NULL;
    Text source = {0};
    ok = scene && write_source(arguments, scene, options, &source, error) && save(&source, output, error);
    text_release(&source);
    scene_destroy(scene);
    return ok ? STATUS_OK : STATUS_ERROR;
}

_Static_assert(SHADER_MAX_PARTS == 8000, "the details below state this number");

const Command shader_command = {
    .name = "shader",
    .operands = {"FILE..."},
    .summary = "Write the scene as a Shadertoy shader, or as GLSL or HLSL functions",
    .details = "The Shadertoy shader orbits from the scene's camera with the mouse, and plays --clip, or else the "
               "scene's first. --pose, or --clip with --time, holds it still.\n"
               "A library has PREFIXmap for the distance, PREFIXcolor, and PREFIXnode, through which both read every "
               "node. If OUT ends in .hlsl it is a library in HLSL, whose prefix is by default the file's name and an "
               "underscore.\n"
               "A scene may have up to 8000 parts, if they pack into 62 KiB.",
    .example = "segmarch shader creature.seg --library dragon_ -o dragon.glsl",
    .reads_scene = true,
    .plays_clips = true,
    .flags = {[OUTPUT] = {"output", FLAG_TEXT, "OUT", "The file to write, or - for standard output", .letter = 'o',
                          .required = true},
              [LIBRARY] = {"library", FLAG_TEXT, "PREFIX",
                           .help = "Write only functions for a shader of your own, with this before every name"}},
    .run = run,
};
