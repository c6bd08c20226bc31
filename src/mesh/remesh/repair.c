// Each candidate is a fan whose disc of faces grows from the bad one, across the edge of its rim that does most harm,
// as in Bowyer and Watson's insertion into a Delaunay mesh. That takes in whatever blocks a plain split or flip. An
// edit must lessen the sum of the faces' harms, so repairs cannot go round in circles.
#include "mesh/remesh/repair.h"

#include "mesh/octree/pit.h"
#include "mesh/remesh/fit.h"

#include <string.h>

#define LEAST_FACING 0.3 // that does no harm
#define LIFT 0.7         // of the tolerance
#define LIFT_MOST 0.85
#define FOLD_HARM 0.5
#define OBSTACLE_HARM 0.02
#define SLIGHT_TILT 0.002
#define MOST_RELATIVE 1e3
#define DEEPEST_PIT 30        // times the size of a face across it
#define UNFITTED_RELATIVE 1.5 // fitting will bring such a face within the tolerance
#define LEAST_GAIN 0.1        // of the bad face's harm
#define ENOUGH_GAIN 0.9       // the same, to search no further
enum { FEW_FACES = 5, SOME_FACES = 8, MOST_OBSTACLES = 6, MOST_FACES = 24, KNOWN_FACES = 128, SCATTERED = 24 };

static double relative_of(Patch *patch, const Facet *facet, double cell, Effort effort)
{
    return min_of(deviation_of(&patch->cursor, patch->memo, facet->corners, cell, effort).relative, MOST_RELATIVE);
}

static double harm_of_distance(double relative)
{
    return relative > TOO_FAR ? (relative - 0.9) * (relative - 0.9) : 0;
}

static double harm_of_tilt(double facing)
{
    double tilt = max_of(LEAST_FACING - facing, 0);
    return tilt * tilt + (facing < 0 ? FOLD_HARM : 0);
}

// An edge of the disc's rim.
typedef struct {
    uint32_t from, to;
    uint32_t beyond;          // the corner across from it, outside the disc, or NO_INDEX if that face must stay
    double harm, beyond_harm; // of the face that would join it to the apex, and of that one
    bool is_confirmed;        // the first is from more than a glance
} RimEdge;

typedef struct {
    Patch *patch;
    double cell;
    bool is_last_resort; // tilts and folds count for little
    const Swap *planned; // an edit that this one is to make room for, or NULL
    struct {
        uint32_t face; // plus 1
        double harm;
    } known[KNOWN_FACES]; // as every candidate meets much the same ones
    uint32_t apex;        // Patch.vertex_count for a new vertex
    Vertex vertex;
    RimEdge rim[MOST_FACES + 2]; // in order
    uint32_t faces[MOST_FACES], swallowed[MOST_FACES];
    uint32_t rim_count, face_count, swallowed_count;
    double old_harm;
} Disc;

static double harm_of(const Disc *disc, const Facet *facet, double relative, double facing)
{
    bool is_in_the_way = false;
    for (uint32_t i = 0; disc->planned && i < disc->planned->added_count && !is_in_the_way; i++)
        is_in_the_way = !facets_are_clear(&disc->planned->added[i], facet, disc->patch->accuracy->gap);
    return harm_of_distance(relative) + (disc->is_last_resort ? SLIGHT_TILT : 1) * harm_of_tilt(facing) +
           (is_in_the_way ? OBSTACLE_HARM : 0);
}

static double harm_of_face(Disc *disc, uint32_t face)
{
    uint32_t slot = face % KNOWN_FACES;
    if (disc->known[slot].face != face + 1) {
        Facet facet = patch_facet(disc->patch, face);
        disc->known[slot].face = face + 1;
        bool is_near = (disc->patch->faces[face].triangle.flags & (IS_MEASURED | IS_TOO_FAR)) == IS_MEASURED;
        disc->known[slot].harm =
            harm_of(disc, &facet, is_near ? 0 : relative_of(disc->patch, &facet, disc->cell, EFFORT_VERDICT),
                    face_facing(disc->patch, face));
    }
    return disc->known[slot].harm;
}

