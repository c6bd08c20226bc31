#include "scene/swc_types.h"

#include <stdio.h>

SwcTypeName swc_type_name(int32_t type)
{
    // Tools disagree about the types from 5 on, which some use for forks and tips.
    static const char *const names[] = {"undefined", "soma", "axon", "basal dendrite", "apical dendrite"};
    SwcTypeName name;
    if (type >= 0 && type <= SWC_APICAL_DENDRITE)
        (void)snprintf(name.text, sizeof name.text, "%s", names[type]);
    else
        (void)snprintf(name.text, sizeof name.text, "type %ld", (long)type);
    return name;
}
