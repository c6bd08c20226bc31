#include "io/seg/seg_references.h"

#include "io/relative_path.h"
#include "io/seg/seg_fields.h"
#include "io/text/keys.h"
#include "scene/references.h"

#include <stdlib.h>

enum { PATH_MAX_BYTES = 4096 };

static bool read_path(Reader *reader, Span word, uint32_t *handle)
{
    Text *written = &reader->scratch;
    if (word.size == 0)
        return reader_fail(reader, "the picture's path is missing");
    if (word.bytes[0] == '"')
        return reader_fail(reader, "the picture's path has no quotes; a blank in it is written %%20");
    keys_append_decoded(written, word);
    if (written->failed)
        return reader_out_of_memory(reader);
    if (written->size > PATH_MAX_BYTES)
        return reader_fail(reader, "the picture's path is longer than the limit of 4,096 bytes");
    char *path = relative_path_resolve(reader->name, written->bytes);
    written->size = 0;
    if (path && !path[0]) // It names the root folder.
        text_append(written, "/");
    else if (path)
        text_append(written, path);
    bool ok = path ? reader_keep_scratch(reader, handle) : reader_fail(reader, "out of memory, or the folder is gone");
    free(path);
    return ok;
}

static bool read_keys(Reader *reader, Span rest, ReferencePicture *picture)
{
    bool has_opacity = false, has_flip = false;
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest)) {
        SegKey key;
        if (!seg_read_key(reader, field, &key))
            return false;
        bool *seen = span_is(key.name, "opacity") ? &has_opacity : span_is(key.name, "flip") ? &has_flip : NULL;
        if (!seen) {
            seg_keep_unknown_key(reader, key);
            continue;
        }
        if (*seen)
            return reader_fail(reader, "%.*s is given twice", SPAN_SHOWN(key.name));
        *seen = true;
        if (seen == &has_flip && !seg_read_either(reader, key, "0", "1", &picture->flipped))
            return false;
        if (seen == &has_opacity && (span_has(key.value, ',') || !number_parse(key.value, &picture->opacity) ||
                                     picture->opacity < 0 || picture->opacity > 1))
            return reader_fail(reader, "opacity must be from 0 to 1, got \"%.*s\"", SPAN_SHOWN(key.value));
    }
    return reader_keep_scratch(reader, &picture->keys);
}

bool seg_reference_read(Reader *reader, Span rest)
{
    Span name = span_take_word(&rest), path = span_take_word(&rest), fields[4];
    ReferenceView view = 0;
    while (view < REFERENCE_VIEW_COUNT && !span_is(name, reference_view_name(view)))
        view++;
    if (view == REFERENCE_VIEW_COUNT)
        return reader_fail(reader, "a reference picture's view must be front, side or top, got \"%.*s\"",
                           SPAN_SHOWN(name));
    ReferencePicture *picture = &reader->scene->settings.references[view];
    if (picture->path)
        return reader_fail(reader, "the %s reference picture is given twice", reference_view_name(view));
    if (!read_path(reader, path, &picture->path) || !seg_check_no_commas(reader, rest))
        return false;
    for (int i = 0; i < 4; i++)
        fields[i] = span_take_word(&rest);
    if (fields[0].size > 0 && !number_parse(fields[0], &picture->center.x))
        return reader_fail(reader, "a blank in the picture's path is written %%20; expected x, got \"%.*s\"",
                           SPAN_SHOWN(fields[0]));
    picture->opacity = 1;
    return reader_position(reader, fields, &picture->center) &&
           reader_length(reader, fields[3], "the picture's height", &picture->height) &&
           read_keys(reader, rest, picture);
}

// A file's name need not be UTF-8, as the .seg file must be.
static void write_path(Writer *writer, const char *path)
{
    for (size_t size; *path; path += size ? size : 1) {
        bool is_control = (unsigned char)path[0] == 0xc2 && (unsigned char)path[1] < 0xa0;
        size = is_control || path[0] == '"' ? 0 : text_utf8_length(path);
        if (size == 0)
            text_printf(writer->buffer, "%%%02X", (unsigned char)*path);
        else
            keys_append_encoded(writer->buffer, (Span){path, size});
    }
}

static void write_reference(Writer *writer, const Scene *scene, ReferenceView view)
{
    const ReferencePicture *picture = &scene->settings.references[view];
    char *path = relative_path_make(writer->name, scene_text(scene, picture->path));
    if (!path || strlen(path) > PATH_MAX_BYTES)
        writer_fail(writer, path ? "a picture's path is longer than the limit of 4,096 bytes" : "out of memory");
    text_printf(writer->buffer, "reference %s ", reference_view_name(view));
    write_path(writer, path ? path : "");
    free(path);
    for (int axis = 0; axis < 3; axis++)
        writer_number(writer, ' ', vec3_component(picture->center, axis));
    writer_number(writer, ' ', picture->height);
    if (picture->opacity != 1) {
        writer_text(writer, " opacity");
        writer_number(writer, '=', picture->opacity);
    }
    writer_text(writer, picture->flipped ? " flip=1" : "");
    seg_write_rest(writer, scene_text(scene, picture->keys));
    writer_end_line(writer);
}

void seg_references_write(Writer *writer, const Scene *scene)
{
    for (ReferenceView view = 0; view < REFERENCE_VIEW_COUNT; view++)
        if (scene->settings.references[view].path)
            write_reference(writer, scene, view);
}
