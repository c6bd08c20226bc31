#include "mesh/skin/armature.h"

#include "base/allocate.h"

#include <stdio.h>

#define STRETCH_TOLERANCE 2e-3 // of the diagonal: how far the plain joints may miss a place before it is corrected

typedef struct {
    Armature *armature;
    const Scene *scene;
    const Shape *shape;
    uint32_t *groups; // by node slot: the slot of the group that names its joint, or NO_INDEX if it needs none
    double *misses;   // by part: the furthest that the plain joints are from it in any pose
} Builder;

// Sides are left to their slabs.
static bool shapes_surface(const Shape *shape, const Part *part)
{
    return part->alive && !shape->groups[part->group].paint && part->kind != PART_SIDE;
}

static Anchor middle_of(const Shape *shape, const Part *part)
{
    if (part->kind != PART_SLAB)
        return (Anchor){{part->nodes[0], part->nodes[1]}, 2, {0.5, 0.5}};
    const uint32_t *nodes = shape->faces[part->face].nodes;
    return (Anchor){{nodes[0], nodes[1], nodes[2]}, 3, {1.0 / 3, 1.0 / 3, 1.0 / 3}};
}

// Returns how many there are. The first group that a node is in names it.
static uint32_t mark_shaping_nodes(const Builder *builder)
{
    const Shape *shape = builder->shape;
    uint32_t count = 0;
    for (uint32_t node = 0; node < builder->scene->node_slots; node++)
        builder->groups[node] = NO_INDEX;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        Anchor corners = shapes_surface(shape, part) ? middle_of(shape, part) : (Anchor){0};
        for (int i = 0; i < corners.count; i++) {
            uint32_t *group = &builder->groups[corners.nodes[i]], slot = shape->groups[part->group].slot;
            count += *group == NO_INDEX;
            *group = slot < *group ? slot : *group;
        }
    }
    return count;
}

// Returns how many more there are.
static uint32_t mark_their_leaders(const Builder *builder)
{
    const Rig *rig = &builder->armature->rig;
    uint32_t count = 0;
    for (uint32_t i = rig->node_count; i-- > 0;) {
        uint32_t node = rig->order[i], leader = rig_leader(rig, node);
        if (builder->groups[node] != NO_INDEX && leader != NO_INDEX && builder->groups[leader] == NO_INDEX) {
            builder->groups[leader] = builder->groups[node];
            count++;
        }
    }
    return count;
}

static void add_node_joint(const Builder *builder, uint32_t node)
{
    Armature *armature = builder->armature;
    const Rig *rig = &armature->rig;
    uint32_t parent = rig->parents[node], leader = rig_leader(rig, node);
    armature->depths[node] =
        parent == NO_INDEX ? 0 : armature->depths[parent] + vec3_distance(rig->rest[parent], rig->rest[node]);
    if (builder->groups[node] == NO_INDEX)
        return;
    Vec3 pivot = rig->rest[parent == NO_INDEX ? node : parent],
         up = builder->scene->settings.z_up ? (Vec3){0, 0, 1} : (Vec3){0, 1, 0};
    Vec3 along = vec3_equal(pivot, rig->rest[node]) ? up : vec3_sub(rig->rest[node], pivot);
    armature->joint_of_node[node] = armature->joint_count;
    Joint *joint = &armature->joints[armature->joint_count++];
    *joint = (Joint){.parent = leader == NO_INDEX ? 0 : armature->joint_of_node[leader],
                     .node = node,
                     .pivot = pivot,
                     .aim = quat_between((Vec3){0, 1, 0}, along)};
    Message group = message_format("%.40s", scene_group_name(builder->scene, builder->groups[node]));
    (void)snprintf(joint->name, sizeof joint->name, "%.48s_%lld", group.text,
                   (long long)builder->scene->nodes[node].data.id);
}

