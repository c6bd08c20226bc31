// An editor that looks squarely at a small scene from the front, for tests of posing and sculpting.
#pragma once

#include "hands.h"

#include "base/allocate.h"
#include "viewer/input/hints.h"

#include <string.h>

static Editor editor;

static inline int release_editor(void **state)
{
    editor_release(&editor);
    editor = (Editor){0};
    return 0;
}

#define TEST(name) cmocka_unit_test_teardown(name, release_editor)

static inline void open_text(const char *name, const char *text)
{
    release_editor(NULL);
    viewport_resize(&editor.view, 800, 800, 1);
    assert_true(editor_open(&editor, scene_from_text(name, text), NULL));
    viewport_start_at(&editor.view, (Viewpoint){.eye = {0, 0, 20}, .fov_degrees = 30, .orthographic = true});
    hands_move(&editor, (Pixel){5, 5});
}

static inline Pixel at(double x, double y)
{
    return pixel_of(&editor, (Vec3){x, y, 0});
}

static inline NodeData node(int64_t id)
{
    return editor.session.scene->nodes[scene_node_with_id(editor.session.scene, id)].data;
}

static inline double span(int64_t a, int64_t b)
{
    return vec3_distance(node(a).position, node(b).position);
}

// The ids end with 0.
static inline void select_ids(const int *ids)
{
    selection_clear(&editor.session.selection);
    for (; *ids; ids++)
        selection_add_node(&editor.session.selection, editor.session.scene,
                           scene_node_with_id(editor.session.scene, *ids));
    assert_true(editor_refresh(&editor, NULL));
}

#define select_nodes(...) select_ids((const int[]){__VA_ARGS__, 0})

// Letters are keys, and the rest is typed: enter("GX1.5").
static inline void enter(const char *keys)
{
    for (; *keys; keys++) {
        if ((*keys >= 'A' && *keys <= 'Z') || *keys == '\t')
            hands_key(&editor, *keys == '\t' ? KEY_TAB : *keys, 0);
        else
            hands_type(&editor, (char[]){*keys, '\0'});
    }
    hands_key(&editor, KEY_ENTER, 0);
}

static inline void perform(Action action)
{
    Chord chord = binding_for_action(action)->chord;
    hands_key(&editor, chord.key, chord.modifiers);
}

#define assert_at(id, ...) assert_near(vec3_distance(node(id).position, (Vec3){__VA_ARGS__}), 0, 1e-9)
#define assert_told(words) assert_non_null(strstr(editor.notice.line.text, words))

// Every segment that there was in `text` is as long as it was there.
static inline void assert_lengths_as_in(const char *text)
{
    Scene *before = scene_from_text("a.seg", text);
    for (const Segment *segment = before->segments; segment < before->segments + before->segment_slots; segment++) {
        NodeData a = before->nodes[segment->nodes[0]].data, b = before->nodes[segment->nodes[1]].data;
        assert_near(span(a.id, b.id), vec3_distance(a.position, b.position), 1e-9);
    }
    scene_destroy(before);
}

static inline void assert_symmetric(void)
{
    EditSession *session = &editor.session;
    bool mirror = session->mirror;
    session->mirror = true;
    for (uint32_t i = 0; i < session->scene->node_slots; i++)
        assert_true(!session->scene->nodes[i].alive || edit_session_twin(session, i) != NO_INDEX);
    for (uint32_t s = 0; s < session->scene->segment_slots; s++)
        assert_true(!session->scene->segments[s].alive || edit_session_twin_segment(session, s) != NO_INDEX);
    for (uint32_t f = 0; f < session->scene->face_slots; f++)
        assert_true(!session->scene->faces[f].alive ||
                    edit_session_twin_member(session, member_of_face(f)) != NO_INDEX);
    session->mirror = mirror;
}
