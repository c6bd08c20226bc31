// The patches that the joints leave off the posed surface are drawn onto it as a rubber sheet would be: each round
// moves their vertices toward the surface, and then slides them along the sheet to even out its stretch. After Vaillant
// and others, "Implicit skinning", 2013. A fold would be pressed flat and crack, so folds are pulled open first, and
// any new crease is smoothed afterward.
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
#define DEEP_SCAR 1.2 // in radians
enum { ROUNDS = 6, SLIDES = 6, HELD_MENDS = 7, FREE_MENDS = 3, MOST_STEPS = 8, CHUNK = 128 };

struct WrappedVertex {
    double level;   // the field there
    uint32_t group; // the place of the solid group that it lies on or in
    bool is_loose;
    bool can_slide;    // It is on the surface, and may make room for a loose neighbour.
    Vec3 next, normal; // in the pose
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
        Vec3 p = wrap->skin.rest[index];
        const MeshReport *report = &wrap->meshed.mesh->report;
        double level =
            max_of(field_at(shape, p), -(report->error > 0 ? report->error : report->cell)); // A cap is deeper.
        wrap->vertices[index] = (WrappedVertex){
            level, .group = deepest_group(shape, p, shape->swell + fabs(level) + SLACK * wrap->skin.diagonal)};
    }
}

