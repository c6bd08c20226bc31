// Writes SWC that strict readers accept: ids that rise, each parent before its children, and plain decimals.
#include "io/swc/swc_format.h"

#include "base/allocate.h"
#include "io/swc/forest.h"
#include "io/swc/soma.h"
#include "io/swc/swc_header.h"
#include "io/text/keys.h"

typedef struct {
    int64_t id;
    uint32_t node;
} Row;

typedef struct {
    Writer *writer;
    const Scene *scene;
    Forest forest;
    Row *rows;
    int64_t *ids; // as written, by slot
    Text extra;
} SwcWriter;

// SWC has no mark for a three-point soma. Readers recognise one only at a root, and only while it keeps its shape.
static bool keeps_its_somas(const Scene *scene, const Forest *forest)
{
    uint32_t marked = 0, found = 0, sides[2];
    for (uint32_t i = 0; i < scene->node_count; i++) {
        uint32_t node = forest->order[i];
        marked += scene->nodes[node].data.style.soma_side;
        if (forest->parents[node] == NO_INDEX && soma_find_sides(scene, node, sides))
            found +=
                (uint32_t)(scene->nodes[sides[0]].data.style.soma_side + scene->nodes[sides[1]].data.style.soma_side);
    }
    return found == marked;
}

static FormatLosses left_out(const Scene *scene, const Forest *forest)
{
    const FormatLosses attributes = LOSS_ATTRIBUTES & ~(LOSS_TYPES | LOSS_ROUND_SOMA);
    return (format_losses_possible(scene) & (attributes | LOSS_KEYS | LOSS_COMMENTS | LOSS_BLEND | LOSS_CAMERA)) |
           (format_losses_of_version_1(scene) & ~(FormatLosses)LOSS_UP) |
           (keeps_its_somas(scene, forest) ? 0U : LOSS_ROUND_SOMA);
}

static bool ids_are_valid(const Scene *scene, const Forest *forest)
{
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const NodeData *node = &scene->nodes[forest->order[i]].data;
        uint32_t parent = forest->parents[forest->order[i]];
        // Some SWC files count from 0, and get that back. No other scene is given an id that many readers refuse.
        if (node->id < (node->style.has_type ? 0 : 1) || node->id > INT64_MAX - forest->cycle_count ||
            (parent != NO_INDEX && scene->nodes[parent].data.id > node->id))
            return false;
    }
    return true;
}

bool swc_losses(const Scene *scene, FormatLosses *lost)
{
    Forest forest = {0};
    Scene *plain;
    bool ok = soma_copy_without_fits(scene, &plain);
    scene = plain ? plain : scene;
    ok = ok && forest_build(&forest, scene);
    if (ok)
        *lost = left_out(scene, &forest) | (forest.cycle_count > 0 ? LOSS_CYCLES : 0U) |
                (forest.reversed_count > 0 ? LOSS_SECOND_PARENTS : 0U) |
                (ids_are_valid(scene, &forest) ? 0U : LOSS_IDS);
    forest_release(&forest);
    scene_destroy(plain);
    return ok;
}

static int compare_rows(const void *a, const void *b)
{
    int64_t x = ((const Row *)a)->id, y = ((const Row *)b)->id;
    return (x > y) - (x < y);
}

static void number_rows(SwcWriter *swc)
{
    const Scene *scene = swc->scene;
    if (ids_are_valid(scene, &swc->forest)) {
        size_t count = 0;
        bool sorted = true;
        for (uint32_t node = 0; node < scene->node_slots; node++) {
            if (!scene->nodes[node].alive)
                continue;
            sorted = sorted && (count == 0 || swc->rows[count - 1].id < scene->nodes[node].data.id);
            swc->rows[count++] = (Row){scene->nodes[node].data.id, node};
        }
        if (!sorted)
            qsort(swc->rows, count, sizeof *swc->rows, compare_rows);
    } else {
        for (uint32_t i = 0; i < scene->node_count; i++)
            swc->rows[i] = (Row){i + 1, swc->forest.order[i]};
        warnings_add(swc->writer->warnings, "%s: the nodes are numbered anew, so that ids rise from parent to child",
                     swc->writer->name);
    }
    for (uint32_t i = 0; i < scene->node_count; i++)
        swc->ids[swc->rows[i].node] = swc->rows[i].id;
}

