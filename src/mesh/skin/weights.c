// A vertex follows the parts that make the field there, mixed as their colours are: by the blend within a group, and by
// the softness between groups. Two things are added. A sharp joint would fold, so its weights fade over about a radius
// on each side, but only along the skeleton, so that one leg never drags the other. And around a piece that rests on
// the surface, or a ball on a stalk, such as an eye, the surface follows the joint that carries it.
#include "mesh/skin/weights.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "field/field.h"
#include "field/shape/part.h"
#include "mesh/asset/mesh_space.h"

// In radii.
#define FADE_WIDTH 1.8   // along the surface, from a joint to where the other side has no weight
#define FADE_WAY 4.0     // along the skeleton, to where a part has no weight; it has all of it up to half that
#define SOCKET_WIDTH 1.0 // around a resting piece, by its own radius
#define RIM_WIDTH 0.1    // within which a vertex counts as being on that piece
#define LEAST_SEAM 3e-4  // of the diagonal
#define LEAST_PULL 0.3   // the influence in the blend below which a part that is far along the skeleton has none
enum { MIX_CAPACITY = 32, BATCH = 1 << 13, CHUNK = 128 };

// A part, as seen from the vertex.
typedef struct {
    const Part *part;
    Anchor place; // of the nearest swept sphere
    double distance, radius;
    double behind; // how far the vertex is beyond the nearer end, along the axis
    uint32_t ball; // the outer node of a ball on a stalk, or NO_INDEX
    double rank;   // its distance, for choosing the part that the vertex is on
} Near;

typedef struct {
    const Armature *armature;
    const Shape *shape;
    double seam; // how far a vertex on a crease may be from it
    Vec3 p;
    Near *nears; // by group
    size_t count, capacity;
} Probe;

typedef struct {
    uint32_t joints[MIX_CAPACITY];
    double weights[MIX_CAPACITY];
    int count;
} Mix;

// When it is full, the lightest joint gives way.
static void mix_add(Mix *mix, uint32_t joint, double weight)
{
    int at = 0, lightest = 0;
    for (; at < mix->count && mix->joints[at] != joint; at++)
        lightest = mix->weights[at] < mix->weights[lightest] ? at : lightest;
    if (at < mix->count) {
        mix->weights[at] += weight;
    } else if (weight > (at < MIX_CAPACITY ? 0 : mix->weights[lightest])) {
        at = at < MIX_CAPACITY ? mix->count++ : lightest;
        mix->joints[at] = joint;
        mix->weights[at] = weight;
    }
}

// Moves `mix` a share of the way to `other`, whose weights may have any sum.
static void mix_toward(Mix *mix, const Mix *other, double share)
{
    double sum = 0;
    for (int i = 0; i < other->count; i++)
        sum += other->weights[i];
    for (int i = 0; i < mix->count; i++)
        mix->weights[i] *= 1 - share;
    for (int i = 0; i < other->count; i++)
        mix_add(mix, other->joints[i], share * other->weights[i] / sum);
}

static void mix_add_part(Mix *mix, const Probe *probe, const Near *near, double weight)
{
    Carriers carriers =
        armature_carriers(probe->armature, &near->place, armature_correctives(probe->armature, near->part));
    for (int i = 0; i < carriers.count; i++)
        mix_add(mix, carriers.joints[i], weight * carriers.weights[i]);
}

static Near near_of(const Shape *shape, const Part *part, Vec3 p)
{
    if (part->kind == PART_SLAB) {
        const uint32_t *nodes = shape->faces[part->face].nodes;
        SlabSample sample = slab_sample(p, shape_slab(shape, part));
        Anchor place = {{nodes[0], nodes[1], nodes[2]}, 3, {sample.weights[0], sample.weights[1], sample.weights[2]}};
        return (Near){part, place, sample.distance, sample.radius, 0, NO_INDEX, 0};
    }
    const Capsule *capsule = &part->capsule;
    CapsuleSample sample = capsule_sample(p, capsule);
    Vec3 axis = vec3_normalize(vec3_sub(capsule->b, capsule->a));
    double behind = sample.h <= 0   ? vec3_dot(vec3_sub(capsule->a, p), axis)
                    : sample.h >= 1 ? vec3_dot(vec3_sub(p, capsule->b), axis)
                                    : 0;
    Anchor place = {{part->nodes[0], part->nodes[1]}, 2, {1 - sample.h, sample.h}};
    return (Near){part,
                  part->kind == PART_NODE ? (Anchor){{part->nodes[0]}, 1, {1}} : place,
                  sample.distance,
                  mix(capsule->ra, capsule->rb, sample.h),
                  max_of(behind, 0),
                  NO_INDEX,
                  0};
}