static void mark_stalks(const Builder *builder)
{
    const Shape *shape = builder->shape;
    const Rig *rig = &builder->armature->rig;
    uint32_t *stalks = builder->armature->stalks;
    for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
        if (!shapes_surface(shape, part) || part->kind != PART_SEGMENT)
            continue;
        int outer = rig->parents[part->nodes[1]] == part->nodes[0];
        double radii[2] = {part->capsule.ra, part->capsule.rb};
        uint32_t inner = part->nodes[!outer];
        if (rig->parents[part->nodes[outer]] == inner && radii[!outer] < radii[outer] &&
            radii[!outer] < 0.5 * shape_node_radius(shape, &builder->scene->nodes[inner].data) &&
            (shape->groups[part->group].blend == 0 || shape->groups[part->group].cut))
            stalks[part->nodes[outer]] = 1;
    }
    for (uint32_t i = rig->node_count; i-- > 0;)
        if (!stalks[rig->order[i]] && builder->groups[rig->order[i]] != NO_INDEX &&
            rig->parents[rig->order[i]] != NO_INDEX)
            stalks[rig->parents[rig->order[i]]] = 0;
    for (const uint32_t *node = rig->order; node < rig->order + rig->node_count; node++)
        stalks[*node] += stalks[*node] ? stalks[rig->parents[*node]] : 0;
}

// How far the plain joints are from a place, in the pose last evaluated.
static double miss_at(const Armature *armature, const Anchor *place)
{
    const Rig *rig = &armature->rig;
    Vec3 rest = anchor_point(place, rig->rest), miss = {0, 0, 0};
    for (int i = 0; i < place->count; i++)
        miss = vec3_step(miss, rig->frames[place->nodes[i]].position, -place->weights[i]);
    Carriers carriers = armature_carriers(armature, place, 0);
    for (int i = 0; i < carriers.count; i++) {
        uint32_t node = armature->joints[carriers.joints[i]].node;
        miss = vec3_step(miss, frame_carry(rig->frames[node], rig->rest[node], rest), carriers.weights[i]);
    }
    return vec3_length(miss);
}

// At the middle of each side, and near each end, which a shift leaves furthest behind.
static double miss_of_part(const Armature *armature, Anchor place)
{
    double most = 0;
    for (int sample = 0; sample < 2 * place.count; sample++) {
        int corner = sample / 2, next = (corner + 1) % place.count;
        place.weights[0] = place.weights[1] = place.weights[2] = 0;
        place.weights[next] = sample % 2 ? 0.5 : 0.1;
        place.weights[corner] = 1 - place.weights[next];
        most = max_of(most, miss_at(armature, &place));
    }
    return most;
}

static void find_misses(const Builder *builder)
{
    const Shape *shape = builder->shape;
    Rig *rig = &builder->armature->rig;
    for (uint32_t pose = 0; pose < scene_pose_count(builder->scene); pose++) {
        rig_evaluate(rig, builder->scene->animation, stance_of_pose(pose));
        for (uint32_t i = 0; i < shape->part_slots; i++)
            if (shapes_surface(shape, &shape->parts[i]) && shape->parts[i].kind != PART_NODE)
                builder->misses[i] =
                    max_of(builder->misses[i], miss_of_part(builder->armature, middle_of(shape, &shape->parts[i])));
    }
    rig_evaluate(rig, NULL, (Stance){0});
}

// Each hangs from the plain joint that would have carried its corner, so that it follows a pose made elsewhere too.
static void add_correctives(Armature *armature, const Part *part, Anchor place)
{
    bool is_face = part->kind == PART_SLAB;
    uint32_t slot = is_face ? part->face : part->segment;
    (is_face ? armature->face_correctives : armature->segment_correctives)[slot] = armature->joint_count;
    Carriers plain = armature_carriers(armature, &place, 0);
    Anchor corrected = place;
    rig_put_outer_first(&armature->rig, &corrected);
    for (int i = 0; i < place.count; i++) {
        uint32_t node = place.nodes[i], parent = plain.joints[(size_t)i * (size_t)(place.count - 1)];
        Joint *joint = &armature->joints[armature->joint_count++];
        *joint = (Joint){"", parent, node, corrected, armature->rig.rest[node], .aim = armature->joints[parent].aim};
        Message name = message_format("%s_%s%u_stretch", armature->joints[armature->joint_of_node[node]].name,
                                      is_face ? "face" : "segment", slot + 1);
        (void)snprintf(joint->name, sizeof joint->name, "%.95s", name.text);
    }
}

