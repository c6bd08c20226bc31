#include "scene/scale.h"

#include "scene/passengers.h"
#include "scene/poses/animation.h"
#include "scene/tracing_offset.h"

// One pass over a scene's lengths: a trial that only finds the largest result, or the real one.
typedef struct {
    double times, over;
    bool is_trial;
    double largest;
} Scaling;

static void scale_length(Scaling *scaling, double *length)
{
    double scaled = *length * scaling->times / scaling->over;
    scaling->largest = max_of(scaling->largest, fabs(scaled));
    if (!scaling->is_trial)
        *length = scaled;
}

static void scale_point(Scaling *scaling, Vec3 *point)
{
    scale_length(scaling, &point->x);
    scale_length(scaling, &point->y);
    scale_length(scaling, &point->z);
}

static void scale_node(Scaling *scaling, NodeData *node)
{
    scale_point(scaling, &node->position);
    scale_length(scaling, &node->style.radius);
}

// Removed nodes and segments count, since a soma's sides are among them.
static void scale_lengths(Scaling *scaling, Scene *scene)
{
    scene->nodes_with_radius = 0; // A tiny radius may underflow.
    for (uint32_t node = 0; node < scene->node_slots; node++) {
        scale_node(scaling, &scene->nodes[node].data);
        scene->nodes_with_radius += scene->nodes[node].alive && scene->nodes[node].data.style.radius > 0;
    }
    for (uint32_t s = 0; s < scene->segment_slots; s++)
        for (int end = 0; end < 2 && scene->segments[s].style.has_radii; end++)
            scale_length(scaling, &scene->segments[s].style.radii[end]);
    for (uint32_t f = 0; f < scene->face_slots; f++)
        for (int corner = 0; corner < 3 && scene->faces[f].style.has_radii; corner++)
            scale_length(scaling, &scene->faces[f].style.radii[corner]);
    for (size_t i = 0; i < scene->folded_count; i++) {
        scale_point(scaling, &scene->folded_sides[i].position);
        scale_node(scaling, &scene->folded_sides[i].center_as_read);
    }
    for (uint32_t slot = 0; slot < scene->group_slots; slot++) {
        if (scene->groups[slot].has_blend)
            scale_length(scaling, &scene->groups[slot].blend);
        scale_length(scaling, &scene->groups[slot].soft);
        scale_point(scaling, &scene->groups[slot].moved);
    }
    for (uint32_t pose = 0; pose < scene_pose_count(scene); pose++)
        for (size_t i = 0; i < scene->animation->poses[pose].move_count; i++)
            scale_point(scaling, &scene->animation->poses[pose].moves[i].shift);
    scale_length(scaling, &scene->settings.blend);
    for (uint32_t plane = 0; plane < scene->settings.plane_count; plane++)
        scale_length(scaling, &scene->settings.planes[plane].offset);
    for (int view = 0; view < REFERENCE_VIEW_COUNT; view++) {
        if (scene->settings.references[view].path) {
            scale_point(scaling, &scene->settings.references[view].center);
            scale_length(scaling, &scene->settings.references[view].height);
        }
    }
}

bool scene_scale(Scene *scene, double factor, Error *error)
{
    if (factor == 1)
        return true;
    // 9 / 1000 is 0.009, while 9 * 0.001 is 0.009000000000000001.
    double divisor = round(1 / factor);
    Scaling scaling = 1 / divisor == factor ? (Scaling){1, divisor, true, 0} : (Scaling){factor, 1, true, 0};
    scale_lengths(&scaling, scene);
    if (scaling.largest > SCENE_MAX_VALUE)
        return error_set(error, "scaled by %.6g, a length would be %.3g, which is past the limit of 1e15", factor,
                         scaling.largest);
    if (!tracing_offset_scale(scene, scaling.times, scaling.over))
        return error_out_of_memory(error);
    scaling.is_trial = false;
    scale_lengths(&scaling, scene);
    scale_point(&scaling, &scene->viewpoint.eye);
    scale_point(&scaling, &scene->viewpoint.target);
    passengers_scale(scene->passengers, factor);
    journal_add_everything(&scene->journal);
    return true;
}

bool scene_convert_unit(Scene *scene, Unit unit, Error *error)
{
    if (unit == UNIT_UNKNOWN || scene->settings.unit == UNIT_UNKNOWN || unit == scene->settings.unit)
        return true;
    if (!scene_scale(scene, unit_factor(scene->settings.unit, unit), error))
        return false;
    scene->settings.unit = unit;
    return true;
}

Message scene_conversion_phrase(Unit from, Unit to)
{
    return message_format("scaled by %.10g, from %s to %s", unit_factor(from, to), unit_plural(from), unit_plural(to));
}
