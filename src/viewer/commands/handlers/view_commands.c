// The commands that move the camera, and the probe.
#include "viewer/editor.h"

#include "edit/groups/plane_edit.h"

// One or two nodes are framed with a neighbouring segment, for context.
static Box box_to_frame(const EditSession *session)
{
    const IndexSet *nodes = &session->selection.nodes;
    if (nodes->count == 0)
        return box_grow(shape_bounds(session->shape), 0.25 * session->shape->swell);
    Box box = box_empty();
    for (size_t i = 0; i < nodes->count; i++)
        box = box_union(box, box_of_sphere(edit_session_position(session, nodes->members[i]),
                                           edit_session_radius(session, nodes->members[i])));
    if (nodes->count > 2)
        return box;
    uint32_t node = nodes->members[0], neighbour = node;
    Member member = member_first(session->scene, node);
    if (member != NO_INDEX)
        neighbour = member_nodes(session->scene, member)[member_corner(session->scene, member, node) == 0];
    double length = vec3_distance(edit_session_position(session, node), edit_session_position(session, neighbour));
    return box_grow(box, max_of(length / (double)nodes->count, 3 * edit_session_radius(session, node)));
}

void command_frame(Editor *editor)
{
    viewport_fly_to(&editor->view, box_to_frame(&editor->session), editor->latest.seconds);
}

void command_view_front(Editor *editor)
{
    viewport_look_from(&editor->view, from_y_up((Vec3){0, 0, 1}, editor->view.viewpoint.z_up));
}

void command_view_side(Editor *editor)
{
    viewport_look_from(&editor->view, from_y_up((Vec3){1, 0, 0}, editor->view.viewpoint.z_up));
}

void command_view_top(Editor *editor)
{
    viewport_look_from(&editor->view, from_y_up((Vec3){0, 1, 0}, editor->view.viewpoint.z_up));
}

void command_view_opposite(Editor *editor)
{
    viewport_look_from(&editor->view, editor->view.camera.forward);
}

void command_orthographic(Editor *editor)
{
    viewport_set_orthographic(&editor->view, !editor->view.viewpoint.orthographic);
}

void command_z_up(Editor *editor)
{
    EditSession *session = &editor->session;
    plane_edit_set_z_up(session, !session->scene->settings.z_up);
    editor_say(editor, "%s is up", session->scene->settings.z_up ? "Z" : "Y");
    editor_commit(editor, "Up");
}

static Pixel picture_middle(const Viewport *view)
{
    return (Pixel){0.5 * view->camera.width, 0.5 * view->camera.height};
}

static uint32_t segment_to_probe(const Editor *editor)
{
    const EditSession *session = &editor->session;
    uint32_t segment = selection_only_segment(&session->selection, session->scene);
    if (segment == NO_INDEX && editor->hover.kind == PICK_SEGMENT)
        return editor->hover.index;
    if (segment != NO_INDEX)
        return segment;
    uint32_t node = selection_last_node(&session->selection);
    node = node != NO_INDEX ? node : pick_nearest_node(session, &editor->view, picture_middle(&editor->view));
    return node != NO_INDEX ? session->scene->nodes[node].first_segment : NO_INDEX;
}

// The probe starts past an end of its segment, where distanceToSegment clamps. Of the four such places beside the
// segment, it takes the one nearest the middle of the picture.
void command_probe(Editor *editor)
{
    const double offset_points = 70;
    Probe *probe = &editor->probe;
    *probe = (Probe){!probe->shown, false, editor->view.viewpoint.target, segment_to_probe(editor)};
    if (probe->segment == NO_INDEX)
        return;
    const Viewport *view = &editor->view;
    const uint32_t *ends = editor->session.scene->segments[probe->segment].nodes;
    double least = INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        Vec3 end = edit_session_position(&editor->session, ends[corner % 2]);
        Vec3 along = vec3_normalize(vec3_sub(end, edit_session_position(&editor->session, ends[1 - corner % 2])));
        Vec3 aside = vec3_scale(vec3_normalize(vec3_cross(along, view->camera.forward)), corner < 2 ? 1 : -1);
        Vec3 point = vec3_step(end, vec3_add(along, aside), offset_points * viewport_point_size(view, end));
        Pixel pixel;
        if (viewport_project(view, point, &pixel) && pixel_distance(pixel, picture_middle(view)) < least) {
            least = pixel_distance(pixel, picture_middle(view));
            probe->point = point;
        }
    }
}
