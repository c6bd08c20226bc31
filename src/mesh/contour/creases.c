#include "mesh/contour/creases.h"

#include "mesh/remesh/clearance.h"

#define SIDE_MARGIN 1e-4 // of the face

// A point of a face, as the weights of corners 1 and 2.
typedef struct {
    double u, v;
} Weights;

typedef struct {
    Cursor *cursor;
    const CrossedFace *face;
    Leaf leaf;
    Vec3 sides[2], normal;
    double twice_area;
} Search;

static Weights weights_of(const Search *search, Vec3 p)
{
    Vec3 offset = vec3_sub(p, search->face->corners[0]);
    return (Weights){vec3_dot(vec3_cross(offset, search->sides[1]), search->normal) / search->twice_area,
                     vec3_dot(vec3_cross(search->sides[0], offset), search->normal) / search->twice_area};
}

// How far round corner 0 a point is, from 0 to 1.
static double bearing_of(const Search *search, Vec3 p)
{
    Weights weights = weights_of(search, p);
    return weights.v / (weights.u + weights.v);
}

// Starts from where the two vertices' tangents meet.
static bool find_between(const Search *search, const Vertex *a, const Vertex *b, Vertex *found)
{
    if (tangents_agree(a->tangents, b->tangents))
        return false;
    Vec3 normals[3] = {tangent_normal(a->tangents), tangent_normal(b->tangents), search->normal}, step;
    double changes[3] = {0, vec3_dot(normals[1], vec3_sub(b->position, a->position)), 0};
    double size = vec3_length(search->sides[0]) + vec3_length(search->sides[1]);
    if (!step_along_normals(normals, changes, 3, LEAST_SINE, &step) || vec3_length(step) > size)
        return false;
    Target target = {{a->tangents[0], b->tangents[0]}, 2, size, &search->normal, .leaf = &search->leaf};
    if (!probe_project(search->cursor, vec3_add(a->position, step), &target, found))
        return false;
    // Building it from the corners keeps it exactly in a face that lies along the grid.
    Weights at = weights_of(search, found->position);
    found->position = vec3_step(vec3_step(search->face->corners[0], search->sides[0], at.u), search->sides[1], at.v);
    return at.u > SIDE_MARGIN && at.v > SIDE_MARGIN && at.u + at.v < 1 - SIDE_MARGIN;
}

// The tangent plane of a third surface, which may lie between the roots, as on the rim of a thin wall.
static bool find_third(const Search *search, Vertex *third)
{
    const Octree *octree = search->cursor->octree;
    const Vertex *roots = search->face->roots;
    Vec3 middle = vec3_mix(roots[0].position, roots[1].position, 0.5);
    SmoothSurface surfaces[MOST_SMOOTH_SURFACES];
    for (int i = 0, count = cell_surfaces_at(octree, search->leaf.field, middle, surfaces); i < count; i++) {
        third->tangents[0] = tangent_of(octree->shape, &surfaces[i]);
        third->position = vec3_step(middle, tangent_normal(third->tangents), -surfaces[i].value);
        if (!tangents_agree(third->tangents, roots[0].tangents) && !tangents_agree(third->tangents, roots[1].tangents))
            return true;
    }
    return false;
}

int creases_in_face(Cursor *cursor, const CrossedFace *face, Vertex found[MOST_FACE_CREASES])
{
    const Vec3 *corners = face->corners;
    Search search = {cursor, face,
                     cursor_find(cursor, vec3_mix(vec3_mix(corners[1], corners[2], 0.5), corners[0], 0.25)),
                     .sides = {vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])}};
    Vec3 cross = vec3_cross(search.sides[0], search.sides[1]);
    search.twice_area = vec3_length(cross);
    search.normal = vec3_normalize(cross);
    if (search.leaf.kind < CELL_CREASED || (search.leaf.field->count < 2 && !search.leaf.field->planes))
        return 0;
    if (find_between(&search, &face->roots[0], &face->roots[1], found))
        return 1;
    Vertex third;
    if (!find_third(&search, &third))
        return 0;
    int count = find_between(&search, &face->roots[0], &third, found);
    count += find_between(&search, &face->roots[1], &third, found + count);
    return count == 2 && bearing_of(&search, found[0].position) + SIDE_MARGIN > bearing_of(&search, found[1].position)
               ? 1
               : count;
}

