// 3MF: a mesh in millimetres, with the Materials extension's colour at each corner of each triangle.
#include "io/mesh/mesh_formats.h"

#include "base/containers/u32_list.h"
#include "io/3mf/package.h"

#include <stdlib.h>

#define MATERIALS_NAMESPACE "http://schemas.microsoft.com/3dmanufacturing/material/2015/02"
enum { FLUSH_SIZE = 1 << 16, MOST_BYTES_EACH = 160 }; // the latter for a triangle and its share of the vertices

typedef struct {
    const Mesh *mesh;
    U32List palette; // in order
    Package package;
    Text xml; // what has yet to be packed
} Model;

static void flush(Model *model)
{
    if (!model->xml.failed)
        package_write(&model->package, model->xml.bytes, model->xml.size);
    model->xml.size = 0;
}

static int compare_colors(const void *a, const void *b)
{
    uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static unsigned color_number(const Model *model, uint32_t corner)
{
    const uint32_t *found = bsearch(&model->mesh->colors[corner], model->palette.items, model->palette.count,
                                    sizeof *found, compare_colors);
    return (unsigned)(found - model->palette.items);
}

static void put_color(Model *model, uint32_t index)
{
    text_printf(&model->xml, "<m:color color=\"#%06X\"/>\n", model->palette.items[index]);
}

static void put_vertex(Model *model, uint32_t vertex)
{
    Vec3 p = mesh_position(model->mesh, vertex);
    text_printf(&model->xml, "<vertex x=\"%.9g\" y=\"%.9g\" z=\"%.9g\"/>\n", p.x, p.y, p.z);
}

static void put_triangle(Model *model, uint32_t triangle)
{
    const uint32_t *at = model->mesh->triangles[triangle];
    unsigned colors[3];
    for (uint32_t i = 0; i < 3; i++)
        colors[i] = color_number(model, 3 * triangle + i);
    text_printf(&model->xml, "<triangle v1=\"%u\" v2=\"%u\" v3=\"%u\" pid=\"1\" p1=\"%u\"", at[0], at[1], at[2],
                colors[0]);
    if (colors[1] != colors[0] || colors[2] != colors[0])
        text_printf(&model->xml, " p2=\"%u\" p3=\"%u\"", colors[1], colors[2]);
    text_append(&model->xml, "/>\n");
}

// False when cancelled.
static bool put_all(Model *model, void (*put)(Model *, uint32_t), size_t count, ProgressStage stage)
{
    for (uint32_t index = 0; index < count; index++) {
        put(model, index);
        if (model->xml.size < FLUSH_SIZE)
            continue;
        flush(model);
        if (!progress_update(progress_of_stage(&stage), (double)index / (double)count))
            return false;
    }
    return true;
}

static bool put_model(Model *model, Progress progress)
{
    const MeshReport *report = &model->mesh->report;
    text_append(&model->xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                             "<model unit=\"millimeter\" xml:lang=\"en-US\" xmlns=\"" PACKAGE_CORE_NAMESPACE
                             "\" xmlns:m=\"" MATERIALS_NAMESPACE "\">\n"
                             "<metadata name=\"Application\">segmarch</metadata>\n"
                             "<resources>\n<m:colorgroup id=\"1\">\n");
    bool ok = put_all(model, put_color, model->palette.count, (ProgressStage){progress, 0, 0});
    text_append(&model->xml,
                "</m:colorgroup>\n<object id=\"2\" type=\"model\" pid=\"1\" pindex=\"0\">\n<mesh>\n<vertices>\n");
    ok = ok && put_all(model, put_vertex, report->vertices, (ProgressStage){progress, 0, 0.4});
    text_append(&model->xml, "</vertices>\n<triangles>\n");
    ok = ok && put_all(model, put_triangle, report->triangles, (ProgressStage){progress, 0.4, 1});
    text_append(&model->xml, "</triangles>\n</mesh>\n</object>\n</resources>\n"
                             "<build>\n<item objectid=\"2\"/>\n</build>\n</model>\n");
    flush(model);
    return ok;
}

static bool write_package(FILE *stream, const Asset *asset, Progress progress, Error *error)
{
    const Mesh *mesh = asset->mesh;
    Model model = {.mesh = mesh};
    if (!u32_list_append(&model.palette, mesh->colors, 3 * (size_t)mesh->report.triangles))
        return error_out_of_memory(error);
    u32_list_make_unique(&model.palette);
    Text zip = {0};
    package_start(&model.package, &zip, mesh->report.triangles > UINT32_MAX / MOST_BYTES_EACH);
    bool ok = put_model(&model, progress) || error_set(error, "cancelled");
    package_finish(&model.package);
    ok = ok && (!(zip.failed || model.xml.failed) || error_out_of_memory(error));
    if (ok)
        (void)fwrite(zip.bytes, 1, zip.size, stream);
    text_release(&zip);
    text_release(&model.xml);
    free(model.palette.items);
    return ok;
}

const MeshFormat mesh_3mf_format = {
    .type = {".3mf", "3MF", .menu_label = "Mesh for printing in colour (3MF)..."},
    .colors = MESH_COLORS_BY_CORNER,
    .upright = true,
    .in_millimetres = true,
    .write = write_package,
};
