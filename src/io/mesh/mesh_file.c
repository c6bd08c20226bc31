#include "io/mesh/mesh_file.h"

#include "base/os/platform.h"
#include "base/text/span.h"
#include "io/mesh/mesh_formats.h"

enum { BATCH = 512 }; // records to a write

static const MeshFormat *format_of_path(const char *path, Error *error)
{
    static const MeshFormat *const formats[] = {&stl_format, &ply_format, &obj_mesh_format, &mesh_3mf_format, NULL};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && formats[i]; i++)
        if (span_is_in_any_case(span_of(dot), formats[i]->extension))
            return formats[i];
    error_write(error, "%s: a mesh's name must end in .stl, .3mf, .ply or .obj", path);
    return NULL;
}

bool mesh_path_check(const char *path, Error *error)
{
    return format_of_path(path, error) != NULL;
}

bool mesh_path_is_upright(const char *path)
{
    const MeshFormat *format = format_of_path(path, NULL);
    return format && format->upright;
}

// False when cancelled. After a failed write it stops, and leaves that for the commit to report.
static bool write_records(FILE *stream, const Mesh *mesh, MeshRecord *record, uint32_t count, ProgressStage stage)
{
    char bytes[BATCH * MESH_RECORD_MAX];
    for (uint32_t index = 0; record && index < count && !ferror(stream);) {
        char *end = bytes;
        for (int i = 0; i < BATCH && index < count; i++)
            end = record(end, mesh, index++);
        (void)fwrite(bytes, 1, (size_t)(end - bytes), stream);
        if (!progress_update(progress_of_stage(&stage), (double)index / count))
            return false;
    }
    return true;
}

static bool write_all_records(FILE *stream, const Mesh *mesh, const MeshFormat *format, Progress progress, Error *error)
{
    format->header(stream, mesh);
    double middle = format->vertex ? 0.5 : 0;
    ProgressStage vertices = {progress, 0, middle}, triangles = {progress, middle, 1};
    return (write_records(stream, mesh, format->vertex, mesh->report.vertices, vertices) &&
            write_records(stream, mesh, format->triangle, mesh->report.triangles, triangles)) ||
           error_set(error, "cancelled");
}

static bool save(const Mesh *mesh, const MeshFormat *format, const char *path, Progress progress, Error *error)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path, error))
        return false;
    if (format->write ? format->write(file.stream, mesh, progress, error)
                      : write_all_records(file.stream, mesh, format, progress, error))
        return atomic_file_commit(&file, error);
    atomic_file_abandon(&file);
    return false;
}

bool mesh_export(const Scene *scene, MeshExport request, MeshReport *report, Error *error)
{
    const MeshFormat *format = format_of_path(request.path, error);
    if (!format)
        return false;
    request.options.colors = format->colors;
    request.options.upright = request.options.upright || format->upright;
    ProgressStage meshing = {request.progress, 0, 0.9}, writing = {request.progress, meshing.end, 1};
    Mesh *mesh = mesh_create(scene, request.options, progress_of_stage(&meshing), request.warnings, error);
    bool ok = mesh && save(mesh, format, request.path, progress_of_stage(&writing), error);
    if (ok)
        *report = mesh->report;
    mesh_destroy(mesh);
    return ok;
}
