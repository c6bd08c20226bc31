// Between two knots, a bound on how much a third body's lead can bend shows that it covers all of the crease, none of
// it, or one end. Where it shows none of these, the stretch is halved.
#include "mesh/brep/arcs.h"

#include "base/allocate.h"
#include "scene/scene.h"

#define CORNER_SETTLED 1e-6 // of the stretch
enum { MOST_DEPTH = 32, MOST_CORRECTIONS = 8 };

// A body that is near both of a crease's.
typedef struct {
    const Body *body;
    Joint joints[2]; // with each of those
} Third;

typedef struct {
    Model *model;
    BodyFace *face;
    Crease crease;
    uint32_t bodies[2];
    Third *thirds; // a stack of lists, one for each depth
    size_t third_capacity;
    bool is_open; // the face's last arc goes on
} Clipper;

typedef enum { COVERS_NONE, COVERS_START, COVERS_END, COVERS_ALL, COVERS_UNSURE } Cover;

typedef struct {
    const Knot *knots[2];
    double length, sag; // the crease is within that of the chord
} Stretch;

// Which of the crease's bodies to compare a third with, or -1 if neither will do for the whole stretch. On a ball that
// the third shares with one of them, only that one can tell.
static int rival_of(const Third *third, const Stretch *stretch)
{
    const Joint *joints = third->joints;
    if (!joints[0].exists || !joints[1].exists || joints[0].ends[1] == joints[1].ends[1])
        return !joints[0].exists && joints[1].exists;
    double from = body_foot_unclamped(third->body, stretch->knots[0]->position) / third->body->length;
    double to = body_foot_unclamped(third->body, stretch->knots[1]->position) / third->body->length;
    bool is_at_end = from + to > 1;
    if (is_at_end ? min_of(from, to) < 0.1 : max_of(from, to) > 0.9)
        return -1;
    return joints[1].ends[1] == is_at_end;
}

static inline Graded lead_over(const Clipper *clipper, const Third *third, int rival, Vec3 p)
{
    return body_lead(rival ? clipper->crease.other : clipper->crease.own, third->body, third->joints[rival], p);
}

// `share` gets about where the cover ends.
static inline Cover cover_by(const Clipper *clipper, const Third *third, const Stretch *stretch, double *share)
{
    int rival = rival_of(third, stretch);
    if (rival < 0)
        return COVERS_UNSURE;
    Graded a = lead_over(clipper, third, rival, stretch->knots[0]->position);
    Graded b = lead_over(clipper, third, rival, stretch->knots[1]->position);
    double aside = stretch->sag * sqrt(max_of(vec3_dot(a.gradient, a.gradient), vec3_dot(b.gradient, b.gradient)));
    double bend = max_of(a.curving, b.curving) * stretch->length * stretch->length / 8;
    if (a.value > 0 && b.value > 0)
        return min_of(a.value, b.value) > aside + bend || fabs(a.value - b.value) > 2.5 * aside + 4 * bend
                   ? COVERS_NONE
                   : COVERS_UNSURE;
    bool is_steady = fabs(a.value - b.value) > 2.5 * aside + 4 * bend;
    if (a.value <= 0 && b.value <= 0) // A body is convex, so it holds the chord between two points that it holds.
        return is_steady || -max_of(a.value, b.value) > aside + (third->joints[rival].exists ? bend : 0)
                   ? COVERS_ALL
                   : COVERS_UNSURE;
    *share = a.value / (a.value - b.value);
    return !is_steady ? COVERS_UNSURE : a.value > 0 ? COVERS_END : COVERS_START;
}

// One end of what is bare of a stretch.
typedef struct {
    Knot knot;
    double share;
    uint32_t third; // NO_INDEX at the stretch's own end
} Limit;

// Newton's method on the three surfaces.
static bool find_corner(const Clipper *clipper, const Third *third, const Stretch *stretch, double share, Limit *corner)
{
    const Crease *crease = &clipper->crease;
    Vec3 from = stretch->knots[0]->position, to = stretch->knots[1]->position, p = vec3_mix(from, to, share);
    int rival = rival_of(third, stretch);
    double settled = CORNER_SETTLED * clamp(stretch->length, 1e-3 * crease->own->radius, crease->own->radius);
    for (int i = 0; i < MOST_CORRECTIONS; i++) {
        Graded a = body_power(crease->own, p), b = body_lead(crease->own, crease->other, crease->joint, p);
        Graded c = lead_over(clipper, third, rival, p);
        Vec3 tangent = vec3_cross(b.gradient, a.gradient);
        Vec3 mixed = vec3_step(vec3_scale(b.gradient, a.value), a.gradient, -b.value);
        Vec3 correction =
            vec3_scale(vec3_step(vec3_cross(mixed, c.gradient), tangent, -c.value), 1 / vec3_dot(tangent, c.gradient));
        p = vec3_add(p, correction);
        if (vec3_dot(correction, correction) < settled * settled) {
            *corner = (Limit){{p, vec3_normalize(tangent), 0},
                              segment_projection(p, from, to),
                              (uint32_t)(third->body - clipper->model->bodies)};
            return fabs(corner->share - 0.5) < 0.501 && vec3_dot(tangent, vec3_sub(to, from)) > 0 &&
                   vec3_length(segment_offset(p, from, to, corner->share)) < 2 * stretch->sag + 0.01 * stretch->length;
        }
    }
    return false;
}

