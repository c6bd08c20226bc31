#include "io/mesh/mesh_file.h"

#include "base/os/platform.h"
#include "io/mesh/mesh_formats.h"

enum { BATCH = 512 }; // records to a write

// To add a format, name it in these two lines and define it in a file of its own.
extern const MeshFormat stl_format, mesh_3mf_format, ply_format, obj_mesh_format, glb_format;
static const MeshFormat *const formats[] = {&stl_format,      &mesh_3mf_format, &ply_format,
                                            &obj_mesh_format, &glb_format,      NULL};

const FileType *mesh_file_type(size_t index)
{
    return formats[index] ? &formats[index]->type : NULL;
}

static const MeshFormat *format_of_path(const char *path, Error *error)
{
    size_t index;
    if (file_types_find(mesh_file_type, path, &index))
        return formats[index];
    error_write(error, "%s: a mesh's name must end in %s", path, file_types_phrase(mesh_file_type).text);
    return NULL;
}

bool mesh_path_check(const char *path, Error *error)
{
    return format_of_path(path, error) != NULL;
}

AssetOptions mesh_options_for_path(const char *path, AssetOptions options)
{
    const MeshFormat *format = format_of_path(path, NULL);
    format = format ? format : &(const MeshFormat){.colors = MESH_COLORS_NONE};
    options.mesh.colors = format->colors;
    options.mesh.in_millimetres = format->in_millimetres;
    options.mesh.upright = options.mesh.upright || format->upright;
    options.shading = format->shading;
    options.for_games = format->for_games;
    return options;
}

// False when cancelled. After a failed write it stops, and leaves that for the commit to report.
static bool write_records(FILE *stream, const Asset *asset, MeshRecord *record, uint32_t count, ProgressStage stage)
{
    char bytes[BATCH * MESH_RECORD_MAX];
    for (uint32_t index = 0; record && index < count && !ferror(stream);) {
        char *end = bytes;
        for (int i = 0; i < BATCH && index < count; i++)
            end = record(end, asset, index++);
        (void)fwrite(bytes, 1, (size_t)(end - bytes), stream);
        if (!progress_update(progress_of_stage(&stage), (double)index / count))
            return false;
    }
    return true;
}

static bool write_all_records(FILE *stream, const Asset *asset, const MeshFormat *format, Progress progress,
                              Error *error)
{
    format->header(stream, asset);
    const MeshReport *report = &asset->mesh->report;
    ProgressStage vertices = {progress, 0, format->vertex ? 0.3 : 0};
    ProgressStage normals = {progress, vertices.end, format->normal ? 0.6 : vertices.end};
    ProgressStage triangles = {progress, normals.end, 1};
    return (write_records(stream, asset, format->vertex, report->vertices, vertices) &&
            write_records(stream, asset, format->normal, (uint32_t)asset->shading.count, normals) &&
            write_records(stream, asset, format->triangle, report->triangles, triangles)) ||
           error_set(error, "cancelled");
}

bool mesh_save(const Asset *asset, const char *path, Progress progress, Error *error)
{
    const MeshFormat *format = format_of_path(path, error);
    AtomicFile file;
    if (!format || !atomic_file_open(&file, path, error))
        return false;
    if (format->write ? format->write(file.stream, asset, progress, error)
                      : write_all_records(file.stream, asset, format, progress, error))
        return atomic_file_commit(&file, error);
    atomic_file_abandon(&file);
    return false;
}

bool mesh_export(const Scene *scene, MeshExport request, MeshReport *report, Error *error)
{
    if (!mesh_path_check(request.path, error))
        return false;
    AssetOptions options = mesh_options_for_path(request.path, request.options);
    ProgressStage meshing = {request.progress, 0, 0.9}, writing = {request.progress, meshing.end, 1};
    Asset *asset = asset_create(scene, options, progress_of_stage(&meshing), request.warnings, error);
    bool ok = asset && mesh_save(asset, request.path, progress_of_stage(&writing), error);
    if (ok)
        *report = asset->mesh->report;
    asset_destroy(asset);
    return ok;
}
