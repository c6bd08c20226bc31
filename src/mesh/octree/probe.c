#include "mesh/octree/probe.h"

#define CONVERGED 0.004 // of the tolerance
enum { MOST_STEPS = 10 };

int cell_surfaces_at(const Octree *octree, const CellField *field, Vec3 p, SmoothSurface surfaces[MOST_SMOOTH_SURFACES])
{
    if (!field->pack || field->count > MOST_LISTED) {
        LocalField local = cell_local_field(octree, field);
        return smooth_surfaces_at(&local, octree->cones, p, surfaces);
    }
    float distances[MOST_LISTED];
    cone_pack_distances(field->pack, p, distances);
    int count = 0;
    for (uint32_t left = field->count; left > 0 && count < MOST_SMOOTH_SURFACES; left--) {
        uint32_t nearest = 0;
        float least = INFINITY;
        for (uint32_t i = 0; i < field->count; i++) {
            nearest = distances[i] < least ? i : nearest;
            least = distances[i] < least ? distances[i] : least;
        }
        distances[nearest] = INFINITY;
        surfaces[count] = cone_surface_at(octree->cones, field->parts[nearest].part, p);
        bool is_new = true;
        for (int i = 0; i < count; i++)
            is_new = is_new && vec3_dot(surfaces[i].gradient, surfaces[count].gradient) < CREASE_COSINE;
        count += is_new;
    }
    return count;
}

Tangent tangent_of(const Shape *shape, const SmoothSurface *surface)
{
    bool is_unit = fabs(vec3_dot(surface->gradient, surface->gradient) - 1) < 1e-9;
    Vec3 normal = is_unit ? surface->gradient : vec3_normalize(surface->gradient);
    uint32_t id = surface->kind == SURFACE_PLANE                      ? PLANE_IDS | surface->source
                  : shape_group_of(shape, surface->source)->blend > 0 ? GROUP_IDS | shape->parts[surface->source].group
                                                                      : surface->source;
    return (Tangent){{(float)normal.x, (float)normal.y, (float)normal.z}, id, 0};
}

Vertex vertex_on(const Octree *octree, Leaf leaf, Vec3 p, const SmoothSurface *surfaces, int rank)
{
    Vertex vertex = {.position = p,
                     .tolerance = INFINITY,
                     .cell = (float)leaf_size(octree, leaf),
                     .tube_end = NO_INDEX,
                     .rank = (uint8_t)rank,
                     .is_thin = leaf.kind == CELL_TIGHT};
    for (int i = 0; i < rank; i++) {
        vertex.tangents[i] = tangent_of(octree->shape, &surfaces[i]);
        vertex.flats |= (uint8_t)(surfaces[i].is_flat << i);
        vertex.tolerance = (float)min_of(vertex.tolerance, surface_tolerance(octree, &surfaces[i]));
    }
    return vertex;
}

Offset probe_offset(Cursor *cursor, Vec3 p)
{
    Leaf leaf = cursor_find(cursor, p);
    if (!leaf.field)
        return (Offset){INFINITY, 1};
    SmoothSurface surface = cell_field_at(cursor->octree, leaf.field, p);
    double distance = surface_distance(&surface);
    return (Offset){fabs(distance) > fabs(surface.value) ? distance : surface.value,
                    surface_tolerance(cursor->octree, &surface)};
}

Vec3 probe_normal(Cursor *cursor, Vec3 p)
{
    Leaf leaf = cursor_find(cursor, p);
    return leaf.field ? vec3_normalize(cell_field_at(cursor->octree, leaf.field, p).gradient) : (Vec3){0, 0, 0};
}

int probe_tangents(Cursor *cursor, Vec3 p, Tangent tangents[MOST_SMOOTH_SURFACES])
{
    Leaf leaf = cursor_find(cursor, p);
    if (!leaf.field)
        return 0;
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    int count = cell_surfaces_at(cursor->octree, leaf.field, p, surfaces);
    for (int i = 0; i < count; i++)
        tangents[i] = tangent_of(cursor->octree->shape, &surfaces[i]);
    return count;
}

