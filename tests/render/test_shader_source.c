// Rules for the shaders' text, which only drivers that we cannot run would enforce.
#include "testing.h"

#include "render/shader_source.h"

#include <ctype.h>
#include <string.h>

static bool is_word(const char *at, size_t size, const char *words)
{
    return strstr(words, message_format(" %.*s ", (int)size, at).text) != NULL;
}

// Adreno keeps an int in a struct in 16 bits, whatever its precision. The names below hold only small numbers.
static void no_struct_holds_an_index(void **state)
{
    int members = 0;
    for (const EmbeddedFile *file = shader_files; file->name; file++) {
        for (const char *at = file->bytes; (at = strstr(at, "\nstruct "));) {
            for (bool is_integer = false; *at != '}';) {
                size_t size = 0;
                while (isalnum((unsigned char)at[size]) || at[size] == '_')
                    size++;
                if (size > 0 && is_integer && !is_word(at, size, " finish outcome steps "))
                    fail_msg("%s: a struct has the integer %.*s", file->name, (int)size, at);
                members += size > 0 && is_integer;
                is_integer = (is_integer && *at != ';') ||
                             (size > 0 && is_word(at, size, " int uint ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 "));
                at += *at == '/' ? strcspn(at, "\n") : size > 0 ? size : 1;
            }
        }
    }
    assert_true(members > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_struct_holds_an_index)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
