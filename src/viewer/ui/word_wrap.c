#include "viewer/ui/word_wrap.h"

#include <string.h>

void word_wrap(char *text, double width, double (*width_of)(const char *bytes, size_t size))
{
    char *line = text, *space = NULL;
    for (char *end = text;; end++) {
        end += strcspn(end, " \n");
        if (space && width_of(line, (size_t)(end - line)) > width) {
            *space = '\n';
            line = space + 1;
        }
        if (!*end)
            return;
        space = *end == ' ' ? end : NULL;
        line = space ? line : end + 1;
    }
}
