// Writes a scene as 3MF beam lattices, in millimetres: an object for each group.
#include "io/3mf/lattice_format.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "io/3mf/namespaces.h"
#include "io/3mf/package.h"
#include "io/3mf/taper.h"
#include "io/build/endpoints.h"
#include "io/build/zero_lengths.h"
#include "scene/measure.h"

// One group. 3MF has no free spheres and no beams of length 0, so a lone node is a ball if it lies on a joint, and
// otherwise a stub: a beam that is far shorter than it is thick.
typedef struct {
    U32List segments, lone_nodes;
    U32List joints, balls, stubs; // nodes; `balls` has pairs of a joint and the lone node on it
    double shortest;
} Object;

typedef struct {
    const Scene *scene;
    Object *objects;       // by slot
    uint32_t *numbers;     // each node's vertex index in the current object
    uint32_t *joints;      // from zero_lengths_find_joints
    bool *is_split;        // by joint: it becomes several vertices, which are marked so that they are read as one node
    double default_radius; // for a radius of 0
    bool has_balls;
    FormatLosses lost;

    Writer xml; // its buffer is compressed whenever it fills
    Package package;
} LatticeWriter;

static double positive(const LatticeWriter *lattice, double radius)
{
    return radius > 0 ? radius : lattice->default_radius;
}

static Vec3 position_of(const LatticeWriter *lattice, uint32_t node)
{
    return lattice->scene->nodes[node].data.position;
}

// Some programs read coordinates as floats, so the ends must differ even then.
static double stub_length(const LatticeWriter *lattice, uint32_t node)
{
    return max_of(max_of(positive(lattice, lattice->scene->nodes[node].data.style.radius) / 1024, 1e-30),
                  fabs(position_of(lattice, node).z) / (1 << 20));
}

static bool is_thicker_than_beams(const LatticeWriter *lattice, uint32_t lone, uint32_t joint)
{
    const Scene *scene = lattice->scene;
    for (uint32_t s = scene->nodes[joint].first_segment; s != NO_INDEX; s = scene_next_segment(scene, s, joint))
        if (positive(lattice, scene_segment_radius(scene, s, scene->segments[s].nodes[1] == joint)) >=
            scene->nodes[lone].data.style.radius)
            return false;
    return true;
}

static bool sort_into_objects(LatticeWriter *lattice)
{
    const Scene *scene = lattice->scene;
    bool ok = true;
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (!segment->alive)
            continue;
        Object *object = &lattice->objects[segment->style.group];
        double length = vec3_distance(position_of(lattice, segment->nodes[0]), position_of(lattice, segment->nodes[1]));
        if (scene_segment_radius(scene, s, 0) == 0 || scene_segment_radius(scene, s, 1) == 0)
            lattice->lost |= LOSS_ZERO_RADII;
        if (length == 0) {
            lattice->lost |= LOSS_ZERO_LENGTHS;
            continue;
        }
        object->shortest = object->segments.count == 0 ? length : min_of(object->shortest, length);
        ok = u32_list_append(&object->segments, &s, 1) && u32_list_append(&object->joints, segment->nodes, 2);
        for (int end = 0; end < 2; end++) { // Here `numbers` holds each node's latest group, plus one.
            uint32_t *seen = &lattice->numbers[segment->nodes[end]];
            uint32_t joint = lattice->joints[segment->nodes[end]];
            lattice->is_split[joint] |= joint != segment->nodes[end] || (*seen && *seen != segment->style.group + 1U);
            *seen = segment->style.group + 1U;
        }
    }
    for (uint32_t node = 0; ok && node < scene->node_slots; node++) {
        const Node *held = &scene->nodes[node];
        if (!held->alive || lattice->numbers[node])
            continue;
        if (lattice->joints[node] != NO_INDEX && !is_thicker_than_beams(lattice, node, lattice->joints[node]))
            continue; // It lies within the joint that a segment of length 0 ties it to.
        uint16_t group = held->degree > 0 ? scene->segments[held->first_segment].style.group : held->data.style.group;
        ok = u32_list_append(&lattice->objects[group].lone_nodes, &node, 1);
    }
    return ok;
}

