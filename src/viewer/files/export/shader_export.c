#include "viewer/files/export/shader_export.h"

#include "base/os/platform.h"
#include "render/export/shadertoy.h"
#include "viewer/files/file_report.h"
#include "viewer/files/paths/path.h"

bool export_shader_source(Editor *editor, const char *name, const char *shader_folder, Text *source)
{
    Error error;
    bool ok = shadertoy_write(editor->session.scene, editor->session.shape,
                              (ShadertoyOptions){editor->view.viewpoint, name, shader_folder}, source, &error);
    if (!ok)
        editor_complain(editor, "No shader: %s", error.text);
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
    Text source = {0};
    Error error;
    if (export_shader_source(editor, name, shader_folder, &source)) {
        if (write_text(&source, path, &error))
            editor_say(editor, "%s %s: paste it into a new shader at Shadertoy", report_wrote(), path_name(path));
        else
            editor_complain(editor, "%s", error.text);
    }
    text_release(&source);
}
