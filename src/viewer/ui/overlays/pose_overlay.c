#include "viewer/ui/overlays/pose_overlay.h"

#include "viewer/ui/overlays/sketch.h"

enum { GOLD = 0xffc857, DARK = 0x14161c };
enum { MOST_DRAWN = 600, MOST_NODES_SEARCHED = 100000 };

// A scene with poses marks the root of every eye and every spot too.
static bool leads_a_solid(const Scene *scene, const Node *root)
{
    return root->degree > 0 && scene->groups[scene->segments[root->first_segment].style.group].op == GROUP_ADD;
}

static void draw_marks(const Editor *editor, uint32_t node)
{
    const Node *marked = &editor->session.scene->nodes[node];
    Pixel at;
    if (!marked->alive || !(marked->data.style.pinned || marked->data.style.is_root) ||
        !selection_can_take(editor->session.scene, node) || !sketch_locate(&editor->view, marked->data.position, &at))
        return;
    double scale = editor->view.scale;
    if (marked->data.style.is_root && ((editor->session.posing && leads_a_solid(editor->session.scene, marked)) ||
                                       index_set_has(&editor->session.selection.nodes, node))) {
        ui_draw_ring(at, 8, (Ink){DARK, 0.6}, 3.5);
        ui_draw_ring(at, 8, (Ink){GOLD, 1}, 1.8);
    }
    if (marked->data.style.pinned) {
        Pixel head = {at.x + 7 * scale, at.y - 12 * scale};
        ui_draw_line(at, head, (Ink){DARK, 0.9}, 1.8);
        ui_draw_disc(head, 4.4, (Ink){DARK, 0.8});
        ui_draw_disc(head, 3.4, (Ink){GOLD, 1});
    }
}

static void draw_chain(const Editor *editor)
{
    const Transform *transform = &editor->transform;
    const Chain *chain = &transform->pose.chain;
    bool solved = transform->amount > 0;
    Vec3 from = chain->base;
    for (size_t i = chain->count, stride = chain->count / MOST_DRAWN + 1; i-- > 0;) {
        if (i % stride != 0)
            continue;
        Vec3 to = solved ? chain->bones[i].position : chain->bones[i].start;
        sketch_line(&editor->view, from, to, (Pen){{GOLD, 0.95}, 2.5, false});
        from = to;
    }
    Pixel base;
    if (chain->count > 0 && sketch_locate(&editor->view, chain->base, &base))
        ui_draw_disc(base, 6.5, (Ink){GOLD, 1});
}

static void draw_falloff(const Editor *editor)
{
    const DragSet *drag_set = &editor->transform.drag_set;
    for (size_t i = 0; i < drag_set->count; i += drag_set->count / MOST_DRAWN + 1) {
        Pixel at;
        double weight = drag_set->held[i].weight;
        if (weight < 1 &&
            sketch_locate(&editor->view, edit_session_position(&editor->session, drag_set->held[i].node), &at))
            ui_draw_disc(at, mix(4.5, 9, weight), (Ink){GOLD, mix(0.3, 0.9, weight)});
    }
}

void pose_overlay_draw(const Editor *editor)
{
    const EditSession *session = &editor->session;
    if (editor->mode == MODE_TRANSFORM && editor->transform.kind == TRANSFORM_POSE)
        draw_chain(editor);
    else if (editor->mode == MODE_TRANSFORM && transform_is_soft(&editor->transform, session))
        draw_falloff(editor);
    // In a scene too large to look through at every frame, only a selected node shows its marks.
    const IndexSet *selected = &session->selection.nodes;
    bool all = session->scene->node_slots <= MOST_NODES_SEARCHED;
    size_t count = all ? session->scene->node_slots : selected->count;
    for (size_t i = 0; i < count && i < MOST_NODES_SEARCHED; i++)
        draw_marks(editor, all ? (uint32_t)i : selected->members[i]);
}
