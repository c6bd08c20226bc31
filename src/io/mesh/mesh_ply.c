// Binary PLY, with a normal and a colour at each vertex. Splitting vertices would open the mesh, so on a crease the
// normal is the mean of the two sides.
#include "io/mesh/mesh_formats.h"

static void write_header(FILE *stream, const Asset *asset)
{
    (void)fprintf(stream,
                  "ply\nformat binary_little_endian 1.0\ncomment segmarch mesh\n"
                  "element vertex %u\nproperty float x\nproperty float y\nproperty float z\n"
                  "property float nx\nproperty float ny\nproperty float nz\n"
                  "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                  "element face %u\nproperty list uchar int vertex_indices\nend_header\n",
                  asset->mesh->report.vertices, asset->mesh->report.triangles);
}

static char *put_vertex(char *out, const Asset *asset, uint32_t vertex)
{
    out = mesh_put_floats(out, asset->mesh->positions[vertex]);
    out = mesh_put_floats(out, asset->shading.vertices[vertex].normal);
    for (int shift = 16; shift >= 0; shift -= 8)
        *out++ = (char)(asset->mesh->colors[vertex] >> shift);
    return out;
}

static char *put_triangle(char *out, const Asset *asset, uint32_t triangle)
{
    *out++ = 3;
    for (int corner = 0; corner < 3; corner++)
        out = mesh_put_uint32(out, asset->mesh->triangles[triangle][corner]);
    return out;
}

const MeshFormat ply_format = {
    .type = {".ply", "PLY", .menu_label = "Mesh with colours (PLY)..."},
    .colors = MESH_COLORS_BY_VERTEX,
    .shading = SHADING_UNSPLIT,
    .header = write_header,
    .vertex = put_vertex,
    .triangle = put_triangle,
};
