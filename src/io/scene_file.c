#include "io/scene_file.h"

#include "base/allocate.h"
#include "io/foreign_formats.h"
#include "io/swc/soma.h"
#include "io/text/encoding.h"
#include "io/text/writer.h"
#include "scene/scale.h"
#include "scene/three_point_soma.h"

#include <errno.h>

static bool is_empty(Span text)
{
    while (text.size > 0)
        if (span_trim(span_take_until(&text, '\n')).size > 0)
            return false;
    return true;
}

static bool recognize_text(const Reader *reader, SceneFormat *format)
{
    Match best = MATCH_NO;
    for (SceneFormat candidate = FORMAT_SEG; candidate < FORMAT_END; candidate++) {
        const SceneFormatInfo *info = scene_format_info(candidate);
        Match match = info->is_never_text ? MATCH_NO : info->recognize(reader->rest);
        if (match > best) {
            best = match;
            *format = candidate;
        }
    }
    const FileType *type = &scene_format_info(*format)->type;
    return best != MATCH_MAYBE ||
           reader_fail(reader, "this may be %s or a table of segments; give it the extension %s or .csv", type->title,
                       type->extension);
}

// The format whose binary files start so, or FORMAT_UNKNOWN.
static SceneFormat binary_format(Span start)
{
    for (SceneFormat format = FORMAT_SEG; format < FORMAT_END; format++)
        if (scene_format_info(format)->is_binary && scene_format_info(format)->is_binary(start))
            return format;
    return FORMAT_UNKNOWN;
}

// The encoding that the bytes declare in their format, or in any if that is not known yet.
static Message declared_encoding(Span bytes, SceneFormat format)
{
    Message name = {""};
    for (SceneFormat each = FORMAT_SEG; each < FORMAT_END && !name.text[0]; each++)
        if ((format == each || format == FORMAT_UNKNOWN) && scene_format_info(each)->declared_encoding)
            name = scene_format_info(each)->declared_encoding(bytes);
    return name;
}

// `copy` is as for encoding_decode.
static bool read_scene(Reader *reader, SceneFormat *format, Text *copy)
{
    SceneFormat binary = binary_format(reader->rest);
    if (*format == FORMAT_UNKNOWN && binary != FORMAT_UNKNOWN &&
        scene_format_info(binary)->recognize(reader->rest) != MATCH_NO)
        *format = binary;
    bool is_binary = *format != FORMAT_UNKNOWN && (*format == binary || scene_format_info(*format)->is_never_text);
    if (!is_binary && !encoding_decode(reader, declared_encoding(reader->rest, *format).text, copy))
        return false;
    if (is_empty(reader->rest))
        return reader_fail(reader, "the file is empty");
    if (*format == FORMAT_UNKNOWN && !recognize_text(reader, format))
        return false;
    const SceneFormatInfo *info = scene_format_info(*format);
    if (!reader_start(reader) || !info->read(reader))
        return false;
    if (!info->is_native && !info->is_tracing)
        soma_mark_sides(reader->scene);
    return soma_fold(reader->scene, 0) || reader_out_of_memory(reader);
}

static bool check_size(const char *name, uint64_t size, Error *error)
{
    return size <= FILE_MAX_BYTES || error_set(error, "%s: the file is larger than the limit of 1 GiB", name);
}

// `reader` comes with its name, warnings, progress and error set.
static LoadedScene parse(Reader reader, const char *bytes, size_t size)
{
    SceneFormat format = scene_format_of_path(reader.name);
    Span all = reader.rest = (Span){size ? bytes : "", size};
    Text copy = {0};
    if (!check_size(reader.name, size, reader.error) || !foreign_formats_check_marks(&reader))
        return (LoadedScene){0};
    bool ok = read_scene(&reader, &format, &copy);
    if (!ok && size > 0 && !(reader.scene && reader.scene->node_count > 0))
        foreign_formats_explain(&reader, all);
    text_release(&copy);
    reader_release(&reader);
    if (!ok)
        scene_destroy(reader.scene);
    return ok ? (LoadedScene){.scene = reader.scene, .format = format, .left_behind = reader.left_behind}
              : (LoadedScene){0};
}

