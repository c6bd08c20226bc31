// Half-edge collapses, cheapest first, in passes. A collapse costs the worst of these, each as a length:
//   - how far the vertex leaves the planes of the triangles that it stands for, after Garland and Heckbert, "Surface
//     simplification using quadric error metrics", 1997;
//   - how far it leaves the borders between colours that it stands for;
//   - for each new edge, its length times how much the normal, the colour or the weights change along it.
// Then the vertices that are left move to give back the volume that was lost.
#include "mesh/retopo/reduce.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "geom/tree.h"
#include "mesh/asset/mesh_space.h"
#include "mesh/retopo/corners.h"
#include "mesh/retopo/split.h"
#include "mesh/retopo/straddle.h"

#include <string.h>

#define BORDER_COST 3.0
#define NORMAL_COST 0.05
#define FACING_COST 1.0
#define COLOR_COST 0.0015 // for each step of look_color_change
#define WEIGHT_COST 0.06
#define LEAST_BORDER 2.0  // in the same steps
#define LEAST_FACING 0.2  // the cosine between a triangle's normals before and after
#define PASS_SHARE 0.15   // of the collapses, that one pass goes through
#define VOLUME_SLACK 1e-3 // of the volume
enum { MOST_FAN = 48, CHUNK = 1024, VOLUME_PASSES = 6 };

// A weighted sum of squared distances to planes: p'Ap + 2 b'p + c.
typedef struct {
    Vec3 a[3], b;
    double c, weight;
} Quadric;

typedef struct {
    Quadric surface, border;
    bool is_locked; // its list of corners is stale
} Point;

// Of a corner's vertex, into the next.
typedef struct {
    float cost;
    uint32_t corner;
} Collapse;

typedef struct {
    Reduction job;
    Mesh *mesh;
    Vec3 origin; // of the quadrics
    Point *points;
    bool *is_gone; // by triangle
    Collapse *collapses;
    CornerLists lists;
    Tree tree;
    uint32_t gone_count;
} Reducer;

static void quadric_add(Quadric *q, Quadric other)
{
    for (int i = 0; i < 3; i++)
        q->a[i] = vec3_add(q->a[i], other.a[i]);
    q->b = vec3_add(q->b, other.b);
    q->c += other.c;
    q->weight += other.weight;
}

static Quadric quadric_of_plane(Vec3 normal, Vec3 p, double weight)
{
    double d = -vec3_dot(normal, p);
    Vec3 n = vec3_scale(normal, weight);
    return (Quadric){{vec3_scale(n, normal.x), vec3_scale(n, normal.y), vec3_scale(n, normal.z)},
                     vec3_scale(n, d),
                     weight * d * d,
                     weight};
}

// The root of the mean square.
static double quadric_distance(const Quadric *q, Vec3 p)
{
    Vec3 ap = {vec3_dot(q->a[0], p), vec3_dot(q->a[1], p), vec3_dot(q->a[2], p)};
    return q->weight > 0 ? sqrt(max_of(0, vec3_dot(ap, p) + 2 * vec3_dot(q->b, p) + q->c) / q->weight) : 0;
}

static Vec3 point_of(const Reducer *reducer, uint32_t corner)
{
    return vec3_sub(mesh_position(reducer->mesh, corner_vertex(reducer->mesh, corner)), reducer->origin);
}

static uint32_t *shaded_at(const Reducer *reducer, uint32_t corner)
{
    return &reducer->job.shading->triangles[corner / 3][corner % 3];
}

static Look look_of(const Reducer *reducer, uint32_t corner)
{
    if (!reducer->job.shading->triangles)
        return (Look){0};
    const ShadedVertex *vertex = &reducer->job.shading->vertices[*shaded_at(reducer, corner)];
    uint32_t color =
        reducer->mesh->colors ? reducer->mesh->colors[corner_vertex(reducer->mesh, corner)] : vertex->color;
    return (Look){{vertex->normal[0], vertex->normal[1], vertex->normal[2]}, color, vertex->finish};
}