static Facet facet_in(const Loop *loop, const WorkMesh *mesh, int a, int b, int c)
{
    uint32_t at[3] = {loop->vertices[a], loop->vertices[b], loop->vertices[c]};
    return facet_of(at, mesh->vertices[at[0]].position, mesh->vertices[at[1]].position, mesh->vertices[at[2]].position);
}

// How far a triangle turns from the surfaces at its corners.
static double misfit(const WorkMesh *mesh, const Facet *facet)
{
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += 1 - vertex_alignment(&mesh->vertices[facet->vertices[i]], facet->normal);
    return sum;
}

// The best triangles between each two vertices of the loop, by dynamic programming.
typedef struct {
    double costs[MOST_LOOP][MOST_LOOP];
    int apexes[MOST_LOOP][MOST_LOOP];
    Facet facets[MOST_LOOP];
    int count;
} Filling;

static void list_facets(Filling *filling, const Loop *loop, const WorkMesh *mesh, int first, int last)
{
    if (last - first < 2)
        return;
    int apex = filling->apexes[first][last];
    filling->facets[filling->count++] = facet_in(loop, mesh, first, apex, last);
    list_facets(filling, loop, mesh, first, apex);
    list_facets(filling, loop, mesh, apex, last);
}

// No diagonal may lie in a face, where the next tetrahedron could have it too.
static bool fill_along_creases(const Loop *loop, WorkMesh *mesh)
{
    Filling filling = {0};
    for (int span = 2; span < loop->count; span++) {
        for (int first = 0, last = span; last < loop->count; first++, last++) {
            bool is_allowed = span == loop->count - 1 || !(loop->faces[first] & loop->faces[last]);
            filling.costs[first][last] = INFINITY;
            for (int apex = first + 1; apex < last && is_allowed; apex++) {
                double cost = filling.costs[first][apex] + filling.costs[apex][last];
                if (cost >= filling.costs[first][last])
                    continue;
                Facet facet = facet_in(loop, mesh, first, apex, last);
                if ((cost += misfit(mesh, &facet)) < filling.costs[first][last]) {
                    filling.costs[first][last] = cost;
                    filling.apexes[first][last] = apex;
                }
            }
        }
    }
    if (filling.costs[0][loop->count - 1] == INFINITY)
        return false;
    list_facets(&filling, loop, mesh, 0, loop->count - 1);
    const Facet *end = filling.facets + filling.count;
    for (const Facet *a = filling.facets; a < end; a++)
        for (const Facet *b = a + 1; b < end; b++)
            if (!facets_are_clear(a, b, 0))
                return false;
    for (const Facet *facet = filling.facets; facet < end; facet++)
        work_mesh_add_triangle(mesh, facet->vertices[0], facet->vertices[1], facet->vertices[2]);
    return true;
}

static void fill_from(const Loop *loop, WorkMesh *mesh, uint32_t apex)
{
    for (int i = 0; i < loop->count; i++) {
        uint32_t a = loop->vertices[i], b = loop->vertices[i + 1 < loop->count ? i + 1 : 0];
        if (a != apex && b != apex)
            work_mesh_add_triangle(mesh, apex, a, b);
    }
}

// A fan cannot cross itself if its apex is within the tetrahedron, or is the only crease on its face.
void loop_fill(const Loop *loop, WorkMesh *mesh)
{
    int creases = 0, lone = -1, seen = 0, twice = 0;
    for (int i = 0; i < loop->count; i++) {
        if (loop->faces[i] & (loop->faces[i] - 1))
            continue;
        creases++;
        twice |= seen & loop->faces[i];
        seen |= loop->faces[i];
    }
    for (int i = 0; i < loop->count && creases > 0; i++)
        lone = !(loop->faces[i] & (loop->faces[i] - 1)) && !(loop->faces[i] & twice) ? i : lone;
    if (creases == 0) {
        const Vertex *at = mesh->vertices;
        const uint32_t *ring = loop->vertices;
        fill_from(loop, mesh,
                  ring[loop->count == 4 && vec3_distance(at[ring[1]].position, at[ring[3]].position) <
                                               vec3_distance(at[ring[0]].position, at[ring[2]].position)]);
    } else if ((creases <= 2 && !twice) || !fill_along_creases(loop, mesh)) {
        Vertex middle = mesh->vertices[loop->vertices[0]];
        for (int i = 1; i < loop->count && lone < 0; i++)
            middle.position = vec3_mix(middle.position, mesh->vertices[loop->vertices[i]].position, 1.0 / (i + 1));
        fill_from(loop, mesh, lone < 0 ? work_mesh_add_vertex(mesh, &middle) : loop->vertices[lone]);
    }
}
