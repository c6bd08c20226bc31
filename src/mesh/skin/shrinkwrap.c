// The patches that the joints leave off the posed surface are drawn onto it as a rubber sheet would be: each round
// moves their vertices toward the surface, and then slides them along the sheet to even out its stretch. After Vaillant
// and others, "Implicit skinning", 2013.
//
// A vertex that the pose buries in another limb is where it should be. On the surface it would fight with that limb's
// own triangles, so it stays: one that the mesh itself encloses, and one that is inside another group, as an eye may
// be.
#include "mesh/skin/shrinkwrap.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "field/shape/part.h"

#include <string.h>

// Of the diagonal.
#define SLACK 2e-3    // a vertex goes no nearer than this to where it should be, so most need not move
#define MOST_MOVE 0.1 // one that is further off has lost its surface, as beyond a plane
#define JUST_OUTSIDE 1e-4
#define STIFFNESS 0.2 // how much the sheet resists bending, against stretching
enum { ROUNDS = 6, SLIDES = 6, MOST_STEPS = 8, CHUNK = 128 };

struct WrappedVertex {
    Vec3 rest;
    double level;   // the field there
    uint32_t group; // the place of the solid group that it lies on or in
    bool is_loose;
    bool can_slide;             // It is on the surface, and may make room for a loose neighbour.
    Vec3 skinned, next, normal; // in the pose
};

static uint32_t deepest_group(const Shape *shape, Vec3 p, double radius)
{
    uint32_t group = NO_INDEX;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(p, radius));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        double distance = part_is_solid(shape, part) ? part_distance(shape, part, p) : INFINITY;
        group = distance < radius ? part->group : group;
        radius = min_of(radius, distance);
    }
    return group;
}

static void note_rest(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    const Shape *shape = wrap->meshed.shape;
    for (uint32_t index = (uint32_t)first; index < end; index++) {
        Vec3 p = skin_point_to_scene(wrap->space, mesh_position(wrap->meshed.mesh, index));
        const MeshReport *report = &wrap->meshed.mesh->report;
        double level =
            max_of(field_at(shape, p), -(report->error > 0 ? report->error : report->cell)); // A cap is deeper.
        wrap->vertices[index] = (WrappedVertex){
            p, level, .group = deepest_group(shape, p, shape->swell + fabs(level) + SLACK * wrap->diagonal)};
    }
}

bool shrinkwrap_start(Shrinkwrap *wrap)
{
    const Mesh *mesh = wrap->meshed.mesh;
    wrap->diagonal = vec3_length(mesh->report.size) / wrap->space.scale;
    wrap->motions = allocate_zeroed(wrap->armature->joint_count, sizeof *wrap->motions);
    wrap->places = allocate_zeroed(wrap->meshed.own_vertices, sizeof *wrap->places);
    wrap->loose = allocate_zeroed(wrap->meshed.own_vertices, sizeof *wrap->loose);
    wrap->vertices = allocate_zeroed(wrap->meshed.own_vertices, sizeof *wrap->vertices);
    wrap->winding = (Winding){wrap->places, mesh->triangles, .triangle_count = wrap->meshed.own_triangles};
    if (!wrap->motions || !wrap->places || !wrap->loose || !wrap->vertices || !corner_lists_build(&wrap->lists, mesh) ||
        !posed_scene_start(&wrap->posed, wrap->scene, NULL))
        return false;
    parallel_for_chunks(wrap->meshed.own_vertices, CHUNK, note_rest, wrap);
    wrap->shape = shape_create(wrap->posed.scene, wrap->meshed.shape->options, NULL);
    return wrap->shape != NULL;
}

void shrinkwrap_release(Shrinkwrap *wrap)
{
    posed_scene_release(&wrap->posed);
    shape_destroy(wrap->shape);
    corner_lists_release(&wrap->lists);
    winding_release(&wrap->winding);
    free(wrap->motions);
    free(wrap->places);
    free(wrap->loose);
    free(wrap->vertices);
}

// Of a point if `reach` is 1, and of a direction if it is 0.
static Vec3 blended_motion(const Shrinkwrap *wrap, uint32_t vertex, Vec3 v, double reach)
{
    const VertexWeights *held = &wrap->weights[vertex];
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < SKIN_INFLUENCES && held->weights[i] > 0; i++) {
        Placing motion = wrap->motions[held->joints[i]];
        sum = vec3_step(sum, vec3_step(quat_apply(motion.rotation, v), motion.translation, reach),
                        (double)held->weights[i] / SKIN_WHOLE_WEIGHT);
    }
    return sum;
}