bool shrinkwrap_start(Shrinkwrap *wrap)
{
    wrap->motions = allocate_zeroed(wrap->armature->joint_count, sizeof *wrap->motions);
    wrap->loose = allocate_zeroed(wrap->meshed.own_vertices, sizeof *wrap->loose);
    wrap->vertices = allocate_zeroed(wrap->meshed.own_vertices, sizeof *wrap->vertices);
    if (!wrap->motions || !wrap->loose || !wrap->vertices ||
        !posed_sheet_start(&wrap->skin, wrap->meshed, wrap->space) ||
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
    posed_sheet_release(&wrap->skin);
    free(wrap->motions);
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

// Corrective joints stretch the sheet as they should, which sliding would undo.
static Freedom freedom_of(const Shrinkwrap *wrap, uint32_t vertex)
{
    const VertexWeights *held = &wrap->weights[vertex];
    const Joint *joint = &wrap->armature->joints[held->joints[0]];
    if (joint->is_rigid && held->weights[0] == SKIN_WHOLE_WEIGHT)
        return FREEDOM_NONE;
    return joint->corrected.count > 0 ? FREEDOM_TO_MEND : FREEDOM_FULL;
}

static void move_joints(Shrinkwrap *wrap, Stance stance)
{
    Armature *armature = wrap->armature;
    rig_evaluate(&armature->rig, wrap->scene->animation, stance);
    wrap->motions[0] = (Placing){QUAT_IDENTITY, {0, 0, 0}};
    for (uint32_t joint = 1; joint < armature->joint_count; joint++) {
        NodeFrame frame = armature_frame(armature, joint);
        wrap->motions[joint] = (Placing){frame.turn, frame_carry(frame, armature->joints[joint].pivot, (Vec3){0})};
    }
}

static bool take_pose(Shrinkwrap *wrap, Stance stance)
{
    move_joints(wrap, stance);
    PosedSheet *skin = &wrap->skin;
    for (uint32_t vertex = 0; vertex < skin->count; vertex++) {
        Vec3 rest = skin->rest[vertex];
        skin->skinned[vertex] = blended_motion(wrap, vertex, rest, 1);
        skin->bulges[vertex] =
            blended_motion(wrap, vertex, vec3_sub(rest, sheet_mean(&skin->sheet, skin->rest, vertex)), 0);
        skin->freedoms[vertex] = freedom_of(wrap, vertex);
    }
    rig_place_nodes(&wrap->armature->rig, wrap->posed.scene);
    return shape_update(wrap->shape, wrap->posed.scene, NULL) && folds_open(skin);
}

// How far a point is outside where a vertex should be, beyond the slack.
static double excess_at(const Shrinkwrap *wrap, const WrappedVertex *vertex, Vec3 p)
{
    double slack = SLACK * wrap->skin.diagonal, off = field_at(wrap->shape, p) - vertex->level;
    return off - clamp(off, -slack, slack);
}

// Follows the field's gradient to the surface. False if it does not get there.
static bool settle(const Shrinkwrap *wrap, const WrappedVertex *vertex, Vec3 *p)
{
    for (int step = 0; step < MOST_STEPS; step++) {
        double excess = excess_at(wrap, vertex, *p);
        if (!(fabs(excess) < MOST_MOVE * wrap->skin.diagonal))
            return false;
        if (fabs(excess) < 0.2 * SLACK * wrap->skin.diagonal)
            return true;
        *p = vec3_step(*p, field_surface(wrap->shape, *p).normal, -excess);
    }
    return false;
}

static Vec3 sheet_normal(const Shrinkwrap *wrap, uint32_t vertex)
{
    return sheet_vertex_normal(&wrap->skin.sheet, wrap->skin.places, vertex);
}

// Halfway to the surface counts too, as from a hollow that has closed.
static bool is_buried(const Shrinkwrap *wrap, uint32_t index)
{
    const WrappedVertex *vertex = &wrap->vertices[index];
    Vec3 lift = vec3_scale(sheet_normal(wrap, index), JUST_OUTSIDE * wrap->skin.diagonal), p = wrap->skin.places[index];
    return winding_number(&wrap->skin.winding, vec3_add(p, lift)) > 0 ||
           deepest_group(wrap->shape, p, wrap->shape->swell + fabs(vertex->level)) != vertex->group ||
           !settle(wrap, vertex, &p) ||
           winding_number(&wrap->skin.winding, vec3_add(vec3_mix(wrap->skin.places[index], p, 0.5), lift)) > 0;
}

static void sort_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (uint32_t index = (uint32_t)first; index < end; index++) {
        WrappedVertex *vertex = &wrap->vertices[index];
        Freedom freedom = wrap->skin.freedoms[index];
        double excess = freedom == FREEDOM_NONE ? 0 : excess_at(wrap, vertex, wrap->skin.places[index]);
        vertex->can_slide = freedom == FREEDOM_FULL && excess == 0;
        vertex->is_loose =
            excess > 0 ? excess < MOST_MOVE * wrap->skin.diagonal : excess < 0 && !is_buried(wrap, index);
    }
}

static bool borders_loose(const Shrinkwrap *wrap, uint32_t vertex)
{
    for (uint32_t i = wrap->skin.sheet.lists.starts[vertex];
         wrap->vertices[vertex].can_slide && i < wrap->skin.sheet.lists.starts[vertex + 1]; i++)
        if (wrap->vertices[wrap->skin.sheet.neighbours[i]].is_loose)
            return true;
    return false;
}

// Between the gradient and the sheet's own normal. By the gradient alone, a web would part and cling to its two limbs.
static void draw_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (const uint32_t *index = wrap->loose + first; index < wrap->loose + end; index++) {
        WrappedVertex *vertex = &wrap->vertices[*index];
        Vec3 p = vertex->next = wrap->skin.places[*index];
        vertex->normal = sheet_normal(wrap, *index);
        double excess = excess_at(wrap, vertex, p);
        if (excess == 0 || !(fabs(excess) < MOST_MOVE * wrap->skin.diagonal))
            continue;
        Vec3 gradient = field_surface(wrap->shape, p).normal, own = vertex->normal;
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
        Vec3 p = wrap->skin.places[*index], pull = vec3_sub(posed_sheet_relaxed(&wrap->skin, *index), p);
        vertex->next = vec3_step(p, vec3_mix(vec3_across(pull, vertex->normal), pull, STIFFNESS),
                                 wrap->skin.freedoms[*index] == FREEDOM_FULL ? 0.8 : 0);
    }
}

static void settle_chunk(void *context, size_t first, size_t end)
{
    const Shrinkwrap *wrap = context;
    for (const uint32_t *index = wrap->loose + first; index < wrap->loose + end; index++) {
        WrappedVertex *vertex = &wrap->vertices[*index];
        Vec3 p = wrap->skin.places[*index];
        vertex->next = settle(wrap, vertex, &p) ? p : wrap->skin.places[*index];
    }
}

static void move_loose(Shrinkwrap *wrap, void (*find_next)(void *context, size_t first, size_t end))
{
    parallel_for_chunks(wrap->loose_count, CHUNK, find_next, wrap);
    for (const uint32_t *index = wrap->loose; index < wrap->loose + wrap->loose_count; index++)
        wrap->skin.places[*index] = wrap->vertices[*index].next;
}

