#include "io/foreign_formats.h"

#include "base/allocate.h"

#define AS_DXF "export its lines as DXF"
#define AS_OBJ "export it as OBJ to open its edges"
#define AS_IMAGE "trace it first, and open the tracing as SWC"

static const struct {
    const char *name;
    const char *extensions; // with a blank before and after each
    const char *marks[3];   // signatures at the start of the file
    const char *advice;
} formats[] = {
    {"SVG", " svg svgz ", {"<svg", "<!DOCTYPE svg"}, AS_DXF},
    {"PLY", " ply ", {"ply\nformat ", "ply\r\nformat ", "ply\ncomment "}, AS_OBJ},
    {"STL", " stl ", {NULL}, AS_OBJ},
    {"glTF", " gltf glb ", {"glTF\x02"}, AS_OBJ},
    {"FBX", " fbx ", {"Kaydara FBX"}, AS_OBJ},
    {"a Blender file", " blend ", {"BLENDER-v", "BLENDER_v"}, AS_OBJ},
    {"GeoJSON", " geojson ", {NULL}, AS_DXF},
    {"a shapefile", " shp ", {NULL}, AS_DXF},
    {"KML or GPX", " kml kmz gpx ", {"<kml", "<gpx"}, AS_DXF},
    {"STEP or IFC", " step stp ifc ", {"ISO-10303-21;"}, AS_DXF},
    {"IGES", " iges igs ", {NULL}, AS_DXF},
    {"DWG", " dwg ", {NULL}, "save it as DXF"},
    {"a Rhino file", " 3dm ", {"3D Geometry File Format"}, AS_DXF},
    {"PDF", " pdf ", {"%PDF-"}, AS_DXF},
    {"XML VTK", " vtp vtu vtm ", {"<VTKFile"}, "save it as legacy .vtk"},
    {"a Gmsh mesh", " msh ", {"$MeshFormat"}, "save it as legacy .vtk"},
    {"HDF5", " h5 hdf5 ", {"\x89HDF\r\n"}, "convert it to SWC or CSV"},
    {"Neurolucida's format", " asc ", {NULL}, "convert it to SWC"},
    {"a workbook", " xlsx xls ods ", {NULL}, "save it as CSV"},
    {"a PNG image", " png ", {"\x89PNG"}, AS_IMAGE},
    {"a JPEG image", " jpg jpeg ", {"\xff\xd8\xff"}, AS_IMAGE},
    {"a GIF image", " gif ", {"GIF87a", "GIF89a"}, AS_IMAGE},
    {"a TIFF image", " tif tiff ", {NULL}, AS_IMAGE},
    {"an image", " bmp webp pfm ppm pgm nii nrrd ", {NULL}, AS_IMAGE},
    {"JSON", " json ", {NULL}, "save its segments as CSV"},
    {"XML or HTML", " xml html htm ", {"<?xml", "<!DOCTYPE", "<html"}, "save its segments as CSV"},
};

static bool refuse(const Reader *reader, size_t format)
{
    return error_set(reader->error, "%s:1: this is %s, which segmarch does not read; %s", reader->name,
                     formats[format].name, formats[format].advice);
}

static bool contains(Span text, const char *part)
{
    for (; text.size > 0; text = span_from(text, 1))
        if (span_starts_with(text, part))
            return true;
    return false;
}

static Span start_of(Span bytes)
{
    enum { SEARCHED_BYTES = 1024 };
    Span start = span_from(bytes, span_starts_with(bytes, "\xef\xbb\xbf") ? 3 : 0);
    start.size = start.size < SEARCHED_BYTES ? start.size : SEARCHED_BYTES;
    while (start.size > 0 && (char_is_blank(start.bytes[0]) || start.bytes[0] == '\n' || start.bytes[0] == '\r'))
        start = span_from(start, 1);
    return start;
}

// Some formats have no fixed first bytes. Each of these gives the extension that such a file would have.
static const char *extension_by_content(Span start)
{
    if (span_starts_with(start, "{"))
        return contains(start, "\"Feature") || contains(start, "LineString\"") ? "geojson"
               : contains(start, "\"asset\"")                                  ? "gltf"
                                                                               : "json";
    if (span_starts_with(start, "solid") && contains(start, "facet normal"))
        return "stl";
    if (start.size >= 4 && (memcmp(start.bytes, "II*\0", 4) == 0 || memcmp(start.bytes, "MM\0*", 4) == 0))
        return "tif";
    return start.size > 6 && span_starts_with(start, "AC10") && start.bytes[6] == '\0' ? "dwg" : NULL;
}

static size_t format_with_extension(const char *extension)
{
    Message word = message_format(" %.20s ", extension ? extension : "?");
    for (char *c = word.text; *c; c++)
        *c = char_to_lower(*c);
    size_t format = 0;
    while (format < COUNT_OF(formats) && !strstr(formats[format].extensions, word.text))
        format++;
    return format;
}

bool foreign_formats_check_marks(const Reader *reader)
{
    Span start = start_of(reader->rest);
    for (size_t format = 0; format < COUNT_OF(formats); format++) {
        for (size_t i = 0; i < COUNT_OF(formats->marks) && formats[format].marks[i]; i++) {
            const char *mark = formats[format].marks[i];
            if (span_starts_with(start, mark) ||
                (span_starts_with(start, "<") && mark[0] == '<' && contains(start, mark)))
                return refuse(reader, format);
        }
    }
    return true;
}

void foreign_formats_explain(const Reader *reader, Span bytes)
{
    const char *dot = strrchr(reader->name, '.');
    size_t format = format_with_extension(extension_by_content(start_of(bytes)));
    format = format == COUNT_OF(formats) && dot ? format_with_extension(dot + 1) : format;
    if (format < COUNT_OF(formats))
        refuse(reader, format);
}
