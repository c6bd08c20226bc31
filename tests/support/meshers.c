#include "meshers.h"

#include "mesh/mesh_input.h"

static bool needs_octree;

int insist_on_octree(void **state)
{
    needs_octree = true;
    return 0;
}

int allow_any(void **state)
{
    needs_octree = false;
    return 0;
}

static Mesh *create_or_fail(const Scene *scene, MeshOptions options, Warnings warnings)
{
    Error error;
    Mesh *mesh = mesh_create(scene, options, (Progress){0}, warnings, &error);
    if (!mesh)
        fail_msg("%s", error.text);
    return mesh;
}

// A plane that takes nothing away is enough.
Mesh *make_octree_mesh(const Scene *scene, MeshOptions options, Warnings warnings)
{
    Scene *carved = scene_copy(scene);
    assert_non_null(carved);
    MeshInput input = mesh_input_of(scene, options.min_radius);
    if (carved->settings.plane_count == 0)
        carved->settings.planes[carved->settings.plane_count++] =
            (ScenePlane){{1, 0, 0}, input.center.x + 2 * input.longest_side + input.swell};
    Mesh *mesh = create_or_fail(carved, options, warnings);
    scene_destroy(carved);
    return mesh;
}

Mesh *make_mesh(const Scene *scene, MeshOptions options, Warnings warnings)
{
    return (needs_octree ? make_octree_mesh : create_or_fail)(scene, options, warnings);
}
