#include "io/vtk/vtk_format.h"

const SceneFormatInfo vtk_format = {
    .type = {".vtk", "VTK", .menu_label = "Lines for analysis (VTK)..."},
    .recognize = vtk_recognize,
    .read = vtk_read,
    .write = vtk_write,
    .losses = vtk_losses,
    .is_binary = vtk_is_binary,
};
