#include "viewer/files/open/add_file.h"

#include "edit/groups/group_edit.h"
#include "edit/topology/excerpt.h"
#include "scene/group_names.h"
#include "scene/scene_merge.h"
#include "viewer/commands/group_actions.h"
#include "viewer/files/file_report.h"

// When a second file joins an imported one, the first also gets a group name and a colour.
static void name_first_file(EditSession *session, const Document *document)
{
    const Scene *scene = session->scene;
    uint32_t slot = scene->settings.group_order[0];
    if (scene->settings.group_count > 1 || scene_format_info(document->format)->is_native ||
        !group_is_plain(scene, slot))
        return;
    SceneGroup settings = scene->groups[slot];
    settings.has_color = true;
    settings.color = scene_next_file_color(scene);
    group_edit_set(session, slot, settings);
    group_edit_rename(session, slot, group_name_of_file(document->name.text).text);
}

// A second copy of a file would be hidden inside the first.
static void step_aside_if_present(const Editor *editor, LoadTask *load)
{
    const double step_points = 24;
    const Viewport *view = &editor->view;
    Vec3 step = vec3_scale(vec3_add(view->camera.up, view->camera.right),
                           viewport_round_length(view, view->viewpoint.target, step_points));
    if (excerpt_step_off_original(editor->session.scene, load->prepared.bare, step))
        warnings_add(job_warnings(&load->job), "%s is already in the scene, so this copy is placed beside it",
                     path_name(load->request.path.text));
}

// On failure, the caller must cancel the open step.
static bool append(EditSession *session, const Document *document, LoadTask *load, Error *error)
{
    Scene *scene = session->scene, *file = load->prepared.bare;
    name_first_file(session, document);
    if (scene_has_radii(file))
        edit_session_adopt_default_radius(session);
    if (scene->node_count == 0 && scene->settings.unit == UNIT_UNKNOWN && history_keep_settings(&session->history))
        scene->settings.unit = file->settings.unit;
    SceneMark mark;
    if (!history_mark(&session->history, (size_t)file->node_count + file->segment_count + file->face_count, &mark))
        return error_out_of_memory(error);
    if (!scene_add_file(scene, file, load->request.path.text, job_warnings(&load->job), error))
        return false;
    history_take_additions(&session->history, mark);
    return true;
}

void add_file_to_scene(Editor *editor, const Document *document, Sources *sources, LoadTask *load)
{
    EditSession *session = &editor->session;
    const Scene *scene = session->scene;
    const char *path = load->request.path.text;
    uint32_t first_node = scene->node_slots, first_group = scene->group_slots;
    uint32_t own_group = scene->settings.group_count == 1 ? scene->settings.group_order[0] : NO_INDEX;
    Error error = {"out of memory"};
    if (!scene_align_file(scene, load->prepared.bare, path_name(path), job_warnings(&load->job), &error)) {
        editor_complain(editor, "Not added: %s", error.text);
        return;
    }
    step_aside_if_present(editor, load);
    if ((document->path.text[0] && !sources_add(sources, document->path.text, own_group)) ||
        !append(session, document, load, &error) ||
        !sources_add(sources, path, scene->group_slots == first_group + 1 ? first_group : NO_INDEX)) {
        edit_session_cancel(session);
        editor_complain(editor, "Not added: %s", error.text);
        return;
    }
    sources->first_added = sources->end_added > 0 ? sources->first_added : first_node;
    sources->end_added = scene->node_slots;
    selection_clear(&session->selection);
    session->group = (uint16_t)first_group;
    if (!group_action_commit(editor, "Add"))
        return;
    viewport_fly_to(&editor->view, shape_bounds(session->shape), editor->latest.seconds);
    if (load->job.warnings.count > 0)
        editor_complain(editor, "%s", warning_list_summary(&load->job.warnings).text);
    else
        editor_say(editor, "Added %s", path_name(path));
    report_warnings(editor, "Adding", path_name(path), &load->job.warnings);
}
