#include "io/text/reader.h"

#include "base/allocate.h"
#include "io/text/one_line.h"
#include "io/text/settings_comment.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

enum { HUB_DEGREE = 16 };

bool reader_start(Reader *reader)
{
    reader->text_size = reader->rest.size;
    // Room for about as many ids as the text could have rows. Only the pages that are used take memory.
    size_t most_rows = reader->rest.size / 8;
    reader->small_id_count = most_rows < 2 * (size_t)SCENE_MAX_COUNT ? most_rows : 2 * (size_t)SCENE_MAX_COUNT;
    reader->nodes_by_small_id = allocate_zeroed(reader->small_id_count, sizeof(uint32_t));
    reader->scene = scene_create();
    return (reader->scene && reader->nodes_by_small_id) || reader_out_of_memory(reader);
}

void reader_release(Reader *reader)
{
    free(reader->nodes_by_small_id);
    index_table_release(&reader->nodes_by_id);
    index_table_release(&reader->hub_segments);
    text_release(&reader->scratch);
}

bool reader_next_line(Reader *reader, Span *line)
{
    if (reader->rest.size == 0)
        return false;
    *line = span_take_until(&reader->rest, '\n');
    reader->line++;
    return true;
}

void reader_write_error(const Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Message message = message_format_list(format, arguments);
    va_end(arguments);
    error_write(reader->error, "%s:%zu: %s", reader->name, reader->line ? reader->line : 1, message.text);
}

void reader_count(const Reader *reader, Tally *tally)
{
    if (tally->count++ == 0)
        tally->first_line = reader->line;
}

void reader_warn(const Reader *reader, Tally tally, const char *message)
{
    if (tally.count > 0)
        warnings_add(reader->warnings, "%s:%zu: %s (%zu %s)", reader->name, tally.first_line, message, tally.count,
                     tally.count == 1 ? "line" : "lines, of which this is the first");
}

void reader_leave_behind(Reader *reader, const char *what)
{
    if (!reader->left_behind)
        reader->left_behind = what;
}

static bool refuse_field(const Reader *reader, Span field, const char *what, const char *expected)
{
    if (field.size == 0)
        return reader_fail(reader, "%s is missing", what);
    return reader_fail(reader, "%s must be %s, got \"%.*s\"", what, expected, SPAN_SHOWN(field));
}

bool reader_number(const Reader *reader, Span field, const char *what, double *value)
{
    if (!number_parse(field, value))
        return refuse_field(reader, field, what, "a finite number");
    return fabs(*value) <= SCENE_MAX_VALUE || refuse_field(reader, field, what, "within the limit of 1e15");
}

bool reader_length(const Reader *reader, Span field, const char *what, double *value)
{
    if (!reader_number(reader, field, what, value))
        return false;
    if (*value < 0)
        return refuse_field(reader, field, what, "0 or more");
    *value = fabs(*value); // not -0
    return true;
}

bool reader_integer(const Reader *reader, Span field, const char *what, int64_t *value)
{
    return number_parse_integer(field, value) ||
           refuse_field(reader, field, what, "a whole number that fits in 64 bits with a sign");
}

bool reader_type(const Reader *reader, Span field, NodeData *node)
{
    int64_t type;
    if (!number_parse_integer(field, &type) || type < INT32_MIN || type > INT32_MAX)
        return refuse_field(reader, field, "type", "a whole number that fits in 32 bits with a sign");
    node->style.type = (int32_t)type;
    node->style.has_type = true;
    return true;
}

bool reader_position(const Reader *reader, const Span fields[3], Vec3 *position)
{
    return reader_number(reader, fields[0], "x", &position->x) && reader_number(reader, fields[1], "y", &position->y) &&
           reader_number(reader, fields[2], "z", &position->z);
}

bool reader_keep_note(Reader *reader, Span note)
{
    // XML and DXF's escapes can spell what no line of another format could hold.
    Text line = {0};
    text_append_as_line(&line, note);
    bool ok = !line.failed && scene_add_note(reader->scene, line.size ? line.bytes : "", line.size);
    text_release(&line);
    return ok || reader_out_of_memory(reader);
}

bool reader_keep_comment(Reader *reader, Span comment)
{
    bool is_first = !reader->has_comment;
    reader->has_comment = true;
    if (is_first && settings_comment_read(reader->scene, span_from(comment, 1)))
        return true;
    // Only the usual "# " is dropped. Some programs know `#name` and `# name` apart.
    if (comment.size == 1 || (comment.size > 2 && comment.bytes[1] == ' ' && comment.bytes[2] != '#'))
        comment = span_from(comment, comment.size == 1 ? 1 : 2);
    return reader_keep_note(reader, comment);
}

