// Reads a table: CSV, TSV and their relatives. Tables of segments, one a row, are read here.
#include "io/csv/csv_format.h"

#include "base/allocate.h"
#include "io/build/endpoints.h"
#include "io/csv/csv_table.h"
#include "io/csv/csv_text.h"

// Rows wait in small batches, so that the look-ups of their endpoints do not each stall on memory.
enum { BATCH_SIZE = 16 };

typedef struct {
    LooseSegment segment;
    NodeData ends[2]; // their types, and their ids if the table has any
    size_t line;
    bool lacks_id;
} SegmentRow;

typedef struct {
    CsvTable *table;
    Endpoints endpoints;
    MemberGroups groups;
    SegmentRow batch[BATCH_SIZE];
    size_t count;
    Tally repeats, bad_types;
    size_t misfit_line; // where the ids turned out not to be those of nodes
} SegmentReader;

static Span cell_of(const CsvTable *table, int end, CsvValue which)
{
    return csv_cell(table->row, table->layout.columns.of[end][which]);
}

static bool add_by_position(SegmentReader *segments, const SegmentRow *row)
{
    Scene *scene = segments->table->reader->scene;
    uint32_t first_new = scene->node_slots;
    if (!endpoints_add(&segments->endpoints, &row->segment))
        return false;
    for (int end = 0; end < 2 && (row->segment.group || row->ends[0].style.has_type || row->ends[1].style.has_type);
         end++) {
        uint32_t node = scene->segments[scene->segment_slots - 1].nodes[end];
        NodeData data = scene->nodes[node].data;
        data.style = node >= first_new ? row->ends[end].style : data.style;
        scene_set_node(scene, node, data);
    }
    return true;
}

// A row with one id twice is a lone node.
static bool add_by_ids(SegmentReader *segments, const SegmentRow *row)
{
    Reader *reader = segments->table->reader;
    Member member = {.radii = {row->segment.radii[0], row->segment.radii[1]}, .group = row->segment.group};
    for (int end = 0; end < 2; end++) {
        uint32_t node = reader_find_node(reader, row->ends[end].id);
        member.nodes[end] = node != NO_INDEX ? node : reader->scene->node_slots;
        if (row->lacks_id ||
            (node != NO_INDEX && !vec3_equal(reader->scene->nodes[node].data.position, row->ends[end].position))) {
            segments->misfit_line = row->line;
            return false;
        }
        if (node == NO_INDEX && !reader_add_node(reader, row->ends[end]))
            return false;
    }
    if (member.nodes[0] != member.nodes[1] && !reader_are_joined(reader, member.nodes[0], member.nodes[1]))
        return members_add(reader, member);
    if (member.nodes[0] != member.nodes[1])
        reader_count(reader, &segments->repeats);
    return true;
}

static bool add_batch(SegmentReader *segments)
{
    Reader *reader = segments->table->reader;
    bool has_ids = segments->table->layout.columns.of[0][VALUE_ID] != NO_COLUMN;
    size_t line = reader->line;
    for (size_t i = 0; i < segments->count; i++) {
        reader->line = segments->batch[i].line;
        if (!(has_ids ? add_by_ids : add_by_position)(segments, &segments->batch[i]))
            return false;
    }
    reader->line = line;
    segments->count = 0;
    return true;
}

static bool read_group(SegmentReader *segments, uint16_t *slot)
{
    const CsvTable *table = segments->table;
    Text *name = &table->reader->scratch;
    name->size = 0;
    csv_append_cell(name, cell_of(table, 0, VALUE_GROUP), table->row->text);
    text_append(name, name->size == 0 ? "main" : "");
    if (name->failed)
        return reader_out_of_memory(table->reader);
    text_make_printable(name->bytes);
    return members_find_group(table->reader, &segments->groups, span_of(name->bytes), (SceneGroup){0}, slot);
}

