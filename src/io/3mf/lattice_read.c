// Reads the beam lattices of a 3MF package, as its build places them. Each object is a group.
#include "io/3mf/lattice_format.h"

#include "base/allocate.h"
#include "base/containers/u32_list.h"
#include "io/3mf/lattice_parse.h"
#include "io/3mf/lattice_triangles.h"
#include "io/3mf/taper.h"
#include "io/build/endpoints.h"

typedef struct {
    Reader *reader;
    XmlParts parts;
    Message root; // the name of the part that has the build
    LatticeModel model;
    MemberGroups groups;
    U32List nodes;       // for each vertex of the copy being placed
    NameTable joints;    // the marked vertices so far, by mark and position
    U32List joint_nodes; // for each of those
    Tally stretched, repeated;
} LatticeReader;

Match lattice_recognize(Span bytes)
{
    if (!span_starts_with(bytes, "PK\x03\x04"))
        return MATCH_NO;
    Package package;
    Message name;
    bool found = false;
    for (bool more = package_open(&package, bytes) && package_first_part(&package, &name); more && !found;
         more = package_next_part(&package, &name))
        found = package_is_model(name.text);
    package_close(&package);
    return found ? MATCH_SIGNATURE : MATCH_NO;
}

static bool find_root(void *context, const XmlElement *element)
{
    const char **attributes = element->attributes;
    LatticeReader *lattice = context;
    Span target = xml_attribute(attributes, "Target");
    if (span_is(xml_attribute(attributes, "Type"), PACKAGE_MODEL_RELATIONSHIP))
        lattice->root = message_format("%s", target.bytes + span_starts_with(target, "/"));
    return true;
}

static bool is_named(const char *part, const char *name)
{
    return name_hash_in_any_case(span_of(part)) == name_hash_in_any_case(span_of(name));
}

static bool go_to_part(LatticeReader *lattice, const char *wanted)
{
    Package *package = &lattice->parts.package;
    Message name;
    for (bool more = package_first_part(package, &name); more; more = package_next_part(package, &name))
        if (is_named(name.text, wanted))
            return true;
    return reader_fail(lattice->reader, "the archive is no 3MF package: it has no %s", wanted[0] ? wanted : "model");
}

static bool parse_other_parts(LatticeReader *lattice)
{
    Package *package = &lattice->parts.package;
    Message name;
    for (bool more = package_first_part(package, &name); more; more = package_next_part(package, &name)) {
        if (is_named(name.text, lattice->root.text) || is_named(name.text, "_rels/.rels") ||
            is_named(name.text, "[Content_Types].xml") || !name.text[0] || name.text[strlen(name.text) - 1] == '/')
            continue;
        reader_leave_behind(lattice->reader, "the package's other parts");
        if (lattice->model.has_other_parts && package_is_model(name.text) &&
            !lattice_model_parse(&lattice->model, &lattice->parts, name.text, false))
            return false;
    }
    return true;
}

// A transform that stretches or shears would make beams oval. They keep their volume instead.
static double radius_scale(LatticeReader *lattice, const Affine *transform)
{
    const double rounding = 1e-5; // Matrices are often written with six digits.
    const Vec3 *axes = transform->axes;
    double scale = cbrt(fabs(vec3_dot(vec3_cross(axes[0], axes[1]), axes[2])));
    for (int axis = 0; axis < 3; axis++) {
        if (fabs(vec3_length(axes[axis]) - scale) > rounding * scale) {
            reader_count(lattice->reader, &lattice->stretched);
            return scale;
        }
    }
    return fabs(scale - 1) < rounding ? 1 : vec3_length(axes[0]);
}

static bool add_beams(LatticeReader *lattice, uint32_t index, double scale, uint16_t group)
{
    const LatticeModel *model = &lattice->model;
    Reader *reader = lattice->reader;
    const LatticeVertex *vertices = model->vertices + model->objects[index].first_vertex;
    for (size_t i = 0; i < model->objects[index].beam_count; i++) {
        const LatticeBeam *beam = &model->beams[model->assembly.definitions[index].first + i];
        Member member = {{lattice->nodes.items[beam->vertices[0]], lattice->nodes.items[beam->vertices[1]]},
                         {scale * beam->radii[0], scale * beam->radii[1]},
                         group};
        // Marked joints may bring two beams onto the same nodes. The second stays in the piece, by one end.
        if ((vertices[beam->vertices[0]].joint || vertices[beam->vertices[1]].joint) &&
            reader_are_joined(reader, member.nodes[0], member.nodes[1])) {
            NodeData end = {.position = reader->scene->nodes[member.nodes[1]].data.position,
                            .style.radius = member.radii[1],
                            .style.group = group};
            member.nodes[1] = reader->scene->node_slots;
            if (!members_add_node(reader, end))
                return false;
        }
        if (!members_add_any(reader, member, &lattice->repeated))
            return false;
    }
    return true;
}

// Appends the vertex's node to `nodes`. It is a new one, unless a vertex with its mark lies there already.
static bool add_vertex(LatticeReader *lattice, uint32_t joint, NodeData data)
{
    Reader *reader = lattice->reader;
    uint64_t key = joint ? index_hash(endpoints_hash(data.position), joint) : 0;
    uint32_t found = joint ? name_table_find(&lattice->joints, key) : NO_INDEX;
    uint32_t node = found != NO_INDEX ? lattice->joint_nodes.items[found] : reader->scene->node_slots;
    if (found == NO_INDEX && !members_add_node(reader, data))
        return false;
    bool ok = !joint || found != NO_INDEX ||
              (name_table_add(&lattice->joints, key) && u32_list_append(&lattice->joint_nodes, &node, 1));
    return (ok && u32_list_append(&lattice->nodes, &node, 1)) || reader_out_of_memory(reader);
}

