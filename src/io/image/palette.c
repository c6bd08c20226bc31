// The colours come from k-means over a histogram. It starts from boxes that are split where their variance is greatest,
// as in Wan, Prusinkiewicz and Wong, "Variance-based color image quantization" (1990).
#include "io/image/palette.h"

#include "base/allocate.h"
#include "geom/vec3.h"

enum { BIN_COUNT = 64 * 64 * 64, CACHE_BITS = 18, K_MEANS_ROUNDS = 4 };

typedef struct {
    Vec3 color;
    double weight;
} Bin;

typedef struct {
    size_t first, end; // of its bins
    Vec3 mean, error;  // the latter is the weighted sum of squares, along each axis
} ColorBox;

// How one colour is dithered.
typedef struct {
    uint32_t key; // 0xRRGGBB plus 1, or 0 for none yet
    uint8_t nearest, other, others_share;
} Mixture;

struct Palette {
    Vec3 means[PALETTE_MAX_COLORS];
    uint8_t colors[PALETTE_MAX_COLORS][3];
    int count;
    Mixture cache[1 << CACHE_BITS];
};

// Leaves the bins that have pixels at the front, and returns how many there are.
static size_t fill_histogram(Bin *bins, const Image *pictures, size_t picture_count)
{
    for (const Image *picture = pictures; picture < pictures + picture_count; picture++) {
        const uint8_t *end = picture->rgba + 4 * (size_t)picture->width * (size_t)picture->height;
        for (const uint8_t *pixel = picture->rgba; pixel < end; pixel += 4) {
            Bin *bin = &bins[(pixel[0] >> 2) << 12 | (pixel[1] >> 2) << 6 | pixel[2] >> 2];
            if (pixel[3] > 0)
                *bin = (Bin){vec3_add(bin->color, (Vec3){pixel[0], pixel[1], pixel[2]}), bin->weight + 1};
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < BIN_COUNT; i++) // The root keeps the backdrop from taking the colours that an eye needs.
        if (bins[i].weight > 0)
            bins[count++] = (Bin){vec3_scale(bins[i].color, 1 / bins[i].weight), pow(bins[i].weight, 0.7)};
    return count;
}

static ColorBox box_of(const Bin *bins, size_t first, size_t end)
{
    ColorBox box = {.first = first, .end = end};
    double weight = 0;
    for (size_t i = first; i < end; i++) {
        weight += bins[i].weight;
        box.mean = vec3_mix(box.mean, bins[i].color, bins[i].weight / weight);
    }
    for (size_t i = first; i < end; i++) {
        Vec3 offset = vec3_sub(bins[i].color, box.mean);
        box.error = vec3_step(box.error, vec3_times(offset, offset), bins[i].weight);
    }
    return box;
}

static double total_error(const ColorBox *box)
{
    return box->end - box->first > 1 ? box->error.x + box->error.y + box->error.z : 0;
}

// Leaves the lower half in place of the box, and returns the upper.
static ColorBox split(Bin *bins, ColorBox *box)
{
    Vec3 error = box->error;
    int axis = error.x >= max_of(error.y, error.z) ? 0 : error.y >= error.z ? 1 : 2;
    size_t middle = box->first, end = box->end;
    for (size_t i = box->first; i < end; i++) {
        Bin bin = bins[i];
        if (vec3_component(bin.color, axis) < vec3_component(box->mean, axis)) {
            bins[i] = bins[middle];
            bins[middle++] = bin;
        }
    }
    *box = box_of(bins, box->first, middle);
    return box_of(bins, middle, end);
}

static void split_boxes(Palette *palette, Bin *bins, size_t bin_count)
{
    ColorBox boxes[PALETTE_MAX_COLORS] = {box_of(bins, 0, bin_count)};
    for (palette->count = 1; palette->count < PALETTE_MAX_COLORS; palette->count++) {
        ColorBox *worst = boxes;
        for (int i = 1; i < palette->count; i++)
            worst = total_error(&boxes[i]) > total_error(worst) ? &boxes[i] : worst;
        if (total_error(worst) == 0)
            break;
        boxes[palette->count] = split(bins, worst);
    }
    for (int i = 0; i < palette->count; i++)
        palette->means[i] = boxes[i].mean;
}

static double distance_sq(Vec3 a, Vec3 b)
{
    return vec3_dot(vec3_sub(a, b), vec3_sub(a, b));
}

static int nearest_color(const Palette *palette, Vec3 color)
{
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < palette->count; i++) {
        double to_it = distance_sq(palette->means[i], color);
        nearest = to_it < least ? i : nearest;
        least = min_of(least, to_it);
    }
    return nearest;
}

