// Writes a scene as Wavefront OBJ: `v` for each node, `l` for each segment, and `p` for each lone node.
#include "io/obj/obj_format.h"

#include "base/allocate.h"

bool obj_losses(const Scene *scene, FormatLosses *lost)
{
    *lost = format_losses_possible(scene) &
            ~(FormatLosses)(LOSS_COLORS | LOSS_NOTES | LOSS_LONE_NODES | LOSS_UP | LOSS_UNIT);
    return true;
}

static void write_notes(Writer *writer, const Scene *scene)
{
    writer_settings_comment(writer, scene);
    for (size_t i = 0; i < scene->note_count; i++) {
        const char *note = scene_text(scene, scene->notes[i]);
        writer_comment(writer, note);
        // Some readers continue even a comment past a backslash, and would lose the next line.
        Span trimmed = span_trim(span_of(note));
        if (trimmed.size > 0 && trimmed.bytes[trimmed.size - 1] == '\\')
            writer_end_line(writer);
    }
}

static void write_vertex(Writer *writer, const NodeData *node)
{
    writer_text(writer, "v");
    for (int axis = 0; axis < 3; axis++)
        writer_number(writer, ' ', vec3_component(node->position, axis));
    for (int shift = 16; node->style.has_color && shift >= 0; shift -= 8)
        writer_number(writer, ' ', round((node->style.color >> shift & 0xff) / 255.0 * 1e6) / 1e6);
    writer_end_line(writer);
}

static void write_element(Writer *writer, const char *keyword, const uint32_t *numbers, const uint32_t *nodes,
                          int count)
{
    writer_text(writer, keyword);
    for (int i = 0; i < count; i++)
        writer_integer(writer, ' ', numbers[nodes[i]]);
    writer_end_line(writer);
}

void obj_write(Writer *writer, const Scene *scene)
{
    uint32_t *numbers = allocate_zeroed(scene->node_slots, sizeof *numbers), count = 0;
    if (!numbers) {
        writer_fail(writer, "out of memory");
        return;
    }
    obj_losses(scene, &writer->lost);
    write_notes(writer, scene);
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive)
            continue;
        numbers[node] = ++count;
        write_vertex(writer, &scene->nodes[node].data);
    }
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++)
        if (scene->segments[segment].alive)
            write_element(writer, "l", numbers, scene->segments[segment].nodes, 2);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        if (node_is_lone(&scene->nodes[node]))
            write_element(writer, "p", numbers, &node, 1);
    free(numbers);
}