static bool place_object(void *context, const Placement *placement)
{
    uint32_t index = placement->definition;
    const Affine *transform = &placement->to_world;
    LatticeReader *lattice = context;
    Reader *reader = lattice->reader;
    const LatticeObject *object = &lattice->model.objects[index];
    if (object->beam_count == 0)
        return lattice_triangles_place(&lattice->model, placement, NO_INDEX) || reader_out_of_memory(reader);
    reader->line = object->line;
    uint16_t group;
    size_t groups_before = lattice->groups.names.count;
    if (!members_find_group(reader, &lattice->groups,
                            (Span){lattice->model.names.bytes + object->name_at, object->name_size},
                            (SceneGroup){.color = object->color, .has_color = object->has_color}, &group))
        return false;
    if (group < groups_before)
        reader_leave_behind(reader, "separate objects of one name");
    reader->scene->groups[group].is_clipped |= object->clipped;
    if (!lattice_triangles_place(&lattice->model, placement, group))
        return reader_out_of_memory(reader);
    double scale = radius_scale(lattice, transform);
    lattice->nodes.count = 0;
    const LatticeVertex *vertices = lattice->model.vertices + object->first_vertex;
    // A ball is a lone node, on top of the joint.
    for (int balls = 0; balls < 2; balls++) {
        for (const LatticeVertex *vertex = vertices; vertex < vertices + object->vertex_count; vertex++) {
            double radius = balls ? vertex->ball : vertex->radius;
            NodeData node = {.position = affine_point(transform, vertex->position),
                             .style.radius = scale * radius,
                             .style.group = group};
            if (radius > 0 && !add_vertex(lattice, balls ? 0 : vertex->joint, node))
                return false;
        }
    }
    return add_beams(lattice, index, scale, group);
}

static void warn(Reader *reader, Tally tally, const char *message, const char *left_behind)
{
    reader_warn(reader, tally, message);
    if (tally.count > 0)
        reader_leave_behind(reader, left_behind);
}

static void warn_of_what_is_not_applied(LatticeReader *lattice)
{
    Reader *reader = lattice->reader;
    const LatticeModel *model = &lattice->model;
    Tally clipped = {0}, caps = {0}, colors = {0}, unplaced = {0};
    for (size_t i = 0; i < model->assembly.names.count; i++) {
        const LatticeObject *object = &model->objects[i];
        bool placed = model->assembly.definitions[i].placed;
        reader->line = object->line;
        if (placed && object->clipped)
            reader_count(reader, &clipped);
        if (placed && object->flat_caps)
            reader_count(reader, &caps);
        if (placed && object->beam_colors)
            reader_count(reader, &colors);
        if (!placed && object->beam_count > 0)
            reader_count(reader, &unplaced);
    }
    taper_warn(reader->scene, reader->name, reader->warnings);
    warn(reader, clipped, "the clipping mesh is not applied, so beams may reach beyond it", "the clipping mesh");
    warn(reader, caps, "butt and hemisphere caps are not applied: every beam ends in a sphere", "caps");
    warn(reader, colors, "the colours of single beams and balls are not applied", "the colours of beams");
    warn(reader, unplaced, "a lattice that the build does not place is left out", "objects outside the build");
    warn(reader, lattice->stretched, "a transform stretches or shears the object, but its beams stay round",
         "transforms");
    warn(reader, model->short_beams, "a beam shorter than minlength is left out, as 3MF asks", "short beams");
    warn(reader, model->unknown, model->first_unknown.text, "3MF extensions");
    members_warn_of_repeats(reader, lattice->repeated);
    if (model->unit)
        warnings_add(reader->warnings, "%s: lengths are converted from %s to millimetres", reader->name,
                     unit_plural(model->unit));
    if (model->unit || model->assembly.missing.count > 0)
        reader_leave_behind(reader, model->unit ? "the unit" : "items with no object");
}

static bool read_package(LatticeReader *lattice)
{
    Reader *reader = lattice->reader;
    if (!xml_parts_open(&lattice->parts, reader) || !go_to_part(lattice, "_rels/.rels") ||
        !xml_parts_parse(&lattice->parts, "_rels/.rels", (XmlEvents){.start = find_root, .context = lattice}) ||
        !go_to_part(lattice, lattice->root.text) ||
        !lattice_model_parse(&lattice->model, &lattice->parts, lattice->root.text, true) || !parse_other_parts(lattice))
        return false;
    reader->rest.size = 0;
    if (!assembly_place(&lattice->model.assembly, LATTICE_BUILD, place_object, lattice))
        return false;
    if (reader->scene->segment_count == 0)
        return reader_fail(reader, "the build places no beam lattice, which is all that is read of 3MF; a mesh of "
                                   "triangles opens as a wireframe if it is exported as OBJ");
    members_finish_radii(reader->scene);
    reader->scene->settings.z_up = !lattice->model.y_up;
    reader->scene->settings.unit = UNIT_MILLIMETRE;
    lattice_triangles_hand_over(&lattice->model);
    warn_of_what_is_not_applied(lattice);
    return true;
}

bool lattice_read(Reader *reader)
{
    LatticeReader lattice = {.reader = reader, .model.assembly.reader = reader};
    bool ok = read_package(&lattice);
    package_close(&lattice.parts.package);
    lattice_model_release(&lattice.model);
    name_table_release(&lattice.groups.names);
    name_table_release(&lattice.joints);
    free(lattice.joint_nodes.items);
    free(lattice.nodes.items);
    return ok;
}
