// HLSL has other names for types and a few functions, and no constructors for structs, arrays or one repeated number.
#include "render/export/glsl/rewrite.h"

#include "base/allocate.h"
#include "render/export/glsl/tokens.h"

static const char *const vector_types[][2] = {{"vec", "float"}, {"ivec", "int"}, {"uvec", "uint"}, {"bvec", "bool"}};
static const char *const other_names[][2] = {
    {"mix", "lerp"}, {"inversesqrt", "rsqrt"}, {"fract", "frac"}, {"for", "[loop] for"}, {"while", "[loop] while"}};

// What stands for the vector type's name before its size, or NULL if the token is no such type.
static const char *vector_type(const Token *token)
{
    Span name = token->text;
    for (size_t i = 0; token->kind == TOKEN_NAME && i < COUNT_OF(vector_types); i++)
        if (span_is((Span){name.bytes, name.size - 1}, vector_types[i][0]) && char_is_digit(name.bytes[name.size - 1]))
            return vector_types[i][1];
    return NULL;
}

static void append_word(Text *text, const Token *token)
{
    if (vector_type(token)) {
        text_printf(text, "%s%c", vector_type(token), token->text.bytes[token->text.size - 1]);
        return;
    }
    Span word = token->text;
    for (size_t i = 0; i < COUNT_OF(other_names); i++)
        word = span_is(token->text, other_names[i][0]) ? span_of(other_names[i][1]) : word;
    text_append_span(text, word);
}

static bool has_one_argument(const Token *opening)
{
    for (const Token *token = opening, *closing = token_closing(opening); token < closing; token++)
        if (token->depth == opening->depth + 1 && span_is(token->text, ","))
            return false;
    return true;
}

// In a global's value, a struct is a list in braces. Elsewhere it is a call of the function that append_maker writes.
static void append_range(Text *text, const Glsl *glsl, const Token *token, const Token *end, bool is_global)
{
    for (; token < end; token++) {
        const Token *opening = token->kind == TOKEN_NAME ? token_after(token) : token;
        bool is_array = span_is(opening->text, "[") && opening != token && span_is(token_after(opening)->text, "]");
        opening = is_array ? token_after(token_after(opening)) : opening;
        bool is_call = opening != token && span_is(opening->text, "(");
        bool is_struct = is_call && glsl_global_named(glsl, token) == DECLARES_STRUCT;
        if (is_array || (is_struct && is_global)) {
            token = token_closing(opening);
            text_append(text, "{");
            append_range(text, glsl, opening + 1, token, is_global);
            text_append(text, "}");
        } else if (is_call && vector_type(token) && has_one_argument(opening)) {
            text_append(text, "((");
            append_word(text, token);
            text_append(text, ")(");
            token = token_closing(opening);
            append_range(text, glsl, opening + 1, token, is_global);
            text_append(text, "))");
        } else {
            append_word(text, token);
            text_append(text, is_struct ? "_of" : "");
        }
    }
}

// NAME_of(members...), for the struct whose name this is.
static void append_maker(Text *text, const Token *name)
{
    const Token *opening = token_after(name), *closing = token_closing(opening);
    int size = (int)name->text.size;
    for (int with_types = 1; with_types >= 0; with_types--) {
        if (with_types)
            text_printf(text, "%.*s %.*s_of(", size, name->text.bytes, size, name->text.bytes);
        else
            text_printf(text, ") { %.*s made = {", size, name->text.bytes);
        const char *separator = "";
        for (const Token *token = opening, *type = token; token < closing; token++) {
            if (token->declares != DECLARES_MEMBER) {
                type = token->kind == TOKEN_NAME ? token : type;
                continue;
            }
            text_append(text, separator);
            separator = ", ";
            if (with_types) {
                append_word(text, type);
                text_append(text, " ");
            }
            text_append_span(text, token->text);
        }
    }
    text_append(text, "}; return made; }\n");
}

static void append_declaration(Text *text, const Glsl *glsl, const Token *first, const Token *end)
{
    const Token *start = first, *name = first;
    while (start->kind == TOKEN_BLANK || start->kind == TOKEN_COMMENT)
        text_append_span(text, start++->text);
    while (name < end && name->declares == DECLARES_NOTHING)
        name++;
    bool is_variable = name < end && name->declares == DECLARES_VARIABLE;
    if (is_variable) // Without `static` it would be a uniform. A library writes to no global.
        text_append(text, span_is(start->text, "const") ? "static " : "static const ");
    append_range(text, glsl, start, end, is_variable);
    if (name < end && name->declares == DECLARES_STRUCT)
        append_maker(text, name);
}

void glsl_to_hlsl(Text *source)
{
    Glsl glsl;
    Text result = {0};
    bool ok = glsl_parse(&glsl, source);
    for (size_t i = 0; ok && i < glsl.declaration_count; i++)
        append_declaration(&result, &glsl, glsl.tokens + (i > 0 ? glsl.declarations[i - 1].end : 0),
                           glsl.tokens + glsl.declarations[i].end);
    glsl_release(&glsl);
    text_take(source, &result, ok);
}