// Of the face that would join an edge to the apex.
static double harm_of_joining(const Disc *disc, uint32_t from, uint32_t to, Effort effort)
{
    Patch *patch = disc->patch;
    if (from == disc->apex || to == disc->apex)
        return 0;
    const Vertex *a = patch_vertex(patch, from), *b = patch_vertex(patch, to);
    Facet facet = facet_of((uint32_t[]){disc->apex, from, to}, disc->vertex.position, a->position, b->position);
    double facing = min_of(vertex_alignment(&disc->vertex, facet.normal),
                           min_of(vertex_alignment(a, facet.normal), vertex_alignment(b, facet.normal)));
    // Only the rim of a thin wall may need a fold.
    bool is_allowed = facet_height(&facet) > 2 * patch->accuracy->gap &&
                      (facing >= 0 || disc->is_last_resort || a->is_thin || b->is_thin);
    return is_allowed ? harm_of(disc, &facet, relative_of(patch, &facet, disc->cell, effort), facing) : INFINITY;
}

static RimEdge rim_edge(Disc *disc, uint32_t from, uint32_t to)
{
    Patch *patch = disc->patch;
    RimEdge edge = {from, to, NO_INDEX, harm_of_joining(disc, from, to, EFFORT_GLANCE), 0, false};
    uint32_t twin = patch_find_edge(patch, to, from);
    if (twin != NO_INDEX && patch->faces[twin / 3].own && !(disc->planned && swap_removes(disc->planned, twin / 3))) {
        edge.beyond = twin - twin % 3 + (twin + 2) % 3;
        edge.beyond_harm = harm_of_face(disc, twin / 3);
    }
    return edge;
}

static void start_disc(Disc *disc, uint32_t face)
{
    const uint32_t *at = disc->patch->faces[face].triangle.vertices;
    for (int i = 0; i < 3; i++)
        disc->rim[i] = rim_edge(disc, at[i], at[(i + 1) % 3]);
    disc->faces[0] = face;
    disc->rim_count = 3;
    disc->face_count = 1;
    disc->swallowed_count = 0;
    disc->old_harm = harm_of_face(disc, face);
}

static uint32_t place_on_rim(const Disc *disc, uint32_t vertex)
{
    for (uint32_t i = 0; i < disc->rim_count; i++)
        if (disc->rim[i].from == vertex)
            return i;
    return NO_INDEX;
}

// Adds the face beyond an edge, if the disc stays one.
static bool grow(Disc *disc, uint32_t index)
{
    RimEdge *rim = disc->rim, edge = rim[index];
    uint32_t count = disc->rim_count;
    if (edge.beyond == NO_INDEX || disc->face_count == MOST_FACES)
        return false;
    uint32_t far = patch_vertex_at(disc->patch, edge.beyond, 0), place = place_on_rim(disc, far);
    if (place == NO_INDEX) {
        memmove(&rim[index + 1], &rim[index], (disc->rim_count++ - index) * sizeof *rim);
        rim[index] = rim_edge(disc, edge.from, far);
        rim[index + 1] = rim_edge(disc, far, edge.to);
    } else {
        uint32_t first = (place + 1) % count == index ? place : index, second = (first + 1) % count;
        if (count == 3 || rim[first].beyond / 3 != rim[second].beyond / 3 || !patch_is_free(disc->patch, rim[first].to))
            return false;
        disc->swallowed[disc->swallowed_count++] = rim[first].to;
        rim[first] = rim_edge(disc, rim[first].from, rim[second].to);
        memmove(&rim[second], &rim[second + 1], (--disc->rim_count - second) * sizeof *rim);
    }
    disc->faces[disc->face_count++] = edge.beyond / 3;
    disc->old_harm += edge.beyond_harm;
    return true;
}