LoadedScene scene_parse(const char *name, const char *bytes, size_t size, Warnings warnings, Error *error)
{
    return parse((Reader){.name = name, .warnings = warnings, .error = error}, bytes, size);
}

// Stops just past the size limit, or at a run of NULs in what should be text, so an endless stream is refused too.
static bool read_stream(FILE *stream, const char *name, size_t expected_size, Text *bytes, Progress progress,
                        Error *error)
{
    enum { CHUNK = 1 << 20 };
    static const char nuls[8] = {0};
    while (!feof(stream) && bytes->size <= FILE_MAX_BYTES) {
        size_t needed = bytes->size > expected_size ? bytes->size : expected_size;
        if (!ARRAY_RESERVE(bytes->bytes, bytes->capacity, needed + CHUNK))
            return error_set(error, "%s: out of memory", name);
        if (!progress_check(progress, (double)bytes->size / (double)(needed + CHUNK), error))
            return false;
        char *chunk = bytes->bytes + bytes->size;
        size_t size = fread(chunk, 1, CHUNK, stream);
        bytes->size += size;
        if (ferror(stream))
            return error_set(error, "%s: cannot read: %s", name, strerror(errno));
        if (size >= sizeof nuls && memcmp(chunk, nuls, sizeof nuls) == 0 &&
            binary_format((Span){bytes->bytes, CHUNK < bytes->size ? CHUNK : bytes->size}) == FORMAT_UNKNOWN)
            break;
    }
    return true;
}

static bool read_file(const char *path, PathStatus status, Text *bytes, Progress progress, Error *error)
{
    if (status.kind == PATH_FOLDER)
        return error_set(error, "%s: this is a folder, not a file", path);
    if (!check_size(path, status.size, error))
        return false;
    FILE *stream = platform_open(path, "rb");
    if (!stream)
        return error_set(error, "%s: cannot open: %s", path, strerror(errno));
    bool ok = read_stream(stream, path, (size_t)status.size, bytes, progress, error);
    (void)fclose(stream);
    return ok;
}

LoadedScene scene_load(const char *path, Warnings warnings, Error *error)
{
    return scene_load_with(path, (LoadOptions){0}, warnings, (Progress){0}, error);
}

LoadedScene scene_load_with(const char *path, LoadOptions options, Warnings warnings, Progress progress, Error *error)
{
    bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "<stdin>" : path;
    PathStatus source = piped ? (PathStatus){.kind = PATH_OTHER} : platform_status(path);
    ProgressStage reading = {progress, 0, 0.1}, parsing = {progress, 0.1, 1};
    Text bytes = {0};
    LoadedScene loaded = {0};
    if (piped ? read_stream(stdin, name, 0, &bytes, progress_of_stage(&reading), error)
              : read_file(path, source, &bytes, progress_of_stage(&reading), error))
        loaded = parse((Reader){.name = name,
                                .warnings = warnings,
                                .progress = progress_of_stage(&parsing),
                                .error = error,
                                .pair = options.pair,
                                .for_meshing = options.for_meshing},
                       bytes.bytes, bytes.size);
    loaded.source = source;
    if (source.kind == PATH_OTHER)
        loaded.source.size = bytes.size;
    text_release(&bytes);
    return loaded;
}

bool scene_check_output_name(const char *path, Error *error)
{
    return scene_format_of_path(path) != FORMAT_UNKNOWN ||
           error_set(error, "%s: the name must end in %s, to say which format", path,
                     file_types_phrase(scene_file_type).text);
}

static const SceneFormatInfo *info_of_path(const char *path)
{
    return scene_format_info(scene_format_of_path(path));
}

static bool check_writable(const Scene *scene, const char *name, Error *error)
{
    if (!scene_check_output_name(name, error))
        return false;
    return scene->node_count > 0 || info_of_path(name)->is_native ||
           error_set(error, "%s: only .seg can hold an empty scene", name);
}

