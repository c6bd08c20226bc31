#include "base/allocate.h"
#include "conversion.h"
#include "io/scene_set.h"

// Without the notes that titles become.
static const char *graph_of(const char *table)
{
    return strstr(records_of("a.csv", table), "node 1 ");
}

static void the_number_of_columns_says_what_they_are(void **state)
{
    assert_string_equal(graph_of("1,2,3,4"), "node 1 1 2 0 0\nnode 2 3 4 0 0\nsegment 1 2\n");
    assert_string_equal(graph_of("1,2,3,4,5,6"), "node 1 1 2 3 0\nnode 2 4 5 6 0\nsegment 1 2\n");
    assert_string_equal(graph_of("1,2,3,4,5,6,7"), "node 1 1 2 3 7\nnode 2 4 5 6 7\nsegment 1 2\n");
    assert_string_equal(graph_of("1,2,3,4,5,6,7,8"), "node 1 1 2 3 7\nnode 2 4 5 6 8\nsegment 1 2\n");
    assert_string_equal(graph_of("x1,y1,x2,y2,r1,r2\n1,2,3,4,5,6"), "node 1 1 2 0 5\nnode 2 3 4 0 6\nsegment 1 2\n");
}

static void any_dialect_gives_the_scene_of_the_clean_file(void **state)
{
    const char *cases[] = {
        "0,1,1250.5,-2\n1250.5,-2,3,4.125\n",
        "0\t1\t1250.5\t-2\n1250.5\t-2\t3\t4.125",
        "0;1;1250,5;-2\n1250,5;-2;3;4,125\n",
        "0\t1\t1250,5\t-2\n1250,5\t-2\t3\t4,125",
        "  0  1\t1250.5 -2 \n1250.5 -2 3 4.125\n",
        "0|1|1250.5|-2\n1250.5|-2|3|4.125\n",
        "\"0\",\"1\",\"1250,5\",\"-2\"\n\"1250,5\", \"-2\" ,3,\"4,125\"\n",
        "0,1,\"1,250.5\",\u22122\n\"1,250.50\",-2,3,4.125\n",
        "0;1;1.250,5;-2\n1\u202f250,5;-2;3\xc2\xa0;4,125\n",
        "\n,,,\n0,1,1250.5,-2,\n\n,,,,\n1250.5,-2,3,4.125,,\n\n",
        ",0,1,1250.5,-2\n,1250.5,-2,3,4.125\n",
        "Roof truss 2\n0,1,1250.5,-2\n# \"halfway\n#1,2,3,4\n1250.5,-2,3,4.125\n",
        "sep=;\nX1;Y1;X2;Y2;\n0;1;1250,5;-2;\n1250,5;-2;3;4,125;\n",
        "Truss, north, 2019, session, from x1 y1 to x2 y2\n2019\n\nx1;y1;x2;y2\n0;1;1250,5;-2\n1250,5;-2;3;4,125\n",
        "Y2,name,x_1,X 2,y1\n-2,\"a, \"\"b\"\"\nc\",0,1250.5,1\n4.125,6\" pipe,1250.5,3,-2\n",
        "Start X (mm),Start Y (mm),End X (mm),End Y (mm)\n0,1,1250.5,-2\n1250.5,-2,3,4.125\n",
        "x0,x1,y0,y1\nmm,mm,mm,mm\n0,1250.5,1,-2\nx0,x1,y0,y1\n1250.5,3,-2,4.125\n",
        "# x1,x2,y1,y2\n0,1250.5,1,-2\n1250.5,3,-2,4.125\n",
        "# x1 x2 y1 y2\n0 1250.5 1 -2\n1250.5 3 -2 4.125\n",
        "#,x1,y1,x2,y2\n#1,0,1,1250.5,-2\n#2,1250.5,-2,3,4.125\n",
        ",x1,y1,x2,y2\n0,0,1,1250.5,-2\n1,1250.5,-2,3,4.125\n",
        "x1,y1,x2,y2,remark\n0,1,1250.5,-2\n1250.5,-2,3,4.125,top\n",
        "```csv\n0,1,1250.5,-2\n1250.5,-2,3,4.125\n```\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(graph_of(cases[i]),
                            "node 1 0 1 0 0\nnode 2 1250.5 -2 0 0\nnode 3 3 4.125 0 0\nsegment 1 2\nsegment 2 3\n");
    assert_null(strstr(records_of("a.csv", "```csv\nx1,y1,x2,y2\n0,0,1,1\n```\n"), "note"));
}