static bool add_knot(Clipper *clipper, Knot knot)
{
    BodyFace *face = clipper->face;
    if (!model_allocated(clipper->model, ARRAY_RESERVE(face->knots, face->knot_capacity, face->knot_count + 1)))
        return false;
    Arc *arc = &face->arcs[face->arc_count - 1];
    const Knot *last = arc->knot_count++ > 0 ? &face->knots[face->knot_count - 1] : NULL;
    knot.along = last ? last->along + vec3_distance(last->position, knot.position) : 0;
    face->knots[face->knot_count++] = knot;
    return true;
}

static bool add_bare(Clipper *clipper, const Limit limits[2])
{
    BodyFace *face = clipper->face;
    if (!clipper->is_open) {
        if (!model_allocated(clipper->model, ARRAY_RESERVE(face->arcs, face->arc_capacity, face->arc_count + 1)))
            return false;
        face->arcs[face->arc_count++] = (Arc){{clipper->bodies[0], clipper->bodies[1]},
                                              {limits[0].third, NO_INDEX},
                                              {NO_INDEX, NO_INDEX},
                                              (uint32_t)face->knot_count,
                                              0};
    }
    bool ok = (clipper->is_open || add_knot(clipper, limits[0].knot)) && add_knot(clipper, limits[1].knot);
    face->arcs[face->arc_count - 1].thirds[1] = limits[1].third;
    clipper->is_open = limits[1].third == NO_INDEX;
    return ok;
}

// A corner on a ball is on all the bodies that share the ball. It belongs to the one with the best claim.
static void settle_tie(const Model *model, const Third *thirds, size_t count, Limit *corner)
{
    for (size_t i = 0; i < count && corner->third != NO_INDEX; i++) {
        const Body *holder = &model->bodies[corner->third], *rival = thirds[i].body;
        Joint joint = joint_of(holder, rival);
        if (rival == holder || !joint.exists)
            continue;
        double held = body_claim(holder, joint.ends[0], corner->knot.position).value;
        if (held < 0 && body_claim(rival, joint.ends[1], corner->knot.position).value > held)
            corner->third = (uint32_t)(rival - model->bodies);
    }
}

// Each of the thirds covers one end. False if a corner cannot be found.
static bool find_limits(const Clipper *clipper, const Stretch *stretch, const Third *thirds, size_t count,
                        Limit limits[2])
{
    limits[0] = (Limit){*stretch->knots[0], -INFINITY, NO_INDEX};
    limits[1] = (Limit){*stretch->knots[1], INFINITY, NO_INDEX};
    for (size_t i = 0; i < count && limits[0].share < limits[1].share; i++) {
        double share = 0.5;
        int end = cover_by(clipper, &thirds[i], stretch, &share) == COVERS_END;
        Limit corner;
        if (!find_corner(clipper, &thirds[i], stretch, share, &corner))
            return false;
        if (end ? corner.share < limits[1].share : corner.share > limits[0].share)
            limits[end] = corner;
    }
    for (int end = 0; end < 2 && limits[0].share < limits[1].share; end++)
        settle_tie(clipper->model, thirds, count, &limits[end]);
    return true;
}

