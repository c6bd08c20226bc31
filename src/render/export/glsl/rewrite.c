#include "render/export/glsl/rewrite.h"

#include "base/allocate.h"
#include "render/export/glsl/tokens.h"

static bool is_listed(Span name, const char *list)
{
    for (Span rest = span_of(list); rest.size > 0;)
        if (span_equal(span_take_word(&rest), name))
            return true;
    return false;
}

void glsl_resolve_features(Text *source, const char *defined)
{
    uint64_t ours = 0, skipped = 0; // a bit for each open condition, the innermost lowest
    Text result = {0};
    for (Span rest = {source->bytes, source->failed ? 0 : source->size}; rest.size > 0;) {
        Span line = span_take_until(&rest, '\n'), words = line, directive = span_take_word(&words);
        Span name = span_before(span_take_word(&words), '\r');
        bool opens = span_starts_with(directive, "#if"), closes = span_starts_with(directive, "#endif");
        if (opens) {
            bool negated = span_is(directive, "#ifndef");
            ours = ours << 1 | ((negated || span_is(directive, "#ifdef")) && span_starts_with(name, "WITH_"));
            skipped = skipped << 1 | ((ours & 1) && is_listed(name, defined) == negated);
        }
        bool is_else = span_starts_with(directive, "#else"), is_ours = (opens || closes || is_else) && (ours & 1);
        if (!is_ours && !skipped) {
            text_append_span(&result, line);
            text_append(&result, "\n");
        }
        skipped = (skipped ^ (is_ours && is_else)) >> closes;
        ours >>= closes;
    }
    text_take(source, &result, true);
}

void glsl_replace_name(Text *source, const char *name, const char *replacement)
{
    Glsl glsl;
    Text result = {0};
    bool ok = glsl_parse(&glsl, source);
    for (size_t i = 0; ok && i < glsl.token_count; i++)
        text_append_span(&result, span_is(glsl.tokens[i].text, name) ? span_of(replacement) : glsl.tokens[i].text);
    glsl_release(&glsl);
    text_take(source, &result, ok);
}

// `needed` is by global. A declaration of no global, such as a directive, is always needed.
static bool is_needed(const Glsl *glsl, Declaration declaration, const bool *needed)
{
    bool declares = false;
    for (size_t i = 0; i < glsl->global_count; i++) {
        if (glsl->globals[i] < declaration.first || glsl->globals[i] >= declaration.end)
            continue;
        if (needed[i])
            return true;
        declares = true;
    }
    return !declares;
}

// Marks what the needed declarations name, and returns whether that was news. A macro may name what comes after it.
static bool mark_needs(const Glsl *glsl, bool *needed)
{
    bool found = false;
    for (const Declaration *at = glsl->declarations + glsl->declaration_count; at-- > glsl->declarations;) {
        size_t end = is_needed(glsl, *at, needed) ? at->end : at->first;
        for (const Token *token = glsl->tokens + at->first; token < glsl->tokens + end; token++) {
            for (size_t i = 0; token->kind == TOKEN_NAME && i < glsl->global_count; i++)
                if (!needed[i] && span_equal(glsl->tokens[glsl->globals[i]].text, token->text) &&
                    glsl_global_named(glsl, token) != DECLARES_NOTHING)
                    needed[i] = found = true;
        }
    }
    return found;
}

// Leaves no two empty lines in a row.
static void append_tokens(Text *text, const Glsl *glsl, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (!span_is(glsl->tokens[i].text, "\n") || text->size < 2 || strcmp(text->bytes + text->size - 2, "\n\n") != 0)
            text_append_span(text, glsl->tokens[i].text);
}

void glsl_prune(Text *source, const char *roots)
{
    Glsl glsl;
    Text result = {0};
    bool *needed = glsl_parse(&glsl, source) ? allocate_zeroed(glsl.global_count, sizeof *needed) : NULL;
    if (needed) {
        for (size_t i = 0; i < glsl.global_count; i++)
            needed[i] = is_listed(glsl.tokens[glsl.globals[i]].text, roots);
        while (mark_needs(&glsl, needed))
            continue;
        size_t next = 0;
        for (const Declaration *at = glsl.declarations; at < glsl.declarations + glsl.declaration_count; at++) {
            append_tokens(&result, &glsl, next, is_needed(&glsl, *at, needed) ? at->end : at->first);
            next = at->end;
        }
    }
    text_take(source, &result, needed != NULL);
    free(needed);
    glsl_release(&glsl);
}

void glsl_prefix_names(Text *source, const char *prefix)
{
    Glsl glsl;
    Text result = {0};
    bool ok = glsl_parse(&glsl, source);
    for (size_t i = 0; ok && i < glsl.token_count; i++) {
        text_append(&result, glsl_global_named(&glsl, &glsl.tokens[i]) != DECLARES_NOTHING ? prefix : "");
        text_append_span(&result, glsl.tokens[i].text);
    }
    glsl_release(&glsl);
    text_take(source, &result, ok);
}
