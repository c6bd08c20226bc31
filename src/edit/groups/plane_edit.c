#include "edit/groups/plane_edit.h"

// A new plane cuts off this fraction of the outermost ball's radius, which leaves a flat about as wide as the ball. The
// cut is clamped to these fractions of the whole shape's depth.
static const double SHARE_OF_RADIUS = 0.3, LEAST_SHARE = 0.01, MOST_SHARE = 0.15;

static Vec3 down(const Scene *scene)
{
    return scene->settings.z_up ? (Vec3){0, 0, -1} : (Vec3){0, -1, 0};
}

uint32_t plane_edit_find_base(const Scene *scene)
{
    for (uint32_t plane = 0; plane < scene->settings.plane_count; plane++)
        if (vec3_dot(vec3_normalize(scene->settings.planes[plane].normal), down(scene)) > 1 - 1e-12)
            return plane;
    return NO_INDEX;
}

// NaN when there is nothing solid.
static double offset_at_far_end(const Shape *shape, Vec3 normal)
{
    double least = INFINITY, most = -INFINITY, outermost_radius = 0;
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        const Capsule *capsule = &shape->parts[i].capsule;
        bool counts = part_is_solid(shape, &shape->parts[i]) && shape->parts[i].kind != PART_SLAB;
        for (int end = 0; end < 2 && counts; end++) {
            double along = vec3_dot(normal, end ? capsule->b : capsule->a), radius = end ? capsule->rb : capsule->ra;
            least = min_of(least, along - radius);
            if (along + radius > most) {
                most = along + radius;
                outermost_radius = radius;
            }
        }
    }
    if (!(most > least))
        return NAN;
    double taken = clamp(SHARE_OF_RADIUS * outermost_radius, LEAST_SHARE * (most - least), MOST_SHARE * (most - least));
    double per_unit = pow(10, 1 - floor(log10(taken))); // Round to two digits of the cut's depth.
    return clamp(round((most - taken) * per_unit) / per_unit + 0, -SCENE_MAX_VALUE, SCENE_MAX_VALUE);
}

bool plane_edit_add(EditSession *session, Vec3 normal)
{
    Scene *scene = session->scene;
    double offset = offset_at_far_end(session->shape, normal);
    if (isnan(offset) || scene->settings.plane_count == SCENE_MAX_PLANES)
        return false;
    if (history_keep_settings(&session->history))
        scene->settings.planes[scene->settings.plane_count++] = (ScenePlane){normal, offset};
    return true;
}

bool plane_edit_add_base(EditSession *session)
{
    return plane_edit_add(session, down(session->scene));
}

void plane_edit_face(EditSession *session, uint32_t plane, Vec3 normal)
{
    double offset = offset_at_far_end(session->shape, normal);
    if (history_keep_settings(&session->history))
        session->scene->settings.planes[plane] = (ScenePlane){normal, isnan(offset) ? 0 : offset};
}

void plane_edit_set_offset(EditSession *session, uint32_t plane, double offset)
{
    if (history_keep_settings(&session->history))
        session->scene->settings.planes[plane].offset = clamp(offset, -SCENE_MAX_VALUE, SCENE_MAX_VALUE);
}

void plane_edit_remove(EditSession *session, uint32_t plane)
{
    Scene *scene = session->scene;
    if (!history_keep_settings(&session->history))
        return;
    for (scene->settings.plane_count--; plane < scene->settings.plane_count; plane++)
        scene->settings.planes[plane] = scene->settings.planes[plane + 1];
}

void plane_edit_set_z_up(EditSession *session, bool z_up)
{
    if (history_keep_settings(&session->history))
        session->scene->settings.z_up = z_up;
}
