#include "render/export/literals.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_COMMENT_BYTES = 400 };

// GLSL ES takes no integer where it wants a float.
void append_float(Text *text, double number)
{
    const double largest = 1e30;
    float value = fabs(number) < FLT_MIN ? 0 : (float)clamp(number, -largest, largest);
    char digits[32] = "";
    for (int precision = FLT_DIG; precision <= FLT_DECIMAL_DIG; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtof(digits, NULL) == value)
            break;
    }
    text_printf(text, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
}

static void append_components(Text *text, Vec3 v)
{
    for (int axis = 0; axis < 3; axis++) {
        text_append(text, axis > 0 ? ", " : "");
        append_float(text, vec3_component(v, axis));
    }
}

// Only printable ASCII passes, and no backslash: at the end of a line that would make the next line a comment too.
void append_comment(Text *text, const char *words)
{
    text_append(text, "// ");
    size_t i = 0;
    for (; words[i] && i < MAX_COMMENT_BYTES; i++) {
        unsigned char byte = (unsigned char)words[i];
        if ((byte & 0xc0) != 0x80) // one mark for each character, not for each of its bytes
            text_printf(text, "%c", byte == '\\' ? '/' : byte == '\t' ? ' ' : byte < ' ' || byte > '~' ? '?' : byte);
    }
    text_append(text, words[i] ? "...\n" : "\n");
}

void declare_float(Text *text, const char *name, double value, const char *meaning)
{
    text_printf(text, "const float %s = ", name);
    append_float(text, value);
    text_printf(text, "; // %s\n", meaning);
}

void declare_point(Text *text, const char *name, Vec3 value, const char *meaning)
{
    text_printf(text, "const vec3 %s = vec3(", name);
    append_components(text, value);
    text_printf(text, "); // %s\n", meaning);
}

void append_vec4(Text *text, Vec3 xyz, double w)
{
    text_append(text, "vec4(");
    append_components(text, xyz);
    text_append(text, ", ");
    append_float(text, w);
    text_append(text, ")");
}

void begin_array(Text *text, const char *type, const char *name, size_t count, const char *meaning)
{
    text_printf(text, "// %s\nconst %s %s[%zu] = %s[](", meaning, type, name, count, type);
}

void next_item(Text *text, size_t index, size_t per_line)
{
    text_append(text, index == 0 ? "\n    " : index % per_line == 0 ? ",\n    " : ", ");
}

void end_array(Text *text)
{
    text_append(text, ");\n\n");
}