static bool sort_lone_nodes(LatticeWriter *lattice, Object *object)
{
    const Scene *scene = lattice->scene;
    IndexTable joints = {0};
    bool ok = true;
    u32_list_make_unique(&object->joints);
    for (size_t i = 0; ok && object->lone_nodes.count > 0 && i < object->joints.count; i++) {
        uint32_t joint = object->joints.items[i];
        lattice->numbers[joint] = 0; // Here it counts the lone nodes on the joint.
        if (endpoints_find(&joints, scene, position_of(lattice, joint)) == NO_INDEX)
            ok = index_table_add(&joints, endpoints_hash(position_of(lattice, joint)), joint);
    }
    for (size_t i = 0; ok && i < object->lone_nodes.count; i++) {
        uint32_t node = object->lone_nodes.items[i], joint = endpoints_find(&joints, scene, position_of(lattice, node));
        if (joint != NO_INDEX && lattice->numbers[joint]++ == 0 && is_thicker_than_beams(lattice, node, joint)) {
            ok = u32_list_append(&object->balls, (uint32_t[]){joint, node}, 2);
            lattice->has_balls = true;
            continue;
        }
        double length = stub_length(lattice, node);
        object->shortest =
            object->segments.count + object->stubs.count == 0 ? length : min_of(object->shortest, length);
        lattice->lost |= LOSS_FREE_SPHERES | (scene->nodes[node].data.style.radius == 0 ? LOSS_ZERO_RADII : 0U);
        ok = u32_list_append(&object->stubs, &node, 1);
    }
    index_table_release(&joints);
    return ok;
}

// XML has no U+FFFE or U+FFFF.
static bool is_legal_in_xml(const char *text)
{
    return !strstr(text, "\xef\xbf\xbe") && !strstr(text, "\xef\xbf\xbf");
}

// An object's name is read back trimmed, and as a Message.
static FormatLosses losses_of_words(const Scene *scene)
{
    FormatLosses lost = 0;
    for (size_t i = 0; i < scene->note_count; i++)
        lost |= is_legal_in_xml(scene_text(scene, scene->notes[i])) ? 0U : LOSS_NOTES;
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const char *name = scene_group_name(scene, scene->settings.group_order[place]);
        if (!is_legal_in_xml(name) || !span_is(span_trim(span_of(message_format("%s", name).text)), name))
            lost |= LOSS_GROUP_LOOKS;
    }
    return lost;
}

static bool plan(LatticeWriter *lattice, const Scene *scene)
{
    const FormatLosses held =
        LOSS_RADII | LOSS_OWN_RADII | LOSS_GROUPS | LOSS_NOTES | LOSS_LONE_NODES | LOSS_UP | LOSS_UNIT;
    *lattice = (LatticeWriter){
        .scene = scene,
        .objects = allocate_zeroed(scene->group_slots, sizeof(Object)),
        .numbers = allocate_zeroed(scene->node_slots, sizeof(uint32_t)),
        .joints = zero_lengths_find_joints(scene),
        .is_split = allocate_zeroed(scene->node_slots, sizeof(bool)),
        .default_radius = max_of(scene_typical_radius(scene) / (scene_has_radii(scene) ? 10 : 1), 1e-30),
        .lost = (format_losses_possible(scene) | format_losses_of_layers(scene, false)) & ~held,
    };
    lattice->lost |= losses_of_words(scene);
    bool ok =
        lattice->objects && lattice->numbers && lattice->joints && lattice->is_split && sort_into_objects(lattice);
    for (uint32_t slot = 0; ok && slot < scene->group_slots; slot++)
        ok = sort_lone_nodes(lattice, &lattice->objects[slot]);
    return ok;
}

static void release(LatticeWriter *lattice)
{
    for (uint32_t slot = 0; lattice->objects && slot < lattice->scene->group_slots; slot++) {
        Object *object = &lattice->objects[slot];
        free(object->segments.items);
        free(object->lone_nodes.items);
        free(object->joints.items);
        free(object->balls.items);
        free(object->stubs.items);
    }
    free(lattice->objects);
    free(lattice->numbers);
    free(lattice->joints);
    free(lattice->is_split);
}

bool lattice_losses(const Scene *scene, FormatLosses *lost)
{
    LatticeWriter lattice;
    bool ok = plan(&lattice, scene);
    *lost = lattice.lost;
    release(&lattice);
    return ok;
}

static void pack(LatticeWriter *lattice)
{
    Writer *xml = &lattice->xml;
    if (xml->buffer->failed)
        writer_fail(xml, "out of memory");
    if (!xml->failure && !progress_update(xml->progress, fmin((double)xml->lines / (double)xml->expected_lines, 0.99)))
        writer_fail(xml, "cancelled");
    if (!xml->failure)
        package_write(&lattice->package, xml->buffer->bytes, xml->buffer->size);
    xml->flushed += xml->buffer->size;
    xml->buffer->size = 0;
}

