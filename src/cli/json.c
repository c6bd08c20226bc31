#include "cli/json.h"

#include "base/text/number.h"
#include "base/text/text.h"

#include <stdio.h>

void json_print_string(const char *string)
{
    printf("\"");
    while (*string) {
        size_t length = text_utf8_length(string);
        unsigned char first = (unsigned char)*string;
        if (length == 0)
            printf("\\ufffd");
        else if (first == '"' || first == '\\')
            printf("\\%c", first);
        else if (first < 0x20 || first == 0x7f)
            printf("\\u%04x", first);
        else
            printf("%.*s", (int)length, string);
        string += length > 0 ? length : 1;
    }
    printf("\"");
}

void json_print_number(double number)
{
    printf("%s", isfinite(number) ? number_text(number).text : "null");
}

void json_print_point(Vec3 point)
{
    printf("[");
    json_print_number(point.x);
    printf(", ");
    json_print_number(point.y);
    printf(", ");
    json_print_number(point.z);
    printf("]");
}
