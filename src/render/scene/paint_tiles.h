// The paint that can show in each tile of a picture, as the lists that shaders/march/paint.glsl reads. So a pixel pays
// only for the paint that lies along its ray. A tile with too much of it is crowded, and gets no list: see
// render/gl/march/crowded_paint.h.
#pragma once

#include "render/scene/shader_view.h"

// A list this long leaves a march enough of llvmpipe's loop iterations.
enum { PAINT_SHORT_LIST = 2000 };

// A shape's live parts that paint. Starts zeroed. Release `parts.items` with free().
typedef struct {
    U32List parts; // in rising order
    uint64_t group_revision;
    ShaderSpace space; // in which the view's target is at the origin, and its eye 1 away
} PaintParts;

// Follows changes to the view, and to the listed parts, or to all for NULL. False when out of memory, and then the next
// update must be of all.
bool paint_parts_update(PaintParts *paint, const Shape *shape, const U32List *changed, Viewpoint viewpoint);

// Starts zeroed, and keeps its memory from pass to pass.
typedef struct {
    U32List rows; // a table with a row for each tile, their lists, and the parts; empty when no paint is in view
    ShaderSpace space;
    Tile pixels;  // that the table covers
    Tile crowded; // around the crowded tiles; it may reach beyond the picture, and has no width if there are none
    int tile_px, columns;
    bool has_slabs;
    double mean_entries; // of a list, over the whole picture

    struct SeenPaint *seen;
    struct PaintTile *tiles;
    size_t seen_count, seen_capacity, tile_capacity;
} PaintTiles;

// No list has more than `most_rows`. False when out of memory.
bool paint_tiles_fill(PaintTiles *tiles, const PaintParts *paint, const Shape *shape, const ShaderView *view,
                      uint32_t most_rows);
void paint_tiles_release(PaintTiles *tiles);
