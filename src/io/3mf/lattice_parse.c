#include "io/3mf/lattice_parse.h"

#include "base/allocate.h"
#include "io/3mf/lattice_triangles.h"
#include "io/3mf/namespaces.h"
#include "io/text/keys.h"
#include "scene/color.h"

typedef struct Element Element;

typedef struct {
    LatticeModel *model;
    Reader *reader;
    const char *part;
    bool is_root;
    double unit_mm;
    const Element *open[XML_MAX_DEPTH]; // NULL for one that is skipped

    NameTable color_names; // by resource and index
    uint32_t *colors;
    size_t color_capacity;
    int64_t palette, palette_size; // the resource whose colours are being listed

    double radius, ball_radius, min_length; // of the current lattice
    bool has_balls, balls_everywhere;
    Span cap;
    Message metadata; // the name of the open metadata element
} ModelParser;

struct Element {
    const char *parent, *name;
    const char *held; // the attributes that saving would write back; NULL if it would drop the element
    bool (*start)(ModelParser *parser, const char **attributes);
    bool (*end)(ModelParser *parser);
};

static LatticeObject *current(const ModelParser *parser)
{
    return &parser->model->objects[parser->model->assembly.names.count - 1];
}

static uint64_t name_of(Span part, int64_t id)
{
    return index_hash(name_hash_in_any_case(span_from(part, span_starts_with(part, "/"))), (uint64_t)id);
}

// Leaves `value` as it is if there is no such attribute.
static bool read_length(const ModelParser *parser, const char **attributes, const char *name, double *value)
{
    Span text = xml_attribute(attributes, name);
    if (text.size == 0)
        return true;
    bool ok = reader_length(parser->reader, text, name, value);
    *value *= parser->unit_mm;
    return ok;
}

static bool start_model(ModelParser *parser, const char **attributes)
{
    static const char *const names[] = {"", "micron", "millimeter", "centimeter", "inch", "foot", "meter"};
    Span name = xml_attribute(attributes, "unit");
    parser->model->y_up |= parser->is_root && span_is(xml_attribute(attributes, "up"), "y");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_is(name, names[i])) {
            parser->unit_mm = unit_factor(unit_parse(name), UNIT_MILLIMETRE);
            parser->model->unit = parser->unit_mm != 1 ? unit_parse(name) : parser->model->unit;
            return true;
        }
    }
    return reader_fail(parser->reader, "\"%.*s\" is not one of 3MF's units", SPAN_SHOWN(name));
}

static bool check_extensions(const ModelParser *parser, const XmlElement *model)
{
    enum { SHOWN = 200 };
    Reader *reader = parser->reader;
    Span uri = namespaces_unsupported(model->written, xml_attribute(model->attributes, "requiredextensions"));
    if (uri.size > 0)
        return reader_fail(
            reader, "the model requires the extension %.*s, which segmarch does not read; export it without that",
            (int)(uri.size < SHOWN ? uri.size : SHOWN), uri.bytes);
    uri = namespaces_unsupported(model->written, xml_attribute(model->attributes, "recommendedextensions"));
    if (uri.size > 0)
        warnings_add(reader->warnings, "%s:%zu: the recommended extension %.*s is not applied", reader->name,
                     reader->line, (int)(uri.size < SHOWN ? uri.size : SHOWN), uri.bytes);
    return true;
}

static bool start_metadata(ModelParser *parser, const char **attributes)
{
    Span name = xml_attribute(attributes, "name");
    parser->metadata = message_format("%.*s: ", SPAN_SHOWN(name));
    if (!span_is(name, "Description")) {
        text_append(&parser->reader->scratch, parser->metadata.text);
        reader_leave_behind(parser->reader, "metadata");
    }
    return true;
}

static void on_text(void *context, Span text)
{
    ModelParser *parser = context;
    if (parser->metadata.text[0] && parser->is_root)
        text_append_bytes(&parser->reader->scratch, text.bytes, text.size);
}

static bool end_metadata(ModelParser *parser)
{
    Reader *reader = parser->reader;
    Text *words = &reader->scratch;
    bool ok = !words->failed || reader_out_of_memory(reader);
    for (size_t start = 0, end; ok && parser->is_root && start < words->size; start = end + 1) {
        end = start + strcspn(words->bytes + start, "\n");
        words->bytes[end] = '\0';
        ok = reader_keep_note(reader, span_trim(span_of(words->bytes + start)));
    }
    words->size = 0;
    parser->metadata.text[0] = '\0';
    return ok;
}

