// The libFuzzer target for one reader. The build sets INPUT_NAME, whose extension chooses which.
#include "round_trip.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef INPUT_NAME
#define INPUT_NAME "input"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *fault = round_trip_bytes(INPUT_NAME, (const char *)bytes, size);
    if (fault) {
        (void)fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