static bool take_pose(Shrinkwrap *wrap, Stance stance)
{
    Armature *armature = wrap->armature;
    rig_evaluate(&armature->rig, wrap->scene->animation, stance);
    wrap->motions[0] = (Placing){QUAT_IDENTITY, {0, 0, 0}};
    for (uint32_t joint = 1; joint < armature->joint_count; joint++) {
        NodeFrame frame = armature_frame(armature, joint);
        wrap->motions[joint] = (Placing){frame.turn, frame_carry(frame, armature->joints[joint].pivot, (Vec3){0})};
    }
    for (uint32_t vertex = 0; vertex < wrap->meshed.own_vertices; vertex++)
        wrap->places[vertex] = wrap->vertices[vertex].skinned =
            blended_motion(wrap, vertex, wrap->vertices[vertex].rest, 1);
    rig_place_nodes(&armature->rig, wrap->posed.scene);
    return shape_update(wrap->shape, wrap->posed.scene, NULL) && winding_update(&wrap->winding);
}

// How far a point is outside where a vertex should be, beyond the slack.
static double excess_at(const Shrinkwrap *wrap, const WrappedVertex *vertex, Vec3 p)
{
    double slack = SLACK * wrap->diagonal, off = field_at(wrap->shape, p) - vertex->level;
    return off - clamp(off, -slack, slack);
}

// Follows the field's gradient to the surface. False if it does not get there.
static bool settle(const Shrinkwrap *wrap, const WrappedVertex *vertex, Vec3 *p)
{
    for (int step = 0; step < MOST_STEPS; step++) {
        double excess = excess_at(wrap, vertex, *p);
        if (!(fabs(excess) < MOST_MOVE * wrap->diagonal))
            return false;
        if (fabs(excess) < 0.2 * SLACK * wrap->diagonal)
            return true;
        *p = vec3_step(*p, field_surface(wrap->shape, *p).normal, -excess);
    }
    return false;
}

static uint32_t neighbour_at(const Shrinkwrap *wrap, uint32_t list_place)
{
    return corner_vertex(wrap->meshed.mesh, corner_next(wrap->lists.corners[list_place]));
}

static Vec3 sheet_normal(const Shrinkwrap *wrap, uint32_t vertex)
{
    Vec3 sum = {0, 0, 0}, p = wrap->places[vertex];
    for (uint32_t i = wrap->lists.starts[vertex]; i < wrap->lists.starts[vertex + 1]; i++) {
        uint32_t last = corner_vertex(wrap->meshed.mesh, corner_next(corner_next(wrap->lists.corners[i])));
        Vec3 u = vec3_sub(wrap->places[neighbour_at(wrap, i)], p), v = vec3_sub(wrap->places[last], p);
        sum = vec3_add(sum, vec3_cross(vec3_normalize(u), vec3_normalize(v)));
    }
    return vec3_normalize(sum);
}

// Halfway to the surface counts too, as from a hollow that has closed.
static bool is_buried(const Shrinkwrap *wrap, uint32_t index)
{
    const WrappedVertex *vertex = &wrap->vertices[index];
    Vec3 lift = vec3_scale(sheet_normal(wrap, index), JUST_OUTSIDE * wrap->diagonal), p = vertex->skinned;
    return winding_number(&wrap->winding, vec3_add(p, lift)) > 0 ||
           deepest_group(wrap->shape, p, wrap->shape->swell + fabs(vertex->level)) != vertex->group ||
           !settle(wrap, vertex, &p) ||
           winding_number(&wrap->winding, vec3_add(vec3_mix(vertex->skinned, p, 0.5), lift)) > 0;
}

// Its corrective joints stretch the sheet as they should, which sliding would undo.
static bool stretches(const Shrinkwrap *wrap, uint32_t vertex)
{
    return wrap->armature->joints[wrap->weights[vertex].joints[0]].corrected.count > 0;
}

static void sort_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (uint32_t index = (uint32_t)first; index < end; index++) {
        WrappedVertex *vertex = &wrap->vertices[index];
        const VertexWeights *held = &wrap->weights[index];
        bool is_rigid = held->weights[0] == SKIN_WHOLE_WEIGHT && wrap->armature->joints[held->joints[0]].is_rigid;
        double excess = is_rigid ? 0 : excess_at(wrap, vertex, vertex->skinned);
        vertex->can_slide = !is_rigid && excess == 0 && !stretches(wrap, index);
        vertex->is_loose = excess > 0 ? excess < MOST_MOVE * wrap->diagonal : excess < 0 && !is_buried(wrap, index);
    }
}

static bool borders_loose(const Shrinkwrap *wrap, uint32_t vertex)
{
    for (uint32_t i = wrap->lists.starts[vertex];
         wrap->vertices[vertex].can_slide && i < wrap->lists.starts[vertex + 1]; i++)
        if (wrap->vertices[neighbour_at(wrap, i)].is_loose)
            return true;
    return false;
}

