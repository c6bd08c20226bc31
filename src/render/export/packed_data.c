// The tables are sized first, in the loosest layout that fits, and then filled in.
#include "render/export/scene_data.h"

#include "base/allocate.h"
#include "render/export/literals.h"
#include "render/export/part_tree.h"

enum {
    ROW_BITS = 128,
    MOST_NUMBER_BITS = 24, // which a float holds exactly
    USUAL_NODE_BITS = 64,
    BOX_STEPS = 1023,
};

typedef enum { NODES, SEGMENTS, THIRD_ENDS, COPIES, SHARES, COLORS, PALETTE_PLACES, NODE_JOINTS, TABLES } TableKind;

static const char *const table_names[TABLES] = {"NODES",  "SEGMENTS", "THIRD_ENDS",     "COPIES",
                                                "SHARES", "COLORS",   "PALETTE_PLACES", "NODE_JOINTS"};

typedef struct {
    size_t first_row, count;
    int bits; // of each record
} Table;

typedef struct {
    PartGraph *graph;
    const ClipData *clip;
    double least[4], extent[4]; // of x, y, z and the radius
    uint32_t *palette;          // sorted
    uint32_t palette_count;
    int least_end_step, end_step_bits; // from a part's first end to its second

    // What may be given up to save rows.
    bool aligned; // no record runs over two rows, which halves the reads
    uint32_t leaf_parts;
    double step; // of each of a node's numbers

    int node_bits[4], end_bits;
    Table tables[TABLES];
    size_t tree_rows, row_count;
    uint32_t *words;
} Packer;

static int bits_for(double greatest)
{
    return greatest < 1 ? 0 : ilogb(greatest) + 1;
}

static double number_of(const GraphEnd *end, int which)
{
    return which < 3 ? vec3_component(end->position, which) : end->radius;
}

// The inverse of blend_share, and 0 for a share of 1.
static uint32_t degree_of(const GraphEnd *end)
{
    return end->share < 1 ? (uint32_t)lround(1 / (1 - end->share)) : 0;
}

static int by_value(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void find_palette(Packer *packer)
{
    uint32_t *palette = packer->palette, count = packer->graph->end_count;
    for (uint32_t i = 0; i < count; i++)
        palette[i] = packer->graph->ends[i].color;
    qsort(palette, count, sizeof *palette, by_value);
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || palette[i] != palette[packer->palette_count - 1])
            palette[packer->palette_count++] = palette[i];
}

// Returns the least radius above 0.
static double find_ranges(Packer *packer)
{
    const GraphEnd *ends = packer->graph->ends, *last = ends + packer->graph->end_count;
    double thinnest = INFINITY;
    for (int which = 0; which < 4; which++) {
        double least = INFINITY, most = -INFINITY;
        for (const GraphEnd *end = ends; end < last; end++) {
            least = min_of(least, number_of(end, which));
            most = max_of(most, number_of(end, which));
            thinnest = end->is_used && end->radius > 0 ? min_of(thinnest, end->radius) : thinnest;
        }
        packer->least[which] = least;
        packer->extent[which] = most - least;
    }
    return thinnest;
}

static int end_step(const GraphPart *part)
{
    return (int)part->ends[1] - (int)part->ends[0];
}

static void find_end_steps(Packer *packer)
{
    const PartGraph *graph = packer->graph;
    double least = INFINITY, most = -INFINITY;
    for (const GraphPart *part = graph->parts; part < graph->parts + graph->part_count; part++) {
        least = min_of(least, end_step(part));
        most = max_of(most, end_step(part));
    }
    packer->least_end_step = (int)least;
    packer->end_step_bits = bits_for(most - least);
}

// Returns their sum.
static int choose_node_bits(Packer *packer)
{
    int sum = 0;
    for (int which = 0; which < 4; which++)
        sum += packer->node_bits[which] = bits_for(round(packer->extent[which] / packer->step));
    return sum;
}

