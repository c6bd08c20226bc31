// The angle between two triangles cannot tell a crease from a coarse tube, so this asks the field. From each vertex it
// looks a little way into each triangle. If the normal or the colour there is another, bisection shows whether it has
// changed gradually, or in one jump.
#include "mesh/asset/shading.h"

#include "base/allocate.h"
#include "base/tasks/parallel.h"
#include "geom/rotation.h"
#include "mesh/retopo/corners.h"

#define INSET 0.25                    // of the way from a corner to the far edge
#define LEAST_CREASE (8 * PI / 180)   // between the field's normals
#define COPIED_CREASE (30 * PI / 180) // between triangles that have no field
#define JUMP_SHARE 0.75               // of a change, that must lie in one half of the way for it to be a jump
#define LEAST_FACING 0.1              // the cosine to a triangle's normal, below which the field's is another wall's
enum { BISECTIONS = 3, BATCH = 1 << 13, CHUNK = 128 }; // vertices between progress reports, and for a thread at a time

typedef struct {
    Look look;
    double angle; // of the triangle at this corner
} Corner;

typedef struct {
    MeshedShape meshed;
    ShadingKind kind;
    bool asks_for_colors; // of the field; otherwise they are those of `uniform`
    Look uniform;
    CornerLists lists;
    uint32_t first; // vertex of the batch
    Corner *batch;  // in the order of the lists
    size_t batch_capacity;
} Shader;

static Look look_at(const Shader *shader, Vec3 p)
{
    const MeshReport *report = &shader->meshed.mesh->report;
    if (shader->asks_for_colors)
        return look_with_color(shader->meshed.shape, report, p);
    return (Look){look_without_color(shader->meshed.shape, report, p).normal, shader->uniform.color,
                  shader->uniform.finish};
}

// 1 for the least change that is kept sharp.
static double normal_change(Look a, Look b)
{
    return vec3_distance(a.normal, b.normal) / LEAST_CREASE;
}

// Whether the look jumps between two points. If so, `looks[1]` becomes the look just after the jump.
static bool find_jump(const Shader *shader, double (*change)(Look, Look), Vec3 from, Vec3 to, Look looks[2])
{
    for (int step = 0; step < BISECTIONS; step++) {
        double whole = change(looks[0], looks[1]);
        if (whole < 1)
            return false;
        Vec3 middle = vec3_mix(from, to, 0.5);
        Look look = look_at(shader, middle);
        double first = change(looks[0], look), second = change(look, looks[1]);
        if (max_of(first, second) < JUMP_SHARE * whole)
            return false;
        *(first > second ? &to : &from) = middle;
        looks[first > second] = look;
    }
    return true;
}

static Corner shade_corner(const Shader *shader, uint32_t corner, Look at_vertex)
{
    const Mesh *mesh = shader->meshed.mesh;
    const uint32_t *at = mesh->triangles[corner / 3];
    Vec3 p = mesh_position(mesh, at[corner % 3]);
    Vec3 u = vec3_sub(mesh_position(mesh, at[(corner + 1) % 3]), p);
    Vec3 v = vec3_sub(mesh_position(mesh, at[(corner + 2) % 3]), p);
    Vec3 facing = vec3_normalize(vec3_cross(u, v)), inside = vec3_step(p, vec3_add(u, v), 0.5 * INSET);
    Corner shaded = {at_vertex, vec3_angle(u, v)};
    if (corner / 3 >= shader->meshed.own_triangles) {
        shaded.look =
            (Look){facing, shader->kind == SHADING_NORMALS_AND_COLORS ? mesh->colors[corner] : 0, FINISH_SATIN};
        return shaded;
    }
    if (!shader->asks_for_colors && vec3_distance(at_vertex.normal, facing) < 0.5 * LEAST_CREASE)
        return shaded; // as nearly all of a fine mesh is
    Look within = look_at(shader, inside), normals[2] = {at_vertex, within}, colors[2] = {at_vertex, within};
    if (find_jump(shader, normal_change, p, inside, normals))
        shaded.look.normal = normals[1].normal;
    if (find_jump(shader, look_color_change, p, inside, colors))
        shaded.look.color = within.color;
    if (shader->asks_for_colors) { // A border that no edge follows must not become a gradient.
        Vec3 middle = vec3_step(p, vec3_add(u, v), 1.0 / 3);
        Look central = look_at(shader, middle);
        if (find_jump(shader, look_color_change, inside, middle, (Look[]){within, central})) {
            Look beyond[2] = {within, central};
            shaded.look.color = central.color;
            if (find_jump(shader, normal_change, inside, middle, beyond))
                shaded.look.normal = beyond[1].normal;
        }
        shaded.look.finish = central.finish;
    }
    if (!(vec3_dot(shaded.look.normal, facing) >= LEAST_FACING))
        shaded.look.normal = vec3_dot(within.normal, facing) >= LEAST_FACING ? within.normal : facing;
    return shaded;
}