static void correct_stretches(const Builder *builder, Warnings warnings)
{
    const Shape *shape = builder->shape;
    double tolerance = STRETCH_TOLERANCE * box_diagonal(shape_bounds(shape));
    uint32_t left = 0;
    find_misses(builder);
    for (uint32_t i = 0; i < shape->part_slots; i++) {
        if (!(builder->misses[i] > tolerance))
            continue;
        if (builder->armature->joint_count + 3 <= ARMATURE_MAX_JOINTS)
            add_correctives(builder->armature, &shape->parts[i], middle_of(shape, &shape->parts[i]));
        else
            left++;
    }
    if (left > 0)
        warnings_add(warnings, "the limit of 4,096 joints leaves %u faces or segments that stretch only roughly", left);
}

// Paint is in the vertices' colours, which no joint can slide over the surface.
static void warn_of_moving_paint(const Builder *builder, Warnings warnings)
{
    const Shape *shape = builder->shape;
    for (uint32_t pose = 0; shape->has_paint && pose < scene_pose_count(builder->scene); pose++) {
        const ScenePose *held = &builder->scene->animation->poses[pose];
        for (const Part *part = shape->parts; part < shape->parts + shape->part_slots; part++) {
            for (int end = 0; end < 2 && part->alive && shape->groups[part->group].paint; end++) {
                PoseMove move = pose_move_of(held, part->nodes[end]);
                if (builder->groups[part->nodes[end]] == NO_INDEX && (move.has_shift || move.has_turn)) {
                    warnings_add(warnings, "the pose %s moves paint over the surface, which a skin cannot follow",
                                 held->name);
                    return;
                }
            }
        }
    }
}

static bool build(const Builder *builder, Warnings warnings)
{
    Armature *armature = builder->armature;
    const Scene *scene = builder->scene;
    uint32_t count = 1 + mark_shaping_nodes(builder);
    if (count <= ARMATURE_MAX_JOINTS) {
        if (!rig_build(&armature->rig, scene))
            return false;
        count += mark_their_leaders(builder);
    }
    if (count > ARMATURE_MAX_JOINTS) {
        warnings_add(warnings, "the mesh has no skin or animation, as its %u joints would pass the limit of 4,096",
                     count);
        return true;
    }
    armature->joints = allocate_zeroed(ARMATURE_MAX_JOINTS, sizeof *armature->joints);
    armature->joint_of_node = allocate_zeroed(scene->node_slots, sizeof *armature->joint_of_node);
    armature->depths = allocate_zeroed(scene->node_slots, sizeof *armature->depths);
    armature->stalks = allocate_zeroed(scene->node_slots, sizeof *armature->stalks);
    armature->segment_correctives = allocate_zeroed(scene->segment_slots, sizeof *armature->segment_correctives);
    armature->face_correctives = allocate_zeroed(scene->face_slots, sizeof *armature->face_correctives);
    if (!armature->joints || !armature->joint_of_node || !armature->depths || !armature->stalks ||
        !armature->segment_correctives || !armature->face_correctives)
        return false;
    for (uint32_t node = 0; node < scene->node_slots; node++)
        armature->joint_of_node[node] = NO_INDEX;
    armature->joints[armature->joint_count++] = (Joint){"root", NO_INDEX, NO_INDEX, .aim = QUAT_IDENTITY};
    for (uint32_t i = 0; i < armature->rig.node_count; i++)
        add_node_joint(builder, armature->rig.order[i]);
    mark_stalks(builder);
    for (Joint *joint = armature->joints + 1; joint < armature->joints + armature->joint_count; joint++)
        joint->is_rigid = !builder->shape->groups[builder->shape->group_of_slot[builder->groups[joint->node]]].cut &&
                          (armature->stalks[joint->node] ||
                           armature->rig.pieces[armature->rig.piece_of[joint->node]].carrier.count > 0);
    correct_stretches(builder, warnings);
    warn_of_moving_paint(builder, warnings);
    return true;
}

