#include "io/image/image_decoders.h"

#include "base/allocate.h"

#include <png.h>
#include <setjmp.h>
#include <stdio.h> // for jpeglib.h

#include <jpeglib.h>

#include <jerror.h> // which needs the settings that jpeglib.h includes

enum { PNG_MAX_MEGAPIXELS = 120, JPEG_MAX_MEGAPIXELS = 250, JPEG_MAX_SCANS = 100, JPEG_MAX_MEMORY = 1 << 30 };

static bool take_size(unsigned width, unsigned height, int max_megapixels, LoadedImage *stored, Error *error)
{
    stored->aspect = (double)width / height;
    return (double)width * height <= 1e6 * max_megapixels ||
           error_set(error, "%u by %u is more than the limit of %d million pixels", width, height, max_megapixels);
}

static bool make_pixels(unsigned width, unsigned height, Image *image, Error *error)
{
    *image = (Image){(int)width, (int)height, allocate_zeroed((size_t)width * height, 4)};
    return image->rgba || error_out_of_memory(error);
}

static bool refuse(const char *format, const char *reason, Error *error)
{
    return error_set(error, "this %s is damaged, or of a rare kind (%s)", format, reason);
}

bool png_decode(const uint8_t *bytes, size_t size, LoadedImage *stored, Error *error)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size))
        return refuse("PNG", png.message, error);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    bool ok = take_size(png.width, png.height, PNG_MAX_MEGAPIXELS, stored, error) &&
              make_pixels(png.width, png.height, &stored->image, error) &&
              (png_image_finish_read(&png, NULL, stored->image.rgba, 0, NULL) || refuse("PNG", png.message, error));
    png_image_free(&png);
    return ok;
}

typedef struct {
    struct jpeg_decompress_struct jpeg; // first, so that libjpeg's pointer is to the whole
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf failed;
    char reason[JMSG_LENGTH_MAX];
} JpegDecoder;

static void fail(j_common_ptr jpeg)
{
    JpegDecoder *decoder = (JpegDecoder *)jpeg;
    jpeg->err->format_message(jpeg, decoder->reason);
    longjmp(decoder->failed, 1);
}

// Cameras write small faults that do no harm, but libjpeg would also fill in a missing end with grey.
static void take_warning(j_common_ptr jpeg, int level)
{
    if (level < 0 && jpeg->err->msg_code == JWRN_JPEG_EOF)
        fail(jpeg);
}

// A scan of a few bytes costs a pass over all the pixels.
static void limit_scans(j_common_ptr jpeg)
{
    JpegDecoder *decoder = (JpegDecoder *)jpeg;
    if (decoder->jpeg.input_scan_number > JPEG_MAX_SCANS) {
        (void)snprintf(decoder->reason, sizeof decoder->reason, "over %d scans", JPEG_MAX_SCANS);
        longjmp(decoder->failed, 1);
    }
}

// In place, from RGB or from CMYK, which is stored inverted.
static void widen_row(uint8_t *row, size_t width, size_t channels)
{
    for (size_t x = width; x-- > 0;) {
        unsigned light = channels == 4 ? row[4 * x + 3] : 255;
        row[4 * x + 3] = 255;
        for (size_t channel = 3; channel-- > 0;)
            row[4 * x + channel] = (uint8_t)(row[channels * x + channel] * light / 255);
    }
}

static bool read_jpeg(JpegDecoder *decoder, const uint8_t *bytes, size_t size, LoadedImage *stored, Error *error)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (setjmp(decoder->failed))
        return refuse("JPEG", decoder->reason, error);
    jpeg_create_decompress(jpeg);
    jpeg->progress = &decoder->progress;
    jpeg->mem->max_memory_to_use = JPEG_MAX_MEMORY;
    jpeg_mem_src(jpeg, bytes, (unsigned long)size);
    jpeg_read_header(jpeg, TRUE);
    if (!take_size(jpeg->image_width, jpeg->image_height, JPEG_MAX_MEGAPIXELS, stored, error))
        return false;
    unsigned side = jpeg->image_width > jpeg->image_height ? jpeg->image_width : jpeg->image_height;
    jpeg->scale_num = jpeg->scale_denom = 1;
    while (jpeg->scale_denom < 8 && side > IMAGE_READ_MAX_SIDE * jpeg->scale_denom)
        jpeg->scale_denom *= 2;
    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(jpeg);
    if (!make_pixels(jpeg->output_width, jpeg->output_height, &stored->image, error))
        return false;
    while (jpeg->output_scanline < jpeg->output_height) {
        uint8_t *row = stored->image.rgba + 4 * (size_t)jpeg->output_scanline * jpeg->output_width;
        jpeg_read_scanlines(jpeg, &row, 1);
        widen_row(row, jpeg->output_width, (size_t)jpeg->output_components);
    }
    return true;
}

bool jpeg_decode(const uint8_t *bytes, size_t size, LoadedImage *stored, Error *error)
{
    JpegDecoder decoder = {.progress.progress_monitor = limit_scans};
    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = fail;
    decoder.errors.emit_message = take_warning;
    bool ok = read_jpeg(&decoder, bytes, size, stored, error);
    jpeg_destroy_decompress(&decoder.jpeg);
    return ok;
}