static bool grow_at_worst(Disc *disc)
{
    double harms[MOST_FACES + 2] = {0};
    for (uint32_t i = 0; i < disc->rim_count; i++)
        harms[i] = disc->rim[i].harm + disc->rim[i].beyond_harm;
    for (;;) {
        uint32_t worst = 0;
        for (uint32_t i = 1; i < disc->rim_count; i++)
            worst = harms[i] > harms[worst] ? i : worst;
        if (harms[worst] == 0)
            return false;
        if (grow(disc, worst))
            return true;
        harms[worst] = 0;
    }
}

static void grow_round(Disc *disc, uint32_t vertex)
{
    for (uint32_t place; (place = place_on_rim(disc, vertex)) != NO_INDEX && grow(disc, place);)
        continue;
}

static bool has_face(const Disc *disc, uint32_t face)
{
    for (uint32_t i = 0; i < disc->face_count; i++)
        if (disc->faces[i] == face)
            return true;
    return false;
}

// No new edge may be there already, outside the disc. Two open vertices may be joined by faces that the patch lacks.
static bool stays_manifold(const Disc *disc)
{
    const Patch *patch = disc->patch;
    uint32_t place = place_on_rim(disc, disc->apex);
    for (uint32_t i = 2; place != NO_INDEX && i + 1 < disc->rim_count; i++) {
        uint32_t other = disc->rim[(place + i) % disc->rim_count].from;
        uint32_t edges[2] = {patch_find_edge(patch, disc->apex, other), patch_find_edge(patch, other, disc->apex)};
        if (patch->vertices[disc->apex].is_open && patch->vertices[other].is_open)
            return false;
        for (int side = 0; side < 2; side++)
            if (edges[side] != NO_INDEX && !has_face(disc, edges[side] / 3))
                return false;
    }
    return true;
}

// A fan that is near the surface may still have left some of it out, so the vertices that it drops count too.
static double harm_of_loss(const Disc *disc, const Fan *fan)
{
    double harm = 0;
    for (uint32_t i = 0; i < disc->swallowed_count; i++) {
        const Vertex *gone = patch_vertex(disc->patch, disc->swallowed[i]);
        double least = INFINITY;
        for (uint32_t j = 0; j < fan->swap.added_count; j++)
            least = min_of(least, facet_distance(&fan->swap.added[j], gone->position));
        harm += harm_of_distance(0.5 * least / gone->tolerance);
    }
    return harm;
}

typedef struct {
    Disc disc;
    uint32_t face, most_faces;
    Fan best;
    double gain;   // of the best, or the least that will do
    double enough; // gain
    bool has_best; // and it is allowed
    bool is_done;  // the best has enough gain
    Swap blocked;  // the first fan that had enough gain, but had other faces in its way; it adds none if there is none
} Search;

static void consider(Search *search)
{
    Disc *disc = &search->disc;
    Patch *patch = disc->patch;
    double harm = 0;
    for (uint32_t i = 0; i < disc->rim_count; i++)
        harm += disc->rim[i].harm;
    if (!(disc->old_harm - harm > search->gain) || !stays_manifold(disc))
        return;
    Fan fan = {.swap.removed_count = disc->face_count, .rim_count = disc->rim_count, .apex = disc->apex};
    memcpy(fan.swap.removed, disc->faces, disc->face_count * sizeof *disc->faces);
    for (uint32_t i = 0; i < disc->rim_count; i++) {
        fan.rim[i][0] = disc->rim[i].from;
        fan.rim[i][1] = disc->rim[i].to;
    }
    if (!(disc->apex < patch->vertex_count ? fan_fill_from(patch, &fan, disc->apex)
                                           : fan_fill_around(patch, &fan, &disc->vertex)))
        return;
    harm += harm_of_loss(disc, &fan);
    if (disc->old_harm - harm <= search->gain)
        return;
    if (!patch_allows(patch, &fan.swap, patch->accuracy->gap)) {
        if (search->blocked.added_count == 0 && disc->old_harm - harm >= search->enough &&
            patch_find_obstacle(patch, &fan.swap, patch->accuracy->gap) != NO_INDEX)
            search->blocked = fan.swap;
        return;
    }
    for (RimEdge *edge = disc->rim; edge < disc->rim + disc->rim_count; edge++) {
        if (edge->is_confirmed)
            continue;
        harm -= edge->harm;
        edge->harm = harm_of_joining(disc, edge->from, edge->to, EFFORT_VERDICT);
        edge->is_confirmed = true;
        harm += edge->harm;
        if (disc->old_harm - harm <= search->gain)
            return;
    }
    search->best = fan;
    search->gain = disc->old_harm - harm;
    search->has_best = true;
    search->is_done = search->gain >= search->enough;
}