bool armature_build(Armature *armature, const Scene *scene, const Shape *shape, Warnings warnings)
{
    *armature = (Armature){0};
    Builder builder = {armature, scene, shape, allocate_zeroed(scene->node_slots, sizeof *builder.groups),
                       allocate_zeroed(shape->part_slots, sizeof *builder.misses)};
    bool ok = builder.groups && builder.misses && build(&builder, warnings);
    free(builder.groups);
    free(builder.misses);
    return ok;
}

void armature_release(Armature *armature)
{
    rig_release(&armature->rig);
    free(armature->joints);
    free(armature->joint_of_node);
    free(armature->segment_correctives);
    free(armature->face_correctives);
    free(armature->depths);
    free(armature->stalks);
    *armature = (Armature){0};
}

NodeFrame armature_frame(const Armature *armature, uint32_t joint)
{
    const Rig *rig = &armature->rig;
    const Joint *held = &armature->joints[joint];
    NodeFrame frame = rig->frames[held->node];
    if (held->corrected.count > 0)
        return (NodeFrame){anchor_carry(&held->corrected, rig->rest, rig->frames, held->pivot).turn, frame.position};
    return (NodeFrame){frame.turn, frame_carry(frame, rig->rest[held->node], held->pivot)};
}

uint32_t armature_correctives(const Armature *armature, const Part *part)
{
    if (part->kind == PART_NODE)
        return 0;
    return part->kind == PART_SEGMENT ? armature->segment_correctives[part->segment]
                                      : armature->face_correctives[part->face];
}

// The child of `node` on the way down to `other`, or `node` itself if `other` is not below it.
static uint32_t child_toward(const Armature *armature, uint32_t node, uint32_t other)
{
    const Rig *rig = &armature->rig;
    for (; other != NO_INDEX && rig->ranks[other] > rig->ranks[node]; other = rig->parents[other])
        if (rig->parents[other] == node)
            return other;
    return node;
}

// A node's own joint carries the segment above it. So toward a corner below it, its weight goes to its child.
Carriers armature_carriers(const Armature *armature, const Anchor *place, uint32_t correctives)
{
    const double tiny = 1e-9; // At a corner, its weight is shared equally.
    Carriers carriers = {0};
    for (int i = 0; i < place->count; i++) {
        if (correctives || place->count == 1) {
            carriers.joints[i] = correctives ? correctives + (uint32_t)i : armature->joint_of_node[place->nodes[i]];
            carriers.weights[carriers.count++] = place->weights[i];
            continue;
        }
        double others = max_of(0, 1 - place->weights[i]) + tiny * (place->count - 1);
        for (int step = 1; step < place->count; step++) {
            int other = (i + step) % place->count;
            uint32_t node = child_toward(armature, place->nodes[i], place->nodes[other]);
            carriers.joints[carriers.count] = armature->joint_of_node[node];
            carriers.weights[carriers.count++] = place->weights[i] * (place->weights[other] + tiny) / others;
        }
    }
    return carriers;
}

double armature_way(const Armature *armature, uint32_t a, uint32_t b, double limit)
{
    const Rig *rig = &armature->rig;
    if (rig->piece_of[a] != rig->piece_of[b])
        return INFINITY;
    double both = armature->depths[a] + armature->depths[b];
    while (a != b && both - armature->depths[a] - armature->depths[b] <= limit) {
        uint32_t *later = rig->ranks[a] > rig->ranks[b] ? &a : &b;
        *later = rig->parents[*later];
    }
    return a == b ? both - 2 * armature->depths[a] : INFINITY;
}
