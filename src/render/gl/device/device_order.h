// Which of EGL's devices to try, and in what order.
//
// Mesa lists its software device after its own GPUs, but another vendor's GPUs can come after that. And asked for a GPU
// by its device, Mesa only warns of LIBGL_ALWAYS_SOFTWARE, and NVIDIA's driver never reads it. So both are settled
// here.
#pragma once

// `extensions` has each device's extension string, or NULL for none. `always_software` is the value of
// LIBGL_ALWAYS_SOFTWARE, or NULL. Fills `order`, which has room for `count`, with indices, and returns how many.
int device_order(const char *const *extensions, int count, const char *always_software, int *order);
