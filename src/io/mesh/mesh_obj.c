// Wavefront OBJ, as faces. A vertex on a crease has a normal for each side, and stays one vertex.
#include "io/mesh/mesh_formats.h"

#include "base/text/number.h"

static void write_header(FILE *stream, const Asset *asset)
{
    (void)fprintf(stream, "# segmarch mesh: %u vertices, %u triangles\n", asset->mesh->report.vertices,
                  asset->mesh->report.triangles);
}

// Nine digits read back as the same float.
static char *put_vertex(char *out, const Asset *asset, uint32_t vertex)
{
    Vec3 p = mesh_position(asset->mesh, vertex);
    return out + snprintf(out, MESH_RECORD_MAX, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
}

static char *put_normal(char *out, const Asset *asset, uint32_t index)
{
    const float *normal = asset->shading.vertices[index].normal;
    return out + snprintf(out, MESH_RECORD_MAX, "vn %.5f %.5f %.5f\n", normal[0], normal[1], normal[2]);
}

static char *put_triangle(char *out, const Asset *asset, uint32_t triangle)
{
    *out++ = 'f';
    for (int corner = 0; corner < 3; corner++) {
        *out++ = ' ';
        out = number_write_integer(out, asset->mesh->triangles[triangle][corner] + 1);
        *out++ = '/';
        *out++ = '/';
        out = number_write_integer(out, asset->shading.triangles[triangle][corner] + 1);
    }
    *out++ = '\n';
    return out;
}

const MeshFormat obj_mesh_format = {
    .type = {".obj", "OBJ", .menu_label = "Mesh (OBJ)..."},
    .colors = MESH_COLORS_NONE,
    .shading = SHADING_NORMALS,
    .header = write_header,
    .vertex = put_vertex,
    .normal = put_normal,
    .triangle = put_triangle,
};