bool reader_keep_scratch(Reader *reader, uint32_t *handle)
{
    Text *scratch = &reader->scratch;
    *handle = 0;
    bool ok =
        !scratch->failed && (!scratch->size || scene_store_text(reader->scene, scratch->bytes, scratch->size, handle));
    scratch->size = 0;
    return ok || reader_out_of_memory(reader);
}

typedef struct {
    const Scene *scene;
    uint64_t value;
} Key;

static bool node_matches(const void *key, uint32_t node)
{
    const Key *id = key;
    return (uint64_t)id->scene->nodes[node].data.id == id->value;
}

static bool is_small(const Reader *reader, int64_t id)
{
    return id >= 0 && (uint64_t)id < reader->small_id_count;
}

uint32_t reader_find_node(const Reader *reader, int64_t id)
{
    if (is_small(reader, id))
        return reader->nodes_by_small_id[id] - 1; // 0 wraps round to NO_INDEX.
    Key key = {reader->scene, (uint64_t)id};
    return index_table_find(&reader->nodes_by_id, index_hash(0, key.value), node_matches, &key);
}

void reader_expect_id(const Reader *reader, int64_t id)
{
    if (is_small(reader, id))
        __builtin_prefetch(&reader->nodes_by_small_id[id]);
    else
        index_table_prefetch(&reader->nodes_by_id, index_hash(0, (uint64_t)id));
}

static bool add_line_to_error(const Reader *reader)
{
    return reader_fail(reader, "%s", reader->error ? reader->error->text : "");
}

// Reports now and then, as the scene grows. False when cancelled.
static bool report_progress(const Reader *reader)
{
    return (reader->scene->node_count + reader->scene->segment_count) % 4096 != 0 ||
           progress_check(reader->progress, 1 - (double)reader->rest.size / (double)reader->text_size, reader->error);
}

bool reader_add_node(Reader *reader, NodeData node)
{
    if (!report_progress(reader))
        return false;
    if (reader_find_node(reader, node.id) != NO_INDEX)
        return reader_fail(reader, "id %" PRId64 " is repeated", node.id);
    uint32_t index = scene_add_node(reader->scene, node, reader->error);
    if (index == NO_INDEX)
        return add_line_to_error(reader);
    if (is_small(reader, node.id)) {
        reader->nodes_by_small_id[node.id] = index + 1;
        return true;
    }
    return index_table_add(&reader->nodes_by_id, index_hash(0, (uint64_t)node.id), index) ||
           reader_out_of_memory(reader);
}

static uint64_t pair_of(uint32_t a, uint32_t b)
{
    return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

static uint64_t pair_of_segment(const Scene *scene, uint32_t segment)
{
    return pair_of(scene->segments[segment].nodes[0], scene->segments[segment].nodes[1]);
}

static bool segment_matches(const void *key, uint32_t segment)
{
    const Key *pair = key;
    return pair_of_segment(pair->scene, segment) == pair->value;
}

static bool is_hub(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].degree >= HUB_DEGREE;
}

bool reader_are_joined(const Reader *reader, uint32_t a, uint32_t b)
{
    if (!is_hub(reader->scene, a) || !is_hub(reader->scene, b))
        return scene_find_segment(reader->scene, a, b) != NO_INDEX;
    Key key = {reader->scene, pair_of(a, b)};
    return index_table_find(&reader->hub_segments, index_hash(0, key.value), segment_matches, &key) != NO_INDEX;
}

static bool index_if_between_hubs(Reader *reader, uint32_t segment)
{
    const Scene *scene = reader->scene;
    const uint32_t *ends = scene->segments[segment].nodes;
    return !is_hub(scene, ends[0]) || !is_hub(scene, ends[1]) ||
           index_table_add(&reader->hub_segments, index_hash(0, pair_of_segment(scene, segment)), segment);
}

bool reader_add_segment(Reader *reader, uint32_t parent, uint32_t child, uint32_t keys)
{
    if (!report_progress(reader))
        return false;
    Scene *scene = reader->scene;
    uint32_t segment = scene_add_segment(scene, parent, child, keys, reader->error);
    if (segment == NO_INDEX)
        return add_line_to_error(reader);
    bool ok = index_if_between_hubs(reader, segment);
    for (int end = 0; end < 2; end++) {
        uint32_t node = scene->segments[segment].nodes[end];
        if (scene->nodes[node].degree != HUB_DEGREE)
            continue;
        for (uint32_t s = scene->nodes[node].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, node))
            ok = ok && (s == segment || index_if_between_hubs(reader, s));
    }
    return ok || reader_out_of_memory(reader);
}