// A vertex on a crease is on two parts, and the whole crease must take the same one. A part that stretches gives way,
// and a ball on a stalk wins over what it hangs from.
static Near biased_near_of(const Probe *probe, const Part *part)
{
    const Armature *armature = probe->armature;
    Near near = near_of(probe->shape, part, probe->p);
    for (int end = 0; end < 2 && part->kind == PART_SEGMENT; end++)
        if (armature->stalks[part->nodes[end]] && armature->rig.parents[part->nodes[end]] == part->nodes[!end])
            near.ball = part->nodes[end];
    near.rank = near.distance + probe->seam * (part->kind != PART_SIDE && armature_correctives(armature, part) ? 1
                                               : near.ball != NO_INDEX ? -(double)armature->stalks[near.ball]
                                                                       : 0);
    return near;
}

static int compare_nears(const void *a, const void *b)
{
    const Part *x = ((const Near *)a)->part, *y = ((const Near *)b)->part;
    return x->group != y->group ? x->group - y->group : (x > y) - (x < y);
}

static bool find_nears(Probe *probe, double radius)
{
    const Shape *shape = probe->shape;
    probe->count = 0;
    TreeWalk walk;
    tree_walk_start(&walk, &shape->tree, box_of_sphere(probe->p, radius));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &shape->parts[index];
        if (!part->alive || shape->groups[part->group].paint || part_distance(shape, part, probe->p) > radius)
            continue;
        if (!ARRAY_RESERVE(probe->nears, probe->capacity, probe->count + 1))
            return false;
        probe->nears[probe->count++] = biased_near_of(probe, part);
    }
    if (probe->count > 1)
        qsort(probe->nears, probe->count, sizeof *probe->nears, compare_nears);
    return true;
}

static uint32_t piece_of(const Probe *probe, const Near *near)
{
    return probe->armature->rig.piece_of[near->place.nodes[0]];
}

// From 1 for a part that is next to `main` on the skeleton, to 0.
static double kinship(const Probe *probe, const Near *main, const Near *other)
{
    const Vec3 *rest = probe->armature->rig.rest;
    Vec3 from = anchor_point(&main->place, rest), to = anchor_point(&other->place, rest);
    double limit = FADE_WAY * max_of(main->radius, other->radius), way = INFINITY;
    for (int i = 0; i < main->place.count * other->place.count; i++) {
        uint32_t a = main->place.nodes[i % main->place.count], b = other->place.nodes[i / main->place.count];
        double ends = vec3_distance(from, rest[a]) + vec3_distance(to, rest[b]);
        way = min_of(way, ends + armature_way(probe->armature, a, b, limit - ends));
    }
    return way < limit ? min_of(1, 2 * (1 - way / limit)) : 0;
}

// About how far the vertex is from where `other` takes over the surface. A point that is s past the end of a capsule
// of radius r, and r from its axis, is e from it, where s² = e² + 2 e r.
static double fade_distance(const Near *main, const Near *other)
{
    double excess = max_of(0, other->distance - main->distance);
    return sqrt(excess * (excess + 2 * min_of(main->radius, other->radius)) + other->behind * other->behind);
}

