// Pictures as PNG, through libpng.
#include "io/image/image_file.h"

#include "base/os/platform.h"

#include <png.h>

static void fail(png_structp png, png_const_charp message)
{
    error_write(png_get_error_ptr(png), "%s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

// A failed write is left in the stream, where the commit finds it along with the system's reason.
static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    (void)fwrite(bytes, 1, size, png_get_io_ptr(png));
}

static bool is_opaque(const Image *image)
{
    for (size_t i = 0; i < (size_t)image->width * (size_t)image->height; i++)
        if (image->rgba[4 * i + 3] != 255)
            return false;
    return true;
}

static bool encode(png_structp png, png_infop info, const Image *image, FILE *stream)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    bool opaque = is_opaque(image);
    png_set_write_fn(png, stream, write_bytes, NULL);
    png_set_IHDR(png, info, (png_uint_32)image->width, (png_uint_32)image->height, 8,
                 opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGB_ALPHA, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_write_info(png, info);
    if (opaque)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < (size_t)image->height; y++)
        png_write_row(png, image->rgba + 4 * y * (size_t)image->width);
    png_write_end(png, NULL);
    return true;
}

bool png_save(const Image *image, const char *path, Error *error)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path, error))
        return false;
    Error reason = {"out of memory"};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &reason, fail, ignore_warning);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    bool encoded = info && encode(png, info, image, file.stream);
    png_destroy_write_struct(&png, &info);
    if (encoded)
        return atomic_file_commit(&file, error);
    atomic_file_abandon(&file);
    return error_set(error, "%s: cannot write: %s", path, reason.text);
}
