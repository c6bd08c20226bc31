#pragma once

#include "io/seg/seg_format.h"
#include "io/swc/swc_format.h"
