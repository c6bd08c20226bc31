// Writes a scene as an unstructured grid in legacy VTK, version 4.2, as text: a line for each segment, and a vertex for
// each lone node.
#include "io/vtk/vtk_format.h"
#include "scene/tracing_offset.h"

#include "base/allocate.h"
#include "io/text/settings_comment.h"
#include "io/vtk/vtk_dataset.h"

enum { MAX_WORD_BYTES = 255 }; // of the title, and of an array's name

// A tracing's OFFSET or else the first note, if it fits.
static const char *title_of(const Scene *scene)
{
    size_t offset = tracing_offset_note(scene), chosen = offset < scene->note_count ? offset : 0;
    const char *note = scene->note_count > 0 ? scene_text(scene, scene->notes[chosen]) : "";
    size_t settings = strlen(settings_comment_of(scene).text);
    bool fits = span_trim(span_of(note)).size > 0 &&
                strlen(note) + (settings ? strlen(VTK_BEFORE_SETTINGS) + settings : 0) <= MAX_WORD_BYTES &&
                !strstr(note, "segmarch:") && strcmp(note, "vtk output") != 0 && strcmp(note, VTK_OWN_TITLE) != 0;
    return fits ? note : NULL;
}

// The name of the array that gives a group's number. Empty if it would be too long.
static Message group_array_name(const Scene *scene, uint32_t slot)
{
    Message name = {VTK_GROUP_PREFIX};
    size_t size = strlen(name.text);
    for (const char *c = scene_group_name(scene, slot); *c && size <= MAX_WORD_BYTES; c++) {
        bool is_plain = *c > ' ' && *c <= '~' && !strchr("\"#%", *c);
        size += (size_t)snprintf(name.text + size, 4, is_plain ? "%c" : "%%%02X", (unsigned char)*c);
    }
    return size <= MAX_WORD_BYTES ? name : (Message){""};
}

static bool ids_fit(const Scene *scene, double most)
{
    for (const Node *node = scene->nodes; node && node < scene->nodes + scene->node_slots; node++)
        if (node->alive && (node->data.id < 0 || (double)node->data.id > most))
            return false;
    return true;
}

bool vtk_losses(const Scene *scene, FormatLosses *lost)
{
    FormatLosses held = LOSS_RADII | LOSS_OWN_RADII | LOSS_LONE_NODES | LOSS_UP | LOSS_UNIT | LOSS_GROUPS | LOSS_TYPES;
    held |=
        (scene->note_count == 1 && title_of(scene) ? LOSS_NOTES : 0U) | (ids_fit(scene, VTK_MAX_ID) ? LOSS_IDS : 0U);
    FormatLosses possible = format_losses_possible(scene);
    *lost = possible & ~held;
    if (possible & LOSS_GROUPS)
        *lost |= format_losses_of_layers(scene, false) & LOSS_GROUP_SETTINGS;
    for (const uint16_t *slot = scene->settings.group_order;
         slot < scene->settings.group_order + scene->settings.group_count; slot++)
        if (scene->groups[*slot].has_color || !group_array_name(scene, *slot).text[0])
            *lost |= LOSS_GROUP_LOOKS;
    return true;
}

static bool is_lone(const Scene *scene, uint32_t node)
{
    return node_is_lone(&scene->nodes[node]);
}

static void write_heading(Writer *writer, const char *keyword, size_t count, const char *after)
{
    writer_text(writer, keyword);
    writer_integer(writer, ' ', (int64_t)count);
    writer_text(writer, after);
    writer_end_line(writer);
}

static void write_value(Writer *writer, double value)
{
    writer_number(writer, '\0', value);
    writer_end_line(writer);
}

static void write_cells(Writer *writer, const Scene *scene, const uint32_t *numbers, size_t lone_count)
{
    enum { VERTEX = 1, LINE = 3 };
    size_t count = scene->segment_count + lone_count;
    write_heading(writer, "CELLS", count, message_format(" %zu", 3 * count - lone_count).text);
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        if (!scene->segments[s].alive)
            continue;
        writer_text(writer, "2");
        for (int end = 0; end < 2; end++)
            writer_integer(writer, ' ', numbers[scene->segments[s].nodes[end]]);
        writer_end_line(writer);
    }
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone(scene, node))
            write_heading(writer, "1", numbers[node], "");
    write_heading(writer, "CELL_TYPES", count, "");
    for (size_t cell = 0; cell < count; cell++)
        write_value(writer, cell < scene->segment_count ? LINE : VERTEX);
}

static void start_scalars(Writer *writer, const char *name)
{
    text_printf(writer->buffer, "SCALARS %s double 1\nLOOKUP_TABLE default\n", name);
}

