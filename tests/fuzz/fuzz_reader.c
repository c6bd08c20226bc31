// The libFuzzer target for one reader. The build sets INPUT_NAME, whose extension chooses which.
#include "io/3mf/package.h"
#include "round_trip.h"

#include <stdio.h>
#include <stdlib.h>

#ifndef INPUT_NAME
#define INPUT_NAME "input"
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    Text zip = {0};
    if (package_is_model(INPUT_NAME)) {
        Package package;
        package_start(&package, &zip, false);
        package_write(&package, (const char *)bytes, size);
        package_finish(&package);
    }
    const char *fault = zip.bytes ? round_trip_bytes("input.3mf", zip.bytes, zip.size)
                                  : round_trip_bytes(INPUT_NAME, (const char *)bytes, size);
    text_release(&zip);
    if (fault) {
        (void)fprintf(stderr, "%s\n", fault);
        abort();
    }
    return 0;
}
