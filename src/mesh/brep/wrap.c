#include "mesh/brep/wrap.h"

#include "base/allocate.h"

#define LEAST_COSINE (-0.2) // between the normals at two corners of a triangle

void wrap_clear(Wrap *wrap)
{
    wrap->point_count = wrap->side_count = wrap->triangle_count = 0;
}

void wrap_release(Wrap *wrap)
{
    free(wrap->points);
    free(wrap->sides);
    free(wrap->triangles);
    free(wrap->free_points.items);
}

static bool allocated(Wrap *wrap, bool succeeded)
{
    wrap->is_out_of_memory |= !succeeded;
    return succeeded;
}

bool wrap_add_point(Wrap *wrap, WrapPoint point)
{
    if (!allocated(wrap, ARRAY_RESERVE(wrap->points, wrap->point_capacity, wrap->point_count + 1)))
        return false;
    wrap->points[wrap->point_count++] = point;
    return true;
}

bool wrap_add_side(Wrap *wrap, WrapSide side)
{
    if (!allocated(wrap, ARRAY_RESERVE(wrap->sides, wrap->side_capacity, wrap->side_count + 1)))
        return false;
    wrap->sides[wrap->side_count++] = side;
    wrap->points[side.from].open_sides++;
    wrap->points[side.to].open_sides++;
    return true;
}

// Opens a side, or closes its opposite if that is open.
static bool toggle(Wrap *wrap, uint32_t from, uint32_t to)
{
    for (size_t i = wrap->side_count;
         wrap->points[from].open_sides > 0 && wrap->points[to].open_sides > 0 && i-- > 0;) {
        if (wrap->sides[i].from == to && wrap->sides[i].to == from) {
            wrap->sides[i] = wrap->sides[--wrap->side_count];
            wrap->points[from].open_sides--;
            wrap->points[to].open_sides--;
            return true;
        }
    }
    return wrap_add_side(wrap, (WrapSide){from, to});
}

bool wrap_remove(Wrap *wrap, size_t triangle)
{
    WrapTriangle removed = wrap->triangles[triangle];
    wrap->triangles[triangle] = wrap->triangles[--wrap->triangle_count];
    for (int i = 0; i < 3; i++) {
        wrap->points[removed.points[i]].triangles--;
        if (!toggle(wrap, removed.points[i], removed.points[(i + 1) % 3]))
            return false;
    }
    return true;
}

// On the surface, the line through two points is the cut of the plane that stands upright on their chord. This is that
// plane's normal, to the left.
static inline Vec3 leftward(const WrapPoint *from, const WrapPoint *to)
{
    return vec3_cross(vec3_add(from->normal, to->normal), vec3_sub(to->position, from->position));
}

static inline double left_of(const WrapPoint *from, Vec3 leftward, const WrapPoint *point)
{
    return vec3_dot(vec3_sub(point->position, from->position), leftward);
}

typedef struct {
    uint32_t point;
    double rise; // of the triangle, from the side to the point
} Apex;

// The best point for a side, among those that rise less than `limit`.
static Apex find_apex(const Wrap *wrap, WrapSide side, double limit)
{
    const WrapPoint *a = &wrap->points[side.from], *b = &wrap->points[side.to];
    Vec3 chord = vec3_sub(b->position, a->position), left = leftward(a, b);
    Vec3 up = vec3_normalize(vec3_cross(chord, left));
    double climb = b->height - a->height;
    up = vec3_step(up, chord, climb * climb / vec3_dot(chord, chord));
    Apex best = {UINT32_MAX, -INFINITY};
    for (size_t i = 0; i < wrap->free_points.count; i++) {
        uint32_t index = wrap->free_points.items[i];
        const WrapPoint *c = &wrap->points[index];
        Vec3 offset = vec3_sub(c->position, a->position);
        double aside = vec3_dot(offset, left), height = c->height - a->height;
        double rise = (vec3_dot(offset, up) - height * height) / aside;
        if ((aside > 0) & (rise > best.rise) && rise < limit && c != b &&
            vec3_dot(c->normal, a->normal) > LEAST_COSINE && vec3_dot(c->normal, b->normal) > LEAST_COSINE)
            best = (Apex){index, rise};
    }
    return best;
}

static inline bool is_ahead(const WrapPoint *from, const WrapPoint *toward, Vec3 p)
{
    Vec3 chord = vec3_sub(toward->position, from->position);
    return vec3_dot(vec3_sub(p, from->position), vec3_step(chord, from->normal, -vec3_dot(chord, from->normal))) > 0;
}