static void find_quadrics(const Reducer *reducer)
{
    const Mesh *mesh = reducer->mesh;
    for (uint32_t corner = 0; corner < 3 * reducer->job.meshed->own_triangles; corner++) {
        uint32_t next = corner_next(corner), twin = corner_twin(&reducer->lists, mesh, corner);
        Vec3 p = point_of(reducer, corner), along = vec3_sub(point_of(reducer, next), p);
        Vec3 area = vec3_cross(along, vec3_sub(point_of(reducer, corner_next(next)), p));
        Point *point = &reducer->points[corner_vertex(mesh, corner)];
        quadric_add(&point->surface, quadric_of_plane(vec3_normalize(area), p, vec3_length(area)));
        if (look_color_change(look_of(reducer, corner), look_of(reducer, corner_next(twin))) > LEAST_BORDER &&
            look_color_change(look_of(reducer, next), look_of(reducer, twin)) > LEAST_BORDER)
            quadric_add(&point->border,
                        quadric_of_plane(vec3_normalize(vec3_cross(area, along)), p, vec3_length(along)));
    }
}

// The triangles around a vertex that is to go into another.
typedef struct {
    uint32_t from, to;
    uint32_t kept[MOST_FAN]; // its corners in those that will stay
    uint32_t lost[2][2];     // in the two that will go: its corner, and the other's
    int count;
} Fan;

static bool find_fan(const Reducer *reducer, uint32_t edge, Fan *fan)
{
    const Mesh *mesh = reducer->mesh;
    *fan = (Fan){.from = corner_vertex(mesh, edge), .to = corner_vertex(mesh, corner_next(edge))};
    for (uint32_t i = reducer->lists.starts[fan->from]; i < reducer->lists.starts[fan->from + 1]; i++) {
        uint32_t corner = reducer->lists.corners[i],
                 others[2] = {corner_next(corner), corner_next(corner_next(corner))};
        int side = corner_vertex(mesh, others[1]) == fan->to;
        if (reducer->is_gone[corner / 3])
            continue;
        if (corner_vertex(mesh, others[side]) == fan->to)
            memcpy(fan->lost[side], (uint32_t[]){corner, others[side]}, sizeof *fan->lost);
        else if (fan->count < MOST_FAN)
            fan->kept[fan->count++] = corner;
        else
            return false;
    }
    return true;
}

// The corner whose look a kept one takes on: the other vertex's on the same side of any crease, or else its own.
static uint32_t heir_of(const Reducer *reducer, const Fan *fan, uint32_t corner)
{
    for (int side = 0; side < 2 && reducer->job.shading->triangles && fan->from != fan->to; side++)
        if (*shaded_at(reducer, fan->lost[side][0]) == *shaded_at(reducer, corner))
            return fan->lost[side][1];
    return corner;
}

// How far a kept triangle would turn from the normals at its corners. It would shade black, as on the rim of a wing.
static double facing_lack(const Reducer *reducer, const Fan *fan, uint32_t corner)
{
    if (!reducer->job.shading->triangles)
        return 0;
    uint32_t corners[3] = {heir_of(reducer, fan, corner), corner_next(corner), corner_next(corner_next(corner))};
    const Mesh *mesh = reducer->mesh;
    Facet facet =
        mesh_facet(mesh, (uint32_t[]){fan->to, corner_vertex(mesh, corners[1]), corner_vertex(mesh, corners[2])});
    double lack = 0;
    for (int i = 0; i < 3; i++)
        lack = max_of(lack, LEAST_FACING - vec3_dot(facet.normal, look_of(reducer, corners[i]).normal));
    return lack;
}

