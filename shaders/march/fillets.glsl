// The stretches of segments where the blend may add to the capsules, as render/gl/fillets.c stores them.
#include "march/data.glsl"

uniform usampler2D fillet_words;

int fillet_word(int index)
{
    return int(data_at(fillet_words, index).x);
}
