// Reads the model space of an ASCII DXF drawing. Each layer is a group, and equal ends are joined.
#include "io/dxf/dxf_format.h"

#include "base/allocate.h"
#include "io/build/endpoints.h"
#include "io/dxf/dxf_entities.h"
#include "io/dxf/dxf_layers.h"

#define MODEL_SPACE UINT64_C(0) // names the assembly's definition that holds the ENTITIES section

enum { MAX_LAYERS = 100000, LOOK_AHEAD = 16 };

typedef struct {
    Span name;
    SceneGroup settings;
    bool used;
    uint16_t group;
} Layer;

// The entities of one block, or of the model space, that are not read. They matter only if it is placed.
typedef struct {
    Tally on_paper, skipped;
    Span types[4]; // the first few types that were skipped
} LeftOut;

typedef struct {
    Reader *reader;
    DxfRecord record;
    Assembly assembly;
    Definition *definition; // the block or the section that entities now go into, or NULL
    NameTable layer_names;
    Layer *layers;
    size_t layer_capacity;
    DxfSegments defined, placed;
    LeftOut *left_out; // by definition
    size_t left_out_capacity;
} DxfReader;

static bool find_layer(DxfReader *dxf, Span name, uint32_t *layer)
{
    uint64_t hash = name_hash_in_any_case(name);
    *layer = name_table_find(&dxf->layer_names, hash);
    if (*layer != NO_INDEX)
        return true;
    *layer = (uint32_t)dxf->layer_names.count;
    if (*layer == MAX_LAYERS)
        return reader_fail(dxf->reader, "more than the limit of 100,000 layers");
    if (!ARRAY_RESERVE(dxf->layers, dxf->layer_capacity, *layer + 1) || !name_table_add(&dxf->layer_names, hash))
        return reader_out_of_memory(dxf->reader);
    dxf->layers[*layer] = (Layer){.name = name};
    return true;
}

static bool read_layer(DxfReader *dxf)
{
    enum { FROZEN = 1 };
    DxfRecord *record = &dxf->record;
    uint32_t layer;
    if (!find_layer(dxf, dxf_text(record, 2, "0"), &layer))
        return false;
    int index = dxf_integer(record, 62, DXF_PLAIN_COLOR), true_color = dxf_integer(record, 420, -1);
    int flags = dxf_integer(record, 70, 0);
    SceneGroup *settings = &dxf->layers[layer].settings;
    settings->hidden = index < 0 || (flags & FROZEN); // A negative colour turns a layer off.
    index = abs(index);
    settings->has_color = true_color >= 0 || (index >= 1 && index <= 255 && index != DXF_PLAIN_COLOR);
    settings->color = true_color >= 0       ? (uint32_t)true_color & 0xffffff
                      : settings->has_color ? dxf_color_of_index(index)
                                            : 0;
    if (flags != 0 || !span_is(dxf_text(record, 6, "CONTINUOUS"), "CONTINUOUS"))
        reader_leave_behind(dxf->reader, "the settings of layers");
    return true;
}

// Whether saving the scene would write all of this record back.
static bool is_written_back(const DxfRecord *record)
{
    static const struct {
        const char *type;
        int codes[8];
    } kinds[] = {{"LINE", {8, 10, 20, 30, 11, 21, 31}},
                 {"POINT", {8, 10, 20, 30}},
                 {"LAYER", {2, 70, 62, 6}},
                 {"LTYPE", {2, 70, 3, 72, 73, 40}},
                 {"TABLE", {2, 70}},
                 {"ENDTAB", {0}},
                 {"SECTION", {2, 9, 1}},
                 {"ENDSEC", {0}},
                 {"EOF", {0}}};
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !span_is(record->type, kinds[kind].type))
        kind++;
    for (size_t i = 0; kind < COUNT_OF(kinds) && i < record->count; i++) {
        const int *code = kinds[kind].codes;
        while (*code && *code != record->tags[i].code)
            code++;
        if (!*code || (*code == 9 && !span_is(record->tags[i].value, "$ACADVER")))
            return false;
    }
    return kind < COUNT_OF(kinds);
}

static bool define(DxfReader *dxf, uint64_t name)
{
    size_t index = dxf->assembly.names.count;
    if (!ARRAY_RESERVE(dxf->left_out, dxf->left_out_capacity, index + 1))
        return reader_out_of_memory(dxf->reader);
    dxf->left_out[index] = (LeftOut){0};
    dxf->definition = assembly_define(&dxf->assembly, name);
    if (dxf->definition)
        dxf->definition->first = dxf->defined.count;
    return dxf->definition != NULL;
}

