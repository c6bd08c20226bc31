// The gestures that rotate, scale and thicken.
#include "viewer/transform/transform_kinds.h"

// In points.
static const double DOUBLING_TRAVEL = 90; // of the cursor, for a size to double
static const double PIVOT_CLEARANCE = 14; // a cursor that is nearer than this to the pivot shows no steady angle

// In degrees, anticlockwise as it looks.
static double angle_swept(Transform *transform, Pointer pointer)
{
    Pixel center, cursor = pointer.cursor;
    viewport_project(pointer.view, transform->pivot, &center);
    if (pixel_distance(transform->first_cursor, center) < PIVOT_CLEARANCE * pointer.view->scale)
        transform->first_cursor = cursor;
    Pixel first = transform->first_cursor;
    double turned = atan2(first.y - center.y, first.x - center.x) - atan2(cursor.y - center.y, cursor.x - center.x);
    double degrees = remainder(turned * 180 / PI, 360);
    return pointer.snapping ? snap_round(degrees, TRANSFORM_ANGLE_STEP) : degrees;
}

// The angle is right-handed about the axis, which with no lock points at the eye.
void transform_rotate(Transform *transform, EditSession *session, Pointer pointer)
{
    DragSet *drag_set = &transform->drag_set;
    Vec3 back = vec3_scale(pointer.view->camera.forward, -1);
    Vec3 axis = lock_is_axis(transform->lock) ? lock_axis(transform->lock) : back;
    // Any other turn would pull a limb on the mirror out of shape.
    transform->held_back = transform->joint != NO_INDEX && drag_set->straddles && fabs(axis.x) != 1;
    axis = transform->direction = transform->held_back ? transform_axis(0) : axis;
    double swept = angle_swept(transform, pointer);
    transform->amount = transform->typed.given ? transform->typed.value : vec3_dot(axis, back) < 0 ? 0 - swept : swept;
    drag_set_rotate(drag_set, session, transform->pivot, rotation_by_degrees(axis, transform->amount));
}

// Right and up make things larger. Unlike the distance from a centre, this works when the cursor starts on that centre.
double transform_growth(const Transform *transform, Pointer pointer)
{
    double travel = pointer.cursor.x - transform->first_cursor.x + transform->first_cursor.y - pointer.cursor.y;
    return exp2(clamp(travel / (DOUBLING_TRAVEL * pointer.view->scale), -40, 40));
}

void transform_scale(Transform *transform, EditSession *session, Pointer pointer)
{
    double factor = sqrt(transform_growth(transform, pointer));
    factor = pointer.snapping ? max_of(snap_round(factor, 0.1), 0.1) : factor;
    factor = transform->amount = transform->typed.given ? transform->typed.value : factor;
    transform->direction = lock_axis(transform->lock);
    if (lock_is_axis(transform->lock))
        drag_set_stretch(&transform->drag_set, session, transform->pivot, transform->direction, factor);
    else
        drag_set_scale(&transform->drag_set, session, transform->pivot, factor);
}

void transform_thicken(Transform *transform, EditSession *session, Pointer pointer)
{
    DragSet *drag_set = &transform->drag_set;
    const TypedValue *typed = &transform->typed;
    double factor = transform_growth(transform, pointer), wanted = typed->value;
    if (typed->given)
        factor = drag_set->held[0].radius > 0 ? wanted / drag_set->held[0].radius : 1;
    for (size_t i = drag_set->count; i-- > 0;) {
        Held held = drag_set->held[i];
        // No factor would change a radius of 0, so that grows from the size of one point.
        double radius = held.radius > 0
                            ? held.radius * pow(factor, held.weight)
                            : max_of(0, factor - 1) * held.weight * viewport_point_size(pointer.view, held.start);
        bool is_exact = typed->given && held.weight == 1;
        if (is_exact)
            radius = wanted;
        else if (pointer.snapping && radius > 0 && held.weight == 1)
            radius = snap_round(radius, pow(10, floor(log10(radius))));
        if (is_exact)
            drag_set_set_radius(drag_set, session, i, radius);
        else if (factor != 1 || typed->given || drag_set->styles_kept)
            drag_set_resize(drag_set, session, i, radius);
        transform->amount = radius;
    }
}