static bool start_palette(ModelParser *parser, const char **attributes)
{
    parser->palette_size = 0;
    return reader_integer(parser->reader, xml_attribute(attributes, "id"), "id", &parser->palette);
}

static bool start_color(ModelParser *parser, const char **attributes)
{
    Span text = xml_attribute(attributes, "displaycolor");
    text = text.size > 0 ? text : xml_attribute(attributes, "color");
    unsigned long color;
    uint64_t name = index_hash(index_hash(0, (uint64_t)parser->palette), (uint64_t)parser->palette_size++);
    if (text.size != strlen("#rrggbb") || !span_is(xml_attribute(attributes, "name"), "colour"))
        reader_leave_behind(parser->reader, "materials");
    if (text.size < strlen("#rrggbb") || !keys_parse_hex((Span){text.bytes + 1, 6}, &color) ||
        name_table_find(&parser->color_names, name) != NO_INDEX)
        return true;
    size_t index = parser->color_names.count;
    if (!ARRAY_RESERVE(parser->colors, parser->color_capacity, index + 1) ||
        !name_table_add(&parser->color_names, name))
        return reader_out_of_memory(parser->reader);
    parser->colors[index] = (uint32_t)color;
    return true;
}

// Its index in `colors`, or NO_INDEX.
static uint32_t find_color(const ModelParser *parser, int64_t palette, int64_t index)
{
    return name_table_find(&parser->color_names, index_hash(index_hash(0, (uint64_t)palette), (uint64_t)index));
}

static int64_t integer_or(const char **attributes, const char *name, int64_t otherwise)
{
    int64_t value;
    return number_parse_integer(xml_attribute(attributes, name), &value) ? value : otherwise;
}

static void take_color(const ModelParser *parser, const char **attributes)
{
    int64_t palette, index;
    if (!number_parse_integer(xml_attribute(attributes, "pid"), &palette) ||
        !number_parse_integer(xml_attribute(attributes, "pindex"), &index))
        return;
    uint32_t found = find_color(parser, palette, index);
    current(parser)->has_color = found != NO_INDEX;
    current(parser)->color = found != NO_INDEX ? parser->colors[found] : 0;
}

static bool define(ModelParser *parser, uint64_t name)
{
    LatticeModel *model = parser->model;
    if (!ARRAY_RESERVE(model->objects, model->object_capacity, model->assembly.names.count + 1))
        return reader_out_of_memory(parser->reader);
    Definition *definition = assembly_define(&model->assembly, name);
    if (!definition)
        return false;
    definition->first = model->beam_count;
    *current(parser) = (LatticeObject){.first_vertex = model->vertex_count, .line = parser->reader->line};
    return true;
}

static bool start_object(ModelParser *parser, const char **attributes)
{
    int64_t id;
    if (!reader_integer(parser->reader, xml_attribute(attributes, "id"), "id", &id) ||
        !define(parser, name_of(span_of(parser->part), id)))
        return false;
    Text *names = &parser->model->names;
    Span name = xml_attribute(attributes, "name"), type = xml_attribute(attributes, "type");
    current(parser)->name_at = names->size;
    text_append(names, name.size > 0 ? message_format("%.*s", (int)name.size, name.bytes).text
                                     : message_format("object %lld", (long long)id).text);
    current(parser)->name_size = names->size - current(parser)->name_at;
    if (type.size > 0 && !span_is(type, "model"))
        reader_leave_behind(parser->reader, "the types of objects");
    current(parser)->is_support = span_is(type, "support") || span_is(type, "surface");
    current(parser)->palette = integer_or(attributes, "pid", -1);
    parser->balls_everywhere = false;
    take_color(parser, attributes);
    return !names->failed || reader_out_of_memory(parser->reader);
}