static void note_type(LeftOut *left_out, Span type)
{
    Span *place = left_out->types, *end = place + COUNT_OF(left_out->types);
    while (place < end && place->size > 0 && !span_equal(*place, type))
        place++;
    if (place < end)
        *place = type;
}

static void add_tally(Tally *sum, Tally more)
{
    *sum = (Tally){sum->count > 0 ? sum->first_line : more.first_line, sum->count + more.count};
}

static void warn_of_left_out(const DxfReader *dxf)
{
    LeftOut all = {0};
    for (size_t i = 0; i < dxf->assembly.names.count; i++) {
        if (!dxf->assembly.definitions[i].placed)
            continue;
        add_tally(&all.skipped, dxf->left_out[i].skipped);
        add_tally(&all.on_paper, dxf->left_out[i].on_paper);
        for (size_t type = 0; type < COUNT_OF(all.types); type++)
            note_type(&all, dxf->left_out[i].types[type].size > 0 ? dxf->left_out[i].types[type] : span_of(""));
    }
    Message types = {""};
    for (size_t i = 0; i < COUNT_OF(all.types) && all.types[i].size > 0; i++)
        types = message_format("%s%s%.*s", types.text, i > 0 ? ", " : "", SPAN_SHOWN(all.types[i]));
    reader_warn(dxf->reader, all.skipped, message_format("entities such as %s are left out", types.text).text);
    reader_warn(dxf->reader, all.on_paper, "what is invisible or in paper space is left out");
}

static bool read_entity(DxfReader *dxf)
{
    DxfRecord *record = &dxf->record;
    bool is_insert = span_is(record->type, "INSERT");
    LeftOut *left_out = &dxf->left_out[dxf->assembly.names.count - 1];
    if (span_is(record->type, "SEQEND") || span_is(record->type, "VERTEX") || span_is(record->type, "VIEWPORT"))
        return true;
    if (!is_insert && !dxf_is_drawn(record->type)) {
        reader_count(dxf->reader, &left_out->skipped);
        note_type(left_out, record->type);
        return true;
    }
    if (dxf_integer(record, 67, 0) != 0 || dxf_integer(record, 60, 0) != 0) {
        reader_count(dxf->reader, &left_out->on_paper);
        return true;
    }
    uint32_t layer;
    if (!find_layer(dxf, dxf_text(record, 8, "0"), &layer))
        return false;
    bool ok = is_insert ? assembly_add_instance(&dxf->assembly, dxf_instance(record, layer))
                        : dxf_add_entity(record, layer, &dxf->defined);
    dxf->definition->count = dxf->defined.count - dxf->definition->first;
    return ok;
}

static bool read_record(DxfReader *dxf, bool *in_section)
{
    DxfRecord *record = &dxf->record;
    if (!dxf->reader->left_behind && !is_written_back(record))
        reader_leave_behind(dxf->reader, "curves, blocks or other parts of the drawing");
    if (span_is(record->type, "SECTION") || span_is(record->type, "ENDSEC") || span_is(record->type, "ENDBLK")) {
        *in_section = !span_is(record->type, "ENDSEC");
        dxf->definition = NULL;
        return !span_is(record->type, "SECTION") || !span_is(dxf_text(record, 2, ""), "ENTITIES") ||
               define(dxf, MODEL_SPACE);
    }
    if (!*in_section)
        return reader_fail(dxf->reader, "expected a SECTION, got \"%.*s\"", SPAN_SHOWN(record->type));
    if (span_is(record->type, "BLOCK")) {
        // Some programs give every layout's block the same name. None of those is ever inserted.
        uint64_t name = name_hash_in_any_case(dxf_text(record, 2, "?"));
        bool repeated =
            span_starts_with(dxf_text(record, 2, ""), "*") && name_table_find(&dxf->assembly.names, name) != NO_INDEX;
        if (!define(dxf, repeated ? index_hash(name, record->line) : name))
            return false;
        dxf->definition->base = dxf_point(record, 10, (Vec3){0, 0, 0});
        return true;
    }
    if (dxf->definition)
        return read_entity(dxf);
    return !span_is(record->type, "LAYER") || read_layer(dxf);
}

