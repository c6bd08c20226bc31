// Writes a scene as a table: a header, and then one segment a row.
#include "formats.h"

#include "endpoints.h"

// Whether reading the table would give this segment's row nodes of its own, as a repeated or zero-length row gets.
// `firsts` are the nodes that earlier rows put at its ends. Past a degree that is quick to search, the answer is no.
static bool stands_apart(const Scene *scene, uint32_t segment, const uint32_t firsts[2])
{
    enum { MAX_DEGREE_SEARCHED = 256 };
    const uint32_t *ends = scene->segments[segment].nodes;
    if (endpoints_equal(&scene->nodes[ends[0]].data, &scene->nodes[ends[1]].data))
        return true;
    return firsts[0] != NO_INDEX && firsts[1] != NO_INDEX && firsts[0] != ends[0] && firsts[1] != ends[1] &&
           (scene->nodes[firsts[0]].degree <= MAX_DEGREE_SEARCHED ||
            scene->nodes[firsts[1]].degree <= MAX_DEGREE_SEARCHED) &&
           scene_find_segment(scene, firsts[0], firsts[1]) < segment;
}

// Follows what the reader will do with one row, and adds to `lost` if that joins or parts any nodes.
static bool follow_row(const Scene *scene, uint32_t segment, IndexTable *seen, FormatLosses *lost)
{
    const uint32_t *ends = scene->segments[segment].nodes;
    uint64_t hashes[2];
    uint32_t firsts[2];
    for (int end = 0; end < 2; end++) {
        hashes[end] = endpoints_hash(&scene->nodes[ends[end]].data);
        firsts[end] = endpoints_find(seen, scene, &scene->nodes[ends[end]].data, hashes[end]);
    }
    bool apart = stands_apart(scene, segment, firsts);
    for (int end = 0; end < 2; end++) {
        if (apart ? scene->nodes[ends[end]].degree > 1 : firsts[end] != NO_INDEX && firsts[end] != ends[end])
            *lost |= LOSS_COINCIDENT_NODES;
        if (!apart && firsts[end] == NO_INDEX && !index_table_add(seen, hashes[end], ends[end]))
            return false;
    }
    return true;
}

bool csv_losses(const Scene *scene, FormatLosses *lost)
{
    *lost = format_losses_possible(scene) & ~(FormatLosses)LOSS_RADII;
    IndexTable seen = {0};
    bool ok = true;
    for (uint32_t segment = 0; ok && segment < scene->segment_slots && !(*lost & LOSS_COINCIDENT_NODES); segment++)
        ok = !scene->segments[segment].alive || follow_row(scene, segment, &seen, lost);
    index_table_release(&seen);
    return ok;
}

static void write_row(Writer *writer, const Scene *scene, uint32_t from, uint32_t to, char separator)
{
    const NodeData *ends[] = {&scene->nodes[from].data, &scene->nodes[to].data};
    writer_number(writer, '\0', ends[0]->position.x);
    for (int i = 1; i < 6; i++)
        writer_number(writer, separator, vec3_component(ends[i / 3]->position, i % 3));
    for (int end = 0; scene->nodes_with_radius > 0 && end < 2; end++)
        writer_number(writer, separator, ends[end]->radius);
    writer_end_line(writer);
}

static void write_table(Writer *writer, const Scene *scene, char separator)
{
    static const char *const names[] = {"x1", "y1", "z1", "x2", "y2", "z2", "r1", "r2"};
    if (!csv_losses(scene, &writer->lost))
        writer_fail(writer, "out of memory");
    for (size_t i = 0; i < (scene->nodes_with_radius > 0 ? 8 : 6); i++) {
        text_append_bytes(writer->buffer, &separator, i > 0);
        writer_text(writer, names[i]);
    }
    writer_end_line(writer);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (scene->segments[s].alive)
            write_row(writer, scene, scene->segments[s].nodes[0], scene->segments[s].nodes[1], separator);
    uint32_t lone_count = 0;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (scene->nodes[node].alive && scene->nodes[node].degree == 0) {
            write_row(writer, scene, node, node, separator);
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
