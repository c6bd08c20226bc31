// The shape's BVH gives frustum culling and a level of detail: with too many lines in sight, a branch of it that looks
// small is drawn as one of its segments.
#include "viewer/ui/overlays/skeleton_lines.h"

#include "viewer/ui/overlays/sketch.h"

enum { MAX_LINES = 30000, OUTLINED_LINES = 2000, FEW_LINES = 24, FADE_POINTS = 60 };

typedef struct {
    const Shape *shape;
    const Viewport *view;
    double detail_px;
    size_t count;
    const Pen *pen;          // NULL only counts
    const Editor *fades_for; // NULL draws all alike
} Pass;

// How wide a box looks: 0 when it is out of sight, and infinite when it reaches the eye.
static double size_in_view_px(const Camera *camera, Box box)
{
    if (box_is_empty(box))
        return 0;
    Projected seen = camera_project(camera, box_center(box));
    double radius = box_diagonal(box) / 2;
    if (seen.depth <= radius)
        return seen.depth < -radius ? 0 : INFINITY;
    double size_px = 2 * radius / camera_pixel_size_at(camera, seen.depth - radius);
    bool outside = seen.x_px < -size_px || seen.x_px > camera->width + size_px || seen.y_px < -size_px ||
                   seen.y_px > camera->height + size_px;
    return outside ? 0 : size_px;
}

static void draw_line(const Pass *pass, const Part *part)
{
    const double faintest = 0.22;
    const Capsule *capsule = &part->capsule;
    const Editor *editor = pass->fades_for;
    Pen pen = *pass->pen;
    pen.ink.opacity *= part->kind == PART_SIDE ? 0.45 : 1; // A face's side is no bone.
    Pixel a, b;
    if (editor && viewport_project(pass->view, capsule->a, &a) && viewport_project(pass->view, capsule->b, &b)) {
        Pixel cursor = editor->latest.cursor;
        double away_px = distanceToSegment((Vec3){cursor.x, cursor.y, 0}, (Vec3){a.x, a.y, 0}, (Vec3){b.x, b.y, 0});
        pen.ink.opacity *=
            editor->cursor_in_view ? clamp(2 - away_px / (FADE_POINTS * pass->view->scale), faintest, 1) : faintest;
    }
    sketch_line(pass->view, capsule->a, capsule->b, pen);
}

static void visit(Pass *pass, const TreeNode *node)
{
    const Shape *shape = pass->shape;
    double size_px = pass->count > MAX_LINES ? 0 : size_in_view_px(&pass->view->camera, node->box);
    if (size_px == 0)
        return;
    bool is_small = size_px < pass->detail_px;
    if (node->left && !is_small) {
        visit(pass, &shape->tree.nodes[node->left]);
        visit(pass, &shape->tree.nodes[node->left + 1]);
        return;
    }
    for (uint32_t i = node->first; i < node->first + (is_small ? 1 : node->count); i++) {
        const Part *part = &shape->parts[shape->tree.items[i]];
        pass->count++;
        if (pass->pen && part_is_solid(shape, part) && (part->kind == PART_SEGMENT || part->kind == PART_SIDE))
            draw_line(pass, part);
    }
}

static size_t run(Pass pass)
{
    visit(&pass, pass.shape->tree.nodes);
    return pass.count;
}

void skeleton_lines_draw(const Editor *editor, bool fades)
{
    Pass pass = {editor->session.shape, &editor->view, 0, 0, NULL, NULL};
    size_t count;
    while ((count = run(pass)) > MAX_LINES && pass.detail_px < editor->view.camera.width)
        pass.detail_px = max_of(2, 2 * pass.detail_px);
    pass.fades_for = fades && count > FEW_LINES ? editor : NULL;
    // Dark with a light edge, a line shows on any colour.
    static const Pen edge = {{0xffffff, 0.28}, 3, false}, core = {{0x14161c, 0.8}, 1, false},
                     alone = {{0xffffff, 0.6}, 1, false};
    pass.pen = count <= OUTLINED_LINES ? &edge : &alone;
    run(pass);
    pass.pen = &core;
    if (count <= OUTLINED_LINES)
        run(pass);
}
