#include "io/obj/obj_format.h"

const SceneFormatInfo obj_format = {
    .type = {.extension = ".obj", .title = "OBJ"},
    .recognize = obj_recognize,
    .read = obj_read,
    .write = obj_write,
    .losses = obj_losses,
    .has_segment_lines = true,
};
