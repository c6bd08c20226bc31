// Reads the model space of a DXF drawing. Each layer is a group, and equal ends are joined.
#include "io/dxf/dxf_format.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "io/build/endpoints.h"
#include "io/dxf/dxf_binary.h"
#include "io/dxf/dxf_clips.h"
#include "io/dxf/dxf_layers.h"
#include "io/dxf/dxf_left_out.h"
#include "io/text/encoding.h"

#define MODEL_SPACE UINT64_C(0) // names the assembly's definition that places each ENTITIES section

enum { MAX_LAYERS = 100000, LOOK_AHEAD = 16 };

typedef struct {
    Span name, group_name; // as the file spells them; the second is empty unless a comment gives it
    SceneGroup settings;
    bool frozen, used;
    uint16_t group;
} Layer;

typedef struct {
    Reader *reader;
    DxfRecord record;
    Assembly assembly;
    Definition *definition; // the block or the section that entities now go into, or NULL
    NameTable layer_names;
    Layer *layers;
    size_t layer_capacity;
    DxfSegments defined, placed;
    U32List sections; // the lines at which ENTITIES sections start
    DxfClips clips;
    LeftOut left_out;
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
    Span comment = dxf_text(record, DXF_COMMENT, "");
    if (span_starts_with(comment, DXF_GROUP_COMMENT))
        dxf->layers[layer].group_name = span_from(comment, strlen(DXF_GROUP_COMMENT));
    dxf->layers[layer].frozen = flags & FROZEN;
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
                 {"LAYER", {2, 70, 62, 6, DXF_COMMENT}},
                 {"LTYPE", {2, 70, 3, 72, 73, 40}},
                 {"TABLE", {2, 70}},
                 {"ENDTAB", {0}},
                 {"SECTION", {2, 9, 1, 70, DXF_COMMENT}},
                 {"ENDSEC", {0}},
                 {"EOF", {0}}};
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !span_is(record->type, kinds[kind].type))
        kind++;
    for (size_t i = 0; kind < COUNT_OF(kinds) && i < record->count; i++) {
        const int *code = kinds[kind].codes;
        while (*code && *code != record->tags[i].code)
            code++;
        Span value = record->tags[i].value;
        if (!*code || (*code == 9 && !span_is(value, "$ACADVER") && !span_is(value, "$INSUNITS")) ||
            (*code == DXF_COMMENT && !span_is(value, DXF_Y_UP_COMMENT) && !span_starts_with(value, DXF_GROUP_COMMENT)))
            return false;
    }
    return kind < COUNT_OF(kinds);
}

static bool define(DxfReader *dxf, uint64_t name)
{
    dxf->definition = assembly_define(&dxf->assembly, name);
    if (dxf->definition)
        dxf->definition->first = dxf->defined.count;
    return dxf->definition != NULL;
}

// Whether a MESH stands for the smooth surface that subdividing it gives.
static bool is_smoothed(DxfRecord *record)
{
    for (size_t i = dxf_subclass_start(record, "AcDbSubDMesh"); i < record->count; i++)
        if (record->tags[i].code == 91)
            return dxf_number_at(record, i) > 0;
    return false;
}

static bool read_entity(DxfReader *dxf)
{
    DxfRecord *record = &dxf->record;
    Span type = record->type;
    DxfKind kind = dxf_kind(type);
    bool is_insert = span_is(type, "INSERT");
    if (span_is(type, "SEQEND") || span_is(type, "VERTEX") || span_is(type, "VIEWPORT"))
        return true;
    if (!is_insert && kind == DXF_UNKNOWN)
        return dxf_leave_out(&dxf->left_out, &dxf->assembly, LEFT_OUT_UNKNOWN, type);
    if (dxf_integer(record, 67, 0) != 0 || dxf_integer(record, 60, 0) != 0)
        return dxf_leave_out(&dxf->left_out, &dxf->assembly, LEFT_OUT_UNSEEN, type);
    uint32_t layer;
    if (!find_layer(dxf, dxf_text(record, 8, "0"), &layer))
        return false;
    if (is_insert)
        return assembly_add_instance(&dxf->assembly, dxf_instance(record, layer));
    size_t count_before = dxf->defined.count;
    if (!dxf_add_entity(record, layer, &dxf->defined))
        return false;
    dxf->definition->count = dxf->defined.count - dxf->definition->first;
    if (kind == DXF_CURVE && dxf->defined.count == count_before)
        return dxf_leave_out(&dxf->left_out, &dxf->assembly, LEFT_OUT_DEGENERATE, type);
    return !span_is(type, "MESH") || !is_smoothed(record) ||
           dxf_leave_out(&dxf->left_out, &dxf->assembly, LEFT_OUT_SMOOTHING, type);
}