static void shade_chunk(void *context, size_t first, size_t end)
{
    const Shader *shader = context;
    for (uint32_t vertex = shader->first + (uint32_t)first; vertex < shader->first + end; vertex++) {
        Look look = {0};
        if (vertex < shader->meshed.own_vertices)
            look = look_at(shader, mesh_position(shader->meshed.mesh, vertex));
        for (uint32_t i = shader->lists.starts[vertex]; i < shader->lists.starts[vertex + 1]; i++)
            shader->batch[i - shader->lists.starts[shader->first]] =
                shade_corner(shader, shader->lists.corners[i], look);
    }
}

static bool are_alike(const Shader *shader, uint32_t vertex, Look a, Look b)
{
    double limit = vertex < shader->meshed.own_vertices ? 1 : COPIED_CREASE / LEAST_CREASE;
    return shader->kind == SHADING_UNSPLIT ||
           (normal_change(a, b) < limit && look_color_change(a, b) < 1 && a.finish == b.finish);
}

// Makes a shaded vertex of each set of corners that look alike. A corner that is taken gets an angle of -1.
static bool split_vertex(Shading *shading, const Shader *shader, uint32_t vertex)
{
    const uint32_t *corners = shader->lists.corners + shader->lists.starts[vertex];
    Corner *fan = shader->batch + (shader->lists.starts[vertex] - shader->lists.starts[shader->first]);
    uint32_t count = shader->lists.starts[vertex + 1] - shader->lists.starts[vertex];
    for (uint32_t seed = 0; seed < count; seed++) {
        if (fan[seed].angle < 0)
            continue;
        if (!ARRAY_RESERVE(shading->vertices, shading->capacity, shading->count + 1))
            return false;
        Vec3 sum = {0, 0, 0};
        for (uint32_t i = seed; i < count; i++) {
            if (i > seed && (fan[i].angle < 0 || !are_alike(shader, vertex, fan[seed].look, fan[i].look)))
                continue;
            sum = vec3_step(sum, fan[i].look.normal, fan[i].angle);
            fan[i].angle = -1;
            shading->triangles[corners[i] / 3][corners[i] % 3] = (uint32_t)shading->count;
        }
        Vec3 normal = vec3_length(sum) > 1e-9 ? vec3_normalize(sum) : (Vec3){0, 0, 1}; // A copied one may have no area.
        shading->vertices[shading->count++] = (ShadedVertex){
            vertex, {(float)normal.x, (float)normal.y, (float)normal.z}, fan[seed].look.color, fan[seed].look.finish};
    }
    return true;
}

static bool shade_batch(Shading *shading, Shader *shader, uint32_t end)
{
    if (!ARRAY_RESERVE(shader->batch, shader->batch_capacity,
                       shader->lists.starts[end] - shader->lists.starts[shader->first] + 1))
        return false;
    parallel_for_chunks(end - shader->first, CHUNK, shade_chunk, shader);
    for (uint32_t vertex = shader->first; vertex < end; vertex++)
        if (!split_vertex(shading, shader, vertex))
            return false;
    return true;
}

bool shading_find(Shading *shading, MeshedShape meshed, ShadingKind kind, Progress progress, Error *error)
{
    uint32_t count = meshed.mesh->report.vertices;
    Shader shader = {.meshed = meshed, .kind = kind};
    shader.asks_for_colors = kind == SHADING_NORMALS_AND_COLORS && !look_is_uniform(meshed.shape, &shader.uniform);
    shading->triangles = allocate_zeroed(meshed.mesh->report.triangles, sizeof *shading->triangles);
    bool ok = (shading->triangles && corner_lists_build(&shader.lists, meshed.mesh)) || error_out_of_memory(error);
    for (; ok && shader.first < count; shader.first += BATCH)
        ok = progress_check(progress, (double)shader.first / count, error) &&
             (shade_batch(shading, &shader, count - shader.first < BATCH ? count : shader.first + BATCH) ||
              error_out_of_memory(error));
    corner_lists_release(&shader.lists);
    free(shader.batch);
    return ok;
}

void shading_release(Shading *shading)
{
    free(shading->vertices);
    free(shading->triangles);
    *shading = (Shading){0};
}
