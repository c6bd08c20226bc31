// Binary STL.
#include "io/mesh/mesh_formats.h"

enum { TITLE_SIZE = 80 };

// ADMesh treats a cross product shorter than this as zero, and would count any
// other normal as wrong. A zero normal tells a reader to go by the order of the corners.
#define LEAST_NORMAL 1e-12

static void write_header(FILE *stream, const Asset *asset)
{
    char header[TITLE_SIZE + 4] = "segmarch mesh"; // Readers take a file that starts with "solid" for text.
    mesh_put_uint32(header + TITLE_SIZE, asset->mesh->report.triangles);
    (void)fwrite(header, 1, sizeof header, stream);
}

static char *put_triangle(char *out, const Asset *asset, uint32_t triangle)
{
    const Mesh *mesh = asset->mesh;
    const uint32_t *corners = mesh->triangles[triangle];
    Vec3 a = mesh_position(mesh, corners[0]), b = mesh_position(mesh, corners[1]), c = mesh_position(mesh, corners[2]);
    Vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    normal = vec3_length(normal) < LEAST_NORMAL ? (Vec3){0, 0, 0} : vec3_normalize(normal);
    out = mesh_put_floats(out, (float[]){(float)normal.x, (float)normal.y, (float)normal.z});
    for (int corner = 0; corner < 3; corner++)
        out = mesh_put_floats(out, mesh->positions[corners[corner]]);
    *out++ = 0; // Two bytes of attributes, which have no agreed meaning.
    *out++ = 0;
    return out;
}

const MeshFormat stl_format = {
    .type = {".stl", "STL", .menu_label = "Mesh for printing (STL)..."},
    .colors = MESH_COLORS_NONE,
    .in_millimetres = true,
    .header = write_header,
    .triangle = put_triangle,
};