// The disc starts with all the faces round `moved`, unless that is NO_INDEX.
static void try_apex(Search *search, uint32_t apex, const Vertex *vertex, uint32_t moved)
{
    if (search->is_done)
        return;
    Disc *disc = &search->disc;
    disc->apex = apex;
    disc->vertex = *vertex;
    start_disc(disc, search->face);
    grow_round(disc, moved);
    do
        consider(search);
    while (!search->is_done && disc->face_count < search->most_faces && grow_at_worst(disc));
}

// A face's corners, and the vertices across its edges.
static void try_old_vertices(Search *search)
{
    const Patch *patch = search->disc.patch;
    for (uint32_t corner = 3 * search->face; corner < 3 * search->face + 3; corner++)
        try_apex(search, patch_vertex_at(patch, corner, 0), patch_vertex(patch, patch_vertex_at(patch, corner, 0)),
                 NO_INDEX);
}

// Each corner, moved along the normal at the worst point so as to bring that nearer.
static void try_moves(Search *search, Vec3 worst)
{
    Patch *patch = search->disc.patch;
    Offset offset = probe_offset(&patch->cursor, worst);
    double needed = max_of(fabs(offset.distance) - 0.8 * offset.tolerance, 0);
    Vec3 way = vec3_scale(probe_normal(&patch->cursor, worst), offset.distance > 0 ? -1 : 1);
    for (uint32_t i = 0; i < 6; i++) {
        uint32_t index = patch_vertex_at(patch, 3 * search->face, i % 3);
        Vertex moved = *patch_vertex(patch, index);
        Vec3 step = vec3_scale(way, min_of((i < 3 ? 1.5 : 4) * needed, (i < 3 ? 0.5 : 1) * moved.tolerance));
        if (!patch_is_free(patch, index) || moved.flats)
            continue;
        vertex_move(patch->cursor.octree->shape, &moved, step);
        try_apex(search, patch->vertex_count, &moved, index);
    }
}

// The nearest points of the surface, and of each crease and corner that is about there. `lift` moves them off it,
// in tolerances: at a knife edge, that is what keeps one side from passing through the other.
static void try_new_vertices(Search *search, Vec3 start, double furthest, double lift)
{
    Patch *patch = search->disc.patch;
    Tangent near[MOST_SMOOTH_SURFACES];
    int count = probe_tangents(&patch->cursor, start, near);
    for (int choice = (1 << count) - 1; choice > 0 && !search->is_done; choice--) {
        Target target = {.furthest = furthest};
        Vertex vertex;
        for (int i = 0; i < count; i++)
            if (choice >> i & 1)
                target.tangents[target.rank++] = near[i];
        if ((target.rank == 1 && choice > 1) || !probe_project(&patch->cursor, start, &target, &vertex))
            continue;
        vertex.cell = (float)min_of(vertex.cell, search->disc.cell);
        if (lift != 0 && !vertex.flats)
            vertex_move(patch->cursor.octree->shape, &vertex,
                        vec3_scale(tangent_normal(vertex.tangents), lift * vertex.tolerance));
        try_apex(search, patch->vertex_count, &vertex, NO_INDEX);
    }
}

// A face across a narrow pit is nearer only by a little if it goes down by a little, so this goes to the bottom.
static void try_bottom_of_pit(Search *search, Vec3 start, double size)
{
    Patch *patch = search->disc.patch;
    Target target = {.rank = 3, .furthest = DEEPEST_PIT * size, .takes_nearest = true};
    Vertex vertex;
    if (!probe_project(&patch->cursor, start, &target, &vertex))
        return;
    vertex.cell = (float)min_of(vertex.cell, search->disc.cell);
    try_apex(search, patch->vertex_count, &vertex, NO_INDEX);
}

