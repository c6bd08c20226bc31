// Writes a scene as DXF of release 12, which every program reads: a LINE for each segment, a POINT for each lone node,
// and a layer for each group.
#include "io/dxf/dxf_format.h"

#include "base/allocate.h"
#include "io/build/endpoints.h"
#include "io/build/zero_lengths.h"
#include "io/dxf/dxf_layers.h"

enum { MAX_LINE_BYTES = 255 }; // in release 12

typedef struct {
    Text text;        // for each layer, its name and then its comment or "", each with its NUL
    size_t *starts;   // by slot
    uint32_t *joints; // from zero_lengths_find_joints
    FormatLosses lost;
} Layers;

// Appends the comment that gives a layer its group's name. False if it would not give that back exactly.
static bool append_comment(Text *text, const char *name)
{
    size_t start = text->size;
    text_append(text, DXF_GROUP_COMMENT);
    dxf_append_escaped(text, name);
    if (text->size - start > MAX_LINE_BYTES || !name[0]) {
        text->size = start;
        return false;
    }
    return strcmp(message_format("%s", name).text, name) == 0;
}

static bool name_layers(const Scene *scene, Layers *layers)
{
    *layers = (Layers){.starts = allocate_zeroed(scene->group_slots, sizeof(size_t))};
    Text *text = &layers->text;
    NameTable taken = {0};
    bool ok = layers->starts != NULL;
    for (uint32_t place = 0, number = 0; ok && place < scene->settings.group_count; place++) {
        uint32_t slot = scene->settings.group_order[place];
        const SceneGroup *group = &scene->groups[slot];
        const char *name = scene_group_name(scene, slot), *wanted = strcmp(name, "main") == 0 ? "0" : name;
        Message layer = dxf_plain_layer_name(wanted, 0);
        // Letter case does not tell layers apart.
        while (name_table_find(&taken, name_hash_in_any_case(span_of(layer.text))) != NO_INDEX) {
            number = (number > place ? number : place) + 1;
            layer = dxf_plain_layer_name(wanted, number);
        }
        ok = name_table_add(&taken, name_hash_in_any_case(span_of(layer.text)));
        layers->starts[slot] = text->size;
        dxf_append_escaped(text, layer.text);
        text_append_bytes(text, "", 1);
        bool same = (strcmp(layer.text, wanted) == 0 && strcmp(name, "0") != 0) || append_comment(text, name);
        text_append_bytes(text, "", 1);
        if (!same || (group->has_color && dxf_color_of_index(dxf_index_of_color(group->color)) != group->color))
            layers->lost |= LOSS_GROUP_LOOKS;
    }
    name_table_release(&taken);
    return ok && !text->failed;
}

// A LINE of length 0 joins nothing, so one within a piece would come back as a piece of its own.
static bool is_written(const Scene *scene, const Layers *layers, uint32_t s)
{
    return scene->segments[s].alive &&
           (!zero_length_segment(scene, s) || layers->joints[scene->segments[s].nodes[0]] == NO_INDEX);
}

static bool plan(const Scene *scene, Layers *layers)
{
    const FormatLosses held = LOSS_GROUPS | LOSS_NOTES | LOSS_LONE_NODES | LOSS_UP | LOSS_UNIT;
    bool joints_kept, ok = name_layers(scene, layers) && endpoints_keep_joints(scene, false, &joints_kept);
    layers->joints = zero_lengths_find_joints(scene);
    ok = ok && layers->joints;
    layers->lost |= ((format_losses_possible(scene) | format_losses_of_layers(scene, true)) & ~held) |
                    (ok && !joints_kept ? LOSS_COINCIDENT_NODES : 0U);
    for (uint32_t s = 0; ok && s < scene->segment_slots; s++)
        layers->lost |= scene->segments[s].alive && !is_written(scene, layers, s) ? LOSS_ZERO_LENGTHS : 0U;
    return ok;
}

static void release(Layers *layers)
{
    text_release(&layers->text);
    free(layers->starts);
    free(layers->joints);
}

bool dxf_losses(const Scene *scene, FormatLosses *lost)
{
    Layers layers;
    bool ok = plan(scene, &layers);
    *lost = layers.lost;
    release(&layers);
    return ok;
}