static void a_spreadsheet_keeps_its_title_and_names_what_it_ignores(void **state)
{
    LoadedScene loaded = parse_text("a.csv", scratch_read(sample_path("sheet.csv"), NULL));
    assert_string_equal(last_warnings(), "a.csv:3: ignoring the column \"Name\"\n");
    assert_string_equal(loaded.left_behind, "other columns");
    assert_string_equal(serialize(loaded.scene, "a.seg"),
                        "segmarch 3\nnote Roof truss\nunit m\nnode 1 0 0 0 0.25\nnode 2 1250.5 0 0 0.25\n"
                        "node 3 2.5 3.125 0 0.25\nsegment 1 2\nsegment 1 3\n");
    scene_destroy(loaded.scene);
}

static void equal_endpoints_are_one_node_unless_that_would_lose_something(void **state)
{
    const char *cases[][2] = {
        {"0,0,1,0\n1,0,1,1\n1,1,-0,0.0\n", "segment 1 2\nsegment 2 3\nsegment 3 1\n"},
        {"0,0,0,1,0,0,1\n1,0,0,2,0,0,2\n1,0,0,3,0,0,2\n", "segment 1 2 1 1\nsegment 2 3 2 2\nsegment 2 4 2 2\n"},
        {"0,0,0,1,0,0,1,1\n1,0,0,1,0,0,1,2\n1,0,0,3,0,0,2,2\n", "segment 1 2\nsegment 2 3\nsegment 3 4\n"},
        {"0,0,1,0\n1,0,0,0\n0,0,1,0\n1,0,2,0\n", "segment 1 2\nsegment 3 4\nsegment 5 6\nsegment 2 7\n"},
        {"1,0,1,0\n0,0,1,0\n1,0,2,0\n", "segment 1 2\nsegment 3 4\nsegment 4 5\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(strstr(graph_of(cases[i][0]), "segment"), cases[i][1]);
        const char *written = convert_text("a.csv", cases[i][0], "b.tsv");
        assert_string_equal(last_warnings(), "");
        assert_string_equal(graph_of(written), graph_of(cases[i][0]));
    }
}

static void what_is_ambiguous_or_broken_is_refused_with_the_reason(void **state)
{
    const char *cases[][2] = {
        {"1,2,3,4,5\n", "1: 5 columns are ambiguous"},
        {"1,2,3\n0,0,1,1\n", "1: with no header, a row is x1,y1,x2,y2"},
        {"0,0,1,1\n0,0,\"1,234\",1\n", "2: \"1,234\" is ambiguous: the comma may mark thousands or decimals"},
        {"0\t0.5\t1,234\t1\n", "1: \"1,234\" is ambiguous"},
        {"0;0,5;1.234;1\n", "1: \"1.234\" is ambiguous: the point"},
        {"0.5;0;1.234;0,5\n", "1: \"1.234\" is ambiguous: the point"},
        {"0;500;1.000;2.500\n", "1: \"1.000\" is ambiguous: the point"},
        {"x1,y1,x2,y2\n0,5,0,1,1\n", "2: the row has more columns than the header, which has 4"},
        {"0,0,1,1\n0,0,0,1,1,1\n", "2: the row has more columns than the first row"},
        {"0,0,0,1,1,1\n0,0,1,1\n", "2: the row is cut off: it has 4 columns, and the first row has 6"},
        {"x1,y1,x2,y2,n\n0,0,1,1,a\n0,0,1,1", "3: the row is cut off"},
        {"x1,y1,x2,y2,n\n0,0,1,1,\"a\nb\"\n0,,1,1,c\n", "4: y1 is missing"},
        {"x1,y1,x2,y2,n\n0,0,1,1,\"a\n0,0,2,2,b\n", "2: a quote is never closed"},
        {"0,nan,1,1\n0,0,1,1\n", "1: y1 must be a finite number, got \"nan\""},
        {"nan,nan,nan,nan\n0,0,1,1\n", "1: expected numbers, or a header"},
        {"0,0,1,1\n#N/A,0,1,1\n", "2: x1 must be a finite number, got \"#N/A\""},
        {"0,0,1,1\n#REF!,#REF!,#REF!,#REF!\n", "2: x1 must be a finite number, got \"#REF!\""},
        {"0,0,1,1e16\n", "1: y2 must be within the limit of 1e15"},
        {"0,0,0,1,1,1,-1\n", "1: radius must be 0 or more"},
        {"a,b,c,d\n0,0,1,1\n", "1: expected numbers, or a header that names x1, y1, x2 and y2"},
        {"x1,y1,x2\n0,0,1\n", "1: the header has no column y2"},
        {"x1,y1,z1,x2,y2\n0,0,0,1,1\n", "1: the header has no column z2"},
        {"x1,y1,x2,y2,X1\n", "1: the header is ambiguous: columns 1 (\"x1\") and 5 (\"X1\") give the same thing"},
        {"x1,y1,x2,y2,r,r1,r2\n", "1: the header is ambiguous: columns 5 (\"r\") and 6 (\"r1\")"},
        {"x0,y0,x1,y1,x2,y2\n", "1: the header is ambiguous: it numbers three ends"},
        {"x1,y1,x2,y2,R,G,B\n", "1: the header is ambiguous: beside \"g\" and \"b\""},
        {"x1 (m),y1 (m),x2 (m),y2 (m),r (mm)\n", "1: the columns are in different units"},
        {"n,x1,y1,x2,y2\na,0,0,1,1\nTotal,0,0,1,1\n", "3: the row \"Total\" is ambiguous"},
        {"x1,y1,x2,y2\n", "1: the table has no rows"},
        {"hello\n", "1: found no rows of numbers"},
        {"1,1,10,20,30,2,0\n2,3,14,20,30,0.5,1\n", "1: the rows look like SWC's"},
        {"id,x,y,z\n1,0,0,0\n", "1: this table of nodes has no parent column"},
        {"source,target\n1,2\n", "1: this table of edges has no coordinates"},
        {"x,y,z,parent\n0,0,0,-1\n", "1: the table has parents but no column id"},
        {"id,x,y,X,parent\n", "1: the header is ambiguous: columns 2 (\"x\") and 4"},
        {"id,x,y,parent\n\"1,000\",0,0,\n", "2: id \"1,000\" is ambiguous"},
        {"id,x,y,parent\n1,0,0,\nTotal,0,0,1\n", "3: the row \"Total\" is ambiguous"},
        {"id,x,y,parent\na,0,0,\na,0,0,\n", "3: id \"a\" is repeated"},
        {"id,x,y,parent\n1,0,0,2\n2,0,0,1\n", "3: the parents form a cycle"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of("a.csv", cases[i][0]), scratch_printf("a.csv:%s", cases[i][1]));
}

static void writing_keeps_lone_nodes_and_warns_of_the_rest(void **state)
{
    const char *seg = "segmarch 1\nnode 1 0 0 0 1 color=ff0000\nnode 2 1 0 0 2\nnode 3 1 0 0 2\nnode 4 2 0 0 2\n"
                      "node 5 5 5 5 3\nsegment 1 2\nsegment 3 4\n";
    assert_string_equal(
        convert_text("a.seg", seg, "a.csv"),
        "x1,y1,z1,x2,y2,z2,r1,r2,id1,id2\n0,0,0,1,0,0,1,2,1,2\n1,0,0,2,0,0,2,2,3,4\n5,5,5,5,5,5,3,3,5,5\n");
    assert_contains(last_warnings(), "CSV cannot hold colours");
    assert_string_equal(convert_text("a.csv", "0,0,1,1", "a.tsv"), "x1\ty1\tz1\tx2\ty2\tz2\n0\t0\t0\t1\t1\t0\n");
}

static void other_programs_tables_of_segments_are_understood(void **state)
{
    const char *plain = "node 1 0.5 0 0 0\nnode 2 4 0 0 0\nnode 3 4 3 0 0\nsegment 1 2\nsegment 2 3\n";
    assert_string_equal(graph_of(",0,1,2,3\n0,0.5,0,4,0\n1,4,0,4,3\n"), plain);
    assert_string_equal(graph_of("Skeleton ID,V1 x,V1 y,V2 x,V2 y\n1,0.5,0,4,0\n1,4,0,4,3\n"), plain);
    assert_string_equal(graph_of("v1x,x1,y1,x2,y2\n9,0.5,0,4,0\n9,4,0,4,3\n"), plain);
    assert_string_equal(graph_of("x1 (m),y1,x2,y2,Diameter (mm)\n0.5,0,4,0,9\n4,0,4,3,9\n"), plain);
    assert_contains(last_warnings(), "ignoring the column \"Diameter (mm)\"");
    assert_string_equal(graph_of("x1,y1,x2,y2,Start diameter,End diameter\n0,0,4,0,2,1\n"),
                        "node 1 0 0 0 1\nnode 2 4 0 0 0.5\nsegment 1 2\n");
    assert_string_equal(graph_of("x1,y1,x2,y2,diameter,r\n0,0,4,0,9,2\n"),
                        "node 1 0 0 0 2\nnode 2 4 0 0 2\nsegment 1 2\n");
    assert_string_equal(graph_of("x1,y1,x2,y2,dia\n0.5,0,4,0,?\n4,0,4,3,0\n"), plain);
    assert_contains(last_warnings(), "a.csv:2: a diameter that is negative or no number is taken as 0");
    assert_contains(graph_of("0,1,2,3\n0.5,0,4,0\n"), "segment 3 4");
    assert_contains(last_warnings(), "a.csv:1: this row is read as a segment, but may be the columns' numbers");
}

static void members_keep_their_own_radii_through_a_table(void **state)
{
    const char *table = "x1,y1,z1,x2,y2,z2,r1,r2\n0,0,0,4,0,0,0.1,0.1\n4,0,0,4,3,0,0.05,0.2\n4,3,0,0,0,0,0.07,0.07\n";
    assert_string_equal(graph_of(table), "node 1 0 0 0 0.1\nnode 2 4 0 0 0.1\nnode 3 4 3 0 0.2\n"
                                         "segment 1 2 0.1 0.1\nsegment 2 3 0.05 0.2\nsegment 3 1 0.07 0.07\n");
    assert_string_equal(convert_text("a.csv", table, "b.csv"), table);
    assert_string_equal(last_warnings(), "");
}

static void a_table_of_nodes_is_joined_by_its_parents(void **state)
{
    const char *cases[] = {
        "id,type,x,y,z,radius,parent\n1,1,1,2,3,2,-1\n2,3,4.5,2,3,0.5,1\n",
        ",sample,structure,x,y,z,r,parent\n0,1,1,1,2,3,2,-1\n1,2,3,4.5,2,3,0.5,1\n",
        "Cell 7\nParent;Z (um);Y (um);X (um);Diameter (um);Type;Node ID\n;3;2;1;4;1;1\n1;3;2;4,5;1;3;2\n",
        "node_id,type,label,x,y,z,radius,parent_id\n1,root,1,1,2,3,2,NA\n2,end,3,4.5,2,3,0.5,1.0\n",
        "id,type,x（mm）,y,z,radius,parent\n-,-,mm,mm,mm,mm,-\n1,1,1,2,3,2,\u22121\n2,3,4.5,2,3,0.5,1\n",
        "# n,type,x,y,z,radius,parent\n1,1,1,2,3,2,0\n2,3,4.5,2,3,0.5,1\n",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(graph_of(cases[i]), "node 1 1 2 3 2 type=1\nnode 2 4.5 2 3 0.5 type=3\nsegment 1 2\n");
    assert_string_equal(graph_of("name,parent,x,y\nleft hand,hip,1,0\nhip,,0,0\n"),
                        "node 1 1 0 0 0 label=left%20hand\nnode 2 0 0 0 0 label=hip\nsegment 2 1\n");
    LoadedScene loaded = parse_text("a.csv", cases[0]);
    assert_string_equal(loaded.left_behind, "table of nodes"); // Saving would write one of segments.
    scene_destroy(loaded.scene);
}

static void groups_types_ids_and_the_unit_come_back(void **state)
{
    const char *seg = "segmarch 3\nunit um\ngroup a\nnode 7 0 0 0 1 type=1\nnode -9 1 0 0 1\nsegment 7 -9\n"
                      "group b\nnode 0 0 0 0 1 type=2\nnode 5000000000 9 9 9 2 type=0\nsegment -9 0\n";
    for (int tabs = 0; tabs < 2; tabs++) {
        const char *table = convert_text("a.seg", seg, tabs ? "a.tsv" : "a.csv");
        assert_string_equal(last_warnings(), "");
        assert_string_equal(convert_text("a.csv", table, "b.seg"), seg);
        assert_string_equal(last_warnings(), "");
    }
}

static void a_groups_name_stays_text(void **state)
{
    const char *cases[][2] = {
        {"%3D1+1", "\"'=1+1\""},   {"@SUM(A1)", "\"'@SUM(A1)\""},      {"-x", "\"'-x\""},  {"'q", "\"''q\""},
        {"%20+x%20", "\"' +x \""}, {"a,\"b\";c", "\"a,\"\"b\"\";c\""}, {"\"", "\"\"\"\""}, {"007", "\"007\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *seg =
            scratch_printf("segmarch 2\ngroup %s\nnode 1 0 0 0 0\nnode 2 1 0 0 0\nsegment 1 2\n", cases[i][0]);
        const char *table = convert_text("a.seg", seg, "a.csv");
        assert_string_equal(table, scratch_printf("x1,y1,z1,x2,y2,z2,group\n0,0,0,1,0,0,%s\n", cases[i][1]));
        assert_string_equal(convert_text("a.csv", table, "b.seg"), seg);
    }
}

static void ids_that_are_not_those_of_nodes_are_ignored(void **state)
{
    assert_string_equal(graph_of("id1,id2,x1,y1,x2,y2\n5,6,0,0,4,0\n5,6,4,0,4,3\n"),
                        "node 1 0 0 0 0\nnode 2 4 0 0 0\nnode 3 4 3 0 0\nsegment 1 2\nsegment 2 3\n");
    assert_contains(last_warnings(), "a.csv:3: ignoring the ids");
}

static void the_header_gives_the_unit(void **state)
{
    const char *cases[][2] = {{"x1 (m),y1 (m),x2 (m),y2 (m)\n0,0,1,1\n", "m"},
                              {"x1 [µm],y1 (um),x2 (microns),y2\n0,0,1,1\n", "um"},
                              {"x1,y1,x2,y2\n[in],[in],[in],[in]\n0,0,1,1\n", "in"},
                              {"id,x（nm）,y,parent\n1,0,0,\n", "nm"},
                              {"x1 (px),y1,x2,y2,load (m)\n0,0,1,1,5\n", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Scene *scene = parse_text("a.csv", cases[i][0]).scene;
        assert_string_equal(unit_name(scene->settings.unit), cases[i][1]);
        scene_destroy(scene);
    }
}

static void the_parents_may_be_named_after_the_ids(void **state)
{
    const char *headers[] = {"vertex_id,parent_vertex_id", "Point ID,Point Parent ID", "joint,parent joint",
                             "id,id_parent", "section,parent_section"};
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        assert_string_equal(records_of("a.csv", scratch_printf("parent_x,%s,x,y\n9,5,,0,0\n9,6,5,4,0\n", headers[i])),
                            "node 5 0 0 0 0\nnode 6 4 0 0 0\nsegment 5 6\n");
}

static const char *load_tables(const char *first, const char *second)
{
    const char *paths[] = {scratch_write("first.csv", first), scratch_write("second.csv", second)};
    Error error;
    Scene *scene = scene_set_load((SceneSet){.paths = paths, .count = 2}, &error).scene;
    const char *text = scene ? strstr(serialize(scene, "a.seg"), "node ") : scratch_printf("%s", error.text);
    scene_destroy(scene);
    return text;
}

static void a_table_of_edges_joins_a_table_of_nodes(void **state)
{
    const char *nodes = "id,x,y\n0,0,0\n5,4,0\n7,4,3\n";
    const char *headers[] = {"source,target", "Node 1,Node 2", "From Joint,To Joint",      "node_i,node_j",
                             "u,v",           "v1,v2",         "start_node_id,end_node_id"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        const char *edges = scratch_printf("member,%s\n1,0,5\n2,5,7\n3,7,5\n", headers[i]);
        const char *expected = "node 0 0 0 0 0\nnode 5 4 0 0 0\nnode 7 4 3 0 0\nsegment 0 5\nsegment 5 7\n";
        assert_string_equal(load_tables(nodes, edges), expected);
        assert_string_equal(load_tables(edges, nodes), expected);
    }
    assert_string_equal(load_tables("joint,x,y\nA,0,0\nB,4,0\nC,4,3\n", "from,to,diameter\nA,B,1\nB,C,2\n"),
                        "node 1 0 0 0 0.5 label=A\nnode 2 4 0 0 1 label=B\nnode 3 4 3 0 1 label=C\nsegment 1 2 0.5 "
                        "0.5\nsegment 2 3 1 1\n");
    assert_contains(load_tables(nodes, "from,to\n0,5\n5,6\n"), "second.csv:3: node \"6\" is not in the table of nodes");
    assert_contains(load_tables(nodes, "0,0,1,1\n"), "must be named one after the other");
    assert_contains(load_tables("0,0,1,1\n", "from,to\n0,5\n"), "must be named one after the other");
    assert_contains(load_tables(nodes, nodes), "must be named one after the other");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_number_of_columns_says_what_they_are),
        cmocka_unit_test(any_dialect_gives_the_scene_of_the_clean_file),
        cmocka_unit_test(a_spreadsheet_keeps_its_title_and_names_what_it_ignores),
        cmocka_unit_test(equal_endpoints_are_one_node_unless_that_would_lose_something),
        cmocka_unit_test(what_is_ambiguous_or_broken_is_refused_with_the_reason),
        cmocka_unit_test(writing_keeps_lone_nodes_and_warns_of_the_rest),
        cmocka_unit_test(other_programs_tables_of_segments_are_understood),
        cmocka_unit_test(members_keep_their_own_radii_through_a_table),
        cmocka_unit_test(a_table_of_nodes_is_joined_by_its_parents),
        cmocka_unit_test(groups_types_ids_and_the_unit_come_back),
        cmocka_unit_test(a_groups_name_stays_text),
        cmocka_unit_test(ids_that_are_not_those_of_nodes_are_ignored),
        cmocka_unit_test(the_header_gives_the_unit),
        cmocka_unit_test(the_parents_may_be_named_after_the_ids),
        cmocka_unit_test(a_table_of_edges_joins_a_table_of_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
