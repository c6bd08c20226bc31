// The stretches of segments where the blend may add to the capsules, as render/fillets.c lists them.
#include "march/parts.glsl"

uniform usamplerBuffer fillet_words;
uniform float scene_scale; // the records are in the scene's own units

const int FILLET_HEADER_WORDS = 4;

int fillet_word(int index)
{
    return int(texelFetch(fillet_words, index).x);
}

float fillet_length(int index)
{
    return uintBitsToFloat(texelFetch(fillet_words, index).x) * scene_scale;
}