static void add_table(Packer *packer, TableKind kind, size_t count, int bits)
{
    if (packer->aligned && bits > 0 && bits <= USUAL_NODE_BITS)
        bits = 1 << bits_for(bits - 1);
    packer->tables[kind] = (Table){packer->row_count, count, bits};
    packer->row_count += (count * (size_t)bits + ROW_BITS - 1) / ROW_BITS;
}

static void lay_out(Packer *packer)
{
    const PartGraph *graph = packer->graph;
    uint32_t ends = graph->end_count, greatest_degree = 0;
    for (uint32_t i = 0; i < ends; i++)
        greatest_degree = degree_of(&graph->ends[i]) > greatest_degree ? degree_of(&graph->ends[i]) : greatest_degree;
    int color_bits = bits_for(packer->palette[packer->palette_count - 1]),
        place_bits = bits_for(packer->palette_count - 1);
    bool has_palette =
        (size_t)place_bits * ends + (size_t)color_bits * packer->palette_count < (size_t)color_bits * ends;
    packer->end_bits = bits_for(ends - 1);
    packer->row_count = 0;
    add_table(packer, NODES, graph->node_count, choose_node_bits(packer));
    add_table(packer, SEGMENTS, graph->part_count, packer->end_bits + packer->end_step_bits);
    add_table(packer, THIRD_ENDS, graph->has_faces ? graph->part_count : 0, bits_for(ends));
    add_table(packer, COPIES, ends - graph->node_count, packer->end_bits + packer->node_bits[3] + 1);
    add_table(packer, SHARES, ends, bits_for(greatest_degree));
    add_table(packer, COLORS, has_palette ? packer->palette_count : ends, color_bits);
    add_table(packer, PALETTE_PLACES, has_palette ? ends : 0, place_bits);
    add_table(packer, NODE_JOINTS, packer->clip ? graph->node_count : 0,
              packer->clip ? bits_for(packer->clip->joint_count - 1) : 0);
    packer->tree_rows = packer->row_count; // They come last, so there is a row after any record's.
    for (uint32_t i = 0; i < graph->group_count; i++)
        packer->row_count += (size_t)1 << part_tree_depth(graph->groups[i].count, packer->leaf_parts);
}

// Gives up speed first, and then precision.
static bool choose_layout(Packer *packer, double thinnest, size_t rows)
{
    const double *extent = packer->extent;
    double size = box_diagonal(box_grow(shape_bounds(packer->graph->shape), packer->graph->shape->swell));
    double widest = max_of(max_of(max_of(extent[0], extent[1]), max_of(extent[2], extent[3])), size);
    packer->step = ldexp(widest, -MOST_NUMBER_BITS) * 1.01;
    while (choose_node_bits(packer) > USUAL_NODE_BITS && 2 * packer->step <= min_of(thinnest / 64, size / 0x1p16))
        packer->step *= 2;
    packer->aligned = true;
    packer->leaf_parts = 8;
    for (lay_out(packer); packer->row_count > rows; lay_out(packer)) {
        if (packer->aligned)
            packer->aligned = false;
        else if (packer->leaf_parts == 8)
            packer->leaf_parts = 16;
        else if (2 * packer->step <= min_of(size / 0x1p10, max_of(thinnest / 4, size / 0x1p16)))
            packer->step *= 2;
        else
            return false;
    }
    return true;
}

typedef struct {
    uint32_t *words;
    size_t bit;
} BitWriter;

static BitWriter record_at(const Packer *packer, TableKind kind, size_t index)
{
    const Table *table = &packer->tables[kind];
    return (BitWriter){packer->words, table->first_row * ROW_BITS + index * (size_t)table->bits};
}

static BitWriter put(BitWriter writer, uint32_t number, int bits)
{
    for (int i = 0; i < bits; i++, writer.bit++)
        writer.words[writer.bit / 32] |= (i < 32 ? number >> i & 1 : 0) << writer.bit % 32;
    return writer;
}

static void put_number(const Packer *packer, TableKind kind, size_t index, uint32_t number)
{
    if (index < packer->tables[kind].count)
        put(record_at(packer, kind, index), number, packer->tables[kind].bits);
}

