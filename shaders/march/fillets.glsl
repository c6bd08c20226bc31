// The spans of segments where the blend may add to the capsules, as render/scene/fillets.c stores them.
#include "march/parts.glsl"

uniform usampler2D fillet_words;

int fillet_word(int index)
{
    return int(data_at(fillet_words, index).x);
}

// A list's word holds a part's index and, for each end, a count n that gives the share n / (n + 1), or 15 for 1.
// So a march that needs no colours saves fetching the part's third row.
Part listed_part(int index)
{
    int word = fillet_word(index);
    Part part = part_at(word & 0xffffff);
    vec2 counts = vec2(ivec2(word >> 24, word >> 28) & 15);
    part.shares = max(counts / (counts + 1.0), counts - 14.0);
    return part;
}
