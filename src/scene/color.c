#include "scene/color.h"

#include "base/allocate.h"

uint32_t color_in_group(const NodeData *node, const SceneGroup *group)
{
    return group->has_color && !node->style.has_color ? group->color : color_of_node(node);
}

uint32_t color_of_node(const NodeData *node)
{
    enum { CLAY = 0xd9a077 };
    // Types 1 to 4 follow NeuroMorpho.Org: a white soma, a grey axon, green basal and magenta apical dendrites.
    static const uint32_t by_type[] = {CLAY, 0xf2efe6, 0xa9b4c2, 0x5fc46a, 0xd862c8, 0xf0a640, 0xf08fa0, 0x5b9cf0};
    if (node->style.has_color)
        return node->style.color;
    return node->style.has_type && node->style.type >= 0 && node->style.type < (int32_t)COUNT_OF(by_type)
               ? by_type[node->style.type]
               : CLAY;
}

static double decode(uint32_t byte)
{
    double value = (byte & 0xff) / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double color_to_srgb(double linear)
{
    return linear <= 0.0031308 ? linear * 12.92 : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static uint32_t encode(double linear)
{
    return (uint32_t)lround(255 * clamp(color_to_srgb(linear), 0, 1));
}

Vec3 color_to_linear(uint32_t color)
{
    return (Vec3){decode(color >> 16), decode(color >> 8), decode(color)};
}

uint32_t color_from_linear(Vec3 linear)
{
    return encode(linear.x) << 16 | encode(linear.y) << 8 | encode(linear.z);
}
