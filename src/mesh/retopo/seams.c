// A seam is a band of triangles whose vertices follow different pieces. If a pose or a moment of a clip stretches it,
// each of its triangles goes to one piece, with copies of the other's vertices. That leaves two loops of open edges,
// and each gets a fan.
#include "mesh/retopo/seams.h"

#include "base/allocate.h"
#include "field/shape/part.h"
#include "mesh/asset/mesh_space.h"
#include "mesh/retopo/corners.h"
#include "mesh/skin/skin.h"
#include "scene/color.h"

#include <string.h>

#define MOST_STRETCH 0.02 // of the diagonal
#define MOST_HEIGHT 5.0   // of a cap, in its radii, unless it runs along a segment
#define MOST_TRIES 4e6    // of an edge at a moment between keys

typedef struct {
    Parting job;
    CornerLists lists;
    uint32_t *pieces;  // by vertex
    bool *is_parted;   // by triangle
    uint32_t *corners; // a list, for each step's own use
    uint32_t corner_count;
} Parter;

// A cut's surface belongs to the piece that it rests on.
static uint32_t piece_of_joint(const Armature *armature, uint32_t joint)
{
    const Rig *rig = &armature->rig;
    uint32_t node = armature->joints[joint > 0 ? joint : 1].node, piece = rig->piece_of[node];
    if (!armature->joints[armature->joint_of_node[node]].is_rigid && rig->pieces[piece].carrier.count > 0)
        return rig->piece_of[rig->pieces[piece].carrier.nodes[0]];
    return piece;
}

static uint32_t piece_at(const Parter *parter, uint32_t corner)
{
    return parter->pieces[corner_vertex(parter->job.mesh, corner)];
}

// The corner whose piece keeps the triangle. A resting piece has the rim of its socket, so it keeps none.
static uint32_t keeper_of(const Parter *parter, uint32_t triangle)
{
    const Rig *rig = &parter->job.armature->rig;
    uint32_t keeper = 3 * triangle;
    for (uint32_t corner = keeper + 1; corner < 3 * triangle + 3; corner++) {
        uint32_t its = piece_at(parter, corner), kept = piece_at(parter, keeper);
        int rests = (rig->pieces[its].carrier.count > 0) - (rig->pieces[kept].carrier.count > 0);
        keeper = rests < 0 || (rests == 0 && its < kept) ? corner : keeper;
    }
    return keeper;
}

static bool takes_copy(const Parter *parter, uint32_t corner)
{
    return parter->is_parted[corner / 3] && piece_at(parter, corner) != piece_at(parter, keeper_of(parter, corner / 3));
}

static bool is_stretched(const Parter *parter, uint32_t corner)
{
    const MeshReport *report = &parter->job.mesh->report;
    Vec3 rest[2], posed[2];
    for (int end = 0; end < 2; end++) {
        uint32_t vertex = corner_vertex(parter->job.mesh, end ? corner_next(corner) : corner);
        rest[end] = mesh_point_to_scene(report, mesh_position(parter->job.mesh, vertex));
        posed[end] = weights_carry(parter->job.armature, &(*parter->job.weights)[vertex], rest[end]);
    }
    return vec3_distance(posed[0], posed[1]) - vec3_distance(rest[0], rest[1]) >
           MOST_STRETCH * vec3_length(report->size) / report->scale;
}

// Whether one vertex is on a resting piece, and the other follows the bone that carries that.
static bool is_socket(const Parter *parter, uint32_t on_piece, uint32_t other)
{
    const Armature *armature = parter->job.armature;
    const Anchor *carrier = &armature->rig.pieces[parter->pieces[on_piece]].carrier;
    const VertexWeights *held = &(*parter->job.weights)[other];
    for (int i = 0; i < SKIN_INFLUENCES * carrier->count; i++)
        if (armature->joints[held->joints[i % SKIN_INFLUENCES]].node == carrier->nodes[i / SKIN_INFLUENCES])
            return true;
    return false;
}

// Tries every `stride`th of the first `count` corners in the list.
static void try_stance(const Parter *parter, Stance stance, uint32_t first, uint32_t stride, uint32_t count)
{
    rig_evaluate(&parter->job.armature->rig, parter->job.animation, stance);
    for (uint32_t i = first; i < count; i += stride)
        if (!parter->is_parted[parter->corners[i] / 3])
            parter->is_parted[parter->corners[i] / 3] = is_stretched(parter, parter->corners[i]);
}

