#include "io/seg/seg_format.h"

const SceneFormatInfo seg_format = {
    .type = {".seg", ".seg", .media_type = "application/x-segmarch"},
    .recognize = seg_recognize,
    .read = seg_read,
    .write = seg_write,
    .is_native = true,
    .can_hide = true,
    .has_segment_lines = true,
};