// Keeps only the vertices of beams, and the balls that show.
static bool end_object(ModelParser *parser)
{
    LatticeModel *model = parser->model;
    LatticeObject *object = current(parser);
    Definition *definition = &model->assembly.definitions[model->assembly.names.count - 1];
    size_t kept = 0, first = object->first_vertex;
    if (!lattice_triangles_finish_object(model))
        return reader_out_of_memory(parser->reader);
    for (size_t i = first; i < model->vertex_count; i++) {
        LatticeVertex *vertex = &model->vertices[i];
        if (vertex->ball == 0 && parser->balls_everywhere && vertex->radius > 0)
            vertex->ball = parser->ball_radius;
        if (vertex->radius == 0 || (vertex->ball > 0 && vertex->ball <= vertex->radius)) {
            reader_leave_behind(parser->reader, "vertices or balls that do not show");
            vertex->ball = 0;
        }
        vertex->kept_as = vertex->radius > 0 ? (uint32_t)kept++ : NO_INDEX;
        definition->count += vertex->ball > 0;
    }
    for (size_t i = definition->first; i < model->beam_count; i++)
        for (int end = 0; end < 2; end++)
            model->beams[i].vertices[end] = model->vertices[first + model->beams[i].vertices[end]].kept_as;
    for (size_t i = first; i < model->vertex_count; i++)
        if (model->vertices[i].kept_as != NO_INDEX)
            model->vertices[first + model->vertices[i].kept_as] = model->vertices[i];
    model->vertex_count = first + kept;
    object->vertex_count = kept;
    object->beam_count = model->beam_count - definition->first;
    definition->count += object->beam_count;
    return true;
}

static bool start_vertex(ModelParser *parser, const char **attributes)
{
    LatticeModel *model = parser->model;
    Span fields[] = {xml_attribute(attributes, "x"), xml_attribute(attributes, "y"), xml_attribute(attributes, "z")};
    Vec3 position;
    if (!reader_position(parser->reader, fields, &position))
        return false;
    if (model->vertex_count == SCENE_MAX_COUNT)
        return reader_fail(parser->reader, "more than the limit of 4,000,000 nodes");
    if (!ARRAY_RESERVE(model->vertices, model->vertex_capacity, model->vertex_count + 1))
        return reader_out_of_memory(parser->reader);
    Span mark = xml_attribute(attributes, "joint");
    int64_t joint = 0;
    if (mark.size > 0 && !reader_integer(parser->reader, mark, "joint", &joint))
        return false;
    model->vertices[model->vertex_count++] =
        (LatticeVertex){.position = vec3_scale(position, parser->unit_mm), .joint = (uint32_t)joint};
    return true;
}

static bool start_triangle(ModelParser *parser, const char **attributes)
{
    static const char *const names[][2] = {{"v1", "p1"}, {"v2", "p2"}, {"v3", "p3"}};
    const LatticeObject *object = current(parser);
    int64_t vertices[3], palette = integer_or(attributes, "pid", object->palette);
    uint32_t colors[3] = {object->has_color ? object->color : color_of_node(&(NodeData){0})};
    for (int i = 0; i < 3; i++) {
        vertices[i] = integer_or(attributes, names[i][0], -1);
        uint32_t found = find_color(parser, palette, integer_or(attributes, names[i][1], -1));
        colors[i] = found != NO_INDEX ? parser->colors[found] : colors[0];
    }
    parser->reader->left_behind = "triangles"; // the worst loss, so it replaces any other
    return lattice_triangles_add(parser->model, vertices, colors) || reader_out_of_memory(parser->reader);
}

static bool start_lattice(ModelParser *parser, const char **attributes)
{
    Span cap = xml_attribute(attributes, "cap"), balls = xml_attribute(attributes, "ballmode");
    Span clipping = xml_attribute(attributes, "clippingmode");
    clipping = clipping.size > 0 ? clipping : xml_attribute(attributes, "clipping"); // as early files spell it
    current(parser)->clipped = clipping.size > 0 && !span_is(clipping, "none");
    parser->cap = span_of(span_is(cap, "butt") ? "butt" : span_is(cap, "hemisphere") ? "hemisphere" : "sphere");
    parser->balls_everywhere = span_is(balls, "all");
    parser->has_balls = parser->balls_everywhere || span_is(balls, "mixed");
    parser->radius = parser->ball_radius = parser->min_length = 0;
    take_color(parser, attributes);
    return read_length(parser, attributes, "radius", &parser->radius) &&
           read_length(parser, attributes, "ballradius", &parser->ball_radius) &&
           read_length(parser, attributes, "minlength", &parser->min_length);
}

static LatticeVertex *read_vertex(const ModelParser *parser, const char **attributes, const char *name, uint32_t *index)
{
    size_t first = current(parser)->first_vertex, count = parser->model->vertex_count - first;
    int64_t value;
    if (!reader_integer(parser->reader, xml_attribute(attributes, name), name, &value))
        return NULL;
    if (value < 0 || (uint64_t)value >= count) {
        reader_write_error(parser->reader, "vertex %lld is missing: the object has %zu, counted from 0",
                           (long long)value, count);
        return NULL;
    }
    *index = (uint32_t)value;
    return &parser->model->vertices[first + *index];
}

