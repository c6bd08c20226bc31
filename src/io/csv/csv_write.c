// Writes a scene as a table: a header, and then one segment a row.
#include "io/csv/csv_format.h"
#include "scene/tracing_offset.h"

#include "io/build/endpoints.h"
#include "io/csv/csv_text.h"

// Which of the optional columns a table has.
typedef struct {
    bool radii, group, types, ids;
    char separator;
} Columns;

// Whether numbering the nodes as the rows first mention them gives them their own ids.
static bool ids_follow_rows(const Scene *scene)
{
    int64_t highest = 0;
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        for (int end = 0; end < 2 && segment->alive; end++) {
            int64_t id = scene->nodes[segment->nodes[end]].data.id;
            if (id < 1 || id > highest + 1)
                return false;
            highest += id > highest;
        }
    }
    return highest == scene->node_count;
}

bool csv_losses(const Scene *scene, FormatLosses *lost)
{
    FormatLosses held = LOSS_RADII | LOSS_OWN_RADII | LOSS_LONE_NODES | LOSS_IDS | LOSS_UNIT | LOSS_GROUPS | LOSS_TYPES;
    FormatLosses possible = format_losses_possible(scene);
    *lost = (possible & ~held) | format_losses_of_names(scene);
    if (tracing_offset_note(scene) < scene->note_count)
        *lost |= LOSS_OFFSET;
    if (possible & LOSS_GROUPS)
        *lost |= format_losses_of_layers(scene, false) & LOSS_GROUP_SETTINGS;
    for (uint32_t place = 0; place < scene->settings.group_count; place++)
        *lost |= scene->groups[scene->settings.group_order[place]].has_color ? LOSS_GROUP_LOOKS : 0U;
    return true;
}

static void write_header(Writer *writer, const Scene *scene, Columns columns)
{
    static const char *const names[] = {"x1", "y1", "z1", "x2", "y2", "z2", "r1", "r2"};
    char separator = columns.separator;
    for (size_t i = 0; i < (columns.radii ? 8 : 6); i++) {
        text_append_bytes(writer->buffer, &separator, i > 0);
        writer_text(writer, names[i]);
        if (scene->settings.unit != UNIT_UNKNOWN)
            text_printf(writer->buffer, " (%s)", unit_name(scene->settings.unit));
    }
    if (columns.group)
        text_printf(writer->buffer, "%cgroup", separator);
    if (columns.types)
        text_printf(writer->buffer, "%ctype1%ctype2", separator, separator);
    if (columns.ids)
        text_printf(writer->buffer, "%cid1%cid2", separator, separator);
    writer_end_line(writer);
}

static void write_row(Writer *writer, const Scene *scene, Columns columns, Member member)
{
    const NodeData *ends[] = {&scene->nodes[member.nodes[0]].data, &scene->nodes[member.nodes[1]].data};
    for (int i = 0; i < 6; i++)
        writer_number(writer, (char)(i > 0 ? columns.separator : '\0'), vec3_component(ends[i / 3]->position, i % 3));
    for (int end = 0; columns.radii && end < 2; end++)
        writer_number(writer, columns.separator, member.radii[end]);
    if (columns.group) {
        text_append_bytes(writer->buffer, &columns.separator, 1);
        csv_append_text(writer->buffer, scene_group_name(scene, member.group));
    }
    for (int end = 0; columns.types && end < 2; end++) {
        text_append_bytes(writer->buffer, &columns.separator, 1);
        if (ends[end]->style.has_type)
            writer_integer(writer, '\0', ends[end]->style.type);
    }
    for (int end = 0; columns.ids && end < 2; end++)
        writer_integer(writer, columns.separator, ends[end]->id);
    writer_end_line(writer);
}

// Ids are left out only where joining equal ends gives the same nodes back.
static void write_table(Writer *writer, const Scene *scene, char separator)
{
    FormatLosses present = format_losses_possible(scene);
    Columns columns = {scene_has_radii(scene), present & LOSS_GROUPS, present & LOSS_TYPES, true, separator};
    bool joints_kept = false;
    if (!columns.types && ids_follow_rows(scene) && !endpoints_keep_joints(scene, true, &joints_kept))
        writer_fail(writer, "out of memory");
    columns.ids = !joints_kept;
    csv_losses(scene, &writer->lost);
    write_header(writer, scene, columns);
    for (uint32_t s = 0; s < scene->segment_slots; s++) {
        const Segment *segment = &scene->segments[s];
        if (segment->alive)
            write_row(writer, scene, columns,
                      (Member){{segment->nodes[0], segment->nodes[1]},
                               {scene_segment_radius(scene, s, 0), scene_segment_radius(scene, s, 1)},
                               segment->style.group});
    }
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        const NodeStyle *style = &scene->nodes[node].data.style;
        if (node_is_lone(&scene->nodes[node]))
            write_row(writer, scene, columns, (Member){{node, node}, {style->radius, style->radius}, style->group});
    }
}

void csv_write(Writer *writer, const Scene *scene)
{
    write_table(writer, scene, ',');
}

void tsv_write(Writer *writer, const Scene *scene)
{
    write_table(writer, scene, '\t');
}
