#include "subject.h"

#include "measure.h"

typedef struct {
    Subject *subject;
    Box nodes, solids; // the latter is about the subject's centre
} Survey;

static void add_ball(Survey *survey, uint32_t node, double radius)
{
    Subject *subject = survey->subject;
    Vec3 position = subject->scene->nodes[node].data.position;
    radius = max_of(radius, subject->min_radius);
    survey->nodes = box_union(survey->nodes, box_of_sphere(position, 0));
    if (radius > 0)
        subject->least_radius = min_of(subject->least_radius, radius);
    if (!scene_is_folded(subject->scene, node))
        survey->solids = box_union(survey->solids, box_of_sphere(vec3_sub(position, subject->center), radius));
}

static void add_if_cut(Subject *subject, uint32_t slot, double radius)
{
    const SceneGroup *group = &subject->scene->groups[slot];
    radius = max_of(radius, subject->stand_in);
    if (!group->cut || group->hidden)
        return;
    subject->is_carved = true;
    subject->least_cut = radius > 0 ? min_of(subject->least_cut, radius) : subject->least_cut;
}

static Survey survey_of(Subject *subject)
{
    const Scene *scene = subject->scene;
    Survey survey = {subject, box_empty(), box_empty()};
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        const Node *held = &scene->nodes[node];
        if (is_solid_lone_node(scene, node))
            add_ball(&survey, node, held->data.radius);
        else if (held->alive && held->degree == 0)
            add_if_cut(subject, held->data.group, held->data.radius);
    }
    for (uint32_t segment = 0; segment < scene->segment_slots; segment++) {
        const Segment *held = &scene->segments[segment];
        if (!held->alive)
            continue;
        double radii[2] = {scene_segment_radius(scene, segment, 0), scene_segment_radius(scene, segment, 1)};
        for (int end = 0; end < 2 && segment_is_solid(scene, segment); end++)
            add_ball(&survey, held->nodes[end], radii[end]);
        add_if_cut(subject, held->style.group, max_of(radii[0], radii[1]));
    }
    return survey;
}

// How far blends and soft meetings can push the surface out from the capsules.
static double greatest_swell(const Scene *scene)
{
    double blend = 0, soft = 0;
    for (const uint16_t *slot = scene->group_order; slot < scene->group_order + scene->group_count; slot++) {
        if (!group_is_solid(scene, *slot))
            continue;
        blend = max_of(blend, scene_group_blend(scene, *slot));
        soft += 0.25 * scene->groups[*slot].soft;
    }
    return blend + soft;
}

Subject subject_of(const Scene *scene, double min_radius)
{
    double stand_in = scene_has_radii(scene) ? 0 : scene_stand_in_radius(scene);
    Subject subject = {.scene = scene,
                       .stand_in = stand_in,
                       .min_radius = max_of(min_radius, stand_in),
                       .least_radius = INFINITY,
                       .least_cut = INFINITY,
                       .is_carved = scene->plane_count > 0};
    // Far from the origin a radius added to a position would be lost, so the centre is found first.
    subject.center = box_center(survey_of(&subject).nodes);
    Box box = survey_of(&subject).solids;
    subject.size = box_size(box);
    subject.longest_side = vec3_largest(subject.size);
    subject.reach = vec3_largest(vec3_max(box.high, vec3_scale(box.low, -1))) + greatest_swell(scene);
    return subject;
}
