#include "viewer/commands/clipboard.h"

#include "edit/topology/excerpt.h"
#include "io/scene_file.h"
#include "scene/scale.h"

#include <string.h>

static const double PASTE_OFFSET = 24; // in points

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

// Up and to the right. A paste takes as many of these steps as it needs to land on no other node.
static Vec3 paste_step(const Viewport *view)
{
    return vec3_scale(vec3_add(view->camera.up, view->camera.right),
                      viewport_round_length(view, view->viewpoint.target, PASTE_OFFSET));
}

void clipboard_paste(Editor *editor, const char *text)
{
    Error error;
    WarningList warnings = {0};
    Scene *excerpt =
        text[0] ? scene_parse("clipboard", text, strlen(text), warning_list_sink(&warnings), &error).scene : NULL;
    warning_log_add(&editor->warnings, "Pasting", &warnings);
    Unit own = excerpt ? excerpt->settings.unit : UNIT_UNKNOWN;
    if (text[0] && !(excerpt && scene_convert_unit(excerpt, editor->session.scene->settings.unit, &error))) {
        editor_complain(editor, "Paste failed: %s", error.text);
    } else if (!excerpt || excerpt->node_count == 0) {
        editor_say(editor, "There are no nodes in the clipboard");
    } else {
        uint32_t before = editor->session.scene->node_count;
        excerpt_insert(&editor->session, excerpt, paste_step(&editor->view));
        uint32_t added = editor->session.scene->node_count - before;
        bool scaled = own != excerpt->settings.unit;
        editor_say(editor, "Pasted %u node%s%s%s", added, added == 1 ? "" : "s", scaled ? ", " : "",
                   scaled ? scene_conversion_phrase(own, excerpt->settings.unit).text : "");
        editor_commit(editor, "Paste");
    }
    scene_destroy(excerpt);
}