// The index of the surface that is most like `tangent`, leaving out those in `taken`, or -1.
static int find_alike(const Shape *shape, const SmoothSurface *surfaces, int count, const Tangent *tangent, int taken)
{
    int best = -1;
    double best_score = 0.3;
    for (int i = 0; i < count; i++) {
        if (taken >> i & 1 || surfaces[i].value == INFINITY)
            continue;
        Tangent other = tangent_of(shape, &surfaces[i]);
        double score = tangent_cosine(&other, tangent) + 0.25 * (other.id == tangent->id);
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

Distances probe_distances(Cursor *cursor, Vec3 p, const Tangent *tangent)
{
    Leaf leaf = cursor_find(cursor, p);
    if (!leaf.field)
        return (Distances){INFINITY, INFINITY};
    const Shape *shape = cursor->octree->shape;
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES] = {cell_field_at(cursor->octree, leaf.field, p)};
    Tangent top = tangent_of(shape, surfaces);
    if (tangents_agree(&top, tangent))
        return (Distances){surface_distance(surfaces), surface_distance(surfaces)};
    int count = cell_surfaces_at(cursor->octree, leaf.field, p, surfaces);
    int alike = find_alike(shape, surfaces, count, tangent, 0);
    return (Distances){surface_distance(surfaces), alike < 0 ? INFINITY : surface_distance(&surfaces[alike])};
}

bool step_along_normals(const Vec3 *normals, const double *changes, int count, double least_sine, Vec3 *step)
{
    if (count == 1) {
        *step = vec3_scale(normals[0], changes[0]);
        return true;
    }
    Vec3 across = vec3_cross(normals[0], normals[1]), third = count == 3 ? normals[2] : vec3_normalize(across);
    double determinant = vec3_dot(across, third);
    if (!(fabs(determinant) > least_sine))
        return false;
    *step = vec3_scale(vec3_cross(normals[1], third), changes[0] / determinant);
    *step = vec3_step(*step, vec3_cross(third, normals[0]), changes[1] / determinant);
    *step = vec3_step(*step, across, count == 3 ? changes[2] / determinant : 0);
    return true;
}

// Fills in the surfaces that the target asks for, and `top`, the distance to the one that gives the field its value.
static bool sample_target(const Octree *octree, Leaf leaf, Vec3 p, const Target *target, SmoothSurface *chosen,
                          double *top)
{
    if (target->rank < 2) {
        chosen[0] = cell_field_at(octree, leaf.field, p);
        *top = surface_distance(chosen);
        return isfinite(*top);
    }
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    int count = cell_surfaces_at(octree, leaf.field, p, surfaces), taken = 0;
    if (count < target->rank)
        return false;
    for (int i = 0; i < target->rank; i++) {
        int alike = target->takes_nearest ? i : find_alike(octree->shape, surfaces, count, &target->tangents[i], taken);
        if (alike < 0)
            return false;
        chosen[i] = surfaces[alike];
        taken |= 1 << alike;
    }
    *top = surface_distance(surfaces);
    return true;
}

bool probe_project(Cursor *cursor, Vec3 start, const Target *target, Vertex *vertex)
{
    const Octree *octree = cursor->octree;
    int rank = target->rank > 0 ? target->rank : 1;
    Vec3 p = start;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        Leaf leaf = target->leaf ? *target->leaf : cursor_find(cursor, p);
        SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
        Vec3 normals[MOST_SMOOTH_SURFACES + 1], step;
        double changes[MOST_SMOOTH_SURFACES + 1] = {0}, top, tolerance = INFINITY;
        if (!leaf.field || !sample_target(octree, leaf, p, target, surfaces, &top))
            return false;
        for (int i = 0; i < rank; i++) {
            normals[i] = vec3_normalize(surfaces[i].gradient);
            changes[i] = -surface_distance(&surfaces[i]);
            tolerance = min_of(tolerance, surface_tolerance(octree, &surfaces[i]));
        }
        if (target->plane_normal)
            normals[rank] = *target->plane_normal;
        if (!step_along_normals(normals, changes, rank + (target->plane_normal != NULL), LEAST_SINE, &step))
            return false;
        p = vec3_add(p, step);
        if (!(vec3_distance(p, start) <= target->furthest))
            return false;
        // The last step leaves far less than its own length.
        if (vec3_length(step) < 25 * CONVERGED * tolerance) {
            *vertex = vertex_on(octree, leaf, p, surfaces, rank);
            return fabs(top) < 30 * CONVERGED * tolerance;
        }
    }
    return false;
}

bool probe_vertex_near(Cursor *cursor, Vec3 p, const Tangent *tangent, Vertex *vertex)
{
    Leaf leaf = cursor_find(cursor, p);
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    int count = leaf.field ? cell_surfaces_at(cursor->octree, leaf.field, p, surfaces) : 0, rank = 1;
    int first = tangent ? find_alike(cursor->octree->shape, surfaces, count, tangent, 0) : 0;
    if (count == 0 || first < 0 || !isfinite(surfaces[first].value))
        return false;
    double tolerance = surface_tolerance(cursor->octree, &surfaces[first]);
    while (!tangent && rank < count && fabs(surfaces[rank].value - surfaces[0].value) < tolerance)
        rank++;
    *vertex = vertex_on(cursor->octree, leaf, p, surfaces + first, rank);
    for (int i = 0; i < rank; i++)
        vertex->tangents[i].offset = (float)surface_distance(&surfaces[first + i]);
    return true;
}
