#include "viewer/commands/clipboard.h"

#include "edit/topology/excerpt.h"
#include "io/scene_file.h"

#include <string.h>

static const double PASTE_OFFSET = 24; // in points
enum { MOST_OFFSETS = 100 };

bool clipboard_copy(Editor *editor, Text *text)
{
    Error error;
    Scene *excerpt = excerpt_take(&editor->session);
    WarningList warnings = {0};
    bool ok = excerpt ? scene_serialize(excerpt, "clipboard.seg", text, warning_list_sink(&warnings), &error)
                      : error_out_of_memory(&error);
    warning_log_add(&editor->warnings, "Copying", &warnings);
    if (ok)
        editor_say(editor, "Copied %u node%s", excerpt->node_count, excerpt->node_count == 1 ? "" : "s");
    else
        editor_complain(editor, "Copy failed: %s", error.text);
    scene_destroy(excerpt);
    return ok;
}

static bool is_taken(const Shape *shape, Vec3 p)
{
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, 0));
    for (uint32_t item; tree_walk_next(&walk, &item);) {
        const Part *part = &shape->parts[item];
        if (part->alive && (vec3_equal(part->capsule.a, p) || vec3_equal(part->capsule.b, p)))
            return true;
    }
    return false;
}

// A paste on top of its original could not be seen, nor told from it by the mirror. So it steps up and aside.
static Vec3 free_offset(const Editor *editor, Vec3 p)
{
    const Viewport *view = &editor->view;
    Vec3 aside = vec3_add(view->camera.up, view->camera.right), shift = {0};
    aside.x = editor->session.mirror ? 0 : aside.x;
    double step = viewport_round_length(view, view->viewpoint.target, PASTE_OFFSET);
    for (int i = 1; i <= MOST_OFFSETS && is_taken(editor->session.shape, vec3_add(p, shift)); i++)
        shift = vec3_scale(aside, i * step);
    return shift;
}

void clipboard_paste(Editor *editor, const char *text)
{
    Error error;
    WarningList warnings = {0};
    Scene *excerpt =
        text[0] ? scene_parse("clipboard", text, strlen(text), warning_list_sink(&warnings), &error).scene : NULL;
    warning_log_add(&editor->warnings, "Pasting", &warnings);
    if (text[0] && !excerpt) {
        editor_complain(editor, "Paste failed: %s", error.text);
    } else if (!excerpt || excerpt->node_count == 0) {
        editor_say(editor, "There are no nodes in the clipboard");
    } else {
        excerpt_insert(&editor->session, excerpt, free_offset(editor, excerpt->nodes[0].data.position));
        editor_say(editor, "Pasted %u node%s", excerpt->node_count, excerpt->node_count == 1 ? "" : "s");
        editor_commit(editor, "Paste");
    }
    scene_destroy(excerpt);
}
