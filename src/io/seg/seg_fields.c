#include "io/seg/seg_fields.h"

#include "io/text/keys.h"

// The eye may stand well back from a scene that reaches the limit.
#define CAMERA_MAX_VALUE 1e30
// The square of a normal's length must not underflow.
#define NORMAL_MIN_LENGTH 1e-100

bool seg_read_key(const Reader *reader, Span field, SegKey *key)
{
    key->field = key->value = field;
    key->name = span_take_until(&key->value, '=');
    return (key->name.size > 0 && key->name.size < field.size) ||
           reader_fail(reader, "expected key=value, got \"%.*s\"", SPAN_SHOWN(field));
}

void seg_keep_unknown_key(Reader *reader, SegKey key)
{
    text_append(&reader->scratch, reader->scratch.size ? " " : "");
    text_append_bytes(&reader->scratch, key.field.bytes, key.field.size);
}

bool seg_read_unknown_keys(Reader *reader, Span rest, uint32_t *keys)
{
    for (Span field = span_take_word(&rest); field.size > 0; field = span_take_word(&rest)) {
        SegKey key;
        if (!seg_read_key(reader, field, &key))
            return false;
        seg_keep_unknown_key(reader, key);
    }
    return reader_keep_scratch(reader, keys);
}

bool seg_expect_end(const Reader *reader, Span rest, const char *record)
{
    Span word = span_take_word(&rest);
    return word.size == 0 || reader_fail(reader, "unexpected \"%.*s\" at the end of the %s", SPAN_SHOWN(word), record);
}

bool seg_check_no_commas(const Reader *reader, Span rest)
{
    if (!span_has(rest, ','))
        return true;
    while (rest.size > 0) {
        Span word = span_take_word(&rest);
        if (span_has(word, ',') && !span_has(word, '='))
            return reader_fail(reader, "a number has no commas, only a decimal point; got \"%.*s\"", SPAN_SHOWN(word));
    }
    return true;
}

bool seg_read_either(const Reader *reader, SegKey key, const char *no, const char *yes, bool *value)
{
    *value = span_is(key.value, yes);
    return *value || span_is(key.value, no) ||
           reader_fail(reader, "%.*s must be %s or %s, got \"%.*s\"", SPAN_SHOWN(key.name), no, yes,
                       SPAN_SHOWN(key.value));
}

bool seg_read_color(const Reader *reader, Span value, uint32_t *color)
{
    unsigned long digits;
    if (value.size != 6 || !keys_parse_hex(value, &digits))
        return reader_fail(reader, "color must be six hexadecimal digits with no #, such as e07a5f, got \"%.*s\"",
                           SPAN_SHOWN(value));
    *color = (uint32_t)digits;
    return true;
}

void seg_write_color(Writer *writer, uint32_t color)
{
    char field[] = "=rrggbb";
    for (unsigned digit = 0; digit < 6; digit++)
        field[sizeof field - 2 - digit] = "0123456789abcdef"[color >> 4 * digit & 15];
    writer_text(writer, field);
}

void seg_write_rest(Writer *writer, const char *text)
{
    if (text[0]) {
        writer_text(writer, " ");
        writer_foreign_text(writer, text);
    }
}

const char *seg_camera_fault(const Viewpoint *view)
{
    if (!(vec3_length(view->eye) <= CAMERA_MAX_VALUE && vec3_length(view->target) <= CAMERA_MAX_VALUE))
        return "the camera is past the limit of 1e30";
    if (!(vec3_distance(view->eye, view->target) > 0))
        return "the camera's eye and target are the same point";
    if (!(view->fov_degrees > 0 && view->fov_degrees < 180))
        return "the camera's field of view must be between 0 and 180 degrees";
    return NULL;
}

const char *seg_plane_fault(const ScenePlane *plane)
{
    return vec3_length(plane->normal) >= NORMAL_MIN_LENGTH ? NULL : "a plane's normal cannot be zero";
}