static void write_tables(Writer *writer, const Scene *scene, const Layers *layers)
{
    bool used[UINT16_MAX + 1];
    memset(used, 0, scene->group_slots * sizeof *used);
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        used[scene->segments[s].style.group] |= is_written(scene, layers, s);
    for (uint32_t node = 0; node < scene->node_slots; node++)
        used[scene->nodes[node].data.style.group] |= node_is_lone(&scene->nodes[node]);
    text_printf(writer->buffer,
                "0\nSECTION\n2\nTABLES\n0\nTABLE\n2\nLTYPE\n70\n1\n"
                "0\nLTYPE\n2\nCONTINUOUS\n70\n0\n3\nSolid line\n72\n65\n73\n0\n40\n0\n0\nENDTAB\n"
                "0\nTABLE\n2\nLAYER\n70\n%u\n",
                scene->settings.group_count);
    for (uint32_t place = 0; place < scene->settings.group_count; place++) {
        const SceneGroup *group = &scene->groups[scene->settings.group_order[place]];
        if (!used[scene->settings.group_order[place]])
            continue;
        int color = group->has_color ? dxf_index_of_color(group->color) : DXF_PLAIN_COLOR;
        const char *name = layers->text.bytes + layers->starts[scene->settings.group_order[place]];
        const char *comment = name + strlen(name) + 1;
        text_printf(writer->buffer, "0\nLAYER\n2\n%s\n70\n0\n62\n%d\n6\nCONTINUOUS\n", name,
                    group->hidden ? -color : color);
        if (comment[0])
            text_printf(writer->buffer, "999\n%s\n", comment);
    }
    writer_text(writer, "0\nENDTAB\n0\nENDSEC\n");
}

static void write_entity(Writer *writer, const Scene *scene, const char *layer, const uint32_t *nodes, int count)
{
    writer_text(writer, count == 2 ? "0\nLINE\n8\n" : "0\nPOINT\n8\n");
    writer_text(writer, layer);
    for (int i = 0; i < 3 * count; i++) {
        writer_integer(writer, '\n', 10 * (i % 3 + 1) + i / 3);
        writer_number(writer, '\n', vec3_component(scene->nodes[nodes[i / 3]].data.position, i % 3));
    }
    writer_end_line(writer);
}

static void write_drawing(Writer *writer, const Scene *scene, const Layers *layers)
{
    for (size_t i = 0; i < scene->note_count; i++) {
        writer_text(writer, "999\n");
        writer_foreign_text(writer, scene_text(scene, scene->notes[i]));
        writer_end_line(writer);
    }
    writer_text(writer, "0\nSECTION\n2\nHEADER\n9\n$ACADVER\n1\nAC1009\n");
    if (scene->settings.unit != UNIT_UNKNOWN)
        text_printf(writer->buffer, "9\n$INSUNITS\n70\n%d\n", (int)scene->settings.unit);
    writer_text(writer, scene->settings.z_up ? "0\nENDSEC\n" : "999\n" DXF_Y_UP_COMMENT "\n0\nENDSEC\n");
    write_tables(writer, scene, layers);
    writer_text(writer, "0\nSECTION\n2\nENTITIES\n");
    const char *names = layers->text.bytes;
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (is_written(scene, layers, s))
            write_entity(writer, scene, names + layers->starts[scene->segments[s].style.group],
                         scene->segments[s].nodes, 2);
    size_t count = scene->segment_count;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (node_is_lone(&scene->nodes[node])) {
            write_entity(writer, scene, names + layers->starts[scene->nodes[node].data.style.group], &node, 1);
            count++;
        }
    }
    if (count > SCENE_MAX_COUNT)
        writer_fail(writer, "the lines and points would pass the limit of 4,000,000");
    writer_text(writer, "0\nENDSEC\n0\nEOF");
    writer_end_line(writer);
}

void dxf_write(Writer *writer, const Scene *scene)
{
    Layers layers;
    if (plan(scene, &layers))
        write_drawing(writer, scene, &layers);
    else
        writer_fail(writer, "out of memory");
    writer->lost = layers.lost;
    release(&layers);
}
