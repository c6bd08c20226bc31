#include "viewer/files/export/shader_export.h"

#include "base/os/platform.h"
#include "render/export/scene_shader.h"
#include "viewer/files/file_report.h"
#include "viewer/files/paths/path.h"

static void keep_warning(void *context, const char *line)
{
    *(Message *)context = message_format("%s", line);
}

// A pose that shows is exported still. The picture plays a clip that shows, which takes the model at rest.
static bool write_source(Editor *editor, ShaderOptions options, Text *source, Message *warning)
{
    Error error;
    bool plays = options.kind == SHADER_SHADERTOY && editor->posing.stance.kind == STANCE_CLIP;
    const EditSession *session = plays ? editor_model(editor) : &editor->session;
    options.clip = editor->posing.stance;
    options.viewpoint = editor->view.viewpoint;
    options.warnings = (Warnings){keep_warning, warning};
    bool ok = scene_shader_write(session->scene, session->shape, &options, source, &error);
    if (!ok)
        editor_complain(editor, "No shader: %s", error.text);
    return ok;
}

static void report(Editor *editor, const char *done, ShaderKind kind, Message warning)
{
    if (warning.text[0])
        editor_complain(editor, "%s, but %s", done, warning.text);
    else
        editor_say(editor, "%s: %s", done,
                   kind == SHADER_SHADERTOY ? "paste it into a new shader at Shadertoy"
                                            : "include it in a shader of your own");
}

bool export_shader_source(Editor *editor, const char *name, const char *shader_folder, Text *source)
{
    Message warning = {0};
    bool ok = write_source(editor, (ShaderOptions){.name = name, .shader_folder = shader_folder}, source, &warning);
    if (ok)
        report(editor, "Copied", SHADER_SHADERTOY, warning);
    return ok;
}

static bool write_text(const Text *text, const char *path, Error *error)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path, error))
        return false;
    (void)fwrite(text->bytes, 1, text->size, file.stream); // The commit checks it.
    return atomic_file_commit(&file, error);
}

void export_shader_file(Editor *editor, const char *name, const char *shader_folder, const char *path)
{
    ShaderOptions options = {.name = name, .shader_folder = shader_folder};
    Text source = {0};
    Message warning = {0};
    Error error;
    if (!scene_shader_choose_kind(&options, path, NULL, &error)) {
        editor_complain(editor, "%s", error.text);
    } else if (write_source(editor, options, &source, &warning)) {
        if (write_text(&source, path, &error))
            report(editor, message_format("%s %s", report_wrote(), path_name(path)).text, options.kind, warning);
        else
            editor_complain(editor, "%s", error.text);
    }
    text_release(&source);
}