static double cost_of(const Reducer *reducer, uint32_t edge)
{
    Fan fan;
    if (!find_fan(reducer, edge, &fan))
        return INFINITY;
    const VertexWeights *weights = reducer->job.weights;
    const Point *point = &reducer->points[fan.from];
    Vec3 to = point_of(reducer, corner_next(edge));
    double cost = max_of(quadric_distance(&point->surface, to), BORDER_COST * quadric_distance(&point->border, to));
    for (int i = 0; i < fan.count; i++) {
        uint32_t other = corner_next(fan.kept[i]), vertex = corner_vertex(reducer->mesh, other);
        Look a = look_of(reducer, heir_of(reducer, &fan, fan.kept[i])), b = look_of(reducer, other);
        double change = max_of(NORMAL_COST * vec3_distance(a.normal, b.normal), COLOR_COST * look_color_change(a, b));
        change = max_of(change, FACING_COST * facing_lack(reducer, &fan, fan.kept[i]));
        if (weights)
            change = max_of(change, WEIGHT_COST * weights_difference(&weights[fan.to], &weights[vertex]));
        cost = max_of(cost, max_of(change, 1e-4) * vec3_distance(to, point_of(reducer, other))); // Flats stay even.
    }
    return cost;
}

static void price_chunk(void *context, size_t first, size_t end)
{
    const Reducer *reducer = context;
    for (uint32_t corner = (uint32_t)first; corner < end; corner++)
        reducer->collapses[corner] = (Collapse){(float)cost_of(reducer, corner), corner};
}

static int compare_collapses(const void *first, const void *second)
{
    const Collapse *a = first, *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->corner > b->corner) - (a->corner < b->corner);
}

// The link condition: the two vertices share only the two neighbours beside their edge, and are no tetrahedron's.
static bool stays_manifold(const Reducer *reducer, const Fan *fan)
{
    const Mesh *mesh = reducer->mesh;
    int shared = 0, valence = 0;
    for (uint32_t i = reducer->lists.starts[fan->to]; i < reducer->lists.starts[fan->to + 1]; i++) {
        uint32_t corner = reducer->lists.corners[i], neighbour = corner_vertex(mesh, corner_next(corner));
        valence += !reducer->is_gone[corner / 3];
        for (int k = 0; k < fan->count && !reducer->is_gone[corner / 3]; k++)
            shared += corner_vertex(mesh, corner_next(fan->kept[k])) == neighbour;
    }
    return shared == 1 && fan->count + valence > 4; // Only one of those two comes next in a kept triangle.
}

static Box box_of_triangle(const void *context, uint32_t triangle)
{
    const Reducer *reducer = context;
    Facet facet = mesh_facet(reducer->mesh, reducer->mesh->triangles[triangle]);
    return reducer->is_gone[triangle] ? box_empty() : facet_box(&facet);
}

static bool meets_another(const Reducer *reducer, const Facet *facet, uint32_t leaving)
{
    TreeWalk walk;
    tree_walk_start(&walk, &reducer->tree, facet_box(facet));
    for (uint32_t triangle; tree_walk_next(&walk, &triangle);) {
        const uint32_t *at = reducer->mesh->triangles[triangle];
        if (reducer->is_gone[triangle] || at[0] == leaving || at[1] == leaving || at[2] == leaving)
            continue;
        Facet other = mesh_facet(reducer->mesh, at);
        if (box_overlaps(walk.box, facet_box(&other)) && !facets_are_clear(facet, &other, 0))
            return true;
    }
    return false;
}

