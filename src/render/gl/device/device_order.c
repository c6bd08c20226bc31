#include "render/gl/device/device_order.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool has_word(const char *words, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = words; at && size > 0 && (at = strstr(at, word)) != NULL; at += size)
        if ((at == words || at[-1] == ' ') && (at[size] == ' ' || at[size] == '\0'))
            return true;
    return false;
}

// As Mesa reads a switch.
static bool is_on(const char *value)
{
    char lower[8] = "";
    for (size_t i = 0; value && value[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)tolower((unsigned char)value[i]);
    return !strchr(lower, ' ') && has_word("1 y yes t true", lower);
}

int device_order(const char *const *extensions, int count, const char *always_software, int *order)
{
    int chosen = 0;
    for (int software = is_on(always_software); software <= 1; software++)
        for (int i = 0; i < count; i++)
            if (has_word(extensions[i], "EGL_MESA_device_software") == software)
                order[chosen++] = i;
    return chosen;
}