// A pit can bend, have more than three sides, or be the mouth of a tunnel too narrow to keep. So this tries each point
// on the way down to where it is narrow enough to be closed.
static void try_down_pit(Search *search, Vec3 start, Vec3 normal)
{
    Cursor *cursor = &search->disc.patch->cursor;
    Offset offset = probe_offset(cursor, start);
    double sign = offset.distance > 0 ? 1 : -1;
    PitWalk walk = {start, vec3_scale(normal, -sign), sign, fabs(offset.distance), .tolerance = offset.tolerance};
    while (!search->is_done && walk.radius > 0.4 * walk.tolerance && pit_step(cursor, &walk)) {
        Vertex vertex;
        if (walk.radius > -0.5 * walk.tolerance && probe_vertex_near(cursor, walk.position, NULL, &vertex)) {
            vertex.cell = (float)min_of(vertex.cell, search->disc.cell);
            try_apex(search, search->disc.patch->vertex_count, &vertex, NO_INDEX);
        }
    }
}

static double least_cell(const Patch *patch, uint32_t face)
{
    double cell = INFINITY;
    for (uint32_t i = 0; i < 3; i++)
        cell = min_of(cell, patch_vertex(patch, patch_vertex_at(patch, 3 * face, i))->cell);
    return cell;
}

static bool commit_as_fitted(Patch *patch, const Fan *fan)
{
    if (!fan_commit(patch, fan, CHECK_ALWAYS))
        return false;
    for (uint32_t c = patch->vertices[fan->apex].first_corner; c != NO_INDEX; c = patch_next_corner(patch, c))
        patch->faces[c / 3].triangle.flags |= IS_FITTED;
    return true;
}

// From -1 to 1 on each axis, and evenly spread (an additive recurrence).
static Vec3 scattered(int index)
{
    return (Vec3){2 * fmod(0.5 + 0.8191725134 * index, 1) - 1, 2 * fmod(0.5 + 0.6710436067 * index, 1) - 1,
                  2 * fmod(0.5 + 0.5497004779 * index, 1) - 1};
}

// Where sheets crowd each other, a vertex may fit only off the surface. So this tries points anywhere within the
// tolerance: near the worst point, and in place of each corner.
static void try_scattered(Search *search, const Facet *facet, Vec3 worst, double size)
{
    Patch *patch = search->disc.patch;
    for (int i = 0; i < SCATTERED && !search->is_done; i++) {
        uint32_t moved = i % 2 ? facet->vertices[i / 2 % 3] : NO_INDEX;
        const Vertex *model = patch_vertex(patch, facet->vertices[i / 2 % 3]);
        if (moved != NO_INDEX && (!patch_is_free(patch, moved) || model->flats))
            continue;
        Vec3 jitter = scattered(i + (int)((patch->edits + search->face) % 64) * SCATTERED),
             p = moved == NO_INDEX ? worst : model->position;
        p = vec3_step(p, vec3_step(jitter, facet->normal, -vec3_dot(jitter, facet->normal)),
                      0.25 * size * i / SCATTERED);
        Nearest nearest = nearest_find(&patch->cursor, p);
        double offset = LIFT_MOST * nearest.tolerance * scattered(i + 1).x;
        Vertex vertex;
        if (!isfinite(nearest.distance) ||
            !probe_vertex_near(&patch->cursor, vec3_step(p, nearest.gradient, offset - nearest.distance), NULL,
                               &vertex))
            continue;
        vertex.cell = (float)min_of(vertex.cell, search->disc.cell);
        vertex.is_thin = true;
        vertex_move(patch->cursor.octree->shape, &vertex, (Vec3){0, 0, 0});
        try_apex(search, patch->vertex_count, &vertex, moved);
    }
}