// What a part adds to the blend beyond the spheres that it shares with its neighbours, against the nearest part.
static double blend_influence(const Probe *probe, const Near *main, const Near *other)
{
    double k = probe->shape->groups[main->part->group].blend, shared = 0;
    if (other->part->group != main->part->group || !(other->distance < k) || k == 0)
        return 0;
    for (int end = 0; end < 2; end++)
        if (other->part->shares[end] > 0)
            shared = max_of(shared, blend_weight(capsule_end_sample(probe->p, &other->part->capsule, end).distance, k));
    return (blend_weight(other->distance, k) - shared) / blend_weight(main->distance, k);
}

static bool rests(const Probe *probe, uint32_t piece)
{
    return probe->armature->rig.pieces[piece].carrier.count > 0;
}

// Corrective joints are right only all together, so they mix with nothing.
static bool can_mix(const Probe *probe, const Near *main, const Near *other)
{
    const ShapeGroup *groups = probe->shape->groups;
    uint32_t own = piece_of(probe, main), its = piece_of(probe, other);
    return other->part->kind != PART_SIDE && !armature_correctives(probe->armature, other->part) &&
           other->ball == NO_INDEX && groups[main->part->group].cut == groups[other->part->group].cut &&
           (own == its || !(rests(probe, own) || rests(probe, its)));
}

static Mix mix_of_neighbours(const Probe *probe, const Near *main)
{
    Mix mix = {0};
    double least = fade_distance(main, main); // Of parts that end at one node, the least behind is the true nearest.
    for (const Near *other = probe->nears; other < probe->nears + probe->count; other++)
        if (other->distance < main->distance + main->radius && fade_distance(main, other) < least &&
            can_mix(probe, main, other) && piece_of(probe, main) == piece_of(probe, other))
            least = fade_distance(main, other);
    for (const Near *other = probe->nears; other < probe->nears + probe->count; other++) {
        if (!can_mix(probe, main, other))
            continue;
        double width = FADE_WIDTH * min_of(main->radius, other->radius);
        double fade = width > 0 ? blend_closeness(max_of(0, fade_distance(main, other) - least), width) : 0;
        double weight = max_of(fade * fade, 1e-6);
        if (other != main) {
            double pull = blend_influence(probe, main, other),
                   kin = fade > 0 || pull > 0 ? kinship(probe, main, other) : 0;
            double least_pull = LEAST_PULL * (1 - kin);
            weight = max_of(fade * fade * kin, (pull - least_pull) / (1 - least_pull));
        }
        if (weight > 0)
            mix_add_part(&mix, probe, other, weight);
    }
    return mix;
}

// The carrier by which one piece rests on another, directly or through others; or NULL.
static const Anchor *carrier_on(const Rig *rig, uint32_t piece, uint32_t under)
{
    for (const Anchor *carrier; (carrier = &rig->pieces[piece].carrier)->count > 0;) {
        piece = rig->piece_of[carrier->nodes[0]];
        if (piece == under)
            return carrier;
    }
    return NULL;
}

// The place that carries `other`, if that is a rigid thing set in `main`'s piece. Otherwise the count is 0.
static Anchor socket_of(const Probe *probe, const Near *main, const Near *other)
{
    const Armature *armature = probe->armature;
    const Anchor *carrier = carrier_on(&armature->rig, piece_of(probe, other), piece_of(probe, main));
    if (carrier || other->ball == NO_INDEX || main->ball != NO_INDEX || piece_of(probe, other) != piece_of(probe, main))
        return carrier ? *carrier : (Anchor){0};
    uint32_t node = other->ball;
    while (armature->stalks[node])
        node = armature->rig.parents[node];
    return (Anchor){{node}, 1, {1}};
}

// Along the skeleton, to the bone that ends at `node`. A hand that only touches a ball is no part of its socket.
static bool is_near_bone(const Probe *probe, const Near *main, double radius, uint32_t node)
{
    const Rig *rig = &probe->armature->rig;
    uint32_t parent = rig->parents[node] == NO_INDEX ? node : rig->parents[node];
    double h = capsule_sample(probe->p, &(Capsule){.a = rig->rest[parent], .b = rig->rest[node]}).h;
    return main->place.nodes[0] == node || main->place.nodes[1] == node ||
           kinship(probe, main, &(Near){.place = {{parent, node}, 2, {1 - h, h}}, .radius = radius}) > 0;
}

