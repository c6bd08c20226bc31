// Reads the beam lattices of a 3MF package, as its build places them. Each object is a group.
#include "io/3mf/lattice_format.h"

#include "io/3mf/lattice_model.h"
#include "io/build/members.h"

typedef struct {
    Reader *reader;
    XmlParts parts;
    Message root; // the name of the part that has the build
    LatticeModel model;
    MemberGroups groups;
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

static bool find_root(void *context, int depth, const char *name, const char **attributes)
{
    LatticeReader *lattice = context;
    Span target = xml_attribute(attributes, "Target");
    (void)depth, (void)name;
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

static bool add_beams(LatticeReader *lattice, uint32_t index, uint32_t first_node, double scale, uint16_t group)
{
    const LatticeModel *model = &lattice->model;
    for (size_t i = 0; i < model->objects[index].beam_count; i++) {
        const LatticeBeam *beam = &model->beams[model->assembly.definitions[index].first + i];
        Member member = {{first_node + beam->vertices[0], first_node + beam->vertices[1]},
                         {scale * beam->radii[0], scale * beam->radii[1]},
                         group};
        if (!members_add_any(lattice->reader, member, &lattice->repeated))
            return false;
    }
    return true;
}

static bool place_object(void *context, uint32_t index, const Affine *transform, uint32_t layer)
{
    (void)layer;
    LatticeReader *lattice = context;
    Reader *reader = lattice->reader;
    const LatticeObject *object = &lattice->model.objects[index];
    if (object->beam_count == 0)
        return true;
    reader->line = object->line;
    uint16_t group;
    size_t groups_before = lattice->groups.names.count;
    if (!members_find_group(reader, &lattice->groups,
                            (Span){lattice->model.names.bytes + object->name_at, object->name_size},
                            (SceneGroup){.color = object->color, .has_color = object->has_color}, &group))
        return false;
    if (group < groups_before)
        reader_leave_behind(reader, "separate objects of one name");
    double scale = radius_scale(lattice, transform);
    uint32_t first_node = reader->scene->node_slots;
    const LatticeVertex *vertices = lattice->model.vertices + object->first_vertex;
    // A ball is a lone node, on top of the joint.
    for (int balls = 0; balls < 2; balls++) {
        for (const LatticeVertex *vertex = vertices; vertex < vertices + object->vertex_count; vertex++) {
            double radius = balls ? vertex->ball : vertex->radius;
            NodeData node = {.position = affine_point(transform, vertex->position),
                             .style.radius = scale * radius,
                             .style.group = group};
            if (radius > 0 && !members_add_node(reader, node))
                return false;
        }
    }
    return add_beams(lattice, index, first_node, scale, group);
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
    Tally triangles = {0}, clipped = {0}, caps = {0}, colors = {0}, unplaced = {0};
    for (size_t i = 0; i < model->assembly.names.count; i++) {
        const LatticeObject *object = &model->objects[i];
        bool placed = model->assembly.definitions[i].placed;
        reader->line = object->line;
        if (placed && object->has_triangles)
            reader_count(reader, &triangles);
        if (placed && object->clipped)
            reader_count(reader, &clipped);
        if (placed && object->flat_caps)
            reader_count(reader, &caps);
        if (placed && object->beam_colors)
            reader_count(reader, &colors);
        if (!placed && object->beam_count > 0)
            reader_count(reader, &unplaced);
    }
    warn(reader, triangles, "the object's triangles are left out", "triangles");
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
        warnings_add(reader->warnings, "%s: lengths are converted from %s to millimetres", reader->name, model->unit);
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
    reader->scene->settings.z_up = true;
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
    return ok;
}
