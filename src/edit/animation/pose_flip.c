#include "edit/animation/pose_flip.h"

#include "base/allocate.h"
#include "edit/session/edit_session.h"
#include "scene/measure.h"

#include <string.h>

static const double TWIN_TOLERANCE = 1e-6; // of the scene's diagonal, as for edit_session_find_image

static Box box_of_node(const void *context, uint32_t node)
{
    const Node *held = &((const Scene *)context)->nodes[node];
    return held->alive ? box_of_sphere(held->data.position, 0) : box_empty();
}

static uint16_t group_of(const Scene *scene, uint32_t node)
{
    const Node *held = &scene->nodes[node];
    if (held->degree > 0)
        return scene->segments[held->first_segment].style.group;
    return held->face_degree > 0 ? scene->faces[held->first_face].style.group : held->data.style.group;
}

static uint32_t twin_of(const Scene *scene, const Tree *tree, uint32_t node, double tolerance)
{
    Vec3 image = mirror_point(scene->nodes[node].data.position);
    if (2 * fabs(image.x) <= tolerance)
        return node;
    uint32_t twin = NO_INDEX;
    double least = INFINITY;
    TreeWalk walk;
    tree_walk_start(&walk, tree, box_of_sphere(image, tolerance));
    for (uint32_t other; least > 0 && tree_walk_next(&walk, &other);) {
        double distance = vec3_distance(scene->nodes[other].data.position, image);
        // An eye and its socket may share a centre.
        double rank = distance + (group_of(scene, other) == group_of(scene, node) ? 0 : 2 * tolerance);
        if (scene->nodes[other].alive && distance <= tolerance && rank < least) {
            least = rank;
            twin = other;
        }
    }
    return twin;
}

uint32_t *twins_find(const Scene *scene)
{
    Tree tree = {0};
    uint32_t *twins = tree_build(&tree, scene->node_slots, (TreeSource){box_of_node, scene})
                          ? allocate_zeroed(scene->node_slots, sizeof *twins)
                          : NULL;
    double tolerance = TWIN_TOLERANCE * box_diagonal(scene_bounds(scene));
    for (uint32_t node = 0; twins && node < scene->node_slots; node++)
        twins[node] = scene->nodes[node].alive ? twin_of(scene, &tree, node, tolerance) : NO_INDEX;
    tree_release(&tree);
    return twins;
}

static uint32_t twin_or_none(const uint32_t *twins, uint32_t node)
{
    return node == NO_INDEX ? NO_INDEX : twins[node];
}

bool twins_hang_alike(const Rig *rig, const uint32_t *twins, uint32_t node)
{
    uint32_t twin = twins[node], parent = rig->parents[node];
    return twin != NO_INDEX && (parent == NO_INDEX) == (rig->parents[twin] == NO_INDEX) &&
           twin_or_none(twins, parent) == rig->parents[twin];
}

// The root may be off the plane, and a way through a loop or a face may go by one side. Twins then hang differently,
// so the node goes to the image of its twin's place.
static void flip_by_frame(Rig *rig, const uint32_t *twins, const NodeFrame *frames, uint32_t node)
{
    uint32_t twin = twins[node], parent = rig->parents[node], parent_twin = twin_or_none(twins, parent);
    bool is_reversed = parent_twin != NO_INDEX && rig->parents[parent_twin] == twin;
    Vec3 travel = mirror_point(vec3_sub(frames[twin].position, rig->rest[twin]));
    rig->frames[node] =
        (NodeFrame){quat_mirrored(frames[is_reversed ? parent_twin : twin].turn), vec3_add(rig->rest[node], travel)};
    if (parent != NO_INDEX && !twins_hang_alike(rig, twins, node))
        rig->frames[node].turn = rig_aimed_turn(rig, node, rig->frames[node].turn);
    rig->moves[node] = rig_move_from_frames(rig, node);
}

bool pose_flip(Rig *rig, const uint32_t *twins)
{
    LocalMove *moves = allocate_zeroed(rig->node_slots, sizeof *moves);
    NodeFrame *frames = allocate_zeroed(rig->node_slots, sizeof *frames);
    bool *is_image =
        allocate_zeroed(rig->node_slots, sizeof *is_image); // its move mirrors its twin's, as do all above it
    bool ok = moves && frames && is_image;
    if (ok) {
        memcpy(moves, rig->moves, rig->node_slots * sizeof *moves);
        memcpy(frames, rig->frames, rig->node_slots * sizeof *frames);
    }
    for (uint32_t i = 0; ok && i < rig->node_count; i++) {
        uint32_t node = rig->order[i], twin = twins[node], leader = rig_leader(rig, node);
        is_image[node] = twins_hang_alike(rig, twins, node) && twin_or_none(twins, leader) == rig_leader(rig, twin) &&
                         (leader == NO_INDEX || is_image[leader]) &&
                         (rig->parents[node] != NO_INDEX || rig->pieces[rig->piece_of[node]].carrier.count < 3);
        if (twin != NO_INDEX && !is_image[node]) {
            flip_by_frame(rig, twins, frames, node);
        } else {
            rig->moves[node] = local_move_mirrored(moves[twin == NO_INDEX ? node : twin]);
            rig->frames[node] = rig_frame_from_move(rig, node);
        }
    }
    free(moves);
    free(frames);
    free(is_image);
    return ok;
}
