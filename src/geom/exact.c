// Everything rests on the signs of two determinants. Each is first worked out in doubles, with a bound on the rounding
// error, and only when that leaves the sign in doubt again in big integers. The bounds are rounded up from those in
// J. R. Shewchuk's "Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates" (1997).
#include "geom/exact.h"

#include <float.h>
#include <gmp.h>
#include <limits.h>

#define AREA_ROUNDING (2 * DBL_EPSILON)
#define VOLUME_ROUNDING (4 * DBL_EPSILON)
#define UNDERFLOW_ERROR 1e-200 // those bounds are relative, so they miss products that underflow
#define FRACTION_ERROR 1e-13

// Up to four points as whole multiples of one power of two, relative to the first.
typedef struct {
    mpz_t at[4][3];
    int count;
} Grid;

static void grid_start(Grid *grid, const Vec3 *points, int count)
{
    double digits[4][3];
    int exponents[4][3], lowest = INT_MAX;
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            digits[i][axis] = frexp(vec3_component(points[i], axis), &exponents[i][axis]) * 0x1p53;
            if (digits[i][axis] != 0 && exponents[i][axis] < lowest)
                lowest = exponents[i][axis];
        }
    }
    grid->count = count;
    for (int i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            mpz_ptr number = grid->at[i][axis];
            mpz_init2(number, 192);
            mpz_set_d(number, digits[i][axis]);
            if (digits[i][axis] != 0)
                mpz_mul_2exp(number, number, (mp_bitcnt_t)(exponents[i][axis] - lowest));
            if (i > 0)
                mpz_sub(number, number, grid->at[0][axis]);
        }
    }
}

static void grid_release(Grid *grid)
{
    for (int i = 0; i < grid->count; i++)
        for (int axis = 0; axis < 3; axis++)
            mpz_clear(grid->at[i][axis]);
}

// Twice the signed area of points 0, 1 and `third`, seen along an axis.
static void grid_area(mpz_t area, const Grid *grid, int third, int axis)
{
    int x = (axis + 1) % 3, y = (axis + 2) % 3;
    mpz_mul(area, grid->at[1][x], grid->at[third][y]);
    mpz_submul(area, grid->at[1][y], grid->at[third][x]);
}

typedef struct {
    double value, error;
} Estimate;

static Estimate estimate_area(Vec3 a, Vec3 b, Vec3 c, int axis)
{
    int x = (axis + 1) % 3, y = (axis + 2) % 3;
    Vec3 u = vec3_sub(b, a), v = vec3_sub(c, a);
    double ux = vec3_component(u, x), uy = vec3_component(u, y), vx = vec3_component(v, x), vy = vec3_component(v, y);
    if ((ux == 0 || vy == 0) && (uy == 0 || vx == 0))
        return (Estimate){0, 0}; // A difference is 0 only between equal numbers.
    return (Estimate){ux * vy - uy * vx, AREA_ROUNDING * (fabs(ux * vy) + fabs(uy * vx)) + UNDERFLOW_ERROR};
}

// Which side of the line a-b the point c is on, seen along an axis: 1, -1, or 0 when it is on the line.
static int side_of(Vec3 a, Vec3 b, Vec3 c, int axis)
{
    Estimate estimate = estimate_area(a, b, c, axis);
    if (fabs(estimate.value) >= estimate.error)
        return (estimate.value > 0) - (estimate.value < 0);
    if (vec3_equal(b, c))
        return 0;
    Grid grid;
    mpz_t area;
    grid_start(&grid, (Vec3[]){a, b, c}, 3);
    mpz_init(area);
    grid_area(area, &grid, 2, axis);
    int sign = mpz_sgn(area);
    mpz_clear(area);
    grid_release(&grid);
    return sign;
}

typedef enum { PLANE_SHARED, PLANE_NOT_SHARED, PLANE_IN_DOUBT } Plane;

static Plane estimate_plane(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    Vec3 u = vec3_sub(b, a), v = vec3_sub(c, a), w = vec3_sub(d, a);
    if ((u.z == 0 && v.z == 0 && w.z == 0) || (u.y == 0 && v.y == 0 && w.y == 0) || (u.x == 0 && v.x == 0 && w.x == 0))
        return PLANE_SHARED;
    double size = (fabs(u.y * v.z) + fabs(u.z * v.y)) * fabs(w.x) + (fabs(u.z * v.x) + fabs(u.x * v.z)) * fabs(w.y) +
                  (fabs(u.x * v.y) + fabs(u.y * v.x)) * fabs(w.z);
    return fabs(vec3_dot(vec3_cross(u, v), w)) > VOLUME_ROUNDING * size + UNDERFLOW_ERROR ? PLANE_NOT_SHARED
                                                                                          : PLANE_IN_DOUBT;
}

static bool share_a_plane(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    Grid grid;
    mpz_t area, volume;
    grid_start(&grid, (Vec3[]){a, b, c, d}, 4);
    mpz_init(area);
    mpz_init(volume);
    for (int axis = 0; axis < 3; axis++) {
        grid_area(area, &grid, 2, axis);
        mpz_addmul(volume, area, grid.at[3][axis]);
    }
    bool shared = mpz_sgn(volume) == 0;
    mpz_clear(area);
    mpz_clear(volume);
    grid_release(&grid);
    return shared;
}

// How far along c-d it meets the line a-b, which lies between c and d when seen along the axis.
static double crossing_fraction(Vec3 a, Vec3 b, Vec3 c, Vec3 d, int axis)
{
    Estimate before = estimate_area(a, b, c, axis), after = estimate_area(a, b, d, axis);
    double span = fabs(before.value) + fabs(after.value);
    if (before.error + after.error < FRACTION_ERROR * span)
        return fabs(before.value) / span;

    Grid grid;
    mpq_t fraction;
    grid_start(&grid, (Vec3[]){a, b, c, d}, 4);
    mpq_init(fraction);
    grid_area(mpq_numref(fraction), &grid, 2, axis);
    grid_area(mpq_denref(fraction), &grid, 3, axis);
    mpz_sub(mpq_denref(fraction), mpq_numref(fraction), mpq_denref(fraction));
    mpq_canonicalize(fraction);
    double result = mpq_get_d(fraction);
    mpq_clear(fraction);
    grid_release(&grid);
    return result;
}

bool exact_on_segment(Vec3 p, Vec3 a, Vec3 b)
{
    bool in_box = vec3_equal(p, vec3_min(vec3_max(p, vec3_min(a, b)), vec3_max(a, b)));
    return in_box && side_of(a, b, p, 2) == 0 && side_of(a, b, p, 1) == 0 && side_of(a, b, p, 0) == 0;
}

bool exact_crossing(Vec3 a, Vec3 b, Vec3 c, Vec3 d, double fractions[2])
{
    Plane plane = estimate_plane(a, b, c, d);
    if (plane == PLANE_NOT_SHARED)
        return false;
    // A plane is seen edge-on along at most two axes, and projecting along any other preserves its crossings.
    for (int axis = 2; axis >= 0; axis--) {
        int side_c = side_of(a, b, c, axis), side_d = side_of(a, b, d, axis);
        if (side_c == 0 && side_d == 0)
            continue;
        if (side_c != -side_d || side_of(c, d, a, axis) * side_of(c, d, b, axis) >= 0)
            return false;
        if (plane == PLANE_IN_DOUBT && !share_a_plane(a, b, c, d))
            return false;
        fractions[0] = crossing_fraction(c, d, a, b, axis);
        fractions[1] = crossing_fraction(a, b, c, d, axis);
        return true;
    }
    return false;
}