// For a section, or a block that nothing can refer to.
static uint64_t name_by_line(size_t line)
{
    return index_hash(1, line);
}

static bool start_block(DxfReader *dxf)
{
    enum { XREF = 4, OVERLAY = 8 };
    DxfRecord *record = &dxf->record;
    Span name = dxf_text(record, 2, ""), path = dxf_text(record, 1, "");
    name = name.size > 0 ? name : dxf_text(record, 3, "");
    // Some programs give every layout's block the same name, or none. None of those is ever inserted.
    uint64_t hash = name_hash_in_any_case(name);
    bool repeated = span_starts_with(name, "*") && name_table_find(&dxf->assembly.names, hash) != NO_INDEX;
    if (!define(dxf, repeated || name.size == 0 ? name_by_line(record->line) : hash))
        return false;
    dxf->definition->base = dxf_point(record, 10, (Vec3){0, 0, 0});
    return !(dxf_integer(record, 70, 0) & (XREF | OVERLAY)) ||
           dxf_leave_out(&dxf->left_out, &dxf->assembly, LEFT_OUT_EXTERNAL, path.size > 0 ? path : name);
}

// The header's variables are tags of its SECTION record.
static void read_header(DxfReader *dxf)
{
    DxfRecord *record = &dxf->record;
    SceneSettings *settings = &dxf->reader->scene->settings;
    for (size_t i = 0; i < record->count; i++) {
        if (record->tags[i].code == DXF_COMMENT && span_is(record->tags[i].value, DXF_Y_UP_COMMENT))
            settings->z_up = false;
        if (record->tags[i].code != 9 || !span_is(record->tags[i].value, "$INSUNITS") || i + 1 == record->count)
            continue;
        int64_t unit;
        if (number_parse_integer(record->tags[i + 1].value, &unit) && unit >= 0 && unit < UNIT_END) {
            settings->unit = (Unit)unit;
            continue;
        }
        warnings_add(dxf->reader->warnings, "%s:%u: $INSUNITS is \"%.*s\", which names no unit; give one with --unit",
                     dxf->reader->name, record->tags[i + 1].line, SPAN_SHOWN(record->tags[i + 1].value));
        reader_leave_behind(dxf->reader, "the unit");
    }
}

static bool start_section(DxfReader *dxf)
{
    Span name = dxf_text(&dxf->record, 2, "");
    uint32_t line = (uint32_t)dxf->record.line;
    if (span_is(name, "HEADER"))
        read_header(dxf);
    if (!span_is(name, "ENTITIES"))
        return true;
    return u32_list_append(&dxf->sections, &line, 1) ? define(dxf, name_by_line(line))
                                                     : reader_out_of_memory(dxf->reader);
}