static uint32_t steps_of(const Packer *packer, const GraphEnd *end, int which)
{
    return (uint32_t)lround((number_of(end, which) - packer->least[which]) / packer->step);
}

static void put_ends(const Packer *packer)
{
    const PartGraph *graph = packer->graph;
    bool has_palette = packer->tables[PALETTE_PLACES].count > 0;
    for (uint32_t i = 0; i < graph->end_count; i++) {
        const GraphEnd *end = &graph->ends[i];
        if (i < graph->node_count) {
            BitWriter writer = record_at(packer, NODES, i);
            for (int which = 0; which < 4; which++)
                writer = put(writer, steps_of(packer, end, which), packer->node_bits[which]);
        } else {
            put(put(record_at(packer, COPIES, i - graph->node_count), end->node, packer->end_bits),
                graph_end_has_own_radius(graph, end) ? steps_of(packer, end, 3) + 1 : 0, packer->node_bits[3] + 1);
        }
        const uint32_t *place = bsearch(&end->color, packer->palette, packer->palette_count, sizeof *place, by_value);
        put_number(packer, SHARES, i, degree_of(end));
        put_number(packer, COLORS, has_palette ? (size_t)(place - packer->palette) : i, end->color);
        put_number(packer, PALETTE_PLACES, i, (uint32_t)(place - packer->palette));
        put_number(packer, NODE_JOINTS, i, packer->clip ? packer->clip->joint_of_slot[end->slot] : 0);
    }
}

static void put_parts(const Packer *packer)
{
    for (uint32_t i = 0; i < packer->graph->part_count; i++) {
        const uint32_t *ends = packer->graph->parts[i].ends;
        put(put(record_at(packer, SEGMENTS, i), ends[0], packer->end_bits),
            (uint32_t)(end_step(&packer->graph->parts[i]) - packer->least_end_step), packer->end_step_bits);
        put_number(packer, THIRD_ENDS, i, ends[2] == NO_INDEX ? 0 : ends[2] + 1);
    }
}

static uint32_t box_corner_word(Vec3 corner, Vec3 least, double step, double (*round_outward)(double))
{
    uint32_t word = 0;
    for (int axis = 0; axis < 3; axis++)
        word |= (uint32_t)clamp(round_outward(vec3_component(vec3_sub(corner, least), axis) / step), 0, BOX_STEPS)
                << 10 * axis;
    return word;
}

// Appends the tree's grid to an array. The boxes grow by `margin`, to hold the parts as they are rounded.
static void put_tree(const Packer *packer, const PartTree *tree, size_t first_row, double margin, Text *text)
{
    Box whole = box_grow(tree->boxes[1], margin);
    Vec3 size = box_size(whole);
    double step = max_of(size.x, max_of(size.y, size.z)) / BOX_STEPS;
    for (size_t branch = 1; branch < (size_t)2 << tree->depth; branch++) {
        Box box = box_grow(tree->boxes[branch], margin);
        uint32_t *words = packer->words + 4 * first_row + 2 * branch;
        words[0] = box_corner_word(box.low, whole.low, step, floor);
        words[1] = box_corner_word(box.high, whole.low, step, ceil);
    }
    append_vec4(text, in_frame(packer->graph->frame, whole.low), step / packer->graph->frame.unit);
}

