// All frames share one palette, or colours would flicker. It is chosen from a few frames that are drawn ahead of their
// turn, so that memory does not grow with the animation's length.
#include "io/image/gif_file.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "geom/vec3.h"
#include "io/image/palette.h"

#include <gif_lib.h>
#include <string.h>

enum {
    INDEX_BITS = 8,
    MOST_EARLY_FRAMES = 12,
    EARLY_PIXELS = 32 << 20, // in those frames together, unless there is only one
    STILL_LEVELS = 2,        // A pixel that has changed by no more keeps its colour, which hides the samples' noise.
};

typedef struct {
    const GifFrames *frames;
    Image early[MOST_EARLY_FRAMES];
    int early_count;
    Palette *palette;
    uint8_t *indices; // of the last frame; 0 is transparent, and the palette follows
    uint8_t *changes; // the same, with 0 where the frame before can show through
    uint8_t *shown;   // the RGBA that each of those was chosen for
} GifWriter;

static int early_frame(const GifWriter *writer, int index)
{
    return index * writer->frames->frame_count / writer->early_count;
}

static bool choose_palette(GifWriter *writer, Error *error)
{
    const GifFrames *frames = writer->frames;
    if (!frames->draw(frames->context, 0, writer->early, error))
        return false;
    size_t pixels = (size_t)writer->early->width * (size_t)writer->early->height;
    writer->early_count = (int)clamp(EARLY_PIXELS / (double)pixels, 1, min_of(MOST_EARLY_FRAMES, frames->frame_count));
    for (int i = 1; i < writer->early_count; i++)
        if (!frames->draw(frames->context, early_frame(writer, i), &writer->early[i], error))
            return false;
    writer->palette = palette_create(writer->early, (size_t)writer->early_count);
    writer->indices = allocate_zeroed(pixels, 1);
    writer->changes = allocate_zeroed(pixels, 1);
    writer->shown = allocate_zeroed(pixels, 4);
    return (writer->palette && writer->indices && writer->changes && writer->shown) || error_out_of_memory(error);
}

static bool is_still(const uint8_t pixel[4], const uint8_t shown[4])
{
    for (int channel = 0; channel < 4; channel++)
        if (abs(pixel[channel] - shown[channel]) > STILL_LEVELS)
            return false;
    return true;
}

// GIF has no partial transparency. An outline is cut at a half, and a shadow, which is black, is dithered.
static bool is_clear(const uint8_t pixel[4], int x, int y)
{
    return pixel[3] < (pixel[0] + pixel[1] + pixel[2] <= 3 ? dither_threshold(x, y) : 128);
}

static void index_frame(GifWriter *writer, const Image *image, bool is_first)
{
    size_t i = 0;
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++, i++) {
            const uint8_t *pixel = image->rgba + 4 * i;
            uint8_t before = writer->indices[i];
            if (is_first || !is_still(pixel, writer->shown + 4 * i)) {
                memcpy(writer->shown + 4 * i, pixel, 4);
                writer->indices[i] = writer->frames->transparent && is_clear(pixel, x, y)
                                         ? 0
                                         : (uint8_t)(1 + palette_index(writer->palette, pixel, x, y));
            }
            writer->changes[i] = writer->frames->transparent || writer->indices[i] != before ? writer->indices[i] : 0;
        }
    }
}

// A failed write is left in the stream, where the commit finds it along with the system's reason.
static int write_bytes(GifFileType *gif, const GifByteType *bytes, int size)
{
    (void)fwrite(bytes, 1, (size_t)size, gif->UserData);
    return size;
}

static bool put_header(const GifWriter *writer, GifFileType *gif)
{
    static const uint8_t loop_for_ever[] = {1, 0, 0};
    GifColorType table[1 << INDEX_BITS] = {0};
    int count = 0;
    const uint8_t *colors = palette_colors(writer->palette, &count);
    for (int i = 1; i <= count; i++, colors += 3)
        table[i] = (GifColorType){colors[0], colors[1], colors[2]};
    ColorMapObject map = {.ColorCount = 1 << INDEX_BITS, .BitsPerPixel = INDEX_BITS, .Colors = table};
    EGifSetGifVersion(gif, true);
    return EGifPutScreenDesc(gif, writer->early->width, writer->early->height, INDEX_BITS, 0, &map) &&
           EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) && EGifPutExtensionBlock(gif, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif, sizeof loop_for_ever, loop_for_ever) && EGifPutExtensionTrailer(gif);
}

// Only the box around the changes is stored, and at least one pixel. A frame with a clear background is stored whole,
// and erased before the next.
static bool put_frame(const GifWriter *writer, GifFileType *gif, int delay)
{
    bool is_whole = writer->frames->transparent;
    int width = writer->early->width, height = writer->early->height;
    int left = width - 1, top = height - 1, right = 0, bottom = 0;
    const uint8_t *change = writer->changes;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if (*change++ == 0 && !is_whole)
                continue;
            left = x < left ? x : left;
            right = x > right ? x : right;
            top = y < top ? y : top;
            bottom = y;
        }
    }
    if (left > right || top > bottom)
        left = top = 0;
    GraphicsControlBlock control = {is_whole ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT, false, delay, 0};
    GifByteType block[4];
    bool ok = EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, block), block) &&
              EGifPutImageDesc(gif, left, top, right - left + 1, bottom - top + 1, false, NULL);
    for (int y = top; ok && y <= bottom; y++)
        ok = EGifPutLine(gif, writer->changes + (size_t)y * (size_t)width + left, right - left + 1);
    return ok;
}

// The delays are rounded so that the errors do not add up.
static uint16_t delay_of(const GifFrames *frames, int frame)
{
    double each = 100 * frames->seconds / frames->frame_count;
    return (uint16_t)clamp(round(each * (frame + 1)) - round(each * frame), 100.0 / GIF_MAX_FPS, UINT16_MAX);
}

static bool add_frames(GifWriter *writer, GifFileType *gif, Error *error)
{
    const GifFrames *frames = writer->frames;
    for (int frame = 0, next_early = 0; frame < frames->frame_count; frame++) {
        Image drawn = {0};
        bool is_early = next_early < writer->early_count && early_frame(writer, next_early) == frame;
        if (!is_early && !frames->draw(frames->context, frame, &drawn, error)) {
            free(drawn.rgba);
            return false;
        }
        index_frame(writer, is_early ? &writer->early[next_early++] : &drawn, frame == 0);
        free(drawn.rgba);
        if (!put_frame(writer, gif, delay_of(frames, frame)))
            return error_out_of_memory(error);
    }
    return true;
}

bool gif_save(const GifFrames *frames, const char *path, Error *error)
{
    AtomicFile file;
    if (!atomic_file_open(&file, path, error))
        return false;
    GifWriter writer = {.frames = frames};
    bool ok = choose_palette(&writer, error);
    GifFileType *gif = ok ? EGifOpen(file.stream, write_bytes, NULL) : NULL;
    ok = ok && (gif && put_header(&writer, gif) ? add_frames(&writer, gif, error) : error_out_of_memory(error));
    if (gif && EGifCloseFile(gif, NULL) != GIF_OK && ok)
        ok = error_out_of_memory(error);
    for (int i = 0; i < MOST_EARLY_FRAMES; i++)
        free(writer.early[i].rgba);
    palette_destroy(writer.palette);
    free(writer.indices);
    free(writer.changes);
    free(writer.shown);
    if (!ok)
        atomic_file_abandon(&file);
    return ok && atomic_file_commit(&file, error);
}