// `normals` are those that the kept triangles had, or NULL if the mesh still has them.
static bool stays_sound(const Reducer *reducer, const Fan *fan, const Vec3 *normals)
{
    const Mesh *mesh = reducer->mesh;
    Facet facets[MOST_FAN];
    for (int i = 0; i < fan->count; i++) {
        uint32_t next = corner_next(fan->kept[i]), last = corner_next(next);
        facets[i] = mesh_facet(mesh, (uint32_t[]){fan->to, corner_vertex(mesh, next), corner_vertex(mesh, last)});
        Vec3 shaded = vec3_add(look_of(reducer, heir_of(reducer, fan, fan->kept[i])).normal,
                               vec3_add(look_of(reducer, next).normal, look_of(reducer, last).normal));
        Vec3 before = normals ? normals[i] : mesh_facet(mesh, mesh->triangles[next / 3]).normal;
        if (!(facet_height(&facets[i]) > facet_least_height(&facets[i])) || vec3_dot(facets[i].normal, shaded) < 0 ||
            vec3_dot(facets[i].normal, before) < LEAST_FACING)
            return false;
        for (int k = 0; k < i; k++)
            if (!facets_are_clear(&facets[i], &facets[k], 0))
                return false;
    }
    for (int i = 0; i < fan->count; i++)
        if (meets_another(reducer, &facets[i], fan->from))
            return false;
    return true;
}

static void collapse(Reducer *reducer, const Fan *fan)
{
    Shading *shading = reducer->job.shading;
    for (int i = 0; i < fan->count; i++) {
        uint32_t corner = fan->kept[i];
        if (shading->triangles) {
            uint32_t heir = *shaded_at(reducer, heir_of(reducer, fan, corner));
            *shaded_at(reducer, corner) = heir;
            shading->vertices[heir].source = fan->to;
        }
        reducer->mesh->triangles[corner / 3][corner % 3] = fan->to;
        tree_refit_item(&reducer->tree, corner / 3, (TreeSource){box_of_triangle, reducer});
    }
    reducer->is_gone[fan->lost[0][0] / 3] = reducer->is_gone[fan->lost[1][0] / 3] = true;
    reducer->gone_count += 2;
    Point *from = &reducer->points[fan->from], *to = &reducer->points[fan->to];
    quadric_add(&to->surface, from->surface);
    quadric_add(&to->border, from->border);
    from->is_locked = to->is_locked = true;
}

static void drop_gone_triangles(Reducer *reducer)
{
    Mesh *mesh = reducer->mesh;
    uint32_t(*shaded)[3] = reducer->job.shading->triangles, kept = 0;
    for (uint32_t triangle = 0; triangle < mesh->report.triangles; triangle++) {
        memmove(mesh->triangles[kept], mesh->triangles[triangle], sizeof *mesh->triangles);
        if (shaded)
            memmove(shaded[kept], shaded[triangle], sizeof *shaded);
        kept += !reducer->is_gone[triangle];
        reducer->is_gone[triangle] = false;
    }
    mesh->report.triangles = kept;
    reducer->job.meshed->own_triangles -= reducer->gone_count;
    reducer->gone_count = 0;
}

// A collapse that must wait counts toward the pass's share, so that no dear one jumps the queue.
static bool run_pass(Reducer *reducer)
{
    Mesh *mesh = reducer->mesh;
    uint32_t count = 3 * reducer->job.meshed->own_triangles, seen = 0;
    if (!corner_lists_build(&reducer->lists, mesh) ||
        !tree_build(&reducer->tree, count / 3, (TreeSource){box_of_triangle, reducer}))
        return false;
    parallel_for_chunks(count, CHUNK, price_chunk, reducer);
    qsort(reducer->collapses, count, sizeof *reducer->collapses, compare_collapses);
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++)
        reducer->points[vertex].is_locked = false;
    for (uint32_t i = 0; i < count && seen < PASS_SHARE * count &&
                         mesh->report.triangles - reducer->gone_count > reducer->job.most_triangles;
         i++) {
        uint32_t edge = reducer->collapses[i].corner;
        Fan fan;
        if (reducer->is_gone[edge / 3] || reducer->points[corner_vertex(mesh, edge)].is_locked ||
            reducer->points[corner_vertex(mesh, corner_next(edge))].is_locked)
            seen++;
        else if (find_fan(reducer, edge, &fan) && stays_manifold(reducer, &fan) && stays_sound(reducer, &fan, NULL))
            collapse(reducer, &fan);
    }
    tree_release(&reducer->tree);
    drop_gone_triangles(reducer);
    return true;
}