// Smoothing draws the sheet off the surface, so at first it is put back each time. A deep scar that outlasts that
// matters more.
static void mend_scars(Shrinkwrap *wrap)
{
    PosedSheet *skin = &wrap->skin;
    for (int pass = 0; pass < HELD_MENDS + FREE_MENDS && folds_smooth_scars(skin, pass < HELD_MENDS ? 0 : DEEP_SCAR);
         pass++) {
        wrap->loose_count = 0;
        for (uint32_t i = 0; pass < HELD_MENDS && i < skin->listed; i++) {
            uint32_t vertex = skin->list[i]; // One that has sunk would leave a notch in the outline.
            if (skin->freedoms[vertex] == FREEDOM_FULL ||
                excess_at(wrap, &wrap->vertices[vertex], skin->places[vertex]) < 0)
                wrap->loose[wrap->loose_count++] = vertex;
        }
        move_loose(wrap, draw_chunk);
    }
    folds_drop_worse_patches(skin);
}

// The field's normal is for a vertex on the surface, and not at a crease, where each side has its own.
static double normal_share(const Shrinkwrap *wrap, uint32_t index, Vec3 normal)
{
    Vec3 p = wrap->skin.places[index];
    double slack = SLACK * wrap->skin.diagonal, off = fabs(excess_at(wrap, &wrap->vertices[index], p));
    return min_of(1, vec3_distance(p, wrap->skin.skinned[index]) / slack) * clamp(3 - off / slack, 0, 1) *
           clamp((vec3_dot(normal, sheet_normal(wrap, index)) - 0.75) / 0.15, 0, 1);
}

// A morph is applied before the joints, so this undoes their blend. Past about 150 degrees that squashes too much.
static bool to_bind_pose(const Shrinkwrap *wrap, uint32_t index, MorphedVertex *morphed)
{
    Vec3 x = blended_motion(wrap, index, (Vec3){1, 0, 0}, 0), y = blended_motion(wrap, index, (Vec3){0, 1, 0}, 0),
         z = blended_motion(wrap, index, (Vec3){0, 0, 1}, 0);
    Vec3 rows[3] = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    double volume = vec3_dot(x, rows[0]);
    if (volume < 0.05)
        return false;
    Vec3 normal = field_surface(wrap->shape, wrap->skin.places[index]).normal,
         both[2] = {vec3_sub(wrap->skin.places[index], wrap->skin.skinned[index]), normal};
    for (int i = 0; i < 2; i++)
        both[i] = quat_apply(wrap->space.turn, (Vec3){vec3_dot(rows[0], both[i]), vec3_dot(rows[1], both[i]),
                                                      vec3_dot(rows[2], both[i])});
    *morphed = (MorphedVertex){index, (float)normal_share(wrap, index, normal),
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
    mend_scars(wrap);
    wrap->loose_count = 0;
    for (uint32_t vertex = 0; vertex < wrap->meshed.own_vertices; vertex++)
        if (!vec3_equal(wrap->skin.places[vertex], wrap->skin.skinned[vertex]))
            wrap->loose[wrap->loose_count++] = vertex;
    morph->count = 0;
    morph->vertices = allocate_zeroed(wrap->loose_count, sizeof *morph->vertices);
    for (uint32_t i = 0; morph->vertices && i < wrap->loose_count; i++)
        morph->count += to_bind_pose(wrap, wrap->loose[i], &morph->vertices[morph->count]);
    return morph->vertices != NULL;
}

uint32_t shrinkwrap_count_folds(Shrinkwrap *wrap, Stance stance, const SkinMorph *morphs, const float *weights,
                                uint32_t count)
{
    PosedSheet *skin = &wrap->skin;
    Quat back = quat_inverse(wrap->space.turn);
    move_joints(wrap, stance);
    memcpy(skin->places, skin->rest, skin->count * sizeof *skin->places);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; weights[i] != 0 && k < morphs[i].count; k++) {
            Vec3 *place = &skin->places[morphs[i].vertices[k].vertex];
            *place = vec3_step(*place, quat_apply(back, morphs[i].vertices[k].offset), weights[i] / wrap->space.scale);
        }
    }
    for (uint32_t vertex = 0; vertex < skin->count; vertex++)
        skin->places[vertex] = blended_motion(wrap, vertex, skin->places[vertex], 1);
    return folds_count(skin);
}
