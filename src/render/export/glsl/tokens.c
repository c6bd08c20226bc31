#include "render/export/glsl/tokens.h"

#include "base/allocate.h"

#define BLANKS " \t\r\n"

static bool is_name_char(char c)
{
    return char_is_letter(c) || char_is_digit(c) || c == '_';
}

static Token token_at(const char *at)
{
    if (strspn(at, BLANKS) > 0) {
        size_t size = strspn(at, " \t\r"); // A blank ends with its line.
        return (Token){.text = {at, size + (at[size] == '\n')}, .kind = TOKEN_BLANK};
    }
    if (at[0] == '/' && at[1] == '/')
        return (Token){.text = {at, strcspn(at, "\n")}, .kind = TOKEN_COMMENT};
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return (Token){.text = {at, end ? (size_t)(end + 2 - at) : strlen(at)}, .kind = TOKEN_COMMENT};
    }
    size_t size = 0;
    while (is_name_char(at[size]) || (at[size] == '.' && char_is_digit(*at)))
        size++;
    bool is_name = size > 0 && !char_is_digit(*at);
    return (Token){.text = {at, size > 0 || !*at ? size : 1}, .kind = is_name ? TOKEN_NAME : TOKEN_OTHER};
}

static bool is_mark(const Token *token, const char *marks)
{
    return token->kind == TOKEN_OTHER && token->text.size == 1 && strchr(marks, token->text.bytes[0]);
}

static bool is_code(const Token *token)
{
    return token->kind != TOKEN_BLANK && token->kind != TOKEN_COMMENT;
}

static bool ends_line(const Token *token)
{
    return token->text.size == 0 || (token->kind == TOKEN_BLANK && token->text.bytes[token->text.size - 1] == '\n');
}

const Token *token_after(const Token *token)
{
    for (token += token->text.size > 0; !is_code(token);)
        token++;
    return token;
}

const Token *token_closing(const Token *opening)
{
    const Token *token = token_after(opening);
    while (token->text.size > 0 && token->depth > opening->depth)
        token++;
    return token;
}

// Marks what the declaration that starts here declares. Returns its last token.
static Token *mark_declaration(Token *token)
{
    if (is_mark(token, "#")) {
        while (!ends_line(token + 1))
            token++;
        return token;
    }
    bool is_struct = span_is(token->text, "struct"), is_function = false, in_value = false;
    for (; token[1].text.size > 0; token++) {
        if (token->depth == 0 && is_mark(token, is_function ? "};" : ";"))
            break;
        if (token->depth == 0 && is_mark(token, "=,"))
            in_value = is_mark(token, "=");
        if (token->kind != TOKEN_NAME || in_value || is_function)
            continue;
        const Token *next = token_after(token);
        if (is_struct && token->depth <= 1 && is_mark(next, token->depth == 0 ? "{" : ",;["))
            token->declares = token->depth == 0 ? DECLARES_STRUCT : DECLARES_MEMBER;
        else if (token->depth == 0 && is_mark(next, "(=,;["))
            token->declares = is_mark(next, "(") ? DECLARES_FUNCTION : DECLARES_VARIABLE;
        is_function = token->declares == DECLARES_FUNCTION;
    }
    return token;
}

static void find_declarations(Glsl *glsl)
{
    Token *tokens = glsl->tokens;
    for (size_t i = 0, first = 0; i < glsl->token_count;) {
        if (!is_code(&tokens[i])) {
            bool is_empty_line = ends_line(&tokens[i]) && (i == 0 || ends_line(&tokens[i - 1]));
            i++;
            first = is_empty_line ? i : first;
            continue;
        }
        i = (size_t)(mark_declaration(&tokens[i]) - tokens) + 1;
        while (!is_code(&tokens[i]) && !ends_line(&tokens[i - 1]))
            i++;
        glsl->declarations[glsl->declaration_count++] = (Declaration){first, i};
        first = i;
    }
    for (size_t i = 0; i < glsl->token_count; i++)
        if (tokens[i].declares != DECLARES_NOTHING && tokens[i].declares != DECLARES_MEMBER)
            glsl->globals[glsl->global_count++] = i;
}

bool glsl_parse(Glsl *glsl, const Text *source)
{
    *glsl = (Glsl){0};
    if (source->failed)
        return false;
    size_t capacity = 0;
    int depth = 0;
    for (const char *at = source->bytes;; glsl->token_count++) {
        if (!ARRAY_RESERVE(glsl->tokens, capacity, glsl->token_count + 1))
            return false;
        Token token = token_at(at);
        token.depth = depth -= is_mark(&token, ")]}");
        depth += is_mark(&token, "([{");
        glsl->tokens[glsl->token_count] = token;
        at += token.text.size;
        if (token.text.size == 0)
            break;
    }
    glsl->declarations = allocate_zeroed(glsl->token_count, sizeof *glsl->declarations);
    glsl->globals = allocate_zeroed(glsl->token_count, sizeof *glsl->globals);
    if (!glsl->declarations || !glsl->globals)
        return false;
    find_declarations(glsl);
    return true;
}

void glsl_release(Glsl *glsl)
{
    free(glsl->tokens);
    free(glsl->declarations);
    free(glsl->globals);
    *glsl = (Glsl){0};
}

Declares glsl_global_named(const Glsl *glsl, const Token *token)
{
    if (token->kind != TOKEN_NAME || token->declares == DECLARES_MEMBER ||
        (token > glsl->tokens && is_mark(token - 1, ".")))
        return DECLARES_NOTHING;
    for (size_t i = 0; i < glsl->global_count; i++) {
        const Token *global = &glsl->tokens[glsl->globals[i]];
        if (span_equal(global->text, token->text) &&
            (global->declares != DECLARES_FUNCTION || is_mark(token_after(token), "(")))
            return global->declares;
    }
    return DECLARES_NOTHING;
}