// Pieces that touch at two keys may take different ways between them. One edge parts its whole band, so in very long
// clips the edges take turns.
static void try_poses_and_clips(const Parter *parter, uint32_t count)
{
    const Animation *animation = animation_or_empty(parter->job.animation);
    for (uint32_t pose = 0; pose < animation->pose_count; pose++)
        try_stance(parter, stance_of_pose(pose), 0, 1, count);
    double moments = 0;
    for (uint32_t index = 0; index < animation->clip_count; index++)
        for (size_t key = 0; key + 1 < animation->clips[index].key_count; key++)
            moments += skin_steps_after(&animation->clips[index], key);
    uint32_t stride = 1 + (uint32_t)(moments * count / MOST_TRIES), turn = 0;
    for (uint32_t index = 0; index < animation->clip_count; index++) {
        const SceneClip *clip = &animation->clips[index];
        for (size_t key = 0; key + 1 < clip->key_count; key++) {
            for (uint32_t step = 1, steps = skin_steps_after(clip, key); step < steps; step++) {
                double seconds = mix(clip->keys[key].seconds, clip->keys[key + 1].seconds, (double)step / steps);
                try_stance(parter, stance_of_clip(index, seconds), turn++ % stride, stride, count);
            }
        }
    }
}

// Leaves a corner of each stretched triangle in the list.
static void mark_stretched(Parter *parter)
{
    const Mesh *mesh = parter->job.mesh;
    const VertexWeights *weights = *parter->job.weights;
    uint32_t count = 0;
    for (uint32_t corner = 0; corner < 3 * mesh->report.triangles; corner++) {
        uint32_t a = corner_vertex(mesh, corner), b = corner_vertex(mesh, corner_next(corner));
        if (parter->pieces[a] < parter->pieces[b] && weights_difference(&weights[a], &weights[b]) == 1) {
            parter->corners[count++] = corner;
            parter->is_parted[corner / 3] |=
                parter->job.for_any_pose && !is_socket(parter, a, b) && !is_socket(parter, b, a);
        }
    }
    if (count > 0)
        try_poses_and_clips(parter, count);
    for (uint32_t i = 0; i < count; i++)
        if (parter->is_parted[parter->corners[i] / 3])
            parter->corners[parter->corner_count++] = parter->corners[i];
}

static void mark_whole_bands(Parter *parter)
{
    while (parter->corner_count > 0) {
        uint32_t first = parter->corners[--parter->corner_count] / 3 * 3;
        for (uint32_t corner = first; corner < first + 3; corner++) {
            uint32_t twin = corner_twin(&parter->lists, parter->job.mesh, corner);
            if (piece_at(parter, corner) != piece_at(parter, twin) && !parter->is_parted[twin / 3]) {
                parter->is_parted[twin / 3] = true;
                parter->corners[parter->corner_count++] = twin;
            }
        }
    }
}

static void list_opening_edges(Parter *parter)
{
    for (uint32_t corner = 0; corner < 3 * parter->job.mesh->report.triangles; corner++) {
        if (!parter->is_parted[corner / 3])
            continue;
        uint32_t twin = corner_twin(&parter->lists, parter->job.mesh, corner);
        if (takes_copy(parter, corner) == takes_copy(parter, corner_next(twin)) &&
            takes_copy(parter, corner_next(corner)) == takes_copy(parter, twin))
            continue;
        parter->corners[parter->corner_count++] = corner;
        if (!parter->is_parted[twin / 3])
            parter->corners[parter->corner_count++] = twin;
    }
}

// Each open edge may bring a copied vertex, a cap's middle and a triangle.
static bool make_room(const Parter *parter)
{
    Parting job = parter->job;
    size_t vertices = job.mesh->report.vertices + 2 * (size_t)parter->corner_count,
           triangles = (size_t)job.mesh->report.triangles + parter->corner_count,
           shaded = 2 * (size_t)parter->corner_count;
    for (uint32_t triangle = 0; triangle < job.mesh->report.triangles; triangle++)
        shaded += parter->is_parted[triangle] ? 2 : 0;
    void *positions = allocate_resized(job.mesh->positions, vertices, sizeof *job.mesh->positions);
    void *weights = allocate_resized(*job.weights, vertices, sizeof **job.weights);
    void *plain = allocate_resized(job.mesh->triangles, triangles, sizeof *job.mesh->triangles);
    void *split = allocate_resized(job.shading->triangles, triangles, sizeof *job.shading->triangles);
    job.mesh->positions = positions ? positions : job.mesh->positions;
    *job.weights = weights ? weights : *job.weights;
    job.mesh->triangles = plain ? plain : job.mesh->triangles;
    job.shading->triangles = split ? split : job.shading->triangles;
    return positions && weights && plain && split &&
           ARRAY_RESERVE(job.shading->vertices, job.shading->capacity, job.shading->count + shaded);
}

