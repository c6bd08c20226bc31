#include "io/dxf/dxf_format.h"

#include "io/dxf/dxf_binary.h"

const SceneFormatInfo dxf_format = {
    .type = {".dxf", "DXF", .menu_label = "Lines for CAD (DXF)...", .media_type = "image/vnd.dxf"},
    .recognize = dxf_recognize,
    .is_binary = dxf_is_binary,
    .declared_encoding = dxf_declared_encoding,
    .read = dxf_read,
    .write = dxf_write,
    .losses = dxf_losses,
    .can_hide = true,
};