static bool write_scene(Writer *writer, const Scene *scene, Error *error)
{
    SceneFormat format = scene_format_of_path(writer->name);
    SceneToWrite held;
    Error why;
    bool prepared = scene_to_write(scene, format, &held, &why);
    if (prepared)
        scene_format_info(format)->write(writer, held.scene);
    writer->lost |= held.lost;
    scene_destroy(held.copy);
    writer_flush(writer);
    return (prepared && !writer->failure) ||
           error_set(error, "%s: cannot write: %s", writer->name, prepared ? writer->failure : why.text);
}

static void warn_of_changes(const Writer *writer, const Scene *scene)
{
    if (scene_format_converts_unit(scene, info_of_path(writer->name)))
        warnings_add(writer->warnings, "%s: %s", writer->name,
                     scene_conversion_phrase(scene->settings.unit, UNIT_MILLIMETRE).text);
    if (writer->lost)
        warnings_add(writer->warnings, "%s: %s cannot hold %s; .seg keeps everything", writer->name,
                     info_of_path(writer->name)->type.title, format_losses_describe(writer->lost).text);
}

bool scene_serialize(const Scene *scene, const char *name, Text *bytes, Warnings warnings, Error *error)
{
    Writer writer = {.name = name, .buffer = bytes, .warnings = warnings, .line_start = bytes->size};
    if (!check_writable(scene, name, error) || !write_scene(&writer, scene, error))
        return false;
    warn_of_changes(&writer, scene);
    return true;
}

bool scene_save(const Scene *scene, const char *path, Warnings warnings, Error *error)
{
    return scene_save_with_progress(scene, path, warnings, (Progress){0}, error);
}

bool scene_save_with_progress(const Scene *scene, const char *path, Warnings warnings, Progress progress, Error *error)
{
    AtomicFile file;
    if (!check_writable(scene, path, error) || !atomic_file_open(&file, path, error))
        return false;
    Text buffer = {0};
    Writer writer = {
        .name = path, .stream = file.stream, .buffer = &buffer, .warnings = warnings, .progress = progress};
    writer.expected_lines = (size_t)scene->node_count +
                            (info_of_path(path)->has_segment_lines ? scene->segment_count : 0) +
                            (info_of_path(path)->is_native ? scene->face_count : 0);
    bool written = write_scene(&writer, scene, error) && progress_check(progress, 1, error);
    text_release(&buffer);
    if (!written)
        atomic_file_abandon(&file);
    if (!written || !atomic_file_commit(&file, error))
        return false;
    warn_of_changes(&writer, scene);
    return true;
}

static bool find_losses(SceneFormat format, const Scene *scene, FormatLosses *lost, Error *error)
{
    SceneToWrite held;
    bool ok = scene_to_write(scene, format, &held, error) &&
              (scene_format_info(format)->losses(held.scene, lost) || error_out_of_memory(error));
    if (ok)
        *lost |= held.lost;
    scene_destroy(held.copy);
    return ok;
}

bool scene_format_holds(const Scene *scene, SceneFormat format, Error *why)
{
    const SceneFormatInfo *info = scene_format_info(format);
    if (info->is_native)
        return true;
    if (format == FORMAT_UNKNOWN || scene->node_count == 0)
        return error_set(why, "%s cannot hold %s scene", info->type.title, scene->node_count ? "a" : "an empty");
    FormatLosses lost;
    if (!find_losses(format, scene, &lost, why))
        return false;
    lost &= ~(FormatLosses)(LOSS_CAMERA | LOSS_IDS);
    return !lost || error_set(why, "%s cannot hold %s", info->type.title, format_losses_describe(lost).text);
}

bool scene_format_renumbers(const Scene *scene, SceneFormat format)
{
    const SceneFormatInfo *info = scene_format_info(format);
    FormatLosses lost;
    return info->losses && find_losses(format, scene, &lost, NULL) && (lost & LOSS_IDS);
}
