// Writes a scene as a table: a header, and then one segment a row.
#include "io/csv/csv_format.h"

#include "io/build/endpoints.h"

bool csv_losses(const Scene *scene, FormatLosses *lost)
{
    bool joints_kept, ok = endpoints_keep_joints(scene, true, &joints_kept);
    *lost = (format_losses_possible(scene) & ~(FormatLosses)(LOSS_RADII | LOSS_OWN_RADII)) |
            (joints_kept ? 0U : LOSS_COINCIDENT_NODES);
    return ok;
}

static void write_row(Writer *writer, const Scene *scene, const uint32_t nodes[2], const double radii[2],
                      char separator)
{
    for (int i = 0; i < 6; i++)
        writer_number(writer, (char)(i > 0 ? separator : '\0'),
                      vec3_component(scene->nodes[nodes[i / 3]].data.position, i % 3));
    for (int end = 0; scene_has_radii(scene) && end < 2; end++)
        writer_number(writer, separator, radii[end]);
    writer_end_line(writer);
}

static void write_table(Writer *writer, const Scene *scene, char separator)
{
    static const char *const names[] = {"x1", "y1", "z1", "x2", "y2", "z2", "r1", "r2"};
    if (!csv_losses(scene, &writer->lost))
        writer_fail(writer, "out of memory");
    for (size_t i = 0; i < (scene_has_radii(scene) ? 8 : 6); i++) {
        text_append_bytes(writer->buffer, &separator, i > 0);
        writer_text(writer, names[i]);
    }
    writer_end_line(writer);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            write_row(writer, scene, scene->segments[s].nodes,
                      (double[]){scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)}, separator);
    uint32_t lone_count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (scene->nodes[node].alive && scene->nodes[node].degree == 0) {
            double radius = scene->nodes[node].data.style.radius;
            write_row(writer, scene, (uint32_t[]){node, node}, (double[]){radius, radius}, separator);
            lone_count++;
        }
    }
    writer->lost &= ~(FormatLosses)LOSS_LONE_NODES;
    if (lone_count > 0)
        warnings_add(writer->warnings,
                     "%s: a table holds only segments, so each lone node is a row of length 0 (%u %s)", writer->name,
                     lone_count, lone_count == 1 ? "node" : "nodes");
    if (scene->node_count + lone_count > SCENE_MAX_COUNT || scene->segment_count + lone_count > SCENE_MAX_COUNT)
        writer_fail(writer, "the rows for lone nodes would pass the limit of 4,000,000 nodes or segments");
}

void csv_write(Writer *writer, const Scene *scene)
{
    write_table(writer, scene, ',');
}

void tsv_write(Writer *writer, const Scene *scene)
{
    write_table(writer, scene, '\t');
}