// Unless that would turn a triangle over, or make it cross another.
static void move_vertex(Reducer *reducer, uint32_t vertex, Vec3 place)
{
    Mesh *mesh = reducer->mesh;
    const uint32_t *starts = reducer->lists.starts;
    Fan fan = {vertex, vertex, .count = (int)(starts[vertex + 1] - starts[vertex])};
    if (fan.count > MOST_FAN)
        return;
    Vec3 normals[MOST_FAN];
    for (int i = 0; i < fan.count; i++) {
        fan.kept[i] = reducer->lists.corners[starts[vertex] + (uint32_t)i];
        normals[i] = mesh_facet(mesh, mesh->triangles[fan.kept[i] / 3]).normal;
    }
    float before[3];
    memcpy(before, mesh->positions[vertex], sizeof before);
    memcpy(mesh->positions[vertex], (float[]){(float)place.x, (float)place.y, (float)place.z}, sizeof before);
    if (!stays_sound(reducer, &fan, normals))
        memcpy(mesh->positions[vertex], before, sizeof before);
    for (int i = 0; i < fan.count; i++)
        tree_refit_item(&reducer->tree, fan.kept[i] / 3, (TreeSource){box_of_triangle, reducer});
}

static double volume_of(const Mesh *mesh)
{
    Vec3 origin = mesh_position(mesh, 0);
    double volume = 0;
    for (uint32_t(*at)[3] = mesh->triangles; at < mesh->triangles + mesh->report.triangles; at++)
        volume += vec3_tetrahedron_volume(origin, mesh_position(mesh, (*at)[0]), mesh_position(mesh, (*at)[1]),
                                          mesh_position(mesh, (*at)[2]));
    return volume;
}

// The mesh stays in the box that it had, so that it still fits its size and stands on its base.
static bool restore_volume(Reducer *reducer, Progress progress, Error *error)
{
    Mesh *mesh = reducer->mesh;
    MeshedShape meshed = *reducer->job.meshed;
    Box box = box_empty();
    for (uint32_t vertex = 0; vertex < mesh->report.vertices; vertex++)
        box = box_union(box, box_of_sphere(mesh_position(mesh, vertex), 0));
    bool *flats = straddle_find_flats(meshed);
    bool ok = (flats && corner_lists_build(&reducer->lists, mesh) &&
               tree_build(&reducer->tree, meshed.own_triangles, (TreeSource){box_of_triangle, reducer})) ||
              error_out_of_memory(error);
    for (int pass = 0; ok && pass < VOLUME_PASSES && fabs(volume_of(mesh) / mesh->report.volume - 1) > VOLUME_SLACK;
         pass++) {
        for (uint32_t vertex = 0; ok && vertex < meshed.own_vertices; vertex++) {
            if (reducer->lists.starts[vertex] < reducer->lists.starts[vertex + 1])
                move_vertex(
                    reducer, vertex,
                    vec3_max(box.low, vec3_min(box.high, straddle_place(meshed, &reducer->lists, flats, vertex))));
            ok = vertex % CHUNK != 0 || progress_check(progress, 1, error);
        }
    }
    tree_release(&reducer->tree);
    free(flats);
    return ok;
}

// Numbers, in their order, those of `count` items that the triangles use. The others get NO_INDEX.
static uint32_t *renumber(uint32_t (*triangles)[3], uint32_t triangle_count, size_t count)
{
    uint32_t *numbers = allocate_zeroed(count, sizeof *numbers), used = 0;
    for (uint32_t corner = 0; numbers && corner < 3 * triangle_count; corner++)
        numbers[triangles[corner / 3][corner % 3]] = 1;
    for (size_t i = 0; numbers && i < count; i++)
        numbers[i] = numbers[i] ? used++ : NO_INDEX;
    for (uint32_t corner = 0; numbers && corner < 3 * triangle_count; corner++)
        triangles[corner / 3][corner % 3] = numbers[triangles[corner / 3][corner % 3]];
    return numbers;
}