// Whether an open side crosses side `which` of the triangle that the points' `lefts` were measured from. On a twisted
// surface, two sides that are far apart can each straddle the other's plane.
static inline bool crosses(const Wrap *wrap, WrapSide open, const WrapPoint *from, const WrapPoint *to, int which)
{
    const WrapPoint *p = &wrap->points[open.from], *q = &wrap->points[open.to];
    if (p->lefts[which] * q->lefts[which] >= 0)
        return false;
    Vec3 left = leftward(p, q);
    if (left_of(p, left, from) * left_of(p, left, to) >= 0)
        return false;
    Vec3 cut = vec3_mix(p->position, q->position, p->lefts[which] / (p->lefts[which] - q->lefts[which]));
    return is_ahead(from, to, cut) && is_ahead(to, from, cut) &&
           vec3_dot(vec3_add(p->normal, q->normal), vec3_add(from->normal, to->normal)) > 0;
}

static bool can_add(Wrap *wrap, WrapSide side, uint32_t apex)
{
    WrapPoint *a = &wrap->points[side.from], *b = &wrap->points[side.to], *c = &wrap->points[apex];
    Vec3 lefts[2] = {leftward(b, c), leftward(c, a)}, normal = vec3_add(a->normal, vec3_add(b->normal, c->normal));
    if (!(left_of(b, lefts[0], a) > 0 && left_of(a, lefts[1], b) > 0))
        return false;
    for (size_t i = 0; i < wrap->free_points.count; i++) {
        WrapPoint *p = &wrap->points[wrap->free_points.items[i]];
        p->lefts[0] = left_of(c, lefts[0], p);
        p->lefts[1] = left_of(c, lefts[1], p);
        if ((p->lefts[0] > 0) & (p->lefts[1] > 0) && p != a && p != b && left_of(a, leftward(a, b), p) > 0 &&
            vec3_dot(p->normal, normal) > 0 && (is_ahead(c, a, p->position) || is_ahead(c, b, p->position)) &&
            (is_ahead(a, b, p->position) || is_ahead(a, c, p->position)) &&
            (is_ahead(b, a, p->position) || is_ahead(b, c, p->position)))
            return false;
    }
    b->lefts[0] = a->lefts[1] = 0;
    for (const WrapSide *open = wrap->sides; open < wrap->sides + wrap->side_count; open++)
        if (crosses(wrap, *open, b, c, 0) || crosses(wrap, *open, c, a, 1) ||
            (open->from == apex && open->to == side.to) || (open->from == side.from && open->to == apex))
            return false;
    return true;
}

static bool is_free(const WrapPoint *point)
{
    return point->open_sides > 0 || point->triangles == 0;
}

static bool add_triangle(Wrap *wrap, WrapSide side, uint32_t apex)
{
    if (!allocated(wrap, ARRAY_RESERVE(wrap->triangles, wrap->triangle_capacity, wrap->triangle_count + 1)) ||
        !toggle(wrap, side.to, side.from) || !toggle(wrap, side.from, apex) || !toggle(wrap, apex, side.to))
        return false;
    WrapTriangle triangle = wrap->triangles[wrap->triangle_count++] = (WrapTriangle){{side.from, side.to, apex}, NAN};
    U32List *free_points = &wrap->free_points;
    for (int i = 0; i < 3; i++) {
        wrap->points[triangle.points[i]].triangles++;
        if (is_free(&wrap->points[triangle.points[i]]))
            continue;
        size_t at = 0;
        while (free_points->items[at] != triangle.points[i])
            at++;
        free_points->items[at] = free_points->items[--free_points->count];
    }
    return true;
}

bool wrap_fill(Wrap *wrap)
{
    U32List *free_points = &wrap->free_points;
    if (!allocated(wrap, ARRAY_RESERVE(free_points->items, free_points->capacity, wrap->point_count)))
        return false;
    free_points->count = 0;
    for (uint32_t i = 0; i < wrap->point_count; i++)
        if (is_free(&wrap->points[i]))
            free_points->items[free_points->count++] = i;
    while (wrap->side_count > 0) {
        WrapSide side = wrap->sides[wrap->side_count - 1];
        Apex apex = find_apex(wrap, side, INFINITY);
        while (apex.point != UINT32_MAX && !can_add(wrap, side, apex.point))
            apex = find_apex(wrap, side, apex.rise);
        // By Euler's formula, there are under twice as many triangles as points.
        if (apex.point == UINT32_MAX || wrap->triangle_count >= 2 * wrap->point_count ||
            !add_triangle(wrap, side, apex.point))
            return false;
    }
    return true;
}
