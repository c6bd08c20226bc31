#include "io/image/image_read.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "base/text/text.h"
#include "io/image/image_decoders.h"
#include "io/image/image_file.h"

#include <errno.h>
#include <libexif/exif-data.h>
#include <string.h>

enum { MAX_BYTES = 256 << 20 };

const FileType *image_read_file_type(size_t index)
{
    static const FileType jpg = {.extension = ".jpg", .title = "JPEG"}, jpeg = {.extension = ".jpeg", .title = "JPEG"};
    static const FileType *const types[] = {&png_type, &jpg, &jpeg, NULL};
    return types[index];
}

// How the stored pixels become upright: they are flipped, and then rows become columns.
typedef struct {
    bool flips_x, flips_y, transposes;
} Orientation;

// Of a JPEG, or of Exif data with its header.
static Orientation orientation_of(const uint8_t *bytes, size_t size)
{
    static const Orientation by_exif_value[9] = {
        [2] = {true, false, false}, [3] = {true, true, false}, [4] = {false, true, false}, [5] = {false, false, true},
        [6] = {false, true, true},  [7] = {true, true, true},  [8] = {true, false, true}};
    ExifData *data = exif_data_new_from_data(bytes, (unsigned)size);
    const ExifEntry *entry = data ? exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : NULL;
    size_t value = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                       ? exif_get_short(entry->data, exif_data_get_byte_order(data))
                       : 0;
    exif_data_unref(data);
    return by_exif_value[value < COUNT_OF(by_exif_value) ? value : 0];
}

static Orientation orientation_of_png(const uint8_t *bytes, size_t size)
{
    enum { SIGNATURE = 8, CHUNK_HEAD = 8, CHUNK_FRAME = 12, EXIF_HEAD = 6, EXIF_MAX = 0xfff0 };
    for (size_t at = SIGNATURE, length; at + CHUNK_FRAME <= size; at += CHUNK_FRAME + length) {
        length = exif_get_long(bytes + at, EXIF_BYTE_ORDER_MOTOROLA);
        if (length > size - at - CHUNK_FRAME)
            break;
        if (memcmp(bytes + at + 4, "eXIf", 4) != 0)
            continue;
        Text exif = {0};
        text_append_bytes(&exif, "Exif\0", EXIF_HEAD);
        text_append_bytes(&exif, (const char *)bytes + at + CHUNK_HEAD, length < EXIF_MAX ? length : EXIF_MAX);
        Orientation turn = orientation_of((const uint8_t *)exif.bytes, exif.size);
        text_release(&exif);
        return turn;
    }
    return (Orientation){0};
}

// The mean of the pixels in a box, premultiplied. `from` and `to` are its corners.
static void average(const Image *image, const int from[2], const int to[2], uint8_t mean[4])
{
    uint64_t sums[4] = {0}, count = 255 * (uint64_t)(to[0] - from[0]) * (uint64_t)(to[1] - from[1]);
    for (int y = from[1]; y < to[1]; y++) {
        for (int x = from[0]; x < to[0]; x++) {
            const uint8_t *pixel = image->rgba + 4 * ((size_t)y * (size_t)image->width + (size_t)x);
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += (uint64_t)pixel[3] * (channel < 3 ? pixel[channel] : 255);
        }
    }
    for (int channel = 0; channel < 4; channel++)
        mean[channel] = (uint8_t)((sums[channel] + count / 2) / count);
}

static bool shrink_upright(const Image *stored, Orientation turn, Image *upright)
{
    int factor = ((stored->width > stored->height ? stored->width : stored->height) - 1) / IMAGE_READ_MAX_SIDE + 1;
    int width = (stored->width - 1) / factor + 1, height = (stored->height - 1) / factor + 1;
    *upright = (Image){turn.transposes ? height : width, turn.transposes ? width : height,
                       allocate_zeroed((size_t)width * (size_t)height, 4)};
    for (int y = 0; upright->rgba && y < height; y++) {
        for (int x = 0; x < width; x++) {
            int from[] = {(int)((int64_t)x * stored->width / width), (int)((int64_t)y * stored->height / height)};
            int to[] = {(int)((x + INT64_C(1)) * stored->width / width),
                        (int)((y + INT64_C(1)) * stored->height / height)};
            int across = turn.flips_x ? width - 1 - x : x, down = turn.flips_y ? height - 1 - y : y;
            average(stored, from, to,
                    upright->rgba + 4 * (size_t)(turn.transposes ? across * height + down : down * width + across));
        }
        thread_yield();
    }
    return upright->rgba;
}

bool image_decode(const uint8_t *bytes, size_t size, LoadedImage *loaded, Error *error)
{
    bool is_png = size >= 4 && memcmp(bytes, "\x89PNG", 4) == 0,
         is_jpeg = size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0;
    if (!is_png && !is_jpeg)
        return error_set(error, "this is no PNG or JPEG; save it as one of those");
    LoadedImage stored = {0};
    bool ok = (is_png ? png_decode : jpeg_decode)(bytes, size, &stored, error);
    if (ok) {
        Orientation turn = is_png ? orientation_of_png(bytes, size) : orientation_of(bytes, size);
        loaded->aspect = turn.transposes ? 1 / stored.aspect : stored.aspect;
        ok = shrink_upright(&stored.image, turn, &loaded->image) || error_out_of_memory(error);
    }
    free(stored.image.rgba);
    return ok;
}

bool image_load(const char *path, LoadedImage *loaded, Error *error)
{
    PathStatus status = platform_status(path);
    if (status.kind != PATH_FILE) // A pipe or a device might never end.
        return error_set(error, status.kind == PATH_MISSING ? "there is no such file" : "this is not a file");
    if (status.size > MAX_BYTES)
        return error_set(error, "the file is larger than the limit of 256 MiB");
    FILE *stream = platform_open(path, "rb");
    if (!stream)
        return error_set(error, "cannot open: %s", strerror(errno));
    uint8_t *bytes = allocate_resized(NULL, (size_t)status.size, 1);
    size_t size = bytes ? fread(bytes, 1, (size_t)status.size, stream) : 0;
    bool ok = !bytes           ? error_out_of_memory(error)
              : ferror(stream) ? error_set(error, "cannot read: %s", strerror(errno))
                               : image_decode(bytes, size, loaded, error);
    (void)fclose(stream);
    free(bytes);
    return ok;
}