static bool read_records(DxfReader *dxf)
{
    Reader *reader = dxf->reader;
    DxfRecord *record = &dxf->record;
    bool in_section = false;
    for (size_t count = 0; dxf_next_record(record); count++) {
        if (record->type.size == 0)
            return !in_section || reader_fail(reader, "the file is cut off: its last section does not end");
        if (span_is(record->type, "EOF"))
            return true;
        if (!read_record(dxf, &in_section) || record->broken)
            return false;
        if (count % 4096 == 0 &&
            !progress_check(reader->progress, 1 - (double)reader->rest.size / (double)reader->text_size, reader->error))
            return false;
    }
    return false;
}

static bool place_block(void *context, uint32_t index, const Affine *transform, uint32_t layer)
{
    DxfReader *dxf = context;
    const Definition *block = &dxf->assembly.definitions[index];
    for (size_t i = 0; i < block->count; i++) {
        DxfSegment segment = dxf->defined.items[block->first + i];
        for (int end = 0; end < 2; end++)
            segment.ends[end] = affine_point(transform, segment.ends[end]);
        segment.layer = segment.layer ? segment.layer : layer; // Within a block, layer 0 means the INSERT's layer.
        dxf->layers[segment.layer].used = true;
        if (!dxf_add_segment(dxf->reader, &dxf->placed, segment))
            return false;
    }
    return true;
}

static bool add_groups(DxfReader *dxf)
{
    Reader *reader = dxf->reader;
    MemberGroups groups = {0};
    bool ok = true;
    for (Layer *layer = dxf->layers; ok && layer < dxf->layers + dxf->layer_names.count; layer++) {
        if (!layer->used && layer > dxf->layers)
            reader_leave_behind(reader, "empty layers");
        if (!layer->used)
            continue;
        if (span_is(layer->name, "main"))
            reader_leave_behind(reader, "the layer \"main\", which is taken for layer 0");
        Text *name = &reader->scratch;
        name->size = 0;
        dxf_append_group_name(name, layer->name);
        ok = name->failed
                 ? reader_out_of_memory(reader)
                 : members_find_group(reader, &groups, (Span){name->bytes, name->size}, layer->settings, &layer->group);
    }
    name_table_release(&groups.names);
    return ok;
}

static LooseSegment loose_segment_of(const DxfReader *dxf, const DxfSegment *segment)
{
    return (LooseSegment){.ends = {segment->ends[0], segment->ends[1]},
                          .group = dxf->layers[segment->layer].group,
                          .is_face_edge = segment->is_face_edge};
}

static bool add_to_scene(DxfReader *dxf)
{
    Endpoints endpoints = {.reader = dxf->reader};
    bool ok = true;
    for (size_t i = 0; ok && i < dxf->placed.count; i++) {
        const DxfSegment *segment = &dxf->placed.items[i];
        LooseSegment loose = loose_segment_of(dxf, segment),
                     later = loose_segment_of(dxf, i + LOOK_AHEAD < dxf->placed.count ? segment + LOOK_AHEAD : segment);
        endpoints_expect(&endpoints, &later);
        ok = segment->is_point
                 ? members_add_node(dxf->reader, (NodeData){.position = segment->ends[0], .style.group = loose.group})
                 : endpoints_add(&endpoints, &loose);
    }
    endpoints_release(&endpoints);
    return ok;
}

static bool read_drawing(DxfReader *dxf)
{
    Reader *reader = dxf->reader;
    uint32_t first_layer;
    if (!find_layer(dxf, span_of("0"), &first_layer) || !read_records(dxf) ||
        !assembly_place(&dxf->assembly, MODEL_SPACE, place_block, dxf))
        return false;
    if (!dxf_snap_arc_ends(&dxf->placed))
        return reader_out_of_memory(reader);
    if (dxf->placed.count > 0 && (!add_groups(dxf) || !add_to_scene(dxf)))
        return false;
    warn_of_left_out(dxf);
    reader->scene->settings.z_up = true;
    return reader->scene->node_count > 0 ||
           reader_fail(reader, "the drawing has no lines, polylines, arcs or points in its model space");
}

bool dxf_read(Reader *reader)
{
    DxfReader dxf = {.reader = reader, .record.reader = reader, .assembly.reader = reader};
    bool ok = read_drawing(&dxf);
    free(dxf.record.tags);
    assembly_release(&dxf.assembly);
    name_table_release(&dxf.layer_names);
    free(dxf.layers);
    free(dxf.left_out);
    free(dxf.defined.items);
    free(dxf.placed.items);
    return ok;
}
