// Reads a table of nodes that name their parents, or a table of nodes and then one of the edges between them.
#include "io/csv/csv_table.h"

#include "base/allocate.h"
#include "io/build/members.h"
#include "io/build/parent_links.h"
#include "io/text/keys.h"

// Until the table is read, a node that is known by a label has a hash of that as its id.
#define LABEL_BIT (INT64_C(1) << 62)

typedef struct {
    CsvTable *table;
    ParentLinks links;
    Tally unknown_radii, repeats, loops;
    NameTable ids; // by node
} GraphReader;

static Span cell_of(const CsvTable *table, int end, CsvValue which)
{
    return csv_cell(table->row, table->layout.columns.of[end][which]);
}

static bool is_blank(Span cell)
{
    return cell.size == 0 || cell_is_absent(cell) || span_is_in_any_case(cell, "nan");
}

static bool read_id(const CsvTable *table, Span cell, const char *what, int64_t *id)
{
    CsvNumber number;
    if (is_blank(cell))
        return reader_fail(table->reader, "%s is missing", what);
    if (!csv_parse_number(cell, &number)) {
        *id = (int64_t)(name_hash(cell) >> 2) | LABEL_BIT;
        return true;
    }
    if (number.ambiguous)
        return reader_fail(table->reader,
                           "%s \"%.*s\" is ambiguous: it may have a thousands mark; save ids as plain whole numbers",
                           what, SPAN_SHOWN(cell));
    bool is_small = fabs(number.value) < 1e15 && number.value == floor(number.value); // The double is then exact.
    *id = is_small ? (int64_t)number.value : 0;
    return is_small || reader_integer(table->reader, cell, what, id);
}

static bool read_node(void *context)
{
    GraphReader *graph = context;
    CsvTable *table = graph->table;
    Reader *reader = table->reader;
    NodeData node = {0};
    int64_t parent = -1;
    CsvNumber number;
    Span id = cell_of(table, 0, VALUE_ID), type = cell_of(table, 0, VALUE_TYPE),
         parent_id = cell_of(table, 1, VALUE_ID);
    bool has_radius = table->layout.columns.of[0][VALUE_RADIUS] != NO_COLUMN;
    bool radius_unknown =
        has_radius && (is_blank(cell_of(table, 0, VALUE_RADIUS)) || span_is(cell_of(table, 0, VALUE_RADIUS), "-1"));
    if (!read_id(table, id, "id", &node.id) || (!is_blank(type) && !reader_type(reader, type, &node)) ||
        !csv_read_value(table, 0, VALUE_X, &node.position.x) || !csv_read_value(table, 0, VALUE_Y, &node.position.y) ||
        !csv_read_value(table, 0, VALUE_Z, &node.position.z) ||
        (!radius_unknown && !csv_read_value(table, 0, VALUE_RADIUS, &node.style.radius)) ||
        (!is_blank(parent_id) && !read_id(table, parent_id, "parent", &parent)))
        return false;
    if (radius_unknown)
        reader_count(reader, &graph->unknown_radii);
    if (node.id >= LABEL_BIT && !csv_parse_number(id, &number)) {
        if (reader_find_node(reader, node.id) != NO_INDEX)
            return reader_fail(reader, "id \"%.*s\" is repeated", SPAN_SHOWN(id));
        text_append(&reader->scratch, "label=");
        keys_append_encoded(&reader->scratch, id);
        if (!reader_keep_scratch(reader, &node.style.keys))
            return false;
    }
    return table->layout.columns.kind == TABLE_TREE ? parent_links_add(&graph->links, node, parent)
                                                    : reader_add_node(reader, node);
}

// Replaces the hashed ids with numbers. The labels stay, as keys.
static void number_labelled_nodes(Scene *scene)
{
    bool any = false;
    int64_t highest = 0;
    for (const Node *node = scene->nodes; node && node < scene->nodes + scene->node_slots; node++) {
        any |= node->data.style.keys != 0;
        highest = node->data.id > highest && !(node->data.id & LABEL_BIT) ? node->data.id : highest;
    }
    if (!any)
        return;
    scene->highest_id = highest;
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        NodeData data = scene->nodes[node].data;
        data.id = data.id >= LABEL_BIT ? ++highest : data.id;
        scene_set_node(scene, node, data);
    }
}

bool csv_read_nodes(CsvTable *table)
{
    Reader *reader = table->reader;
    bool is_tree = table->layout.columns.kind == TABLE_TREE;
    if (!is_tree && !reader->pair)
        return reader_fail(reader, "this table of nodes has no parent column; name a table of edges after it, as in: "
                                   "segmarch nodes.csv edges.csv");
    if (!is_tree)
        reader->pair->found = PAIR_NODES;
    reader->left_behind = "table of nodes";
    GraphReader graph = {.table = table, .links.reader = reader};
    bool ok = csv_for_each_row(table, read_node, &graph) && (!is_tree || parent_links_join(&graph.links));
    if (ok && is_tree)
        number_labelled_nodes(reader->scene);
    if (ok)
        reader_warn(reader, graph.unknown_radii, "an empty or NA radius, or -1, is taken as 0");
    free(graph.links.links);
    return ok;
}

static bool read_edge(void *context)
{
    GraphReader *graph = context;
    CsvTable *table = graph->table;
    Reader *reader = table->reader;
    Member member = {0};
    for (int end = 0; end < 2; end++) {
        int64_t id;
        Span cell = cell_of(table, end, VALUE_ID);
        if (!read_id(table, cell, "node", &id))
            return false;
        member.nodes[end] = name_table_find(&graph->ids, index_hash(0, (uint64_t)id));
        if (member.nodes[end] == NO_INDEX)
            return reader_fail(reader, "node \"%.*s\" is not in the table of nodes", SPAN_SHOWN(cell));
        member.radii[end] = reader->scene->nodes[member.nodes[end]].data.style.radius;
        if (table->layout.columns.of[end][VALUE_RADIUS] != NO_COLUMN &&
            !csv_read_value(table, end, VALUE_RADIUS, &member.radii[end]))
            return false;
    }
    if (member.nodes[0] != member.nodes[1] && !reader_are_joined(reader, member.nodes[0], member.nodes[1]))
        return members_add(reader, member);
    reader_count(reader, member.nodes[0] == member.nodes[1] ? &graph->loops : &graph->repeats);
    return true;
}

bool csv_read_edges(CsvTable *table)
{
    Reader *reader = table->reader;
    if (reader->pair)
        reader->pair->found = PAIR_EDGES;
    if (!reader->pair || !reader->pair->nodes)
        return reader_fail(reader, "this table of edges has no coordinates; name its table of nodes beside it, as in: "
                                   "segmarch nodes.csv edges.csv");
    scene_destroy(reader->scene);
    reader->scene = reader->pair->nodes;
    reader->pair->nodes = NULL;
    reader->left_behind = "tables of nodes and edges";
    GraphReader graph = {.table = table};
    bool ok = true;
    for (uint32_t node = 0; ok && node < reader->scene->node_slots; node++)
        ok = name_table_add(&graph.ids, index_hash(0, (uint64_t)reader->scene->nodes[node].data.id)) ||
             reader_out_of_memory(reader);
    ok = ok && csv_for_each_row(table, read_edge, &graph);
    name_table_release(&graph.ids);
    if (!ok)
        return false;
    number_labelled_nodes(reader->scene);
    members_finish_radii(reader->scene);
    reader_warn(reader, graph.repeats, "an edge that comes again, either way round, is taken once");
    reader_warn(reader, graph.loops, "an edge from a node to itself is left out");
    return true;
}
