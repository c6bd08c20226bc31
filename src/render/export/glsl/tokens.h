// GLSL as tokens and top-level declarations: enough to prune, rename and translate the project's own shaders.
#pragma once

#include "base/text/span.h"
#include "base/text/text.h"

typedef enum {
    TOKEN_BLANK, // white space
    TOKEN_COMMENT,
    TOKEN_NAME,
    TOKEN_OTHER, // a number, or one mark
} TokenKind;

typedef enum { DECLARES_NOTHING, DECLARES_FUNCTION, DECLARES_STRUCT, DECLARES_VARIABLE, DECLARES_MEMBER } Declares;

typedef struct {
    Span text;
    TokenKind kind;
    Declares declares; // locals and parameters count as nothing
    int depth;         // of brackets of any kind. A bracket is outside itself.
} Token;

// A range of tokens, with the comment just above and the rest of its last line. A directive is one too.
typedef struct {
    size_t first, end;
} Declaration;

// The tokens point into the source, and end with an empty one.
typedef struct {
    Token *tokens;
    Declaration *declarations;
    size_t *globals; // the tokens that declare a function, a struct or a variable
    size_t token_count, declaration_count, global_count;
} Glsl;

// False when out of memory. Release it either way.
bool glsl_parse(Glsl *glsl, const Text *source);
void glsl_release(Glsl *glsl);

// The next token that is no blank or comment, or else the empty one.
const Token *token_after(const Token *token);

// The bracket that closes this one, or else the empty token.
const Token *token_closing(const Token *opening);

// What the global that a token names is. DECLARES_NOTHING for a member, or a local that has a function's name.
Declares glsl_global_named(const Glsl *glsl, const Token *token);

static inline void text_append_span(Text *text, Span span)
{
    text_append_bytes(text, span.bytes, span.size);
}

// Ends a pass: the source becomes its result, which has failed unless `ok`.
static inline void text_take(Text *source, Text *result, bool ok)
{
    result->failed = result->failed || source->failed || !ok;
    text_release(source);
    *source = *result;
}
