#include "io/3mf/lattice_format.h"

static bool is_zip(Span start)
{
    return span_starts_with(start, "PK");
}

const SceneFormatInfo lattice_format = {
    .type = {".3mf", "3MF", .menu_label = "Beam lattice (3MF)...", .media_type = "model/3mf"},
    .recognize = lattice_recognize,
    .read = lattice_read,
    .write = lattice_write,
    .losses = lattice_losses,
    .is_binary = is_zip,
    .is_never_text = true,
    .is_in_millimetres = true,
};
