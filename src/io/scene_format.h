// The table of scene formats. To add one, give it a row here and a folder that defines its SceneFormatInfo.
#pragma once

#include "base/text/span.h"
#include "io/file_type.h"
#include "io/format_losses.h"

// The build makes a fuzzer for each row, named after the constant, which must spell the extension.
#define SCENE_FORMATS(ROW)                                                                                             \
    ROW(FORMAT_SEG, seg_format)                                                                                        \
    ROW(FORMAT_SWC, swc_format)                                                                                        \
    ROW(FORMAT_OBJ, obj_format)                                                                                        \
    ROW(FORMAT_CSV, csv_format)                                                                                        \
    ROW(FORMAT_TSV, tsv_format)                                                                                        \
    ROW(FORMAT_3MF, lattice_format)                                                                                    \
    ROW(FORMAT_VTK, vtk_format)                                                                                        \
    ROW(FORMAT_DXF, dxf_format)

#define AS_CONSTANT(constant, info) constant,
typedef enum { FORMAT_UNKNOWN, SCENE_FORMATS(AS_CONSTANT) FORMAT_END } SceneFormat;
#undef AS_CONSTANT

#define FILE_MAX_BYTES ((size_t)1 << 30)
#define LINE_MAX_BYTES ((size_t)64 << 20)

// How well content fits a format. The best match wins, and among equals the first row.
typedef enum {
    MATCH_NO,
    MATCH_FALLBACK, // a table has no signature, so it takes whatever nothing else claims
    MATCH_MAYBE,    // it could be a table too, so the user is asked for an extension
    MATCH_YES,
    MATCH_SIGNATURE,
} Match;

typedef struct Reader Reader;
typedef struct Writer Writer;

typedef struct {
    FileType type;

    // For a file whose extension names no format.
    Match (*recognize)(Span content);
    // Whether a file that starts so is binary, and goes to `read` undecoded. NULL if the format is always text.
    bool (*is_binary)(Span start);
    // The iconv name of the encoding that the undecoded file declares, or "". NULL if the format cannot declare one.
    Message (*declared_encoding)(Span bytes);
    bool (*read)(Reader *reader);
    // Leaves in writer->lost what it could not hold and has not warned of itself.
    void (*write)(Writer *writer, const Scene *scene);
    // Everything that writing would lose. False when out of memory. NULL for the native format.
    bool (*losses)(const Scene *scene, FormatLosses *lost);

    bool is_native;         // holds any scene whole, with its cuts and camera
    bool can_hide;          // otherwise hidden groups are left out before `write` and `losses` see the scene
    bool is_in_millimetres; // a scene with a known unit is converted before `write` sees it, with a note
    bool is_tracing;        // a tree of typed nodes, whose ids people refer to
    bool is_never_text;     // with its extension, a file goes to `read` undecoded however it starts
    bool has_segment_lines; // a line for each segment as well as for each node; this paces the progress bar
} SceneFormatInfo;

// FORMAT_UNKNOWN has a title, and no traits or functions.
const SceneFormatInfo *scene_format_info(SceneFormat format);

// By the extension, in either letter case.
SceneFormat scene_format_of_path(const char *path);

// The extension without its dot: "swc".
const char *scene_format_name(SceneFormat format);

FileTypes scene_file_type;
FileTypes scene_export_file_type; // all but the native format

// A table of nodes and one of edges make a scene only together.
typedef struct {
    Scene *nodes; // from a table of nodes; a table of edges takes it, and leaves NULL
    enum { PAIR_NEITHER, PAIR_NODES, PAIR_EDGES } found; // what the latest file was, even if it failed
} TablePair;
