#include "io/swc/swc_format.h"

const SceneFormatInfo swc_format = {
    .type = {.extension = ".swc", .title = "SWC"},
    .recognize = swc_recognize,
    .read = swc_read,
    .write = swc_write,
    .losses = swc_losses,
    .is_tracing = true,
};
