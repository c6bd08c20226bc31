// Writes a scene as an unstructured grid in legacy VTK, version 4.2, as text: a line for each segment, and a vertex for
// each lone node.
#include "io/vtk/vtk_format.h"

#include "base/allocate.h"
#include "io/vtk/vtk_dataset.h"

enum { MAX_TITLE_BYTES = 255 };

// The first note, if it fits.
static const char *title_of(const Scene *scene)
{
    const char *note = scene->note_count > 0 ? scene_text(scene, scene->notes[0]) : "";
    bool fits = span_trim(span_of(note)).size > 0 && strlen(note) <= MAX_TITLE_BYTES &&
                strcmp(note, "vtk output") != 0 && strcmp(note, VTK_OWN_TITLE) != 0;
    return fits ? note : NULL;
}

bool vtk_losses(const Scene *scene, FormatLosses *lost)
{
    *lost = format_losses_possible(scene) & ~(FormatLosses)(LOSS_RADII | LOSS_OWN_RADII | LOSS_LONE_NODES);
    if (scene->note_count == 1 && title_of(scene))
        *lost &= ~(FormatLosses)LOSS_NOTES;
    return true;
}

static bool is_lone(const Scene *scene, uint32_t node)
{
    return scene->nodes[node].alive && scene->nodes[node].degree == 0;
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

static void write_cell_radii(Writer *writer, const Scene *scene, size_t lone_count)
{
    bool tapers = false;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        tapers |= scene->segments[s].alive && scene_segment_radius(scene, s, 0) != scene_segment_radius(scene, s, 1);
    write_heading(writer, "CELL_DATA", scene->segment_count + lone_count, "");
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

static void write_point_radii(Writer *writer, const Scene *scene)
{
    write_heading(writer, "POINT_DATA", scene->node_count, "");
    start_scalars(writer, "radius");
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (scene->nodes[node].alive)
            write_value(writer, scene->nodes[node].data.style.radius);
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
    if (scene->segments_with_radii > 0)
        write_cell_radii(writer, scene, lone_count);
    else if (scene->nodes_with_radius > 0)
        write_point_radii(writer, scene);
    free(numbers);
}
