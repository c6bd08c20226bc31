// All frames share one palette, or colours would flicker. It is chosen from a few frames that are drawn ahead of their
// turn, so that memory does not grow with the animation's length.
#include "io/image/gif_file.h"

#include "base/allocate.h"
#include "base/os/platform.h"
#include "geom/vec3.h"
#include "io/image/palette.h"

#include <cgif.h>
#include <string.h>

enum {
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
    writer->shown = allocate_zeroed(pixels, 4);
    return (writer->palette && writer->indices && writer->shown) || error_out_of_memory(error);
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
            if (!is_first && is_still(pixel, writer->shown + 4 * i))
                continue;
            memcpy(writer->shown + 4 * i, pixel, 4);
            writer->indices[i] = writer->frames->transparent && is_clear(pixel, x, y)
                                     ? 0
                                     : (uint8_t)(1 + palette_index(writer->palette, pixel, x, y));
        }
    }
}

// A failed write is left in the stream, where the commit finds it along with the system's reason.
static int write_bytes(void *stream, const uint8_t *bytes, size_t size)
{
    (void)fwrite(bytes, 1, size, stream);
    return 0;
}

static CGIF *start_gif(const GifWriter *writer, FILE *stream)
{
    uint8_t table[1 + PALETTE_MAX_COLORS][3] = {0};
    int count = 0;
    const uint8_t *colors = palette_colors(writer->palette, &count);
    memcpy(table[1], colors, 3 * (size_t)count);
    return cgif_newgif(&(CGIF_Config){
        .pGlobalPalette = table[0],
        .numGlobalPaletteEntries = (uint16_t)(1 + count),
        .attrFlags = CGIF_ATTR_IS_ANIMATED | (writer->frames->transparent ? CGIF_ATTR_HAS_TRANSPARENCY : 0),
        .width = (uint16_t)writer->early->width,
        .height = (uint16_t)writer->early->height,
        .pWriteFn = write_bytes,
        .pContext = stream,
    });
}

// The delays are rounded so that the errors do not add up.
static uint16_t delay_of(const GifFrames *frames, int frame)
{
    double each = 100 * frames->seconds / frames->frame_count;
    return (uint16_t)clamp(round(each * (frame + 1)) - round(each * frame), 100.0 / GIF_MAX_FPS, UINT16_MAX);
}

static bool add_frames(GifWriter *writer, CGIF *gif, Error *error)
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
        CGIF_FrameConfig config = {.pImageData = writer->indices,
                                   .genFlags = CGIF_FRAME_GEN_USE_TRANSPARENCY | CGIF_FRAME_GEN_USE_DIFF_WINDOW,
                                   .delay = delay_of(frames, frame)};
        if (cgif_addframe(gif, &config) != CGIF_OK)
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
    CGIF *gif = ok ? start_gif(&writer, file.stream) : NULL;
    ok = ok && (gif ? add_frames(&writer, gif, error) : error_out_of_memory(error));
    if (gif && cgif_close(gif) != CGIF_OK && ok)
        ok = error_out_of_memory(error);
    for (int i = 0; i < MOST_EARLY_FRAMES; i++)
        free(writer.early[i].rgba);
    palette_destroy(writer.palette);
    free(writer.indices);
    free(writer.shown);
    if (!ok)
        atomic_file_abandon(&file);
    return ok && atomic_file_commit(&file, error);
}