static void note_caps_and_colors(const ModelParser *parser, const char **attributes, const LatticeBeam *beam)
{
    for (int end = 0; end < 2; end++) {
        Span cap = xml_attribute(attributes, end ? "cap2" : "cap1");
        cap = cap.size > 0 ? cap : parser->cap;
        // Half a sphere on the thicker end of a cone is less than the whole.
        current(parser)->flat_caps |=
            span_is(cap, "butt") || (span_is(cap, "hemisphere") && beam->radii[end] > beam->radii[!end]);
    }
    current(parser)->beam_colors |= xml_attribute(attributes, "p1").size > 0;
}

static bool start_beam(ModelParser *parser, const char **attributes)
{
    LatticeModel *model = parser->model;
    LatticeBeam beam = {.radii = {parser->radius}};
    LatticeVertex *a = read_vertex(parser, attributes, "v1", &beam.vertices[0]);
    LatticeVertex *b = a ? read_vertex(parser, attributes, "v2", &beam.vertices[1]) : NULL;
    if (!b || !read_length(parser, attributes, "r1", &beam.radii[0]))
        return false;
    beam.radii[1] = beam.radii[0];
    if (!read_length(parser, attributes, "r2", &beam.radii[1]))
        return false;
    if (beam.radii[0] == 0 || beam.radii[1] == 0)
        return reader_fail(parser->reader, "a beam needs a radius above 0, of its own or from its lattice");
    if (a == b || vec3_distance(a->position, b->position) < parser->min_length) {
        reader_count(parser->reader, &model->short_beams);
        return true;
    }
    if (model->beam_count == SCENE_MAX_COUNT)
        return reader_fail(parser->reader, "more than the limit of 4,000,000 segments");
    if (!ARRAY_RESERVE(model->beams, model->beam_capacity, model->beam_count + 1))
        return reader_out_of_memory(parser->reader);
    model->beams[model->beam_count++] = beam;
    a->radius = max_of(a->radius, beam.radii[0]);
    b->radius = max_of(b->radius, beam.radii[1]);
    note_caps_and_colors(parser, attributes, &beam);
    return true;
}

static bool start_ball(ModelParser *parser, const char **attributes)
{
    uint32_t index;
    double radius = parser->ball_radius;
    LatticeVertex *vertex = read_vertex(parser, attributes, "vindex", &index);
    if (!vertex || !read_length(parser, attributes, "r", &radius))
        return false;
    vertex->ball = parser->has_balls ? radius : 0;
    if (!parser->has_balls)
        reader_leave_behind(parser->reader, "vertices or balls that do not show");
    current(parser)->beam_colors |= xml_attribute(attributes, "p").size > 0;
    return true;
}

static bool start_build(ModelParser *parser, const char **attributes)
{
    (void)attributes;
    return define(parser, parser->is_root ? LATTICE_BUILD : name_hash(span_of(parser->part)));
}

// Twelve numbers: where the three axes go, and then the origin.
static bool read_transform(const ModelParser *parser, Span text, Affine *transform)
{
    for (int row = 0; row < 4; row++) {
        Span fields[3];
        for (int i = 0; i < 3; i++)
            fields[i] = span_take_word(&text);
        if (fields[2].size == 0 || (row == 3 && text.size > 0))
            return reader_fail(parser->reader, "a transform is 12 numbers");
        if (!reader_position(parser->reader, fields, row < 3 ? &transform->axes[row] : &transform->origin))
            return false;
    }
    transform->origin = vec3_scale(transform->origin, parser->unit_mm);
    return true;
}

static bool start_instance(ModelParser *parser, const char **attributes)
{
    Instance instance = {.transform = AFFINE_IDENTITY, .columns = 1, .rows = 1};
    Span transform = xml_attribute(attributes, "transform"), path = xml_attribute(attributes, "path");
    int64_t id;
    if (!reader_integer(parser->reader, xml_attribute(attributes, "objectid"), "objectid", &id) ||
        (transform.size > 0 && !read_transform(parser, transform, &instance.transform)))
        return false;
    if (parser->model->y_up && strcmp(parser->open[1]->name, "build") == 0) {
        const Affine z_to_y = {.axes = {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}};
        instance.transform = affine_product(&z_to_y, &instance.transform);
    }
    for (int axis = 0; axis < 3; axis++)
        if (!vec3_equal(instance.transform.axes[axis], AFFINE_IDENTITY.axes[axis]) ||
            vec3_length(instance.transform.origin) > 0)
            reader_leave_behind(parser->reader, "components, transforms or other 3MF settings");
    parser->model->has_other_parts |= path.size > 0;
    instance.name = name_of(path.size > 0 ? path : span_of(parser->part), id);
    return assembly_add_instance(&parser->model->assembly, instance);
}