static void try_near(Search *search, Vec3 worst, const Facet *facet, uint32_t most_faces)
{
    double size = box_diagonal(facet_box(facet));
    search->most_faces = most_faces;
    try_moves(search, worst);
    try_new_vertices(search, worst, size, 0);
    try_bottom_of_pit(search, worst, size);
    try_old_vertices(search);
    try_down_pit(search, worst, facet->normal);
}

// Looks for the best fan to replace the search's face.
static void search_fans(Search *search, Vec3 worst)
{
    Facet facet = patch_facet(search->disc.patch, search->face);
    double size = box_diagonal(facet_box(&facet));
    search->enough = ENOUGH_GAIN * harm_of_face(&search->disc, search->face);
    search->gain = LEAST_GAIN * harm_of_face(&search->disc, search->face);
    try_near(search, worst, &facet,
             search->disc.is_last_resort ? SOME_FACES : FEW_FACES); // Most need only a small disc.
    if (search->disc.is_last_resort)
        try_scattered(search, &facet, worst, size);
    else if (!search->is_done)
        try_near(search, worst, &facet, MOST_FACES);
    for (int i = 0; i < 3 && !search->has_best; i++) {
        try_new_vertices(search, vec3_mix(facet.corners[i], facet.corners[(i + 1) % 3], 0.5), size, 0);
        try_new_vertices(search, vec3_mix(facet.corners[i], worst, 0.5), size, 0);
    }
    for (int i = 0; i < 2 && !search->has_best; i++)
        try_new_vertices(search, worst, size, i ? -LIFT : LIFT);
}

// The far side of a thin wall or gap can be within its own tolerance, and still sag through where this side should be.
// So this repairs each face that is in the way of an edit, as if that were a harm. False if it changes nothing.
static bool make_way(Patch *patch, Swap *planned)
{
    Vec3 apex = planned->added[0].corners[0];
    for (Facet *facet = planned->added; facet < planned->added + planned->added_count; facet++)
        facet->vertices[0] = facet->vertices[0] == patch->vertex_count ? NO_INDEX : facet->vertices[0];
    uint32_t before = patch->edits;
    for (int i = 0; i < MOST_OBSTACLES; i++) {
        uint32_t face = patch_find_obstacle(patch, planned, patch->accuracy->gap);
        if (face == NO_INDEX || !patch_owns(patch, face))
            break;
        Search search = {{patch, least_cell(patch, face), .is_last_resort = true, .planned = planned}, .face = face};
        search_fans(&search, apex);
        if (!search.has_best || !commit_as_fitted(patch, &search.best))
            break;
    }
    return patch->edits != before;
}

static bool repair(Patch *patch, uint32_t face, bool is_last_resort)
{
    Search search = {{patch, least_cell(patch, face), .is_last_resort = is_last_resort}, .face = face};
    Facet facet = patch_facet(patch, face);
    search_fans(&search,
                deviation_of(&patch->cursor, patch->memo, facet.corners, search.disc.cell, EFFORT_VERDICT).worst);
    if (search.has_best)
        return commit_as_fitted(patch, &search.best);
    return is_last_resort && search.blocked.added_count > 0 && make_way(patch, &search.blocked);
}

bool repair_face(Patch *patch, uint32_t face)
{
    return repair(patch, face, false) || repair(patch, face, true);
}

bool fan_strays_no_further(Patch *patch, const Fan *fan)
{
    double cell = least_cell(patch, fan->swap.removed[0]), after = 0;
    double allowed = patch->faces[fan->swap.removed[0]].triangle.flags & IS_FITTED ? TOO_FAR : UNFITTED_RELATIVE;
    for (uint32_t i = 0; i < fan->swap.added_count; i++)
        after = max_of(after, relative_of(patch, &fan->swap.added[i], cell, EFFORT_VERDICT));
    for (uint32_t i = 0; i < fan->swap.removed_count && after > allowed; i++) {
        Facet facet = patch_facet(patch, fan->swap.removed[i]);
        allowed = max_of(allowed, relative_of(patch, &facet, cell, EFFORT_VERDICT));
    }
    return after <= allowed;
}
