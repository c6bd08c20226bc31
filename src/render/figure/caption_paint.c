#include "render/figure/caption_paint.h"

#include "base/embedded.h"
#include "scene/color.h"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb_truetype.h>

extern const EmbeddedFile font_files[];

enum { DARK_INK = 0x1a1d24, LIGHT_INK = 0xe6e9ef };
static const double MARGIN = 20, PICTURE_HEIGHT = 600, LEAST_SCALE = 0.7; // The first two are in points.

typedef struct {
    Image *image;
    stbtt_fontinfo font;
    float font_scale;
    bool failed; // out of memory
} Painting;

static double overlap(double low, double high, int pixel)
{
    return min_of(high, pixel + 1) - max_of(low, pixel);
}

static void fill(void *context, PixelBox box, uint32_t color)
{
    Image *image = ((Painting *)context)->image;
    for (int y = (int)max_of(box.top, 0); y < min_of(box.bottom, image->height); y++)
        for (int x = (int)max_of(box.left, 0); x < min_of(box.right, image->width); x++)
            image_blend_pixel(image, x, y, color, overlap(box.left, box.right, x) * overlap(box.top, box.bottom, y));
}

// Moves the text on by one character. It must be valid UTF-8.
static int take_character(const char **text)
{
    size_t size = text_utf8_length(*text);
    int code = (unsigned char)**text & (size > 1 ? 0x7f >> size : 0x7f);
    for (++*text; size > 1; size--)
        code = code << 6 | (*(*text)++ & 0x3f);
    return code;
}

static double advance_px(const Painting *painting, int code)
{
    int advance;
    stbtt_GetCodepointHMetrics(&painting->font, code, &advance, NULL);
    return advance * (double)painting->font_scale;
}

static double text_width_px(void *context, const char *text)
{
    double width = 0;
    while (*text)
        width += advance_px(context, take_character(&text));
    return width;
}

static void write_glyph(Painting *painting, int code, double x_px, int baseline, uint32_t color)
{
    int width = 0, height = 0, left = 0, top = 0;
    unsigned char *cover =
        stbtt_GetCodepointBitmapSubpixel(&painting->font, painting->font_scale, painting->font_scale,
                                         (float)(x_px - floor(x_px)), 0, code, &width, &height, &left, &top);
    painting->failed |= !cover && width > 0 && height > 0;
    for (int y = 0; cover && y < height; y++)
        for (int x = 0; x < width; x++)
            image_blend_pixel(painting->image, (int)floor(x_px) + left + x, baseline + top + y, color,
                              cover[y * width + x] / 255.0);
    stbtt_FreeBitmap(cover, NULL);
}

static void write_text(void *context, double x_px, double y_px, uint32_t color, const char *text)
{
    Painting *painting = context;
    int ascent, descent;
    stbtt_GetFontVMetrics(&painting->font, &ascent, &descent, NULL);
    int baseline = (int)lround(y_px + 0.5 * (ascent + descent) * painting->font_scale);
    while (*text) {
        int code = take_character(&text);
        write_glyph(painting, code, x_px, baseline, color);
        x_px += advance_px(painting, code);
    }
}

// A transparent picture is taken to be for paper.
static uint32_t ink_for(const RenderSettings *settings)
{
    double luminance = vec3_dot(color_to_linear(settings->background_color), (Vec3){0.2126, 0.7152, 0.0722});
    bool is_light = settings->background == BACKGROUND_TRANSPARENT ||
                    (settings->background == BACKGROUND_COLOR && luminance > 0.18);
    return is_light ? DARK_INK : LIGHT_INK;
}

bool captions_paint(const Captions *captions, const RenderSettings *settings, Image *image, Error *error)
{
    if (captions->pixel_size == 0 && !(captions->legend && captions->legend->title))
        return true;
    Painting painting = {.image = image};
    const EmbeddedFile *font = embedded_find(font_files, "Roboto-Regular.ttf");
    if (!font || !stbtt_InitFont(&painting.font, (const unsigned char *)font->bytes, 0))
        return error_set(error, "a legend or a scale bar needs the Roboto font, which this build lacks");
    double scale = max_of(min_of(image->width, image->height) / PICTURE_HEIGHT, LEAST_SCALE), margin = MARGIN * scale;
    painting.font_scale = stbtt_ScaleForPixelHeight(&painting.font, (float)(CAPTION_TEXT_POINTS * scale));
    Canvas canvas = {fill, write_text, text_width_px, &painting, scale, ink_for(settings)};
    captions_draw(captions, &canvas, (PixelBox){margin, margin, image->width - margin, image->height - margin});
    return !painting.failed || error_out_of_memory(error);
}
