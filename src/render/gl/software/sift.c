#include "software.h"

enum { POINT_PX = 8 }; // the widest thing to draw as a point

// Whether a footprint holds the centre of a pixel where nothing nearer has been drawn.
static inline bool shows(const Lister *lister, const Footprint *footprint, Tile pixels)
{
    const float *depths = lister->drawn.values;
    if (pixels.width * pixels.height > 4096 || (!depths && footprint->radius > 0.6))
        return true;
    float nearest = (float)(footprint->nearest * lister->drawn.per_depth);
    for (int y = pixels.y; y < pixels.y + pixels.height; y++)
        for (int x = pixels.x; x < pixels.x + pixels.width; x++)
            if ((!depths || depths[y * lister->view.camera.width + x] >= nearest) &&
                footprint_reaches(footprint, x + 0.5, y + 0.5, 0))
                return true;
    return false;
}

// Lists a footprint as a quad, as a point (the next kind), or not at all.
static inline void sift(Lister *lister, DrawKind quads, uint32_t item, Footprint footprint, double cost_per_px)
{
    Tile pixels = footprint_pixels(&footprint, &lister->view);
    if (pixels.width * pixels.height == 0 || !shows(lister, &footprint, pixels))
        return;
    double width = lister->view.camera.width, height = lister->view.camera.height;
    double side = max_of(footprint.right - footprint.left, footprint.top - footprint.bottom);
    // Some drivers drop a point whose centre is off the picture.
    if (side > POINT_PX || footprint.left < 0 || footprint.bottom < 0 || footprint.right > width ||
        footprint.top > height)
        lister_add(lister, quads, item, cost_per_px * min_of(side * (2 * footprint.radius + 4), width * height));
    else
        lister_add(lister, (DrawKind)(quads + 1), item, cost_per_px * (side + 3) * (side + 1));
}

static inline Footprint footprint_of(const View *view, const Capsule *capsule, double least_px)
{
    return footprint_between(circle_of(view, capsule->a, capsule->ra, least_px),
                             circle_of(view, capsule->b, capsule->rb, least_px));
}

static void add_fillets(Lister *lister, uint32_t part)
{
    const FilletPlace *place = &lister->fillets->places[part];
    const Capsule *capsule = &place->capsule;
    if (place->size == 0)
        return;
    { // In a huge scene, most parts are settled without reading their records.
        double radius = max_of(capsule->ra, capsule->rb) + place->swell;
        Footprint whole = footprint_of(&lister->view, &(Capsule){capsule->a, capsule->b, radius, radius}, 0);
        if (whole.radius <= lister->view.hairline_px || !shows(lister, &whole, footprint_pixels(&whole, &lister->view)))
            return;
    }
    for (uint32_t word = place->first; word < place->first + place->size;) {
        const Fillet *fillet = fillet_at(lister->fillets, word);
        {
            double length = vec3_distance(capsule->a, capsule->b), per_length = length > 0 ? 1 / length : 0;
            double radius = max_of(capsule->ra, capsule->rb) + fillet->swell;
            Vec3 from = vec3_mix(capsule->a, capsule->b, clamp(fillet->from * per_length, 0, 1));
            Vec3 to = vec3_mix(capsule->a, capsule->b, clamp(fillet->to * per_length, 0, 1));
            Footprint footprint =
                footprint_between(circle_of(&lister->view, from, radius, 0), circle_of(&lister->view, to, radius, 0));
            if (footprint.radius > lister->view.hairline_px) // Otherwise the hairline hides it.
                sift(lister, DRAW_FILLET_QUADS, word, footprint, fillet->count);
        }
        word += FILLET_HEADER_WORDS + fillet->count;
    }
}

void software_sift_part(Lister *lister, uint32_t index)
{
    const Part *part = &lister->shape->parts[index];
    if (lister->fillets)
        add_fillets(lister, index);
    else if (part->alive)
        sift(lister, DRAW_CAPSULE_QUADS, index, footprint_of(&lister->view, &part->capsule, lister->view.hairline_px),
             1);
}

bool software_stand_in_shows(const Lister *lister, const Capsule *capsule)
{
    Footprint footprint = footprint_of(&lister->view, capsule, view_stand_in_px(&lister->view));
    return shows(lister, &footprint, footprint_pixels(&footprint, &lister->view));
}