static bool write_trees(const Packer *packer, PackedData *result, Text *text)
{
    PartGraph *graph = packer->graph;
    uint32_t *visited = allocate_zeroed(graph->node_count, sizeof *visited);
    Text rows = {0};
    bool ok = visited != NULL;
    begin_array(text, "vec4", "TREE_GRIDS", graph->group_count, "Each group's least corner, and its boxes' step.");
    begin_array(&rows, "ivec2", "TREES", graph->group_count, "Each group's tree: its first row, and its depth.");
    for (size_t i = 0, row = packer->tree_rows; ok && i < graph->group_count; i++) {
        const GraphGroup *group = &graph->groups[i];
        PartTree tree;
        ok = part_tree_build(&tree, graph, group, part_tree_depth(group->count, packer->leaf_parts));
        next_item(text, i, 1);
        next_item(&rows, i, 8);
        text_printf(&rows, "ivec2(%zu, %d)", row, tree.depth);
        if (ok)
            put_tree(packer, &tree, row, 2 * result->rounding, text);
        for (uint32_t node = 0; ok && node < graph->node_count && !group->settings->paint; node++) {
            const GraphEnd *end = &graph->ends[node];
            visited[node] += part_tree_count_near(&tree, group, box_center(end->path), group->settings->reach);
            result->most_visited = visited[node] > result->most_visited ? visited[node] : result->most_visited;
        }
        row += (size_t)1 << tree.depth;
        free(tree.boxes);
    }
    end_array(text);
    end_array(&rows);
    ok = ok && !rows.failed;
    text_append(text, ok ? rows.bytes : "");
    text_release(&rows);
    free(visited);
    return ok;
}

static void write_tables(const Packer *packer, Text *text)
{
    ExportFrame frame = packer->graph->frame;
    const double *least = packer->least;
    const int *bits = packer->node_bits;
    text_append(text, "// A node's centre and radius are whole numbers of steps from the least ones.\n"
                      "const vec4 NODE_LEAST = ");
    append_vec4(text, in_frame(frame, (Vec3){least[0], least[1], least[2]}), least[3] / frame.unit);
    text_append(text, ";\nconst float NODE_STEP = ");
    append_float(text, packer->step / frame.unit);
    text_printf(text, ";\nconst ivec4 NODE_BITS = ivec4(%d, %d, %d, %d);\n", bits[0], bits[1], bits[2], bits[3]);
    text_printf(text, "const int END_BITS = %d, END_STEP_BITS = %d, LEAST_END_STEP = %d;\n\n", packer->end_bits,
                packer->end_step_bits, packer->least_end_step);
    for (int kind = 0; kind < TABLES; kind++) {
        const Table *table = &packer->tables[kind];
        text_printf(text, "const ivec2 %s = ivec2(%d, %d);\n", table_names[kind],
                    table->count > 0 ? (int)table->first_row : -1, table->count > 0 ? table->bits : 0);
    }
    text_printf(
        text,
        "\n// Nothing writes to this. It is not const, since ANGLE on Vulkan copies a const array at each read.\n"
        "uvec4 DATA[%zu] = uvec4[](",
        packer->row_count);
    for (size_t row = 0; row < packer->row_count; row++) {
        const uint32_t *words = packer->words + 4 * row;
        next_item(text, row, 2);
        text_printf(text, "uvec4(0x%xu,0x%xu,0x%xu,0x%xu)", words[0], words[1], words[2], words[3]);
    }
    end_array(text);
}

bool packed_data_write(PartGraph *graph, const ClipData *clip, size_t rows, Text *text, PackedData *result,
                       Error *error)
{
    Packer packer = {.graph = graph, .clip = clip, .palette = allocate_zeroed(graph->end_count, sizeof(uint32_t))};
    if (!packer.palette)
        return error_out_of_memory(error);
    find_palette(&packer);
    find_end_steps(&packer);
    *result = (PackedData){.thinnest = find_ranges(&packer)};
    bool ok =
        choose_layout(&packer, result->thinnest, rows) ||
        error_set(error, "the scene's %u parts, %u nodes and %u colours take %zu KiB, and a shader has room for %zu",
                  graph->part_count, graph->node_count, packer.palette_count, packer.row_count / 64 + 1, rows / 64);
    result->rounding = 0.5 * (sqrt(3) + 1) * packer.step;
    packer.words = ok ? allocate_zeroed(4 * packer.row_count, sizeof *packer.words) : NULL;
    ok = ok && ((packer.words && write_trees(&packer, result, text)) || error_out_of_memory(error));
    if (ok) {
        put_ends(&packer);
        put_parts(&packer);
        write_tables(&packer, text);
    }
    free(packer.words);
    free(packer.palette);
    return ok;
}
