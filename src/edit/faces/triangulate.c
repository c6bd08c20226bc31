// Minimum-weight triangulation by dynamic programming (Klincsek 1980), with area in the weight so that it serves for
// outlines in space (Barequet and Sharir 1995). If an outline looks simple from some side, the triangles cover it
// exactly when all of them look anticlockwise from there.
#include "edit/faces/triangulate.h"

#include "base/allocate.h"
#include "edit/session/member.h"

// For a polygon that is scaled to a size of 1.
static const double LENGTH_WEIGHT = 0.02, EDGE_BONUS = 1, INVERTED_COST = 1e4, NO_AREA = 1e-12;

// Ties are broken by where a side lies, as measured along this, and so not by where the outline starts.
static const Vec3 TIE_BREAKER = {1.0e-4, 0.73e-4, 0.41e-4};

// Entry i * count + j is for the polygon of the points from i to j.
typedef struct {
    const Polygon *polygon;
    size_t count;
    Vec3 *points;
    Vec3 normal;      // zero when the outline crosses itself as seen from there
    double *costs;    // also at j * count + i, so that both halves are read in order
    uint16_t *apexes; // of the triangle on the side from i to j
} Table;

static double triangle_cost(const Table *table, Vec3 a, Vec3 b, Vec3 c)
{
    Vec3 area = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    double size = vec3_length(area),
           seen = vec3_equal(table->normal, (Vec3){0, 0, 0}) ? size : vec3_dot(area, table->normal);
    return size + (seen > NO_AREA ? 0 : seen < -NO_AREA ? INVERTED_COST : INVERTED_COST / 100);
}

static void solve(const Table *table, size_t i, size_t j)
{
    const double *from_i = table->costs + i * table->count, *to_j = table->costs + j * table->count;
    double least = INFINITY;
    table->apexes[i * table->count + j] = (uint16_t)(i + 1);
    for (size_t k = i + 1; k < j; k++) {
        double cost = from_i[k] + to_j[k];
        cost += cost < least ? triangle_cost(table, table->points[i], table->points[k], table->points[j]) : 0;
        if (cost < least) {
            least = cost;
            table->apexes[i * table->count + j] = (uint16_t)k;
        }
    }
    bool exists =
        edge_is_shown(table->polygon->scene, polygon_node(table->polygon, i), polygon_node(table->polygon, j));
    least += exists ? -EDGE_BONUS : LENGTH_WEIGHT * vec3_distance(table->points[i], table->points[j]);
    least += (1e-3 + vec3_dot(table->points[i], TIE_BREAKER)) * (1e-3 + vec3_dot(table->points[j], TIE_BREAKER));
    table->costs[i * table->count + j] = table->costs[j * table->count + i] = least;
}

static bool list_triangles(const Table *table, size_t i, size_t j, U32List *triangles)
{
    if (j < i + 2)
        return true;
    size_t k = table->apexes[i * table->count + j];
    const uint32_t *nodes = table->polygon->nodes.items;
    return u32_list_append(triangles, (uint32_t[]){nodes[i], nodes[k], nodes[j]}, 3) &&
           list_triangles(table, i, k, triangles) && list_triangles(table, k, j, triangles);
}

// Centres and scales the outline. One on the left is mirrored, so that it is cut as its image on the right is.
static void set_points(Table *table)
{
    const Polygon *polygon = table->polygon;
    Vec3 center = {0, 0, 0};
    for (size_t i = 0; i < table->count; i++)
        center = vec3_mix(center, polygon_point(polygon, i), 1.0 / (double)(i + 1));
    double size = 0, side = center.x < 0 ? -1 : 1;
    for (size_t i = 0; i < table->count; i++)
        size = max_of(size, vec3_distance(center, polygon_point(polygon, i)));
    for (size_t i = 0; size > 0 && i < table->count; i++)
        table->points[i] =
            vec3_times(vec3_sub(polygon_point(polygon, i), center), (Vec3){side / size, 1 / size, 1 / size});
    bool is_simple = polygon_is_simple(polygon, table->normal);
    table->normal = is_simple ? vec3_times(table->normal, (Vec3){1, side, side}) : (Vec3){0, 0, 0};
}

bool triangulate(const Polygon *polygon, U32List *triangles)
{
    size_t count = polygon->nodes.count;
    if (count < 3)
        return true;
    Table table = {polygon,
                   count,
                   allocate_zeroed(count, sizeof(Vec3)),
                   vec3_normalize(polygon_area(polygon)),
                   allocate_zeroed(count * count, sizeof(double)),
                   allocate_zeroed(count * count, sizeof(uint16_t))};
    bool ok = table.points && table.costs && table.apexes;
    if (ok)
        set_points(&table);
    for (size_t span = 2; ok && span < count; span++)
        for (size_t i = 0; i + span < count; i++)
            solve(&table, i, i + span);
    ok = ok && list_triangles(&table, 0, count - 1, triangles);
    free(table.points);
    free(table.costs);
    free(table.apexes);
    return ok;
}
