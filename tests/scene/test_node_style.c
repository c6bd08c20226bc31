// Properties that hold for every row of the table of node attributes, so that a new row needs no new test.
#include "testing.h"

#include "edit/history/history.h"
#include "io/scene_file.h"
#include "program.h"
#include "scene_text.h"

#define STICK "node 1 0 0 0 1\nnode 2 4 0 0 1\nnode 3 8 0 0 1\nsegment 1 2\nsegment 2 3\n"

static void give(Scene *scene, const NodeAttribute *row)
{
    NodeData data = scene->nodes[1].data;
    node_style_set(&data.style, row, true, 77);
    scene_set_node(scene, 1, data);
}

static void each_attribute_is_undone_and_redone(void **state)
{
    for (size_t i = 0; i < node_attribute_count; i++) {
        History history = {.scene = scene_from_text("a.seg", STICK)};
        const NodeStyle *style = &history.scene->nodes[1].data.style;
        assert_true(history_keep_style(&history, 1));
        give(history.scene, &node_attributes[i]);
        assert_true(history_commit(&history, (StepLabel){"Edit", NO_INDEX}, NULL));
        assert_non_null(history_undo(&history));
        assert_int_equal(node_style_attributes(style), 0);
        assert_non_null(history_redo(&history));
        assert_int_equal(node_style_attributes(style), 1U << i);
        scene_destroy(history.scene);
        history_release(&history);
    }
}

static void each_format_keeps_each_attribute_or_names_it(void **state)
{
    for (const NodeAttribute *row = node_attributes; row < node_attributes + node_attribute_count; row++) {
        for (SceneFormat format = FORMAT_SEG; format < FORMAT_END; format++) {
            Scene *scene = scene_from_text("a.seg", STICK);
            give(scene, row);
            Message name = message_format("a%s", scene_format_info(format)->type.extension);
            Text bytes = {0};
            Error why = {""};
            assert_true(scene_serialize(scene, name.text, &bytes, (Warnings){0}, NULL));
            Scene *read = scene_parse(name.text, bytes.bytes, bytes.size, (Warnings){0}, NULL).scene;
            const NodeStyle *style = &read->nodes[1].data.style;
            bool kept = node_style_has(style, row) && node_style_value(style, row) == (row->value ? 77 : 0);
            if (!kept) {
                assert_false(scene_format_holds(scene, format, &why));
                assert_contains(why.text, row->plural);
            }
            text_release(&bytes);
            scene_destroy(read);
            scene_destroy(scene);
        }
    }
}

static void new_nodes_inherit_looks_and_no_marks(void **state)
{
    NodeStyle from = {.radius = 2, .color = 5, .type = 3, .has_color = true, .has_type = true};
    NodeStyle marked = from;
    marked.is_root = marked.pinned = marked.soma_center = true;
    NodeStyle split = node_style_derive(marked, INHERIT_SPLIT), grown = node_style_derive(marked, INHERIT_EXTRUDE),
              copy = node_style_derive(marked, INHERIT_COPY);
    assert_true(node_style_equal(&split, &from) && node_style_equal(&grown, &from));
    assert_true(copy.pinned && copy.soma_center && !copy.is_root);
    NodeStyle welded = node_style_inherit((NodeStyle){.radius = 1, .type = 1, .has_type = true}, marked, INHERIT_WELD);
    assert_true(welded.radius == 1 && welded.type == 1 && welded.has_color && welded.color == 5 && !welded.pinned);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_attribute_is_undone_and_redone),
        cmocka_unit_test(each_format_keeps_each_attribute_or_names_it),
        cmocka_unit_test(new_nodes_inherit_looks_and_no_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