static bool read_end(SegmentReader *segments, int end, SegmentRow *row)
{
    NodeData *node = &row->ends[end];
    CsvTable *table = segments->table;
    Span id = cell_of(table, end, VALUE_ID), type = cell_of(table, end, VALUE_TYPE);
    row->lacks_id |= id.size == 0 || !csv_parse_whole(id, &node->id);
    int64_t whole = 0;
    node->style.has_type = type.size > 0 && csv_parse_whole(type, &whole) && whole >= INT32_MIN && whole <= INT32_MAX;
    node->style.type = node->style.has_type ? (int32_t)whole : 0;
    if (!node->style.has_type && type.size > 0 && !cell_is_absent(type))
        reader_count(table->reader, &segments->bad_types);
    return csv_read_value(table, end, VALUE_X, &node->position.x) &&
           csv_read_value(table, end, VALUE_Y, &node->position.y) &&
           csv_read_value(table, end, VALUE_Z, &node->position.z) &&
           csv_read_value(table, end, VALUE_RADIUS, &node->style.radius);
}

static bool read_segment(void *context)
{
    SegmentReader *segments = context;
    SegmentRow *row = &segments->batch[segments->count++];
    *row = (SegmentRow){.line = segments->table->reader->line};
    if (segments->table->layout.columns.of[0][VALUE_GROUP] != NO_COLUMN && !read_group(segments, &row->segment.group))
        return false;
    for (int end = 0; end < 2; end++) {
        if (!read_end(segments, end, row))
            return false;
        row->ends[end].style.group = row->segment.group;
        row->segment.ends[end] = row->ends[end].position;
        row->segment.radii[end] = row->ends[end].style.radius;
    }
    endpoints_expect(&segments->endpoints, &row->segment);
    return segments->count < BATCH_SIZE || add_batch(segments);
}

static bool try_segments(CsvTable table, size_t *misfit_line)
{
    Reader *reader = table.reader;
    SegmentReader segments = {.table = &table, .endpoints.reader = reader};
    bool ok = csv_for_each_row(&table, read_segment, &segments) && add_batch(&segments);
    endpoints_release(&segments.endpoints);
    name_table_release(&segments.groups.names);
    *misfit_line = segments.misfit_line;
    if (!ok)
        return false;
    members_finish_radii(reader->scene);
    reader_warn(reader, segments.bad_types, "a type that is no whole number is left out");
    reader_warn(reader, segments.repeats, "a segment that joins the same two ids again is taken once");
    if (segments.bad_types.count + segments.repeats.count > 0)
        reader_leave_behind(reader, segments.repeats.count > 0 ? "repeated rows" : "types");
    return true;
}

// Columns id1 and id2 may number something other than nodes. The rows are then read again, without them.
static bool read_segments(CsvTable *table)
{
    Reader *reader = table->reader, start = *reader;
    Scene *empty = scene_copy(reader->scene);
    size_t misfit_line = 0;
    bool ok = empty ? try_segments(*table, &misfit_line) : reader_out_of_memory(reader);
    if (misfit_line == 0) {
        scene_destroy(empty);
        return ok;
    }
    warnings_add(reader->warnings, "%s:%zu: ignoring the ids, which do not each name one point", reader->name,
                 misfit_line);
    scene_destroy(reader->scene);
    reader->scene = empty;
    reader->rest = start.rest;
    reader->line = start.line;
    index_table_release(&reader->hub_segments);
    table->layout.columns.of[0][VALUE_ID] = table->layout.columns.of[1][VALUE_ID] = NO_COLUMN;
    return try_segments(*table, &misfit_line);
}

bool csv_read(Reader *reader)
{
    CsvTable table = {.reader = reader, .row = allocate_resized(NULL, 1, sizeof(CsvRow))};
    bool ok = table.row ? csv_find_layout(reader, table.row, &table.layout) : reader_out_of_memory(reader);
    TableKind kind = table.layout.columns.kind;
    ok = ok && (kind == TABLE_SEGMENTS ? read_segments : kind == TABLE_EDGES ? csv_read_edges : csv_read_nodes)(&table);
    if (ok && reader->scene->note_count > 0) // A written table starts with its header, as other programs expect.
        reader_leave_behind(reader, "titles and comments");
    free(table.row);
    return ok;
}