// The thirds that may cover it are those from `first` to `end` - 1. One that covers it all is moved to their front.
static bool clip(Clipper *clipper, const Knot *from, const Knot *to, size_t first, size_t end, int depth)
{
    Bow bow = bow_of(from, to);
    Stretch stretch = {{from, to}, bow.length, 0.5 * bow.length * max_of(bow.sines[0], bow.sines[1])};
    if (!model_allocated(clipper->model, ARRAY_RESERVE(clipper->thirds, clipper->third_capacity, 2 * end - first)))
        return false;
    Third *thirds = clipper->thirds;
    size_t top = end;
    bool is_sure = true;
    for (size_t i = first; i < end; i++) {
        double share;
        Third third = thirds[i];
        Cover cover = cover_by(clipper, &third, &stretch, &share);
        if (cover == COVERS_ALL) {
            thirds[i] = thirds[first];
            thirds[first] = third;
            return !clipper->is_open;
        }
        is_sure = is_sure && cover != COVERS_UNSURE;
        if (cover != COVERS_NONE)
            thirds[top++] = third;
    }
    Limit limits[2];
    if (is_sure && find_limits(clipper, &stretch, thirds + end, top - end, limits)) {
        if (clipper->is_open && limits[0].third != NO_INDEX)
            return false;
        return limits[0].share >= limits[1].share || add_bare(clipper, limits);
    }
    Knot middle;
    return depth < MOST_DEPTH && crease_between(&clipper->crease, from, to, 0.5, &middle) &&
           clip(clipper, from, &middle, end, top, depth + 1) && clip(clipper, &middle, to, end, top, depth + 1);
}

// A loop that starts where it is bare has the two halves of one arc as its first and its last.
static bool join_ends(Clipper *clipper, size_t first_arc)
{
    BodyFace *face = clipper->face;
    if (clipper->is_open && face->arc_count > first_arc + 1) {
        Arc first = face->arcs[first_arc];
        for (uint32_t i = 1; i < first.knot_count; i++)
            if (!add_knot(clipper, face->knots[first.first_knot + i]))
                return false;
        face->arcs[first_arc] = face->arcs[--face->arc_count];
        face->arcs[first_arc].thirds[1] = first.thirds[1];
    }
    for (const Arc *arc = face->arcs + first_arc; arc < face->arcs + face->arc_count; arc++)
        if ((arc->thirds[0] == NO_INDEX) != (arc->thirds[1] == NO_INDEX))
            return false;
    return true;
}

// Returns how many.
static size_t list_thirds(Clipper *clipper)
{
    const Model *model = clipper->model;
    const U32List *a = &clipper->face->neighbours, *b = &model->faces[clipper->bodies[1]].neighbours;
    size_t count = 0;
    if (!model_allocated(clipper->model, ARRAY_RESERVE(clipper->thirds, clipper->third_capacity, a->count)))
        return 0;
    for (size_t i = 0, j = 0; i < a->count && j < b->count;) {
        uint32_t x = a->items[i], y = b->items[j];
        const Body *body = &model->bodies[x];
        if (x == y)
            clipper->thirds[count++] =
                (Third){body, {joint_of(clipper->crease.own, body), joint_of(clipper->crease.other, body)}};
        i += x <= y;
        j += y <= x;
    }
    return count;
}

static bool clip_crease(Clipper *clipper)
{
    Knot starts[CREASE_MOST_LOOPS], knots[CREASE_MOST_KNOTS];
    int loops = crease_find_loops(&clipper->crease, starts);
    size_t thirds = loops > 0 ? list_thirds(clipper) : 0;
    for (int loop = 0; loop < loops; loop++) {
        knots[0] = starts[loop];
        size_t count = crease_follow(&clipper->crease, knots), first_arc = clipper->face->arc_count;
        clipper->is_open = false;
        for (size_t i = 1; i < count; i++)
            if (!clip(clipper, &knots[i - 1], &knots[i], 0, thirds, 0)) {
                return false;
            }
        if (count == 0 || !join_ends(clipper, first_arc)) {
            return false;
        }
    }
    return loops >= 0;
}

// These lists are most of the memory, and would be half empty.
static void trim(Model *model, BodyFace *face)
{
    Arc *arcs = allocate_resized(face->arcs, face->arc_count, sizeof *arcs);
    Knot *knots = allocate_resized(face->knots, face->knot_count, sizeof *knots);
    face->arcs = model_allocated(model, arcs != NULL) ? arcs : face->arcs;
    face->knots = model_allocated(model, knots != NULL) ? knots : face->knots;
    face->arc_capacity = face->knot_capacity = 0;
}

static void find_arcs(void *context, size_t first, size_t end)
{
    Model *model = context;
    Clipper clipper = {.model = model};
    for (uint32_t own = (uint32_t)first; own < end; own++) {
        BodyFace *face = clipper.face = &model->faces[own];
        for (size_t i = 0; i < face->neighbours.count && !face->is_troubled; i++) {
            uint32_t other = face->neighbours.items[i];
            if (other < own)
                continue;
            clipper.bodies[0] = own;
            clipper.bodies[1] = other;
            clipper.crease = crease_of(&model->bodies[own], &model->bodies[other]);
            face->is_troubled = !clip_crease(&clipper);
        }
        trim(model, face);
    }
    free(clipper.thirds);
}

bool arcs_find(Model *model)
{
    return model_run(model, 0.05, 0.4, find_arcs, model);
}