static void write_cell_radii(Writer *writer, const Scene *scene)
{
    bool tapers = false;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        tapers |= scene->segments[s].alive && scene_segment_radius(scene, s, 0) != scene_segment_radius(scene, s, 1);
    for (int end = 0; end <= tapers; end++) {
        start_scalars(writer, !tapers ? "radius" : end ? "radius2" : "radius1");
        for (uint32_t s = 0; s < scene->segment_slots; s++)
            if (scene->segments[s].alive)
                write_value(writer, scene_segment_radius(scene, s, end));
        for (uint32_t node = 0; node < scene->node_slots; node++)
            if (is_lone(scene, node))
                write_value(writer, scene->nodes[node].data.style.radius);
    }
}

static void write_whole(Writer *writer, int64_t value)
{
    writer_integer(writer, '\0', value);
    writer_end_line(writer);
}

// Groups are numbered from 1, in their order.
static void write_group_names(Writer *writer, const Scene *scene)
{
    const SceneSettings *settings = &scene->settings;
    size_t count = 0;
    for (uint32_t place = 0; place < settings->group_count; place++)
        count += group_array_name(scene, settings->group_order[place]).text[0] != '\0';
    write_heading(writer, "FIELD FieldData", count, "");
    for (uint32_t place = 0; place < settings->group_count; place++) {
        Message name = group_array_name(scene, settings->group_order[place]);
        if (name.text[0])
            text_printf(writer->buffer, "%s 1 1 int\n%u\n", name.text, place + 1);
    }
}

static void write_cell_groups(Writer *writer, const Scene *scene, size_t cell_count)
{
    uint16_t numbers[UINT16_MAX + 1]; // by slot
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        numbers[scene->settings.group_order[place]] = (uint16_t)(place + 1);
    write_heading(writer, "FIELD FieldData 1\ngroup 1", cell_count, " int");
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            write_whole(writer, numbers[scene->segments[s].style.group]);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (is_lone(scene, node))
            write_whole(writer, numbers[scene->nodes[node].data.style.group]);
}

// VTK's own reader takes only the first SCALARS by default, but every array of a FIELD.
static void write_point_data(Writer *writer, const Scene *scene, FormatLosses present)
{
    const Node *end = scene->nodes + scene->node_slots;
    bool has_radii = scene->segments_with_radii == 0 && scene->nodes_with_radius > 0, has_types = present & LOSS_TYPES;
    bool has_ids = (has_types || (present & LOSS_IDS)) && ids_fit(scene, VTK_MAX_ID);
    if (has_radii || has_types || has_ids)
        write_heading(writer, "POINT_DATA", scene->node_count, "");
    if (has_radii)
        start_scalars(writer, "radius");
    for (const Node *node = scene->nodes; has_radii && node < end; node++)
        if (node->alive)
            write_value(writer, node->data.style.radius);
    if (has_types || has_ids)
        write_heading(writer, "FIELD FieldData", (size_t)has_types + has_ids, "");
    if (has_types)
        write_heading(writer, "type 1", scene->node_count, " int");
    for (const Node *node = scene->nodes; has_types && node < end; node++)
        if (node->alive)
            write_whole(writer, node->data.style.has_type ? node->data.style.type : 0);
    if (has_ids) // A long has 32 bits on Windows.
        write_heading(writer, "id 1", scene->node_count, ids_fit(scene, INT32_MAX) ? " int" : " double");
    for (const Node *node = scene->nodes; has_ids && node < end; node++)
        if (node->alive)
            write_whole(writer, node->data.id);
}

void vtk_write(Writer *writer, const Scene *scene)
{
    uint32_t *numbers = allocate_zeroed(scene->node_slots, sizeof *numbers), count = 0, lone_count = 0;
    if (!numbers) {
        writer_fail(writer, "out of memory");
        return;
    }
    vtk_losses(scene, &writer->lost);
    writer->expected_lines = 2 * ((size_t)scene->node_count + scene->segment_count);
    writer_text(writer, "# vtk DataFile Version 4.2\n");
    writer_foreign_text(writer, title_of(scene) ? title_of(scene) : VTK_OWN_TITLE);
    Message settings = settings_comment_of(scene);
    text_printf(writer->buffer, "%s%s", settings.text[0] ? VTK_BEFORE_SETTINGS : "", settings.text);
    write_heading(writer, "\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS", scene->node_count, " double");
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive)
            continue;
        numbers[node] = count++;
        lone_count += is_lone(scene, node);
        for (int axis = 0; axis < 3; axis++)
            writer_number(writer, axis ? ' ' : '\0', vec3_component(scene->nodes[node].data.position, axis));
        writer_end_line(writer);
    }
    write_cells(writer, scene, numbers, lone_count);
    FormatLosses present = format_losses_possible(scene);
    if (present & LOSS_GROUPS)
        write_group_names(writer, scene);
    if (scene->segments_with_radii > 0 || (present & LOSS_GROUPS))
        write_heading(writer, "CELL_DATA", scene->segment_count + lone_count, "");
    if (scene->segments_with_radii > 0)
        write_cell_radii(writer, scene);
    if (present & LOSS_GROUPS)
        write_cell_groups(writer, scene, scene->segment_count + lone_count);
    write_point_data(writer, scene, present);
    free(numbers);
}
