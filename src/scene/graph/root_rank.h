#pragma once

#include "scene/graph/roots.h"
