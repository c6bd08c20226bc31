#version 330 core
// The light during an edit: one sample, with a soft shadow so that it matches the refined picture around it.
#define QUICK
#define PENUMBRA
#include "light/light.frag"
