#pragma once
#include "viewer/files/open/load_task.h"
