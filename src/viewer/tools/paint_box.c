#include "viewer/tools/paint_box.h"

#include <string.h>

enum { IVORY = 0xf2efe6 };

const uint32_t paint_box_palette[] = {0xd9a077, 0xe0605a, 0xf2c14e, 0x6cc070, 0x3cb8a4,
                                      0x5b9cf0, 0xa882e0, IVORY,    0x16161a};

uint32_t paint_box_color(const PaintBox *box)
{
    return box->has_color ? box->color : IVORY;
}

void paint_box_choose(PaintBox *box, uint32_t color)
{
    box->has_color = true;
    box->color = color;
}

static bool is_among(uint32_t color, const uint32_t *colors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (colors[i] == color)
            return true;
    return false;
}

void paint_box_remember(PaintBox *box, uint32_t color)
{
    if (is_among(color, paint_box_palette, PAINT_BOX_PALETTE) || is_among(color, box->recent, box->recent_count))
        return;
    memmove(box->recent + 1, box->recent, sizeof box->recent - sizeof *box->recent);
    box->recent[0] = color;
    box->recent_count += box->recent_count < PAINT_BOX_RECENT;
}

void paint_box_follow(PaintBox *box, const EditSession *session)
{
    const SceneGroup *group = &session->scene->groups[session->group];
    uint32_t seen = group->op == GROUP_PAINT && group->has_color ? session->group + 1U : 0;
    if (seen > 0 && (seen != box->group_seen || group->color != box->color_seen))
        paint_box_choose(box, group->color);
    box->group_seen = seen;
    box->color_seen = group->color;
}

void paint_box_keep(PaintBox *box, const EditSession *session)
{
    PaintBox before = *box;
    paint_box_follow(box, session);
    if (before.has_color)
        paint_box_choose(box, before.color);
}