static void write_row(SwcWriter *swc, int64_t id, uint32_t node, uint32_t parent)
{
    Writer *writer = swc->writer;
    const NodeData *data = &swc->scene->nodes[node].data;
    writer_integer(writer, '\0', id);
    writer_integer(writer, ' ', data->style.has_type ? data->style.type : 0);
    for (int axis = 0; axis < 3; axis++)
        writer_plain_number(writer, ' ', vec3_component(data->position, axis));
    writer_plain_number(writer, ' ', data->style.radius);
    writer_integer(writer, ' ', parent == NO_INDEX ? -1 : swc->ids[parent]);
    swc->extra.size = 0;
    keys_append_decoded(&swc->extra, keys_extra(scene_text(swc->scene, data->style.keys)));
    if (swc->extra.size > 0) {
        writer_text(writer, " ");
        writer_foreign_text(writer, swc->extra.bytes);
    }
    writer_end_line(writer);
}

// A note that names the columns in another order is overruled by one more line.
static void write_notes(Writer *writer, const Scene *scene)
{
    writer_settings_comment(writer, scene);
    bool misleading = false;
    for (size_t i = 0; i < scene->note_count; i++) {
        const char *note = scene_text(scene, scene->notes[i]);
        SwcHeader header = swc_header_parse(span_of(note), true);
        misleading = header.count > 0 ? !header.usual : misleading;
        writer_comment(writer, note);
    }
    if (misleading)
        writer_comment(writer, SWC_USUAL_HEADER);
}

static void write_rows(SwcWriter *swc)
{
    const Scene *scene = swc->scene;
    write_notes(swc->writer, scene);
    int64_t id = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        id = swc->rows[i].id;
        write_row(swc, id, swc->rows[i].node, swc->forest.parents[swc->rows[i].node]);
    }
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        if (swc->forest.closes_cycle[s])
            write_row(swc, ++id, scene->segments[s].nodes[1], scene->segments[s].nodes[0]);
}

static void report_changes(const SwcWriter *swc)
{
    Writer *writer = swc->writer;
    uint32_t cycles = swc->forest.cycle_count, reversed = swc->forest.reversed_count;
    if (swc->scene->node_count + cycles > SCENE_MAX_COUNT)
        writer_fail(writer, "opening the cycles would pass the limit of 4,000,000 nodes");
    if (cycles > 0)
        warnings_add(writer->warnings, "%s: SWC cannot hold a cycle, so each is opened by repeating a node (%u %s)",
                     writer->name, cycles, cycles == 1 ? "cycle" : "cycles");
    if (reversed > 0)
        warnings_add(writer->warnings, "%s: SWC gives a node one parent, toward the root, so %u %s turned round",
                     writer->name, reversed, reversed == 1 ? "segment is" : "segments are");
    writer->lost = left_out(swc->scene, &swc->forest);
}

void swc_write(Writer *writer, const Scene *scene)
{
    Scene *plain;
    bool ok = soma_copy_without_fits(scene, &plain);
    scene = plain ? plain : scene;
    SwcWriter swc = {.writer = writer,
                     .scene = scene,
                     .rows = allocate_zeroed(scene->node_count, sizeof(Row)),
                     .ids = allocate_zeroed(scene->node_slots, sizeof(int64_t))};
    ok = ok && swc.rows && swc.ids && forest_build(&swc.forest, scene);
    if (ok) {
        number_rows(&swc);
        report_changes(&swc);
        write_rows(&swc);
    }
    if (!ok || swc.extra.failed)
        writer_fail(writer, "out of memory");
    forest_release(&swc.forest);
    text_release(&swc.extra);
    free(swc.rows);
    free(swc.ids);
    scene_destroy(plain);
}