static void end_line(LatticeWriter *lattice, const char *text)
{
    writer_text(&lattice->xml, text);
    writer_end_line(&lattice->xml);
    if (lattice->xml.buffer->size > 1 << 16)
        pack(lattice);
}

// Both leave the value's closing quote to what follows.
static void write_number(LatticeWriter *lattice, const char *before, double value)
{
    writer_text(&lattice->xml, before);
    writer_number(&lattice->xml, '"', value);
}

static void write_index(LatticeWriter *lattice, const char *before, size_t value)
{
    writer_text(&lattice->xml, before);
    writer_integer(&lattice->xml, '"', (int64_t)value);
}

static void write_escaped(LatticeWriter *lattice, const char *text)
{
    for (size_t length; *text; text += length ? length : 1) {
        length = text_utf8_length(text);
        bool illegal = length == 0 || ((unsigned char)*text < ' ' && *text != '\t') ||
                       (strncmp(text, "\xef\xbf", 2) == 0 && (unsigned char)text[2] >= 0xbe); // U+FFFE and U+FFFF
        if (illegal || strchr("<>&\"\t", *text))
            text_printf(lattice->xml.buffer, "&#%d;", illegal ? '?' : *text);
        else
            text_append_bytes(lattice->xml.buffer, text, length);
    }
}

static void write_vertex(LatticeWriter *lattice, Vec3 position, uint32_t joint)
{
    write_number(lattice, "<vertex x=", position.x);
    write_number(lattice, "\" y=", position.y);
    write_number(lattice, "\" z=", position.z);
    if (joint != NO_INDEX && lattice->is_split[joint])
        write_index(lattice, "\" s:joint=", joint + 1U);
    end_line(lattice, "\"/>");
}

static void write_beam(LatticeWriter *lattice, size_t from, size_t to, const double radii[2], double usual)
{
    double r1 = positive(lattice, radii[0]), r2 = positive(lattice, radii[1]);
    write_index(lattice, "<b:beam v1=", from);
    write_index(lattice, "\" v2=", to);
    if (r1 != usual || r2 != usual)
        write_number(lattice, "\" r1=", r1);
    if (r2 != r1)
        write_number(lattice, "\" r2=", r2);
    end_line(lattice, "\"/>");
}

static void write_vertices(LatticeWriter *lattice, const Object *object)
{
    end_line(lattice, "<vertices>");
    for (size_t i = 0; i < object->joints.count; i++) {
        lattice->numbers[object->joints.items[i]] = (uint32_t)i;
        write_vertex(lattice, position_of(lattice, object->joints.items[i]), lattice->joints[object->joints.items[i]]);
    }
    for (size_t i = 0; i < object->stubs.count; i++) {
        Vec3 position = position_of(lattice, object->stubs.items[i]);
        write_vertex(lattice, position, NO_INDEX);
        position.z -= copysign(stub_length(lattice, object->stubs.items[i]), position.z);
        write_vertex(lattice, position, NO_INDEX);
    }
    end_line(lattice, "</vertices>\n<triangles/>");
}

static void write_lattice(LatticeWriter *lattice, const Object *object)
{
    const Scene *scene = lattice->scene;
    double usual =
        positive(lattice, object->segments.count ? scene_segment_radius(scene, object->segments.items[0], 0) : 0);
    write_number(lattice, "<b:beamlattice radius=", usual);
    write_number(lattice, "\" minlength=", min_of(object->shortest / 2, 0.0001));
    if (object->balls.count > 0)
        write_number(lattice, "\" b2:ballmode=\"mixed\" b2:ballradius=", usual);
    end_line(lattice, "\">\n<b:beams>");
    for (size_t i = 0; i < object->segments.count; i++) {
        uint32_t s = object->segments.items[i];
        const uint32_t *nodes = scene->segments[s].nodes;
        double radii[] = {scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)};
        write_beam(lattice, lattice->numbers[nodes[0]], lattice->numbers[nodes[1]], radii, usual);
    }
    for (size_t i = 0; i < object->stubs.count; i++) {
        double radius = scene->nodes[object->stubs.items[i]].data.style.radius;
        size_t first = object->joints.count + 2 * i;
        write_beam(lattice, first, first + 1, (double[]){radius, radius}, usual);
    }
    end_line(lattice, object->balls.count > 0 ? "</b:beams>\n<b2:balls>" : "</b:beams>");
    for (size_t i = 0; i < object->balls.count; i += 2) {
        write_index(lattice, "<b2:ball vindex=", lattice->numbers[object->balls.items[i]]);
        write_number(lattice, "\" r=", scene->nodes[object->balls.items[i + 1]].data.style.radius);
        end_line(lattice, "\"/>");
    }
    end_line(lattice, object->balls.count > 0 ? "</b2:balls>\n</b:beamlattice>" : "</b:beamlattice>");
}