// The commonest come first.
static const Element elements[] = {
    {"vertices", "vertex", " x y z joint ", start_vertex, NULL},
    {"beams", "beam", " v1 v2 r1 r2 ", start_beam, NULL},
    {"triangles", "triangle", NULL, start_triangle, NULL},
    {"balls", "ball", " vindex r ", start_ball, NULL},
    {"", "model", " unit lang requiredextensions up ", start_model, NULL},
    {"model", "metadata", " name ", start_metadata, end_metadata},
    {"model", "resources", "", NULL, NULL},
    {"resources", "basematerials", " id ", start_palette, NULL},
    {"basematerials", "base", " name displaycolor ", start_color, NULL},
    {"resources", "colorgroup", NULL, start_palette, NULL},
    {"colorgroup", "color", NULL, start_color, NULL},
    {"resources", "object", " id name type pid pindex ", start_object, end_object},
    {"object", "metadatagroup", NULL, NULL, NULL},
    {"object", "mesh", "", NULL, NULL},
    {"mesh", "vertices", "", NULL, NULL},
    {"mesh", "triangles", "", NULL, NULL},
    {"mesh", "beamlattice", " radius minlength ballmode ballradius ", start_lattice, NULL},
    {"beamlattice", "beams", "", NULL, NULL},
    {"beamlattice", "balls", "", NULL, NULL},
    {"beamlattice", "beamsets", NULL, NULL, NULL},
    {"object", "components", NULL, NULL, NULL},
    {"components", "component", NULL, start_instance, NULL},
    {"model", "build", "", start_build, NULL},
    {"build", "item", " objectid transform ", start_instance, NULL},
    {"item", "metadatagroup", NULL, NULL, NULL},
};

static bool is_held(const Element *element, const XmlElement *xml)
{
    for (const char **pair = xml->attributes; element->held && *pair; pair += 2) {
        const char *found = pair[0][0] ? strstr(element->held, pair[0]) : NULL;
        if (!(found && found[-1] == ' ' && found[strlen(pair[0])] == ' '))
            return false;
    }
    return element->held && !xml->has_foreign_attributes;
}

static bool on_start(void *context, const XmlElement *xml)
{
    ModelParser *parser = context;
    const char *name = xml->name;
    int depth = xml->depth;
    const Element *parent = depth > 0 ? parser->open[depth - 1] : NULL, *element = elements;
    parser->open[depth] = NULL;
    if (depth > 0 && !parent)
        return true;
    while (element < elements + COUNT_OF(elements) && (xml->is_foreign || strcmp(element->name, name) != 0 ||
                                                       strcmp(element->parent, parent ? parent->name : "") != 0))
        element++;
    if (element == elements + COUNT_OF(elements)) {
        if (parent && parent->held) {
            if (parser->model->unknown.count == 0)
                parser->model->first_unknown = message_format("<%.60s> is not applied", name);
            reader_count(parser->reader, &parser->model->unknown);
        }
        return parent || reader_fail(parser->reader, "%s is no 3MF model: it starts with <%.60s>%s", parser->part, name,
                                     xml->is_foreign ? " of another namespace" : "");
    }
    parser->open[depth] = element;
    if (!parser->reader->left_behind && !is_held(element, xml))
        reader_leave_behind(parser->reader, "components, transforms or other 3MF settings");
    return (depth > 0 || check_extensions(parser, xml)) && (!element->start || element->start(parser, xml->attributes));
}

static bool on_end(void *context, int depth)
{
    ModelParser *parser = context;
    const Element *element = parser->open[depth];
    return !element || !element->end || element->end(parser);
}

bool lattice_model_parse(LatticeModel *model, XmlParts *parts, const char *part, bool is_root)
{
    ModelParser parser = {.model = model, .reader = parts->reader, .part = part, .is_root = is_root};
    bool ok = xml_parts_parse(parts, part, (XmlEvents){on_start, on_end, on_text, &parser});
    name_table_release(&parser.color_names);
    free(parser.colors);
    return ok;
}

void lattice_model_release(LatticeModel *model)
{
    assembly_release(&model->assembly);
    free(model->objects);
    free(model->vertices);
    free(model->beams);
    text_release(&model->names);
    passengers_destroy(model->passengers);
}