static void hold_sockets(Mix *mix, const Probe *probe, const Near *main)
{
    const Near *nearest = NULL;
    Anchor socket = {0};
    double least = RIM_WIDTH + SOCKET_WIDTH;
    for (const Near *other = probe->nears; other < probe->nears + probe->count; other++) {
        double away = fabs(other->distance) / min_of(other->radius, main->radius);
        Anchor carrier = away < least && other->part->kind != PART_SIDE ? socket_of(probe, main, other) : (Anchor){0};
        if (carrier.count > 0) {
            nearest = other;
            socket = carrier;
            least = away;
        }
    }
    Mix held = {0};
    if (nearest && least <= RIM_WIDTH && nearest->ball == NO_INDEX) {
        mix_add_part(&held, probe, nearest, 1);
        mix_toward(mix, &held, 1);
    } else if (nearest && socket.count == 1 && is_near_bone(probe, main, nearest->radius, socket.nodes[0]) &&
               !armature_correctives(probe->armature, main->part)) {
        double x = blend_closeness(max_of(0, least - RIM_WIDTH), SOCKET_WIDTH);
        mix_add(&held, probe->armature->joint_of_node[socket.nodes[0]], 1);
        mix_toward(mix, &held, x * x * (3 - 2 * x));
    }
}

// Of a group whose nearest part is `main`.
static Mix mix_of_group(const Probe *probe, const Near *main)
{
    Mix parts = {0}, mix = {0};
    if (armature_correctives(probe->armature, main->part) || main->ball != NO_INDEX)
        mix_add_part(&parts, probe, main, 1);
    else
        parts = mix_of_neighbours(probe, main);
    mix_toward(&mix, &parts, 1);
    hold_sockets(&mix, probe, main);
    return mix;
}

// Of two balls that meet, as an eyelid and an iris do, the crease takes the later.
static bool is_before(const Probe *probe, const Near *a, const Near *b)
{
    if (a->ball != NO_INDEX && b->ball != NO_INDEX &&
        probe->armature->stalks[a->ball] == probe->armature->stalks[b->ball] && fabs(a->rank - b->rank) < probe->seam)
        return a->ball > b->ball;
    return a->rank < b->rank;
}

static Mix mix_at(const Probe *probe)
{
    const Shape *shape = probe->shape;
    Mix mix = {0};
    double field = INFINITY;
    for (const Near *near = probe->nears, *end = near + probe->count; near < end;) {
        const ShapeGroup *group = &shape->groups[near->part->group];
        const Near *main = NULL;
        double sum = 0;
        for (; near < end && &shape->groups[near->part->group] == group; near++) {
            if (near->part->kind != PART_SIDE && (!main || is_before(probe, near, main)))
                main = near;
            if (near->distance < group->blend && group->blend > 0)
                sum += part_term(shape, near->part, near->part->shares, probe->p, near->distance, group->blend);
        }
        if (!main)
            continue;
        double own = blend_field(main->distance, sum, group->blend);
        own += group->cut ? 0 : main->rank - main->distance;
        double share = smooth_share(group->cut ? -field : field, own, group->soft);
        field = field_combine(field, own, group);
        if (share > 0) {
            Mix added = mix_of_group(probe, main);
            mix_toward(&mix, &added, share);
        }
    }
    return mix;
}

