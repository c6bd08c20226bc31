#include "mesh/work_shape.h"

typedef struct {
    WorkShape *work;
    const MeshInput *input;
    WorkFrame frame;
} Mover;

static void move_groups_and_planes(const Mover *mover)
{
    Scene *scene = mover->work->scene;
    double unit = mover->frame.unit;
    scene->settings.blend = work_rounded(scene->settings.blend / unit);
    for (SceneGroup *group = scene->groups; group < scene->groups + scene->group_slots; group++) {
        group->blend = work_rounded(group->blend / unit);
        group->soft = work_rounded(group->soft / unit);
    }
    for (uint32_t i = 0; i < scene->settings.plane_count; i++) {
        ScenePlane plane = plane_normalized(scene->settings.planes[i]);
        double beyond = plane_distance(plane, mover->input->center) + vec3_dot(plane.normal, mover->frame.shift);
        scene->settings.planes[i] = (ScenePlane){plane.normal, work_rounded(-beyond / unit)};
    }
}

// Moves the radii of one part. Returns whether it is solid and too thin all over.
static bool move_radii(const Mover *mover, double *radii, int count, bool is_solid)
{
    bool is_hairline = is_solid;
    for (int i = 0; i < count; i++) {
        radii[i] = max_of(radii[i], is_solid ? mover->input->min_radius : mover->input->default_radius);
        is_hairline = is_hairline && radii[i] < mover->frame.least_radius;
    }
    double least = is_hairline ? mover->frame.hairline_radius : is_solid ? mover->frame.least_radius : 0;
    for (int i = 0; i < count; i++)
        radii[i] = work_rounded(max_of(radii[i], least) / mover->frame.unit);
    mover->work->thickened += is_hairline;
    return is_hairline;
}

// A cut may share a node with a solid, so whatever is not solid gets radii of its own, which are not thickened.
static void move_segments_and_faces(const Mover *mover)
{
    Scene *scene = mover->work->scene;
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        SegmentStyle style = scene->segments[segment].style;
        if (!scene->segments[segment].alive)
            continue;
        bool is_solid = segment_is_solid(scene, segment);
        for (int end = 0; end < 2; end++)
            style.radii[end] = scene_segment_radius(scene, segment, end);
        if ((style.has_radii = move_radii(mover, style.radii, 2, is_solid) || style.has_radii || !is_solid))
            scene_set_segment_style(scene, segment, style);
    }
    for (uint32_t face = 0; face < scene->face_slots; face++) {
        FaceStyle style = scene->faces[face].style;
        if (!scene->faces[face].alive)
            continue;
        bool is_solid = face_is_solid(scene, face);
        for (int corner = 0; corner < 3; corner++)
            style.radii[corner] = scene_face_radius(scene, face, corner);
        if ((style.has_radii = move_radii(mover, style.radii, 3, is_solid) || style.has_radii || !is_solid))
            scene_set_face_style(scene, face, style);
    }
}

static void move_nodes(const Mover *mover)
{
    Scene *scene = mover->work->scene;
    double unit = mover->frame.unit, least = max_of(mover->input->min_radius, mover->frame.least_radius);
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        if (!scene->nodes[node].alive)
            continue;
        NodeData data = scene->nodes[node].data;
        Vec3 p = vec3_sub(vec3_sub(data.position, mover->input->center), mover->frame.shift);
        data.position = (Vec3){work_rounded(p.x / unit), work_rounded(p.y / unit), work_rounded(p.z / unit)};
        if (node_is_lone(&scene->nodes[node]))
            move_radii(mover, &data.style.radius, 1, is_solid_lone_node(scene, node));
        else
            data.style.radius = work_rounded(max_of(data.style.radius, least) / unit);
        scene_set_node(scene, node, data);
    }
}

// Without a blend, a second copy of a capsule changes nothing but the time. Copies are neighbours in the tree's order.
static void drop_copies(Shape *shape)
{
    const Part *kept = NULL;
    for (Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        const Capsule *a = &part->capsule, *b = kept ? &kept->capsule : NULL;
        if (b && part->kind <= PART_NODE && kept->kind <= PART_NODE && part->group == kept->group &&
            shape->groups[part->group].blend == 0 && vec3_equal(a->a, b->a) && vec3_equal(a->b, b->b) &&
            a->ra == b->ra && a->rb == b->rb)
            part->alive = false;
        kept = part->alive ? part : kept;
    }
}

bool work_shape_build(WorkShape *work, const MeshInput *input, WorkFrame frame, Error *error)
{
    *work = (WorkShape){scene_copy(input->scene), .unit = frame.unit, .origin = vec3_add(input->center, frame.shift)};
    if (!work->scene)
        return error_out_of_memory(error);
    Mover mover = {work, input, frame};
    move_groups_and_planes(&mover);
    move_segments_and_faces(&mover);
    move_nodes(&mover);
    work->shape = shape_create(work->scene, (ShapeOptions){.no_default_radius = true}, error);
    if (work->shape)
        drop_copies(work->shape);
    return work->shape != NULL;
}

void work_shape_release(WorkShape *work)
{
    shape_destroy(work->shape);
    scene_destroy(work->scene);
    *work = (WorkShape){0};
}