static bool read_record(DxfReader *dxf, bool *in_section)
{
    DxfRecord *record = &dxf->record;
    if (!dxf->reader->left_behind && !is_written_back(record))
        reader_leave_behind(dxf->reader, "curves, blocks or other parts of the drawing");
    if (span_is(record->type, "SECTION") || span_is(record->type, "ENDSEC") || span_is(record->type, "ENDBLK")) {
        *in_section = !span_is(record->type, "ENDSEC");
        dxf->definition = NULL;
        return !span_is(record->type, "SECTION") || start_section(dxf);
    }
    if (!*in_section)
        return reader_fail(dxf->reader, "expected a SECTION, got \"%.*s\"", SPAN_SHOWN(record->type));
    if (span_is(record->type, "BLOCK"))
        return start_block(dxf);
    if (dxf->definition)
        return read_entity(dxf);
    return span_is(record->type, "LAYER") ? read_layer(dxf) : dxf_clips_read(&dxf->clips, record);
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

static bool define_model_space(DxfReader *dxf)
{
    bool ok = define(dxf, MODEL_SPACE);
    for (size_t i = 0; ok && i < dxf->sections.count; i++)
        ok = assembly_add_instance(&dxf->assembly, (Instance){.name = name_by_line(dxf->sections.items[i]),
                                                              .transform = AFFINE_IDENTITY,
                                                              .columns = 1,
                                                              .rows = 1});
    return ok;
}

// The frozen layer of an INSERT around this copy, or NO_INDEX. It hides all that the block holds, on any layer.
static uint32_t frozen_layer(const DxfReader *dxf, const Placement *placement)
{
    // The two outermost levels are the model space and its section.
    for (const Placement *level = placement; level->outer && level->outer->outer; level = level->outer)
        if (dxf->layers[level->layer].frozen)
            return level->layer;
    return NO_INDEX;
}

static bool place_block(void *context, const Placement *placement)
{
    DxfReader *dxf = context;
    const Definition *block = &dxf->assembly.definitions[placement->definition];
    if (block->count == 0)
        return true;
    DxfActiveClips clips;
    dxf_clips_find(&dxf->clips, placement, &clips);
    size_t first = dxf->placed.count;
    for (size_t i = block->first; i < block->first + block->count; i++)
        if (clips.count > 0 ? !dxf_clips_apply(&dxf->clips, &clips, dxf->defined.items[i], &dxf->placed)
                            : !dxf_add_segment(dxf->reader, &dxf->placed, dxf->defined.items[i]))
            return false;
    uint32_t frozen = frozen_layer(dxf, placement);
    for (size_t i = first; i < dxf->placed.count; i++) {
        DxfSegment *segment = &dxf->placed.items[i];
        for (int end = 0; end < 2; end++)
            segment->ends[end] = affine_point(&placement->to_world, segment->ends[end]);
        // Within a block, layer 0 means the INSERT's layer.
        segment->layer = frozen != NO_INDEX ? frozen : segment->layer ? segment->layer : placement->layer;
        dxf->layers[segment->layer].used = true;
    }
    return true;
}

static bool add_groups(DxfReader *dxf)
{
    Reader *reader = dxf->reader;
    MemberGroups groups = {0};
    DxfCodePages pages = {0};
    bool ok = true;
    for (Layer *layer = dxf->layers; ok && layer < dxf->layers + dxf->layer_names.count; layer++) {
        if (!layer->used && layer > dxf->layers)
            reader_leave_behind(reader, "empty layers");
        if (!layer->used)
            continue;
        if (span_is(layer->name, "main"))
            reader_leave_behind(reader, "the name of the layer \"main\"");
        Text *name = &reader->scratch;
        name->size = 0;
        Span spelling = span_is(layer->name, "0") ? span_of("main") : layer->name;
        if (span_is(layer->name, "main") && dxf->layers[0].used) // That is layer 0, which has taken the name.
            spelling = span_of("main layer");
        dxf_append_unescaped(name, layer->group_name.size > 0 ? layer->group_name : spelling, &pages);
        ok = name->failed
                 ? reader_out_of_memory(reader)
                 : members_find_group(reader, &groups, (Span){name->bytes, name->size}, layer->settings, &layer->group);
        if (ok && layer->group_name.size == 0 && strcmp(dxf_plain_layer_name(name->bytes, 0).text, name->bytes) != 0)
            reader_leave_behind(reader, "layer names that release 12 does not allow");
    }
    name_table_release(&groups.names);
    dxf_code_pages_release(&pages);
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
    reader->scene->settings.z_up = true;
    if (!find_layer(dxf, span_of("0"), &first_layer) || !read_records(dxf) || !define_model_space(dxf) ||
        !assembly_place(&dxf->assembly, MODEL_SPACE, place_block, dxf))
        return false;
    if (!dxf_snap_inexact_ends(&dxf->placed))
        return reader_out_of_memory(reader);
    if (dxf->placed.count > 0 && (!add_groups(dxf) || !add_to_scene(dxf)))
        return false;
    if (!dxf_warn_of_left_out(&dxf->left_out, &dxf->assembly))
        return false;
    reader_warn(reader, dxf->clips.inverted,
                "an inverted clip is read by the outline stored for older programs; check what shows");
    return reader->scene->node_count > 0 ||
           reader_fail(reader, "the drawing has no lines, curves, meshes or points in its model space");
}

static bool read_text(Reader *reader)
{
    DxfReader dxf = {.reader = reader, .record.reader = reader, .assembly.reader = reader, .clips.reader = reader};
    bool ok = read_drawing(&dxf);
    free(dxf.record.tags);
    assembly_release(&dxf.assembly);
    name_table_release(&dxf.layer_names);
    free(dxf.layers);
    free(dxf.sections.items);
    dxf_clips_release(&dxf.clips);
    free(dxf.left_out.items);
    free(dxf.defined.items);
    free(dxf.placed.items);
    return ok;
}

bool dxf_read(Reader *reader)
{
    if (!dxf_is_binary(reader->rest))
        return read_text(reader);
    reader_leave_behind(reader, "the binary form");
    Text text = {0}, decoded = {0};
    bool ok = dxf_binary_to_text(reader, &text);
    reader->rest = text.bytes ? (Span){text.bytes, text.size} : span_of("");
    ok = ok && encoding_decode(reader, dxf_declared_encoding(reader->rest).text, &decoded);
    reader->text_size = reader->rest.size;
    ok = ok && read_text(reader);
    reader->rest = span_of("");
    text_release(&text);
    text_release(&decoded);
    return ok;
}
