// Branch and bound: boxes that may hold some solid are halved, unless they lie within the box found so far.
#include "field/volume/solid_box.h"

#include "base/allocate.h"
#include "field/local_field.h"

enum { DEPTH = 6, MOST_ROUNDS = 12 };

static bool search(const LocalField *whole, Box box, int depth, Box *found)
{
    if (!box_is_empty(*found) && box_contains(*found, box))
        return true;
    LocalPart *room = allocate_resized(NULL, whole->count, sizeof *room);
    Vec3 center = box_center(box);
    LocalField field;
    bool ok = room && local_field_narrow(whole, &(Extent){center, vec3_scale(box_size(box), 0.5), false}, room, &field);
    if (ok && field.bounds.least < 0 && (depth == DEPTH || field.bounds.most < 0))
        *found = box_union(*found, box);
    for (int child = 0; ok && field.bounds.least < 0 && depth < DEPTH && child < 8; child++) {
        Vec3 corner = box_corner(box, child % 2 ? 7 - child / 2 : child / 2); // Opposite corners bound the most.
        ok = search(&field, (Box){vec3_min(center, corner), vec3_max(center, corner)}, depth + 1, found);
    }
    free(room);
    return ok;
}

bool solid_box_tighten(const Shape *shape, Box *box)
{
    LocalPart *parts = allocate_resized(NULL, shape->part_slots, sizeof *parts);
    if (!parts)
        return false;
    uint32_t count = 0;
    for (uint32_t part = 0; part < shape->part_slots; part++)
        if (shape->parts[part].alive)
            parts[count++] = local_part_of(shape, part);
    LocalField whole = local_field_of(shape, parts, count, true);
    bool ok = true;
    for (int round = 0; ok && round < MOST_ROUNDS; round++) {
        Box before = *box;
        *box = box_empty();
        ok = search(&whole, before, 0, box);
        if (box_is_empty(*box) || box_diagonal(*box) > 0.7 * box_diagonal(before))
            break;
    }
    free(parts);
    return ok;
}