static bool drop_unused_vertices(Reduction job)
{
    Mesh *mesh = job.mesh;
    Shading *shading = job.shading;
    uint32_t *numbers = renumber(mesh->triangles, mesh->report.triangles, mesh->report.vertices), kept = 0;
    uint32_t *shaded = renumber(shading->triangles, shading->triangles ? mesh->report.triangles : 0, shading->count);
    bool ok = numbers && shaded;
    for (uint32_t vertex = 0; ok && vertex < mesh->report.vertices; vertex++) {
        memmove(mesh->positions[kept], mesh->positions[vertex], sizeof *mesh->positions);
        if (mesh->colors)
            mesh->colors[kept] = mesh->colors[vertex];
        if (job.weights)
            job.weights[kept] = job.weights[vertex];
        kept += numbers[vertex] != NO_INDEX;
    }
    job.meshed->own_vertices -= mesh->report.vertices - kept;
    mesh->report.vertices = kept;
    kept = 0;
    for (size_t i = 0; ok && i < shading->count; i++) {
        shading->vertices[kept] = shading->vertices[i];
        shading->vertices[kept].source = numbers[shading->vertices[i].source];
        kept += shaded[i] != NO_INDEX;
    }
    shading->count = kept;
    free(numbers);
    free(shaded);
    return ok;
}

static void measure(Reduction job)
{
    MeshReport *report = &job.mesh->report;
    Box bounds = box_empty();
    report->volume = volume_of(job.mesh);
    for (uint32_t triangle = 0; triangle < report->triangles; triangle++) {
        Facet facet = mesh_facet(job.mesh, job.mesh->triangles[triangle]);
        const Vec3 *at = facet.corners;
        bounds = box_union(bounds, facet_box(&facet));
        for (int i = 0; i < 7 && triangle < job.meshed->own_triangles; i++) { // its corners, edges' middles and middle
            Vec3 p = vec3_mix(vec3_mix(at[i % 3], at[(i + 1) % 3], i < 3 ? 0 : 0.5), at[2], i == 6 ? 1.0 / 3 : 0);
            report->error = max_of(report->error, fabs(field_at(job.meshed->shape, mesh_point_to_scene(report, p))));
        }
    }
    report->size = box_size(bounds);
}

bool reduce_mesh(Reduction job, Progress progress, Error *error)
{
    Mesh *mesh = job.mesh;
    uint32_t start = mesh->report.triangles;
    Reducer reducer = {job,
                       mesh,
                       mesh_position(mesh, 0),
                       allocate_zeroed(mesh->report.vertices, sizeof *reducer.points),
                       allocate_zeroed(start, sizeof *reducer.is_gone),
                       .collapses = allocate_zeroed(3 * (size_t)start, sizeof *reducer.collapses)};
    bool ok = (reducer.points && reducer.is_gone && reducer.collapses && corner_lists_build(&reducer.lists, mesh)) ||
              error_out_of_memory(error);
    if (ok)
        find_quadrics(&reducer);
    while (ok && mesh->report.triangles > job.most_triangles) {
        uint32_t before = mesh->report.triangles;
        ok = progress_check(progress, (double)(start - before) / (start - job.most_triangles), error) &&
             (run_pass(&reducer) || error_out_of_memory(error)) &&
             (mesh->report.triangles < before ||
              error_set(
                  error,
                  "the mesh cannot keep its pieces and holes in %u triangles; that takes %u, and its shape takes more",
                  job.most_triangles, before));
    }
    ok = ok && restore_volume(&reducer, progress, error);
    corner_lists_release(&reducer.lists);
    free(reducer.points);
    free(reducer.is_gone);
    free(reducer.collapses);
    ok = ok && (drop_unused_vertices(job) || error_out_of_memory(error));
    if (ok)
        measure(job);
    return ok;
}
