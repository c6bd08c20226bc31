// Wavefront OBJ, as faces.
#include "io/mesh/mesh_formats.h"

#include "base/text/number.h"

static void write_header(FILE *stream, const Mesh *mesh)
{
    (void)fprintf(stream, "# segmarch mesh: %u vertices, %u triangles\n", mesh->report.vertices,
                  mesh->report.triangles);
}

// Nine digits read back as the same float.
static char *put_vertex(char *out, const Mesh *mesh, uint32_t vertex)
{
    Vec3 p = mesh_position(mesh, vertex);
    return out + snprintf(out, MESH_RECORD_MAX, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
}

static char *put_triangle(char *out, const Mesh *mesh, uint32_t triangle)
{
    *out++ = 'f';
    for (int corner = 0; corner < 3; corner++) {
        *out++ = ' ';
        out = number_write_integer(out, mesh->triangles[triangle][corner] + 1);
    }
    *out++ = '\n';
    return out;
}

const MeshFormat obj_mesh_format = {
    .type = {".obj", "OBJ", .menu_label = "Mesh (OBJ)..."},
    .colors = MESH_COLORS_NONE,
    .header = write_header,
    .vertex = put_vertex,
    .triangle = put_triangle,
};