static uint32_t add_vertex(Parting job, Vec3 p, uint32_t weighed_as)
{
    uint32_t vertex = job.mesh->report.vertices++;
    memcpy(job.mesh->positions[vertex], (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof *job.mesh->positions);
    (*job.weights)[vertex] = (*job.weights)[weighed_as];
    return vertex;
}

static uint32_t add_shaded(Shading *shading, uint32_t like, uint32_t source)
{
    shading->vertices[shading->count] = shading->vertices[like];
    shading->vertices[shading->count].source = source;
    return (uint32_t)shading->count++;
}

// Only the shading changes, so that the mesh still tells which corners take copies. A vertex that no triangle keeps
// just changes sides.
static void copy_vertex(const Parter *parter, uint32_t vertex)
{
    Parting job = parter->job;
    const uint32_t *first = parter->lists.corners + parter->lists.starts[vertex],
                   *end = parter->lists.corners + parter->lists.starts[vertex + 1];
    uint32_t keeper = NO_INDEX, taken = 0;
    for (const uint32_t *corner = first; corner < end; corner++) {
        if (takes_copy(parter, *corner)) {
            keeper = corner_vertex(job.mesh, keeper_of(parter, *corner / 3));
            taken++;
        }
    }
    if (taken == 0)
        return;
    if (first + taken == end) {
        (*job.weights)[vertex] = (*job.weights)[keeper];
        return;
    }
    uint32_t copy = add_vertex(job, mesh_position(job.mesh, vertex), keeper), last = NO_INDEX, last_copy = NO_INDEX;
    for (const uint32_t *corner = first; corner < end; corner++) {
        uint32_t *shaded = &job.shading->triangles[*corner / 3][*corner % 3];
        if (!takes_copy(parter, *corner))
            continue;
        last_copy = *shaded == last ? last_copy : add_shaded(job.shading, *shaded, copy);
        last = *shaded;
        *shaded = last_copy;
    }
}

// The piece's part that is nearest to a point, or deepest around it. It may be NULL.
static const Part *part_at(Parting job, uint32_t piece, Vec3 p, double radius)
{
    const Part *nearest = NULL;
    TreeWalk walk;
    tree_walk_start(&walk, &job.shape->tree, box_of_sphere(p, radius));
    for (uint32_t index; tree_walk_next(&walk, &index);) {
        const Part *part = &job.shape->parts[index];
        if (part_is_solid(job.shape, part) && job.armature->rig.piece_of[part->nodes[0]] == piece &&
            (!nearest || part_distance(job.shape, part, p) < part_distance(job.shape, nearest, p)))
            nearest = part;
    }
    return nearest;
}

// As that part would look there by itself, or else as the shaded vertex `like` does.
static uint32_t add_shaded_on(Parting job, const Part *part, uint32_t vertex, uint32_t like)
{
    uint32_t index = add_shaded(job.shading, like, vertex);
    if (!part)
        return index;
    Vec3 p = mesh_point_to_scene(&job.mesh->report, mesh_position(job.mesh, vertex));
    Vec3 n = mesh_direction_from_scene(&job.mesh->report, part_sample(job.shape, part, p).normal);
    Vec3 color = vec3_mix(color_to_linear(part->colors[0]), color_to_linear(part->colors[1]),
                          capsule_sample(p, &part->capsule).h);
    if (vec3_length(n) > 0.5)
        job.shading->vertices[index] = (ShadedVertex){vertex,
                                                      {(float)n.x, (float)n.y, (float)n.z},
                                                      color_from_linear(color),
                                                      job.shape->groups[part->group].finish};
    return index;
}

// If the ray starts near a segment's axis and roughly follows it. A short cone would give a staff a waist.
static bool aim_along_segment(const Part *part, Ray *ray)
{
    if (part->kind != PART_SEGMENT)
        return false;
    const Capsule *capsule = &part->capsule;
    CapsuleSample sample = capsule_sample(ray->origin, capsule);
    Vec3 axis = vec3_normalize(vec3_sub(capsule->b, capsule->a));
    double along = vec3_dot(axis, ray->direction);
    if (fabs(along) < 0.5 || sample.distance > -0.5 * mix(capsule->ra, capsule->rb, sample.h))
        return false;
    ray->direction = vec3_scale(axis, along > 0 ? 1 : -1);
    return true;
}

// A cone, whose top is on the piece's own part, so that a claw gets its tip back.
static void add_cap(Parting job, const uint32_t *loop, uint32_t count)
{
    Mesh *mesh = job.mesh;
    const MeshReport *report = &mesh->report;
    uint32_t first = corner_vertex(mesh, loop[0]), like = job.shading->triangles[loop[0] / 3][loop[0] % 3];
    Vec3 middle = {0, 0, 0}, area = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
        middle = vec3_step(middle, mesh_position(mesh, corner_vertex(mesh, loop[i])), 1.0 / count);
    for (uint32_t i = 0; i < count; i++)
        area = vec3_step(area,
                         vec3_cross(vec3_sub(mesh_position(mesh, corner_vertex(mesh, corner_next(loop[i]))), middle),
                                    vec3_sub(mesh_position(mesh, corner_vertex(mesh, loop[i])), middle)),
                         0.5);
    double radius = sqrt(vec3_length(area) / PI) / report->scale;
    Ray ray = {mesh_point_to_scene(report, middle), mesh_direction_to_scene(report, vec3_normalize(area))};
    const Part *part = part_at(job, piece_of_joint(job.armature, (*job.weights)[first].joints[0]), ray.origin, radius);
    double most = part && aim_along_segment(part, &ray) ? INFINITY : MOST_HEIGHT * radius;
    double height = part && radius > 0 ? clamp(part_span(job.shape, part, ray, 0).to, 0, most) : 0;
    uint32_t top = add_vertex(job, mesh_point_from_scene(report, ray_at(ray, height)), first);
    uint32_t shaded_top = add_shaded_on(job, part, top, like);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t triangle = mesh->report.triangles++, from = corner_vertex(mesh, loop[i]);
        memcpy(mesh->triangles[triangle], (uint32_t[]){corner_vertex(mesh, corner_next(loop[i])), from, top},
               sizeof *mesh->triangles);
        memcpy(job.shading->triangles[triangle],
               (uint32_t[]){shaded_top + 1 + (i + 1) % count, add_shaded_on(job, part, from, like), shaded_top},
               sizeof *job.shading->triangles);
    }
}

