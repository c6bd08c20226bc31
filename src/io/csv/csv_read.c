// Reads a table: CSV, TSV and their relatives. Tables of segments, one a row, are read here.
#include "io/csv/csv_format.h"

#include "base/allocate.h"
#include "io/build/endpoints.h"
#include "io/csv/csv_table.h"

// Rows wait in small batches, so that the look-ups of their endpoints do not each stall on memory.
enum { BATCH_SIZE = 16 };

typedef struct {
    CsvTable *table;
    Endpoints endpoints;
    LooseSegment batch[BATCH_SIZE];
    size_t lines[BATCH_SIZE], count;
} SegmentReader;

static bool add_batch(SegmentReader *segments)
{
    Reader *reader = segments->table->reader;
    size_t line = reader->line;
    for (size_t i = 0; i < segments->count; i++) {
        reader->line = segments->lines[i];
        if (!endpoints_add(&segments->endpoints, &segments->batch[i]))
            return false;
    }
    reader->line = line;
    segments->count = 0;
    return true;
}

static bool read_segment(void *context)
{
    SegmentReader *segments = context;
    CsvTable *table = segments->table;
    LooseSegment *segment = &segments->batch[segments->count];
    segments->lines[segments->count++] = table->reader->line;
    for (int end = 0; end < 2; end++) {
        Vec3 *position = &segment->ends[end];
        if (!csv_read_value(table, end, VALUE_X, &position->x) || !csv_read_value(table, end, VALUE_Y, &position->y) ||
            !csv_read_value(table, end, VALUE_Z, &position->z) ||
            !csv_read_value(table, end, VALUE_RADIUS, &segment->radii[end]))
            return false;
    }
    endpoints_expect(&segments->endpoints, segment);
    return segments->count < BATCH_SIZE || add_batch(segments);
}

static bool read_segments(CsvTable *table)
{
    SegmentReader segments = {.table = table, .endpoints.reader = table->reader};
    bool ok = csv_for_each_row(table, read_segment, &segments) && add_batch(&segments);
    endpoints_release(&segments.endpoints);
    if (ok)
        members_finish_radii(table->reader->scene);
    return ok;
}

bool csv_read(Reader *reader)
{
    CsvTable table = {.reader = reader, .row = allocate_resized(NULL, 1, sizeof(CsvRow))};
    bool ok = table.row ? csv_find_layout(reader, table.row, &table.layout) : reader_out_of_memory(reader);
    TableKind kind = table.layout.columns.kind;
    ok = ok && (kind == TABLE_SEGMENTS ? read_segments : kind == TABLE_EDGES ? csv_read_edges : csv_read_nodes)(&table);
    free(table.row);
    return ok;
}