// Keeps the heaviest. Taking the next one's weight off them all lets a joint leave without a jump.
static VertexWeights round_weights(Mix mix)
{
    uint32_t joints[SKIN_INFLUENCES + 1] = {0};
    double weights[SKIN_INFLUENCES + 1] = {0}, sum = 0;
    for (int place = 0; place <= SKIN_INFLUENCES && place < mix.count; place++) {
        int heaviest = 0;
        for (int i = 1; i < mix.count; i++)
            heaviest = mix.weights[i] > mix.weights[heaviest] ? i : heaviest;
        joints[place] = mix.joints[heaviest];
        weights[place] = mix.weights[heaviest];
        mix.weights[heaviest] = 0;
    }
    for (int i = 0; i < SKIN_INFLUENCES; i++)
        sum += weights[i] -= 0.999 * weights[SKIN_INFLUENCES];
    VertexWeights rounded = {{(uint16_t)joints[0]}, {SKIN_WHOLE_WEIGHT}};
    for (int i = 1; i < SKIN_INFLUENCES && sum > 0; i++) {
        rounded.weights[i] = (uint16_t)(SKIN_WHOLE_WEIGHT * weights[i] / sum);
        rounded.joints[i] = rounded.weights[i] > 0 ? (uint16_t)joints[i] : 0;
        rounded.weights[0] = (uint16_t)(rounded.weights[0] - rounded.weights[i]);
    }
    return rounded;
}

typedef struct {
    const Armature *armature;
    MeshedShape meshed;
    VertexWeights *weights;
    double radius; // within which a part can matter to a point of the surface
    uint32_t first;
    atomic_bool failed;
} Batch;

static void weigh_chunk(void *context, size_t first, size_t end)
{
    Batch *batch = context;
    const Mesh *mesh = batch->meshed.mesh;
    Probe probe = {batch->armature, batch->meshed.shape,
                   .seam = max_of(mesh->report.error, LEAST_SEAM * box_diagonal(shape_bounds(batch->meshed.shape)))};
    for (uint32_t vertex = batch->first + (uint32_t)first; vertex < batch->first + end; vertex++) {
        probe.p = mesh_point_to_scene(&mesh->report, mesh_position(mesh, vertex));
        probe.count = 0;
        if (vertex < batch->meshed.own_vertices &&
            !find_nears(&probe, batch->radius + max_of(0, field_at(probe.shape, probe.p))))
            batch->failed = true;
        batch->weights[vertex] = round_weights(probe.count > 0 ? mix_at(&probe) : (Mix){0});
    }
    free(probe.nears);
}

Vec3 weights_carry(const Armature *armature, const VertexWeights *weights, Vec3 p)
{
    Vec3 sum = {0, 0, 0};
    for (int i = 0; i < SKIN_INFLUENCES; i++) {
        uint32_t joint = weights->joints[i];
        Vec3 carried = joint > 0 ? frame_carry(armature_frame(armature, joint), armature->joints[joint].pivot, p) : p;
        sum = vec3_step(sum, carried, (double)weights->weights[i] / SKIN_WHOLE_WEIGHT);
    }
    return sum;
}

double weights_difference(const VertexWeights *a, const VertexWeights *b)
{
    double shared = 0;
    for (int i = 0; i < SKIN_INFLUENCES; i++)
        for (int k = 0; k < SKIN_INFLUENCES; k++)
            shared += a->joints[i] == b->joints[k] ? min_of(a->weights[i], b->weights[k]) : 0;
    return 1 - shared / SKIN_WHOLE_WEIGHT;
}

bool weights_extend(const Armature *armature, MeshedShape meshed, VertexWeights **weights, uint32_t known,
                    Progress progress, Error *error)
{
    VertexWeights *grown = allocate_resized(*weights, meshed.mesh->report.vertices, sizeof *grown);
    if (!grown)
        return error_out_of_memory(error);
    *weights = grown;
    const Shape *shape = meshed.shape;
    double thickest = 0;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++)
        thickest = part_is_solid(shape, part) ? max_of(thickest, part_thickest(shape, part)) : thickest;
    Batch batch = {armature, meshed, grown, shape->reach + (RIM_WIDTH + SOCKET_WIDTH) * thickest, .first = known};
    for (uint32_t count = meshed.mesh->report.vertices; batch.first < count; batch.first += BATCH) {
        if (!progress_check(progress, (double)batch.first / count, error))
            return false;
        parallel_for_chunks(count - batch.first < BATCH ? count - batch.first : BATCH, CHUNK, weigh_chunk, &batch);
    }
    return !batch.failed || error_out_of_memory(error);
}