// As many open edges leave a vertex as reach it, so each walk comes back to its start.
static bool add_caps(const Parter *parter)
{
    const Mesh *mesh = parter->job.mesh;
    uint32_t count = parter->corner_count;
    // The open edges that leave each vertex, as linked lists of their places plus 1.
    uint32_t *heads = allocate_zeroed(mesh->report.vertices, sizeof *heads),
             *links = allocate_zeroed(count, sizeof *links), *loop = allocate_zeroed(count, sizeof *loop);
    bool ok = heads && links && loop;
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t *head = &heads[corner_vertex(mesh, parter->corners[i])];
        links[i] = *head;
        *head = i + 1;
    }
    for (uint32_t i = 0; ok && i < count; i++) {
        uint32_t start = corner_vertex(mesh, parter->corners[i]), at = start, length = 0;
        while (heads[at] && (length == 0 || at != start)) {
            loop[length] = parter->corners[heads[at] - 1];
            heads[at] = links[heads[at] - 1];
            at = corner_vertex(mesh, corner_next(loop[length++]));
        }
        if (length > 0)
            add_cap(parter->job, loop, length);
    }
    free(heads);
    free(links);
    free(loop);
    return ok;
}

static bool part(Parter *parter, uint32_t room, uint32_t *needed)
{
    Parting job = parter->job;
    uint32_t vertices = job.mesh->report.vertices;
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        parter->pieces[vertex] = piece_of_joint(job.armature, (*job.weights)[vertex].joints[0]);
    mark_stretched(parter);
    if (parter->corner_count == 0)
        return true;
    if (!corner_lists_build(&parter->lists, job.mesh))
        return false;
    mark_whole_bands(parter);
    list_opening_edges(parter);
    *needed = parter->corner_count;
    if (*needed > room)
        return true;
    if (!make_room(parter))
        return false;
    for (uint32_t vertex = 0; vertex < vertices; vertex++)
        copy_vertex(parter, vertex);
    for (uint32_t corner = 0; corner < 3 * job.mesh->report.triangles; corner++)
        job.mesh->triangles[corner / 3][corner % 3] =
            job.shading->vertices[job.shading->triangles[corner / 3][corner % 3]].source;
    return add_caps(parter);
}

bool seams_part(Parting job, uint32_t room, uint32_t *needed)
{
    const MeshReport *report = &job.mesh->report;
    Parter parter = {job, .pieces = allocate_zeroed(report->vertices, sizeof *parter.pieces),
                     .is_parted = allocate_zeroed(report->triangles, sizeof *parter.is_parted),
                     .corners = allocate_zeroed(3 * (size_t)report->triangles, sizeof *parter.corners)};
    *needed = 0;
    bool ok = parter.pieces && parter.is_parted && parter.corners && part(&parter, room, needed);
    corner_lists_release(&parter.lists);
    free(parter.pieces);
    free(parter.is_parted);
    free(parter.corners);
    return ok;
}