static void move_to_means(Palette *palette, const Bin *bins, size_t bin_count)
{
    Bin sums[PALETTE_MAX_COLORS] = {0};
    for (const Bin *bin = bins; bin < bins + bin_count; bin++) {
        Bin *sum = &sums[nearest_color(palette, bin->color)];
        *sum = (Bin){vec3_step(sum->color, bin->color, bin->weight), sum->weight + bin->weight};
    }
    for (int i = 0; i < palette->count; i++)
        if (sums[i].weight > 0)
            palette->means[i] = vec3_scale(sums[i].color, 1 / sums[i].weight);
}

Palette *palette_create(const Image *pictures, size_t count)
{
    Palette *palette = allocate_zeroed(1, sizeof *palette);
    Bin *bins = palette ? allocate_zeroed(BIN_COUNT, sizeof *bins) : NULL;
    if (!bins) {
        free(palette);
        return NULL;
    }
    size_t bin_count = fill_histogram(bins, pictures, count);
    split_boxes(palette, bins, bin_count);
    for (int round = 0; round < K_MEANS_ROUNDS; round++)
        move_to_means(palette, bins, bin_count);
    // The commonest colour is kept exact, so that a plain background stays plain.
    const Bin *commonest = bins;
    for (const Bin *bin = bins; bin < bins + bin_count; bin++)
        commonest = bin->weight > commonest->weight ? bin : commonest;
    palette->means[nearest_color(palette, commonest->color)] = commonest->color;
    free(bins);
    for (int i = 0; i < palette->count; i++) {
        uint8_t *color = palette->colors[i];
        for (int channel = 0; channel < 3; channel++)
            color[channel] = (uint8_t)lround(vec3_component(palette->means[i], channel));
        palette->means[i] = (Vec3){color[0], color[1], color[2]};
    }
    return palette;
}

void palette_destroy(Palette *palette)
{
    free(palette);
}

const uint8_t *palette_colors(const Palette *palette, int *count)
{
    *count = palette->count;
    return palette->colors[0];
}

// The best mixture of the nearest colour with one other. Two that are far apart show as grain, which counts against
// them.
static Mixture mixture_for(const Palette *palette, Vec3 color)
{
    const double grain_cost = 0.06;
    Mixture mixture = {.nearest = (uint8_t)nearest_color(palette, color)};
    Vec3 nearest = palette->means[mixture.nearest];
    double least = distance_sq(nearest, color);
    for (int i = 0; i < palette->count; i++) {
        Vec3 step = vec3_sub(palette->means[i], nearest);
        double step_sq = vec3_dot(step, step), along = vec3_dot(vec3_sub(color, nearest), step);
        if (along <= 0)
            continue;
        double share = along / step_sq;
        double cost = distance_sq(vec3_step(nearest, step, share), color) + grain_cost * share * (1 - share) * step_sq;
        if (cost < least) {
            least = cost;
            mixture.other = (uint8_t)i;
            mixture.others_share = (uint8_t)lround(255 * share);
        }
    }
    return mixture;
}

// Bayer's 8x8 matrix.
int dither_threshold(int x, int y)
{
    int rank = 0;
    for (int bit = 0; bit < 3; bit++)
        rank = rank << 2 | ((x ^ y) >> bit & 1) << 1 | (y >> bit & 1);
    return 4 * rank + 2;
}

uint8_t palette_index(Palette *palette, const uint8_t rgb[3], int x, int y)
{
    uint32_t key = (uint32_t)(rgb[0] << 16 | rgb[1] << 8 | rgb[2]) + 1;
    Mixture *mixture = &palette->cache[key * 2654435761U >> (32 - CACHE_BITS)];
    if (mixture->key != key) {
        *mixture = mixture_for(palette, (Vec3){rgb[0], rgb[1], rgb[2]});
        mixture->key = key;
    }
    return mixture->others_share > dither_threshold(x, y) ? mixture->other : mixture->nearest;
}