static bool is_empty(const Object *object)
{
    return object->segments.count + object->stubs.count == 0;
}

// The group at each place has two resource ids: 2 place + 1 for its object, and the next for its colour.
static void write_object(LatticeWriter *lattice, size_t place)
{
    uint32_t slot = lattice->scene->settings.group_order[place];
    const SceneGroup *group = &lattice->scene->groups[slot];
    Text *out = lattice->xml.buffer;
    if (group->has_color)
        text_printf(out, "<basematerials id=\"%zu\"><base name=\"colour\" displaycolor=\"#%06X\"/></basematerials>\n",
                    2 * place + 2, (unsigned)group->color);
    text_printf(out, "<object id=\"%zu\" type=\"model\"", 2 * place + 1);
    if (group->has_color)
        text_printf(out, " pid=\"%zu\" pindex=\"0\"", 2 * place + 2);
    text_append(out, " name=\"");
    write_escaped(lattice, scene_group_name(lattice->scene, slot));
    end_line(lattice, "\">\n<mesh>");
    write_vertices(lattice, &lattice->objects[slot]);
    write_lattice(lattice, &lattice->objects[slot]);
    end_line(lattice, "</mesh>\n</object>");
}

static void write_model(LatticeWriter *lattice)
{
    const Scene *scene = lattice->scene;
    writer_text(&lattice->xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<model unit=\"millimeter\" "
                               "xmlns=\"" PACKAGE_CORE_NAMESPACE "\" xmlns:b=\"" BEAM_NAMESPACE "\" ");
    writer_text(&lattice->xml, "xmlns:s=\"" OWN_NAMESPACE "\" ");
    // In 3MF, +Z is up. The items turn a scene to suit, and the mark lets it be read as it was.
    const char *turn = scene->settings.z_up ? "" : " transform=\"1 0 0 0 0 1 0 -1 0 0 0 0\"";
    writer_text(&lattice->xml, scene->settings.z_up ? "" : "s:up=\"y\" ");
    end_line(lattice, lattice->has_balls ? "xmlns:b2=\"" BALL_NAMESPACE "\" requiredextensions=\"b b2\">"
                                         : "requiredextensions=\"b\">");
    for (size_t i = 0; i < scene->note_count; i++) {
        writer_text(&lattice->xml, i == 0 ? "<metadata name=\"Description\">" : "");
        write_escaped(lattice, scene_text(scene, scene->notes[i]));
        end_line(lattice, i + 1 == scene->note_count ? "\n</metadata>" : "");
    }
    end_line(lattice, "<resources>");
    for (size_t place = 0; place < scene->settings.group_count; place++)
        if (!is_empty(&lattice->objects[scene->settings.group_order[place]]))
            write_object(lattice, place);
    end_line(lattice, "</resources>\n<build>");
    for (size_t place = 0; place < scene->settings.group_count; place++)
        if (!is_empty(&lattice->objects[scene->settings.group_order[place]]))
            text_printf(lattice->xml.buffer, "<item objectid=\"%zu\"%s/>\n", 2 * place + 1, turn);
    end_line(lattice, "</build>\n</model>");
    pack(lattice);
}

void lattice_write(Writer *writer, const Scene *scene)
{
    LatticeWriter lattice;
    Text buffer = {0};
    if (plan(&lattice, scene)) {
        lattice.xml = (Writer){.buffer = &buffer,
                               .progress = writer->progress,
                               .expected_lines = (size_t)scene->node_count + scene->segment_count + 1};
        package_start(&lattice.package, writer->buffer, false);
        write_model(&lattice);
        package_finish(&lattice.package);
        writer->lines = writer->expected_lines;
        writer->lost = lattice.lost;
        taper_warn(scene, writer->name, writer->warnings);
        if (lattice.xml.failure)
            writer_fail(writer, lattice.xml.failure);
    } else {
        writer_fail(writer, "out of memory");
    }
    text_release(&buffer);
    release(&lattice);
}