// Between the gradient and the sheet's own normal. By the gradient alone, a web would part and cling to its two limbs.
static void draw_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (const uint32_t *index = wrap->loose + first; index < wrap->loose + end; index++) {
        WrappedVertex *vertex = &wrap->vertices[*index];
        Vec3 p = vertex->next = wrap->places[*index];
        double excess = excess_at(wrap, vertex, p);
        if (excess == 0 || !(fabs(excess) < MOST_MOVE * wrap->diagonal))
            continue;
        Vec3 gradient = field_surface(wrap->shape, p).normal, own = sheet_normal(wrap, *index);
        vertex->next =
            vec3_step(p, vec3_normalize(vec3_step(gradient, own, vec3_dot(own, gradient) > -0.3 ? 2 : 0)), -excess);
    }
}

// Toward where its neighbours would have it, if its edges had only turned.
static void slide_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (const uint32_t *index = wrap->loose + first; index < wrap->loose + end; index++) {
        WrappedVertex *vertex = &wrap->vertices[*index];
        Vec3 p = wrap->places[*index], now = {0, 0, 0}, at_rest = {0, 0, 0};
        double total = 0;
        for (uint32_t i = wrap->lists.starts[*index]; i < wrap->lists.starts[*index + 1]; i++) {
            uint32_t other = neighbour_at(wrap, i);
            Vec3 edge = vec3_sub(wrap->vertices[other].rest, vertex->rest);
            double weight = 1 / (vec3_length(edge) + SLACK * wrap->diagonal);
            now = vec3_step(now, vec3_sub(wrap->places[other], p), weight);
            at_rest = vec3_step(at_rest, edge, weight);
            total += weight;
        }
        Vec3 pull = vec3_sub(now, blended_motion(wrap, *index, at_rest, 0));
        vertex->next = vec3_step(p, vec3_mix(vec3_across(pull, sheet_normal(wrap, *index)), pull, STIFFNESS),
                                 stretches(wrap, *index) ? 0 : 0.8 / total);
    }
}

static void settle_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (const uint32_t *index = wrap->loose + first; index < wrap->loose + end; index++) {
        WrappedVertex *vertex = &wrap->vertices[*index];
        Vec3 p = wrap->places[*index];
        vertex->next = settle(wrap, vertex, &p) ? p : wrap->places[*index];
        vertex->normal = field_surface(wrap->shape, vertex->next).normal;
    }
}

static void move_loose(Shrinkwrap *wrap, void (*find_next)(void *context, size_t first, size_t end))
{
    parallel_for_chunks(wrap->loose_count, CHUNK, find_next, wrap);
    for (const uint32_t *index = wrap->loose; index < wrap->loose + wrap->loose_count; index++)
        wrap->places[*index] = wrap->vertices[*index].next;
}

// A morph is applied before the joints, so this undoes their blend. Past about 150 degrees that squashes too much.
static bool to_bind_pose(const Shrinkwrap *wrap, uint32_t index, MorphedVertex *morphed)
{
    const WrappedVertex *vertex = &wrap->vertices[index];
    Vec3 x = blended_motion(wrap, index, (Vec3){1, 0, 0}, 0), y = blended_motion(wrap, index, (Vec3){0, 1, 0}, 0),
         z = blended_motion(wrap, index, (Vec3){0, 0, 1}, 0);
    Vec3 rows[3] = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    double volume = vec3_dot(x, rows[0]);
    if (volume < 0.05)
        return false;
    Vec3 move = vec3_sub(wrap->places[index], vertex->skinned), both[2] = {move, vertex->normal};
    for (int i = 0; i < 2; i++)
        both[i] = quat_apply(wrap->space.turn, (Vec3){vec3_dot(rows[0], both[i]), vec3_dot(rows[1], both[i]),
                                                      vec3_dot(rows[2], both[i])});
    *morphed = (MorphedVertex){index, (float)min_of(1, vec3_length(move) / (SLACK * wrap->diagonal)),
                               vec3_scale(both[0], wrap->space.scale / volume), vec3_normalize(both[1])};
    return true;
}

bool shrinkwrap_find(Shrinkwrap *wrap, Stance stance, SkinMorph *morph)
{
    if (!take_pose(wrap, stance))
        return false;
    parallel_for_chunks(wrap->meshed.own_vertices, CHUNK, sort_chunk, wrap);
    wrap->loose_count = 0;
    for (uint32_t vertex = 0; vertex < wrap->meshed.own_vertices; vertex++)
        if (wrap->vertices[vertex].is_loose || borders_loose(wrap, vertex))
            wrap->loose[wrap->loose_count++] = vertex;
    for (int round = 0; round < ROUNDS; round++) {
        move_loose(wrap, draw_chunk);
        for (int slide = 0; slide < SLIDES; slide++)
            move_loose(wrap, slide_chunk);
    }
    move_loose(wrap, settle_chunk);
    morph->count = 0;
    morph->vertices = allocate_zeroed(wrap->loose_count, sizeof *morph->vertices);
    for (uint32_t i = 0; morph->vertices && i < wrap->loose_count; i++)
        morph->count += to_bind_pose(wrap, wrap->loose[i], &morph->vertices[morph->count]);
    return morph->vertices != NULL;
}
